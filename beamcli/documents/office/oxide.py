"""PPTX presentations and Word 97 files, through office-oxide."""

import re
from collections.abc import Iterable
from typing import Any, Literal

import office_oxide

from beamcli.documents.archive import open_archive
from beamcli.documents.flow import from_blocks
from beamcli.documents.limits import check_office_nodes, check_office_size
from beamcli.documents.office import EQUATIONS_LEFT_OUT, SHIFTS
from beamcli.documents.office.word_body import WordBody
from beamcli.documents.prose import Content
from beamcli.documents.writer import Writer
from beamcli.errors import InputError, message_lines

Element = dict[str, Any]

_NODE = re.compile(rb"<\w+:(?:p|r|br|tc|sp|pt)[\s/>]")
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_EQUATION_HOLDER = "{http://schemas.microsoft.com/office/drawing/2010/main}m"
_NOT_PROSE = ("footnote", "endnote", "image", "code_block")
_SLIDE_FURNITURE = ("ftr", "hdr", "dt", "sldNum")


def read_pptx(data: bytes) -> Content:
    with open_archive(data, "a presentation") as archive:
        parts = [name for name in archive.names if name.endswith((".xml", ".rels"))]
        check_office_size(archive.size_of(parts))
        members = dict(zip(parts, archive.read(parts), strict=True))
        check_office_nodes(sum(len(_NODE.findall(xml)) for xml in members.values()))
        slim = archive.repacked({name: _with_equations_as_text(xml) for name, xml in members.items()})
    return _read(slim, "pptx")


def read_doc(data: bytes) -> Content:
    has_equations = "Equation Native".encode("utf-16-le") in data
    return _read(data, "doc")._replace(warnings=(EQUATIONS_LEFT_OUT,) * has_equations)


def _with_equations_as_text(xml: bytes) -> bytes:
    """The library would run an equation's parts together, and give ¾ as 34."""
    if b"oMath" not in xml:
        return xml
    from lxml import etree

    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    for holder in list(root.iter(_EQUATION_HOLDER)):
        body = WordBody({}, lambda _: [])
        body.parse(etree.tostring(holder, with_tail=False))
        holder.clear()
        holder.tag = f"{_DRAWING}r"
        etree.SubElement(holder, f"{_DRAWING}t").text = "".join(body.writer.pieces)
    rewritten: bytes = etree.tostring(root)
    return rewritten


def _read(data: bytes, format: Literal["pptx", "doc"]) -> Content:
    try:
        with office_oxide.Document.from_bytes(data, format) as document:
            text = document.plain_text()
            check_office_size(len(text))
            check_office_nodes(text.count("\n") + text.count("\t"))
            tree = document.to_ir()
    except office_oxide.OfficeOxideError as error:
        if "encrypt" in str(error).lower():
            raise InputError("needs a password; save a copy without one") from error
        cause = message_lines(error)[0]
        raise InputError(f"cannot be read as .{format} ({cause}); open it and save it again") from error
    if tree["metadata"].get("text_truncated"):
        raise InputError("is damaged, so that only part of it can be read; download or save it again")
    writer = Writer()
    for section in tree["sections"]:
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
                run["text"], SHIFTS.get(run.get("vertical_align") or "", 0), run.get("font_name") or ""
            )
