"""From a path or a string to a Document."""

import os
import sys
from pathlib import Path

from beamcli.documents.document import Document
from beamcli.errors import InputError

FORMATS = ("text",)


def read_document(
    path: str | os.PathLike[str], *, format: str | None = None, encoding: str | None = None, raw: bool = False
) -> Document:
    name = os.fspath(path)
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        text = data.decode(encoding or "utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot be read: {error}") from error
    return document_from_text(text, id=name, raw=raw)


def document_from_text(text: str, *, id: str = "", raw: bool = False) -> Document:
    if not text.strip():
        raise InputError("is empty; give a document with some text in it")
    return Document(id, text if raw else text.strip())
