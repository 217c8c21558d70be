"""Downloads the address that the user named, within limits on size, time and redirects."""

import gzip
import http.client
import threading
import time
import urllib.error
import urllib.request
import zlib
from concurrent.futures import Future
from email.message import Message
from pathlib import PurePosixPath
from typing import IO, Any
from urllib.parse import quote, urlsplit

from beamcli import __version__
from beamcli.documents.sources import Payload, read_within_limit
from beamcli.errors import InputError

TIME_LIMIT_SECONDS = 60
MOST_REDIRECTS = 5
_SUFFIX_BY_TYPE = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
    "text/vtt": ".vtt",
    "text/csv": ".csv",
    "application/json": ".json",
    "message/rfc822": ".eml",
    "application/mbox": ".mbox",
}
_PIECE = 1 << 16
_BY_HAND = "save the page with a browser and name the file"


def fetch(url: str) -> Payload:
    # A socket's timeout starts again with each byte, and does not cover looking up the host.
    result: Future[Payload] = Future()

    def work() -> None:
        try:
            result.set_result(_download(url, time.monotonic() + TIME_LIMIT_SECONDS))
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return result.result(TIME_LIMIT_SECONDS)
    except TimeoutError:
        raise InputError(f"took more than {TIME_LIMIT_SECONDS} s to download; {_BY_HAND}") from None
    except urllib.error.HTTPError as error:
        error.close()
        raise InputError(
            f"the server answered with status {error.code}; check the address, or {_BY_HAND}"
        ) from None
    except (http.client.InvalidURL, ValueError):
        raise InputError("is not a valid address; check its spelling") from None
    except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
        cause = " ".join(str(getattr(error, "reason", error)).split())
        raise InputError(f"cannot be downloaded ({cause}); check the address and the connection") from None


def _download(url: str, deadline: float) -> Payload:
    parts = urlsplit(url)
    if parts.username or parts.password:
        raise InputError(f"has a user name or password in it, which beamcli does not send; {_BY_HAND}")
    path, query = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
    address = parts._replace(path=path, query=query, fragment="").geturl()
    request = urllib.request.Request(address, headers={"User-Agent": f"beamcli/{__version__}"})
    with urllib.request.build_opener(_Redirects()).open(request, timeout=TIME_LIMIT_SECONDS) as response:
        headers: Message = response.headers
        body: Any = _Body(response, deadline)
        if headers.get("Content-Encoding", "").lower() == "gzip":
            body = gzip.GzipFile(fileobj=body)
        suffix = PurePosixPath(urlsplit(response.url).path).suffix.lower()
        data = read_within_limit(body, response.length)
    return Payload(
        data, _SUFFIX_BY_TYPE.get(headers.get_content_type(), suffix), headers.get_content_charset()
    )


class _Redirects(urllib.request.HTTPRedirectHandler):
    count = 0
    max_repeats = MOST_REDIRECTS + 1

    def redirect_request(
        self, req: urllib.request.Request, fp: IO[bytes], code: int, msg: str, headers: Any, newurl: str
    ) -> urllib.request.Request | None:
        fp.close()  # or its body would be read, however long
        self.count += 1
        if self.count > MOST_REDIRECTS:
            raise InputError(f"redirects more than {MOST_REDIRECTS} times; {_BY_HAND}")
        if urlsplit(newurl).scheme not in ("http", "https"):
            raise InputError(f"redirects to something other than a web address; {_BY_HAND}")
        return super().redirect_request(req, fp, code, msg, headers, newurl)


class _Body:
    """A response that fails if it is late or cut short."""

    def __init__(self, response: http.client.HTTPResponse, deadline: float) -> None:
        self._response = response
        self._deadline = deadline

    def read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size and (piece := self._response.read1(min(_PIECE, size - len(data)))):
            if time.monotonic() > self._deadline:
                raise TimeoutError
            data += piece
        if len(data) < size and self._response.length:
            raise EOFError("the server stopped before the end")
        return bytes(data)
