"""Reads JSON Lines a line at a time, so that one bad line costs only itself."""

import codecs
import io
import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from beamcli.batch.entry import Entry, Place, bad_line
from beamcli.batch.records import Fields, brief, open_text, record_entry
from beamcli.documents.limits import MAX_TEXT_BYTES, MEGABYTE
from beamcli.errors import InputError

# A line this many times over the limit is taken to be endless.
_ENDLESS = 10
_TOO_LONG = f"is longer than {MAX_TEXT_BYTES // MEGABYTE} MB; split it into smaller records"
_ARRAY = "is a JSON array, not an object on each line; `jq -c '.[]'` converts it"
# No decoder gives a lone surrogate, so it can mark the bytes that did not decode.
_UNDECODABLE = "\udcff"
codecs.register_error("beamcli.mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


def read_json_lines(path: str, fields: Fields, *, encoding: str | None, raw: bool) -> Iterator[Entry]:
    """An entry for each line that is not blank. An InputError is about the file as a whole."""
    for number, line in numbered_lines(path, encoding):
        yield _entry(path, Place("line", number), line, fields, raw)


def numbered_lines(path: str, encoding: str | None) -> Iterator[tuple[int, str | None]]:
    """The lines that are not blank, for `parse_record`."""
    found = False
    with open_text(path, encoding, errors="beamcli.mark") as text:
        for number, line in enumerate(_lines(text), 1):
            if line == "[" and not found:
                raise InputError(_ARRAY)
            if line != "":
                found = True
                yield number, line
    if not found:
        raise InputError("is empty; give JSON Lines with a record on each line")


def _lines(text: io.TextIOWrapper) -> Iterator[str | None]:
    """Each line without its surrounding space, or None for one that is too long."""
    while line := text.readline(MAX_TEXT_BYTES + 1):
        if line.endswith("\n") or len(line) <= MAX_TEXT_BYTES:
            # Joining files leaves their byte-order marks in the middle.
            yield line.strip().lstrip("\ufeff")
            continue
        yield None
        for megabytes in count():
            if (rest := text.readline(MEGABYTE)).endswith("\n") or not rest:
                break
            if megabytes * MEGABYTE > _ENDLESS * MAX_TEXT_BYTES:
                raise InputError("has a line with no end in sight; give JSON Lines, a record on each line")


def _entry(path: str, place: Place, line: str | None, fields: Fields, raw: bool) -> Entry:
    try:
        return record_entry(path, place, parse_record(line), fields, raw)
    except InputError as error:
        return bad_line(path, place, str(error))


def parse_record(line: str | None) -> dict[str, Any]:
    if line is None:
        raise InputError(_TOO_LONG)
    if _UNDECODABLE in line:
        raise InputError("has bytes that do not decode; save it as UTF-8, or name its --encoding (cp1252?)")
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        table = "" if line.startswith("{") else ", or give a table as a .csv file"
        raise InputError(f"is not JSON ({cause}); put one whole object on each line{table}") from None
    except (ValueError, RecursionError):
        raise InputError("has a number too long or a value too deeply nested; remove it") from None
    if isinstance(record, list):
        raise InputError(_ARRAY)
    if not isinstance(record, dict):
        raise InputError(f"is {brief(record)}, not a JSON object; put one object on each line")
    return record
