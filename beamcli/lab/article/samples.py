"""The bundled sample documents, and the article's own."""

import hashlib
import os
from pathlib import Path

from beamcli.errors import InputError, OutputError
from beamcli.lab.article.published import TEXTS_SHA256, TEXTS_URL

MIRROR_VARIABLE = "BEAMCLI_ARTICLE_URL"
_MOST_BYTES = 1 << 20
_TIMEOUT_SECONDS = 20


def samples_folder() -> Path:
    """A wheel holds the samples inside the package; a checkout, beside it."""
    package = Path(__file__).resolve().parents[2]
    return package / "samples" if (package / "samples").is_dir() else package.parent / "samples"


def bundled_samples() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(samples_folder().glob("*.txt"))}


def is_original(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == TEXTS_SHA256[name]


def download_originals() -> dict[str, bytes]:
    """All of the article's texts, checked, or an error."""
    base = (os.environ.get(MIRROR_VARIABLE) or TEXTS_URL).rstrip("/")
    return {name: _download(f"{base}/{name}", name) for name in TEXTS_SHA256}


def _download(url: str, name: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            content: bytes = response.read(_MOST_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        raise InputError(
            f"cannot download {url} ({reason}); check the network, or set {MIRROR_VARIABLE} to a mirror"
        ) from None
    if not is_original(name, content):
        raise InputError(f"{url} is not the article's text (wrong SHA-256); check for a proxy that alters it")
    return content


def write_new(path: Path, content: bytes) -> bool:
    """True once `path` holds `content`. False where something else is there, which is left alone."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {path.parent} ({error.strerror}); name another") from None
    try:
        if os.path.lexists(path):
            return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
        _create(path, content)
    except OSError as error:
        raise OutputError(f"cannot write {path} ({error.strerror}); name another folder") from None
    return True


def _create(path: Path, content: bytes) -> None:
    stream = path.open("xb")
    try:
        with stream:
            stream.write(content)
    except BaseException:
        # Half a sample would pass for the user's own file on the next try.
        path.unlink()
        raise
