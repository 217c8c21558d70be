"""The bytes of a file, a pipe or stdin, within the size limits."""

import os
import sys
from pathlib import Path
from typing import BinaryIO, NamedTuple

from beamcli.documents.formats import is_container
from beamcli.documents.limits import MAX_CONTAINER_BYTES, MAX_TEXT_BYTES, MEGABYTE, check_text_size
from beamcli.errors import InputError

_SAMPLE_NAMES = ("wiki-fox.txt", "wiki-buffalo.txt", "news-story.txt")
_HEAD = 1024


class Payload(NamedTuple):
    data: bytes
    suffix: str
    charset: str | None = None  # as a server declared it


def is_url(name: str) -> bool:
    return name[:8].lower().startswith(("http://", "https://"))


def read_file(name: str) -> Payload:
    return Payload(_read_bytes(name), Path(name).suffix.lower())


def read_within_limit(stream: BinaryIO, stated_size: int | None = None) -> bytes:
    data = stream.read(_HEAD)
    limit = MAX_CONTAINER_BYTES if is_container(data) else MAX_TEXT_BYTES
    if (stated_size or 0) <= limit:
        data += stream.read(limit + 1 - len(data))
    size = max(len(data), stated_size or 0)
    if limit == MAX_TEXT_BYTES:
        check_text_size(size)
    elif size > limit:
        raise InputError(f"is larger than {limit // MEGABYTE} MB; split it into smaller files")
    return data


def _read_bytes(name: str) -> bytes:
    try:
        if name == "-":
            if sys.stdin is None:
                raise InputError("is closed; pipe a document in, or name a file")
            return read_within_limit(sys.stdin.buffer)
        if name and Path(name).is_dir():
            # Raises if the folder cannot be listed.
            os.scandir(name).close()
            raise InputError("is a folder with no documents to read in it; name a file")
        with open(name, "rb") as stream:  # noqa: PTH123 (Path takes "" for the current folder)
            return read_within_limit(stream)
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
