"""Reads CSV and TSV a row at a time, as spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count, islice, takewhile

from beamcli.batch.entry import Entry, Place, bad_line, failing
from beamcli.batch.records import Fields, brief, open_text, record_entry
from beamcli.documents import Document
from beamcli.documents.characters import decode
from beamcli.documents.encoding import encoding_of
from beamcli.documents.limits import MAX_TEXT_BYTES, MEGABYTE
from beamcli.errors import InputError

_DELIMITERS = ",;\t|"
# A spreadsheet quotes only its own delimiter, which a table of one column does not show.
_NO_DELIMITER = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_MOST_LINES_TO_HEADER = 100
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, kw_only=True)
class _Header:
    names: list[str]
    delimiter: str
    row: int
    last_line: int


def opens_like_table(head: bytes, fields: Fields) -> bool:
    """Excel saves tab-separated tables as .txt."""
    first_line = head.decode(json.detect_encoding(head), "replace").partition("\n")[0]
    return "\t" in first_line.strip() and _folded(fields.text) in map(_folded, first_line.split("\t"))


def read_table(path: str, fields: Fields, *, encoding: str | None, raw: bool) -> Iterator[Entry]:
    """An entry for each row that is not empty. An InputError is about the file as a whole."""
    csv.field_size_limit(MAX_TEXT_BYTES)
    width = 0  # of the first row, which may end in more delimiters than the header
    doubts: set[str] = set()
    with open_text(path, encoding, errors="surrogateescape") as text:
        lines = _lines(text, is_decoded=encoding is not None, on_doubt=doubts.update)
        head = _head(lines)
        delimiters = _DELIMITERS
        if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
            head, delimiters = head[1:], hint[1]
        header = _find_header(head, delimiters, fields)
        columns = {fields.text: _column(header, fields.text, "--text-field")}
        if fields.id:
            columns[fields.id] = _column(header, fields.id, '--id-field, or "" to use row numbers')
        for place, cells in _rows(chain(head[header.last_line :], lines), header):
            # Joining files leaves their headers in the middle.
            if cells is not None and (not _filled(cells) or _is_repeated(header, cells)):
                continue
            width = width or max(len(header.names), len(cells or ()))
            if cause := _fault(cells, header, width):
                yield bad_line(path, place, cause)
            elif cells:
                record = {field: "".join(cells[at : at + 1]).strip() for field, at in columns.items()}
                entry = record_entry(path, place, record, fields, raw)
                if doubts and not record[fields.text].isascii():
                    entry = replace(entry, load=partial(_with_warnings, entry.load, sorted(doubts)))
                empty = failing(f"its {fields.text!r} cell is empty; fill it, or delete the row")
                yield entry if record[fields.text] else replace(entry, digest=None, load=empty)
    if not width:
        raise InputError("has a header and no rows; give a table with a document in each row")


def _with_warnings(load: Callable[[], Document], warnings: list[str]) -> Document:
    document = load()
    return replace(document, warnings=(*document.warnings, *warnings))


def _lines(
    text: io.TextIOWrapper, *, is_decoded: bool, on_doubt: Callable[[Iterable[str]], None]
) -> Iterator[str]:
    """A block at a time, since one row holds too little to tell its encoding by."""
    while block := text.read(MEGABYTE) + text.readline(MAX_TEXT_BYTES):
        if not is_decoded:
            data = block.encode("utf-8", "surrogateescape")
            found = encoding_of(data)
            on_doubt(found.warnings)
            block = decode(data, found.name)
        yield from io.StringIO(block)


def _head(lines: Iterator[str]) -> list[str]:
    head: list[str] = []
    for line in islice(lines, _MOST_LINES_TO_HEADER):
        head.append(line)
        if sum(map(len, head)) > MEGABYTE:
            break
    return head


def _find_header(head: list[str], delimiters: str, fields: Fields) -> _Header:
    """The first row that names the fields. What splits it is the delimiter, and titles may stand above it."""
    rows = [row for delimiter in delimiters for row in _possible_headers(head, delimiter, fields)]
    if not rows:
        raise InputError(
            "is empty, or has no header; give a table with column names and a document in each row"
        )
    wanted = {_folded(field) for field in (fields.text, fields.id) if field}

    def likeness(row: _Header) -> tuple[int, int, int]:
        named = len(wanted & set(map(_folded, row.names)))
        # Where no row will do, the fullest is the one to show in the error.
        return (named, -row.last_line, len(row.names)) if named else (0, _filled(row.names), -row.last_line)

    return max(rows, key=likeness)


def _possible_headers(head: list[str], delimiter: str, fields: Fields) -> Iterator[_Header]:
    reader = csv.reader(
        takewhile(lambda line: len(line) < MEGABYTE, head), delimiter=delimiter, skipinitialspace=True
    )
    with suppress(csv.Error):
        for row, names in enumerate(reader, 1):
            if _filled(names):
                splits_on = delimiter if len(names) > 1 else _NO_DELIMITER
                yield _Header(names=names, delimiter=splits_on, row=row, last_line=reader.line_num)
            # One name alone could as well be a value, so it is sought only down to the first row of several.
            if not fields.id and _filled(names) > 1:
                return


def _column(header: _Header, field: str, flag: str) -> int:
    alike = [at for at, name in enumerate(header.names) if _folded(name) == _folded(field)]
    columns = [at for at in alike if header.names[at] == field] or alike
    if not columns:
        raise InputError(f"has no {field!r} column, only {brief(header.names)}; name one with {flag}")
    if len(columns) > 1:
        raise InputError(f"has {len(columns)} columns named {field!r}; rename all but one")
    return columns[0]


def _rows(lines: Iterator[str], header: _Header) -> Iterator[tuple[Place, list[str] | None]]:
    """Each row's cells, or None where its quotes are broken. Rows are counted as a spreadsheet shows them."""
    put_back = io.StringIO()

    def lines_of_row(taken: io.StringIO) -> Iterator[str]:
        while line := put_back.readline() or next(lines, ""):
            taken.write(line)
            if taken.tell() > MAX_TEXT_BYTES:
                raise InputError(
                    f"row {number} is longer than {MAX_TEXT_BYTES // MEGABYTE} MB, so reading stops there; "
                    "split it, or close its quote"
                )
            yield line

    for number in count(header.row + 1):
        taken = io.StringIO()
        reader = csv.reader(
            lines_of_row(taken), delimiter=header.delimiter, skipinitialspace=True, strict=True
        )
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            line, _, swallowed = taken.getvalue().partition("\n")
            if swallowed:
                # A quote left open took in the rows below it.
                put_back = io.StringIO(swallowed + put_back.read())
            # Databases write TSV with no quoting, so there a quote is part of the text.
            cells = line.split("\t") if header.delimiter == "\t" else None
        yield Place("row", number), cells


def _fault(cells: list[str] | None, header: _Header, width: int) -> str | None:
    if cells is None:
        return 'has a quote that is not closed, or text after one; write a quote within a cell as ""'
    if len(cells) > width or _filled(cells[len(header.names) :]):
        return (
            f"has {len(cells)} cells, and the header {len(header.names)}; "
            f"put quotes around a cell that holds {header.delimiter!r}"
        )
    if any(map(_ESCAPED_BYTE.search, cells)):
        return "has bytes that do not decode; name another --encoding, or leave it out"
    return None


def _is_repeated(header: _Header, cells: list[str]) -> bool:
    return cells[1:] == header.names[1:] and _folded(cells[0]) == _folded(header.names[0])


def _filled(cells: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _folded(name: str) -> str:
    return " ".join(name.strip('\ufeff"\r').replace("_", " ").casefold().split())
