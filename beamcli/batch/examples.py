"""Reads texts with their reference summaries from JSON Lines."""

from collections.abc import Iterator
from typing import Any

from beamcli.batch.json_lines import numbered_lines, parse_record
from beamcli.batch.records import brief, lacks
from beamcli.documents import Document, document_from_text
from beamcli.errors import InputError
from beamcli.results import Failure


def read_examples(
    path: str, text_field: str, reference_field: str, *, encoding: str | None, raw: bool
) -> Iterator[tuple[Document, str] | Failure]:
    """Each is named FILE:LINE. If the first record lacks a field, so will all, and that is an InputError."""
    fields = {"--text-field": text_field, "--reference-field": reference_field}
    for index, (number, line) in enumerate(numbered_lines(path, encoding)):
        name, record = f"{path}:{number}", None
        try:
            record = parse_record(line)
            text, reference = (_text_in(record, field, flag) for flag, field in fields.items())
            yield document_from_text(text, id=name, raw=raw), reference
        except InputError as error:
            if index == 0 and record is not None and not record.keys() >= {*fields.values()}:
                raise
            yield Failure(id=name, error=str(error))


def _text_in(record: dict[str, Any], field: str, flag: str) -> str:
    if field not in record:
        raise InputError(f"{lacks(record, field)}; name one with {flag}")
    if not (isinstance(text := record[field], str) and text.strip()):
        raise InputError(f"its {field!r} is {brief(text)}; make it a string with some text in it")
    return text
