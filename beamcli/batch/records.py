"""Reads JSON Lines a line at a time, so that one bad line costs only itself."""

import codecs
import io
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from beamcli.batch.entry import Entry, Id, bad_line, failing, text_digest
from beamcli.documents import document_from_text
from beamcli.documents.limits import MAX_TEXT_BYTES, MEGABYTE
from beamcli.errors import InputError

MAX_ID_LENGTH = 4096
# A line this many times over the limit is taken to be endless.
_ENDLESS = 10
_TOO_LONG = f"is longer than {MAX_TEXT_BYTES // MEGABYTE} MB; split it into smaller records"
_ARRAY = "is a JSON array, not an object on each line; `jq -c '.[]'` converts it"
# No decoder gives a lone surrogate, so it can mark the bytes that did not decode.
_UNDECODABLE = "\udcff"
codecs.register_error("beamcli.mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


@dataclass(frozen=True)
class Fields:
    text: str
    id: str  # empty to name each record by its file and line


def read_records(path: str, fields: Fields, *, encoding: str | None, raw: bool) -> Iterator[Entry]:
    """An entry for each line that is not blank. An InputError is about the file as a whole."""
    found = False
    try:
        # Not sys.stdin, which Python closes at exit even while another thread is reading it.
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
            encoding = encoding or json.detect_encoding(stream.peek(4)[:4])
            text = io.TextIOWrapper(stream, encoding, errors="beamcli.mark")
            for number, line in enumerate(_lines(text), 1):
                if line == "[" and not found:
                    raise InputError(_ARRAY)
                if line != "":
                    found = True
                    yield _entry(path, number, line, fields, raw)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error}); check the path and the disk") from None
    except UnicodeError:
        raise InputError(f"is not valid {encoding}; name another --encoding, or leave it out") from None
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


def _entry(path: str, number: int, line: str | None, fields: Fields, raw: bool) -> Entry:
    try:
        record = _parse(line)
        id = _id(record, fields.id) if fields.id else f"{path}:{number}"
    except InputError as error:
        return bad_line(path, number, str(error))
    entry = partial(Entry, id=id, kind="record", input=path, line=number)
    text = record.get(fields.text)
    if fields.text not in record:
        return entry(digest="", load=failing(f"{_lacks(record, fields.text)}; name one with --text-field"))
    if not isinstance(text, str):
        return entry(digest="", load=failing(f"its {fields.text!r} is {_brief(text)}; make it a string"))
    return entry(digest=text_digest(text), load=partial(document_from_text, text, id=str(id), raw=raw))


def _parse(line: str | None) -> dict[str, Any]:
    if line is None:
        raise InputError(_TOO_LONG)
    if _UNDECODABLE in line:
        raise InputError("has bytes that do not decode; save it as UTF-8, or name its --encoding (cp1252?)")
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"is not JSON ({cause}); put one whole object on each line") from None
    except (ValueError, RecursionError):
        raise InputError("has a number too long or a value too deeply nested; remove it") from None
    if isinstance(record, list):
        raise InputError(_ARRAY)
    if not isinstance(record, dict):
        raise InputError(f"is {_brief(record)}, not a JSON object; put one object on each line")
    return record


def _id(record: dict[str, Any], field: str) -> Id:
    if field not in record:
        raise InputError(f'{_lacks(record, field)}; name one with --id-field, or "" to use line numbers')
    id = record[field]
    if isinstance(id, str) and len(id) > MAX_ID_LENGTH:
        raise InputError(
            f"its {field!r} is longer than {MAX_ID_LENGTH:,} characters; name another --id-field"
        )
    if isinstance(id, str) and id:
        return id
    if isinstance(id, int) and not isinstance(id, bool):
        return id
    if isinstance(id, float) and math.isfinite(id):
        # A data frame writes 7 as 7.0 once its column has a gap.
        return int(id) if id.is_integer() else id
    raise InputError(f"its {field!r} is {_brief(id)}; make it a name or a number")


def _lacks(record: dict[str, Any], field: str) -> str:
    return f"has no {field!r} field, only {_brief(list(record))}"


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."
