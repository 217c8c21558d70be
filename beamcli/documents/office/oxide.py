"""PPTX presentations and Word 97 files, through office-oxide."""

from collections.abc import Iterable
from typing import Any, Literal

import office_oxide

from beamcli.documents.archive import open_archive
from beamcli.documents.flow import from_blocks
from beamcli.documents.limits import check_office_size
from beamcli.documents.prose import Content
from beamcli.documents.writer import Writer
from beamcli.errors import InputError, message_lines

Element = dict[str, Any]

_NOT_PROSE = ("footnote", "endnote", "image", "code_block")
_SLIDE_FURNITURE = ("ftr", "hdr", "dt", "sldNum")
_SHIFTS = {"superscript": 1, "subscript": -1}


def read_pptx(data: bytes) -> Content:
    with open_archive(data, "a presentation") as archive:
        parts = [name for name in archive.names if name.endswith((".xml", ".rels"))]
        check_office_size(archive.size_of(parts))
        slim = archive.repacked(dict(zip(parts, archive.read(parts), strict=True)))
    return _read(slim, "pptx")


def read_doc(data: bytes) -> Content:
    return _read(data, "doc")


def _read(data: bytes, format: Literal["pptx", "doc"]) -> Content:
    try:
        with office_oxide.Document.from_bytes(data, format) as document:
            sections = document.to_ir()["sections"]
    except office_oxide.OfficeOxideError as error:
        if "encrypt" in str(error).lower():
            raise InputError("needs a password; save a copy without one") from error
        cause = message_lines(error)[0]
        raise InputError(f"cannot be read as .{format} ({cause}); open it and save it again") from error
    writer = Writer()
    for section in sections:
        if not section.get("hidden"):
            _write_blocks(writer, section["elements"], is_item=format == "pptx")
    return from_blocks(writer.blocks)


def _write_blocks(writer: Writer, elements: Iterable[Element], *, is_item: bool) -> None:
    for element in elements:
        kind = element.get("type")
        if kind in _NOT_PROSE or element.get("placeholder_role") in _SLIDE_FURNITURE:
            continue
        if kind in ("paragraph", "heading"):
            _write_runs(writer, element.get("content") or ())
            writer.end_block(element.get("level") or 0, is_item=is_item)
        elif kind == "table":
            for row in element["rows"]:
                writer.start_row()
                _write_blocks(writer, row["cells"], is_item=is_item)
                writer.end_row()
        else:  # a list, one of its items, a cell or a text box
            nested = [element["nested"]] if element.get("nested") else []
            inner = [*(element.get("content") or ()), *(element.get("items") or ()), *nested]
            _write_blocks(writer, inner, is_item=is_item or kind == "list")


def _write_runs(writer: Writer, runs: Iterable[Element]) -> None:
    for run in runs:
        if run["type"] == "line_break":
            writer.write("\n")
        elif run["type"] == "text" and not run.get("strikethrough"):
            writer.write(
                run["text"], _SHIFTS.get(run.get("vertical_align") or "", 0), run.get("font_name") or ""
            )
