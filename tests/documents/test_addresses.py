"""Web addresses as inputs, against a server on loopback."""

import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from beamcli.documents import fetching, find_documents, read_document
from beamcli.errors import InputError

PAGE = "<p>Wałęsa śpi.</p>"
HTML = {"Content-Type": "text/html"}
ANSWERS = {
    "/page.txt": (200, HTML, PAGE.encode()),
    "/caf%C3%A9%20menu?a=1": (200, HTML, PAGE.encode()),
    "/declared": (200, {"Content-Type": "text/html; charset=iso-8859-2"}, PAGE.encode("iso8859-2")),
    "/zipped": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(PAGE.encode())),
    "/notes.md": (200, {"Content-Type": "text/plain"}, "*Wałęsa* śpi.".encode()),
    "/moved": (302, {"Location": "/page.txt"}, b""),
    "/report": (200, HTML, (Path(__file__).parent / "saved" / "report.docx").read_bytes()),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/elsewhere": (302, {"Location": "ftp://127.0.0.1/"}, b""),
    "/missing": (404, HTML, b"<p>Not here.</p>"),
    "/cut": (200, HTML | {"Content-Length": "5000"}, PAGE.encode()),
    "/huge": (200, HTML | {"Content-Length": "60000000"}, b"a" * 2000),
    "/swells": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 1_000_000) * 51),
}


@pytest.fixture(scope="module")
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if self.path == "/slow":
                finished.wait()
                return
            status, headers, body = ANSWERS[self.path]
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            with suppress(OSError):
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    finished = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        finished.set()
        server.shutdown()


@pytest.mark.parametrize(
    "path", ["/page.txt", "/café menu?a=1#top", "/declared", "/zipped", "/notes.md", "/moved"]
)
def test_address_is_read_like_a_file(server, path):
    (url,) = find_documents([server.url + path])
    document = read_document(url)
    assert (document.id, document.text) == (server.url + path, "Wałęsa śpi.")


def test_content_decides_over_the_servers_word(server):
    assert read_document(f"{server.url}/report").title == "Harbour report"


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/loop", "redirects more than 5"),
        ("/elsewhere", "other than a web address"),
        ("/missing", "404"),
        ("/cut", "stopped before the end"),
        ("/huge", "50 MB"),
        ("/swells", "50 MB"),
        ("x/", "not a valid address"),
    ],
)
def test_failure_is_named(server, path, cause):
    with pytest.raises(InputError, match=cause):
        read_document(server.url + path)


def test_silent_server_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(fetching, "TIME_LIMIT_SECONDS", 0.1)
    with pytest.raises(InputError, match="took more than"):
        read_document(f"{server.url}/slow")


def test_only_what_the_user_named_is_fetched(server, read):
    url = f"{server.url}/page.txt"
    server.asked.clear()
    assert read(url).text == url
    read(
        f'<meta http-equiv=refresh content="0;url={url}"><link rel=stylesheet href="{url}">'
        f'<p>Go.<img src="{url}">',
        "a.html",
    )
    with pytest.raises(InputError, match="password"):
        read_document(url.replace("//", "//ann:secret@"))
    assert server.asked == []
