"""OpenDocument text and presentations."""

from typing import Any, Literal

from lxml import etree

from beamcli.documents.archive import open_archive
from beamcli.documents.limits import check_office_nodes, check_office_size
from beamcli.documents.office.restyled import read_restyled
from beamcli.documents.prose import Content
from beamcli.errors import InputError

_STYLE, _FO, _TEXT, _TABLE, _DRAW, _PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("style", "xsl-fo-compatible", "text", "table", "drawing", "presentation")
)
_MANIFEST = "META-INF/manifest.xml"
_LEFT_OUT = (
    "annotation",
    "table-of-content",
    "illustration-index",
    "alphabetical-index",
    "tracked-changes",
    "notes",
    "hidden-text",
)


def read_odt(data: bytes) -> Content:
    return _read(data, "odt")


def read_odp(data: bytes) -> Content:
    return _read(data, "odp")


def _read(data: bytes, format: Literal["odt", "odp"]) -> Content:
    with open_archive(data, "an OpenDocument file") as archive:
        if _MANIFEST in archive.names and archive.elements(_MANIFEST, "encryption-data"):
            raise InputError("needs a password; save a copy without one")
        names = [name for name in archive.names if name.endswith(".xml") or name == "mimetype"]
        check_office_size(archive.size_of(names))
        parts = dict(zip(names, archive.read(names), strict=True))
        for name in parts.keys() & {"content.xml", "styles.xml"}:
            parts[name] = _restyled(parts[name])
        slim = archive.repacked(parts)
    return read_restyled(slim, format)


def _restyled(xml: bytes) -> bytes:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))
    etree.strip_elements(root, *(f"{{*}}{tag}" for tag in _LEFT_OUT), with_tail=False)
    check_office_nodes(sum(map(_cells_in, root.iter(f"{_TABLE}table-row"))))
    for properties in root.iter(f"{_STYLE}text-properties"):
        _restate(properties.attrib)
    hidden_slides = {
        properties.getparent().get(f"{_STYLE}name")
        for properties in root.iter(f"{_STYLE}drawing-page-properties")
        if properties.get(f"{_PRESENTATION}visibility") == "hidden"
    }
    for part in list(root.iter(f"{_DRAW}page", f"{_TEXT}section")):
        if part.get(f"{_DRAW}style-name") in hidden_slides or part.get(f"{_TEXT}display") == "none":
            part.getparent().remove(part)
    restyled: bytes = etree.tostring(root)
    return restyled


def _cells_in(row: Any) -> int:
    """A few bytes can repeat a cell millions of times."""
    cells = sum(int(cell.get(f"{_TABLE}number-columns-repeated", 1)) for cell in row)
    return cells * int(row.get(f"{_TABLE}number-rows-repeated", 1))


def _restate(properties: Any) -> None:
    properties.pop(f"{_FO}font-weight", None)
    properties.pop(f"{_FO}font-style", None)
    font = properties.get(f"{_STYLE}font-name") or properties.get(f"{_FO}font-family", "")
    is_symbol = font.strip("'").rstrip("0123456789") == "Symbol"
    position = properties.get(f"{_STYLE}text-position", "").partition(" ")[0]
    if position or is_symbol:
        is_lowered = position.startswith(("sub", "-"))
        is_raised = not is_lowered and position not in ("", "0", "0%")
        properties[f"{_FO}font-weight"] = "bold" if is_raised or is_symbol else "normal"
        properties[f"{_FO}font-style"] = "italic" if is_lowered or is_symbol else "normal"
    if properties.get(f"{_TEXT}display") == "none":
        properties[f"{_STYLE}text-line-through-style"] = "solid"
