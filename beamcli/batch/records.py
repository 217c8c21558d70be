"""What JSON Lines and tables share: a stream of records, each with a text and an id."""

import io
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from beamcli.batch.entry import Entry, Id, Place, bad_line, failing, text_digest
from beamcli.documents import document_from_text
from beamcli.errors import InputError

MAX_ID_LENGTH = 4096


@dataclass(frozen=True)
class Fields:
    text: str
    id: str  # empty to name each record by its file and line


@contextmanager
def open_text(path: str, encoding: str | None, *, errors: str) -> Iterator[io.TextIOWrapper]:
    try:
        # Not sys.stdin, which Python closes at exit even while another thread is reading it.
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
            encoding = encoding or json.detect_encoding(stream.peek(4)[:4])
            yield io.TextIOWrapper(stream, encoding, errors=errors)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error}); check the path and the disk") from None
    except UnicodeError:
        raise InputError(f"is not valid {encoding}; name another --encoding, or leave it out") from None


def record_entry(path: str, place: Place, record: dict[str, Any], fields: Fields, raw: bool) -> Entry:
    try:
        id = _id(record, fields.id) if fields.id else f"{path}:{place.number}"
    except InputError as error:
        return bad_line(path, place, str(error))
    entry = partial(Entry, id=id, kind="record", input=path, place=place)
    text = record.get(fields.text)
    if fields.text not in record:
        return entry(digest="", load=failing(f"{lacks(record, fields.text)}; name one with --text-field"))
    if not isinstance(text, str):
        return entry(digest="", load=failing(f"its {fields.text!r} is {brief(text)}; make it a string"))
    return entry(digest=text_digest(text), load=partial(document_from_text, text, id=str(id), raw=raw))


def _id(record: dict[str, Any], field: str) -> Id:
    if field not in record:
        raise InputError(f'{lacks(record, field)}; name one with --id-field, or "" to use line numbers')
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
    raise InputError(f"its {field!r} is {brief(id)}; make it a name or a number")


def lacks(record: dict[str, Any], field: str) -> str:
    return f"has no {field!r} field, only {brief(list(record))}"


def brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."
