"""From a path, an address or a string to a Document."""

import os
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from beamcli.documents.characters import check_encoding, decode, sanitize
from beamcli.documents.document import Document
from beamcli.documents.encoding import Encoding, encoding_of
from beamcli.documents.formats import (
    FORMATS,
    READERS,
    TEXT_FORMATS,
    binary_format,
    is_mail,
    may_be_saved_mail,
    text_format,
)
from beamcli.documents.limits import check_line_count, check_text_size
from beamcli.documents.sources import Payload, is_url, read_file
from beamcli.errors import InputError, OptionError

_EMPTY = "is empty; give a document with some text in it"


def read_document(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    raw: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Document:
    """Read a file, an http(s) address, or stdin for "-". With `raw`, plain text is not unwrapped or repaired.

    `progress` is told before each page that needs OCR which one it is, and of how many.
    An InputError gives the cause and the fix, and leaves naming the file to the caller.
    """
    if format is not None and format not in FORMATS:
        raise OptionError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if encoding is not None:
        check_encoding(encoding)
    name = os.fspath(path)
    data, suffix, charset = _payload(name)
    if not data:
        raise InputError(_EMPTY)
    format = format or binary_format(data, suffix)
    if format is not None and format not in TEXT_FORMATS:
        extras: dict[str, Any] = {"pdf": [progress], "image": [progress], "mail": [encoding]}
        return _document(name, format, data, *extras.get(format, ()))
    check_text_size(len(data))
    found = Encoding(encoding) if encoding else encoding_of(data, charset)
    text = decode(data, found.name)
    del data
    document = _text_document(
        name,
        text,
        format or text_format(text, suffix, guess_markdown=not raw),
        raw,
        is_named=format is not None,
    )
    if not raw and (format or text_format(text, suffix, guess_markdown=False)) == "text":
        document = replace(document, raw_text=sanitize(text))
    return replace(document, warnings=(*document.warnings, *found.warnings))


def document_from_text(text: str, *, id: str = "", raw: bool = False) -> Document:
    """Give a string the clean-up and the limits of a plain text file."""
    check_text_size(len(text))
    check_text_size(len(text.encode("utf-8", "replace")))
    return _text_document(id, text, "text", raw)


def _payload(name: str) -> Payload:
    if not is_url(name):
        return read_file(name)
    from beamcli.documents.fetching import fetch

    return fetch(name)


def _text_document(id: str, text: str, format: str, raw: bool, *, is_named: bool = False) -> Document:
    text = sanitize(text)
    if not text or text.isspace():
        raise InputError(_EMPTY)
    if raw and format == "text":
        return Document(id, text)
    if format != "html":
        check_line_count(text.count("\n"))
    if format == "text" and not is_named and may_be_saved_mail(text):
        data = text.encode()
        return _document(id, "mail", data) if is_mail(data) else _document(id, "saved mail", text)
    return _document(id, format, text)


def _document(id: str, format: str, *arguments: object) -> Document:
    from beamcli.documents.assembly import assemble

    # Each reader is imported when its format turns up, and its library with it.
    module, _, function = READERS[format].partition(":")
    reader = getattr(import_module(f"beamcli.documents.{module}"), function or "read")
    try:
        document = assemble(id, reader(*arguments))
    except MemoryError:
        raise InputError("needs more memory than there is; split it into smaller documents") from None
    except RecursionError:
        raise InputError("is nested too deeply to read; save it as text") from None
    if not document.text:
        fix = "give a document with some text in it" if format == "text" else "check that it shows some prose"
        raise InputError(f"has no words to summarize; {'; '.join([*document.warnings, fix])}")
    return document
