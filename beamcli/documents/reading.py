"""From a path or a string to a Document."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from beamcli.documents.assembly import assemble
from beamcli.documents.characters import check_encoding, decode, sanitize
from beamcli.documents.document import Document
from beamcli.documents.formats import BINARY_FORMATS, FORMATS, binary_format, is_container, text_format
from beamcli.documents.limits import MAX_CONTAINER_BYTES, MAX_TEXT_BYTES, MEGABYTE, check_text_size
from beamcli.errors import InputError, OptionError

_SAMPLE_NAMES = ("wiki-fox.txt", "wiki-buffalo.txt", "news-story.txt")
_SHARED_READERS = {"srt": "subtitles", "vtt": "subtitles"}
_EMPTY = "is empty; give a document with some text in it"


def read_document(
    path: str | os.PathLike[str], *, format: str | None = None, encoding: str | None = None, raw: bool = False
) -> Document:
    """Read a file, or stdin for "-". With `raw`, plain text is not unwrapped or repaired.

    An InputError gives the cause and the fix, and leaves naming the file to the caller.
    """
    if format is not None and format not in FORMATS:
        raise OptionError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if encoding is not None:
        check_encoding(encoding)
    name = os.fspath(path)
    suffix = Path(name).suffix.lower()
    data = _read_bytes(name)
    if not data:
        raise InputError(_EMPTY)
    format = format or binary_format(data, suffix)
    if format in BINARY_FORMATS:
        return _document(name, data, format)
    check_text_size(len(data))
    text = decode(data, encoding)
    format = format or text_format(text, suffix, guess_markdown=not raw)
    return _plain_document(name, text, raw) if format == "text" else _document(name, text, format)


def document_from_text(text: str, *, id: str = "", raw: bool = False) -> Document:
    """Give a string the clean-up and the limits of a plain text file."""
    check_text_size(len(text))
    check_text_size(len(text.encode("utf-8", "replace")))
    return _plain_document(id, text, raw)


def _plain_document(id: str, text: str, raw: bool) -> Document:
    sanitized = sanitize(text)
    if not sanitized or sanitized.isspace():
        raise InputError(_EMPTY)
    return Document(id, sanitized) if raw else _document(id, sanitized, "text")


def _document(id: str, source: str | bytes, format: str) -> Document:
    # Each reader is imported when its format turns up, and its library with it.
    reader = import_module(f"beamcli.documents.{_SHARED_READERS.get(format, format)}")
    try:
        document = assemble(id, reader.read(source))
    except MemoryError:
        raise InputError("needs more memory than there is; split it into smaller documents") from None
    if not document.text:
        fix = "give a document with some text in it" if format == "text" else "check that it shows some prose"
        raise InputError(f"has no words to summarize; {fix}")
    return document


def _read_bytes(name: str) -> bytes:
    try:
        if name == "-":
            if sys.stdin is None:
                raise InputError("is closed; pipe a document in, or name a file")
            return _read_within_limit(sys.stdin.buffer)
        if name and Path(name).is_dir():
            # Raises if the folder cannot be listed.
            os.scandir(name).close()
            raise InputError("is a folder with no documents to read in it; name a file")
        with open(name, "rb") as stream:  # noqa: PTH123 (Path takes "" for the current folder)
            return _read_within_limit(stream)
    except (FileNotFoundError, NotADirectoryError):
        is_sample = Path(name).name in _SAMPLE_NAMES
        fix = "`beamcli samples` writes it into the current folder" if is_sample else "check the path"
        raise InputError(f"no such file; {fix}") from None
    except PermissionError:
        raise InputError("permission denied; ask its owner for read access") from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error}); check the path and the disk") from None
    except ValueError:
        raise InputError("is not a valid file name; check the path") from None


def _read_within_limit(stream: BinaryIO) -> bytes:
    data = stream.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES and is_container(data):
        data += stream.read(MAX_CONTAINER_BYTES + 1 - len(data))
        if len(data) > MAX_CONTAINER_BYTES:
            raise InputError(
                f"is larger than {MAX_CONTAINER_BYTES // MEGABYTE} MB; split it into smaller files"
            )
    return data
