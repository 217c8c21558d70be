"""Records as CSV, for a spreadsheet or a data frame."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from beamcli.render.summaries import json_line, one_line

_LEFT_OUT = ("token_ids", "citations", "passages")
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(records: Sequence[Mapping[str, Any]]) -> str:
    rows = [dict(_cells(record)) for record in records]
    text = io.StringIO()
    writer = csv.DictWriter(text, {name: None for row in rows for name in row}, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().removesuffix("\n")


def _cells(record: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        if isinstance(value, Mapping):
            yield from _cells(value)
        elif isinstance(value, str):
            # A spreadsheet would run such a cell.
            yield name, "'" * value.lstrip().startswith(_FORMULA_STARTS) + one_line(value)
        elif name not in _LEFT_OUT:
            yield name, json_line(value) if isinstance(value, list) else value
