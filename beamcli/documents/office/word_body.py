"""The text of a Word document as it would print, with tracked changes accepted."""

import re
from collections.abc import Callable

from beamcli.documents.archive import local_name, xml_parser
from beamcli.documents.notation import formula
from beamcli.documents.office import SHIFTS
from beamcli.documents.office.word_styles import PROPERTY_TAGS, Properties, attribute, is_on, set_property
from beamcli.documents.prose import Block
from beamcli.documents.symbol_font import in_symbol_font
from beamcli.documents.writer import Writer

# Deleted and moved-away text, the second copy of each text box, formatting's history, and ruby readings.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "rt", "ctrlPr"})
_STANDS_FOR = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Word names its own styles in English, whatever language it shows them in.
_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)|table of figures", re.IGNORECASE)
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_MATHML_NAMES = {
    "f": "mfrac",
    "sSup": "msup",
    "sSub": "msub",
    "limLow": "msub",
    "sSubSup": "msubsup",
    "d": "mfenced",
    "m": "mtable",
    "eqArr": "mtable",
    "mr": "mtr",
}


class WordBody:
    """`embedded` gives the blocks of a file that the body includes."""

    def __init__(self, styles: dict[str, Properties], embedded: Callable[[str], list[Block]]) -> None:
        self.writer = Writer()
        self._styles = styles
        self._embedded = embedded
        self._path = ["", ""]
        self._skipped_depth = 0
        # Text boxes put paragraphs inside paragraphs: each has its properties and the text around it.
        self._paragraphs: list[tuple[Properties, list[str]]] = [({}, [])]
        self._run: Properties = {}
        self._formula: list[list[str]] = []
        self._skips_control = False
        self._in_field_code = False

    def parse(self, xml: bytes) -> None:
        parser = xml_parser()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.Parse(xml, True)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = local_name(name)
        in_paragraph_mark = self._path[-2:] == ["pPr", "rPr"]
        paragraph = self._paragraphs[-1][0]
        if in_paragraph_mark and not self._skipped_depth and tag in ("del", "moveFrom", "vanish"):
            paragraph["joinsNext"] = attribute(attributes, "val", "on")
        if (
            self._skipped_depth
            or in_paragraph_mark
            or tag in _LEFT_OUT
            or (tag == "sdtContent" and self._skips_control)
        ):
            self._skipped_depth += 1
            return
        parent = self._path[-1]
        self._path.append(tag)
        if self._formula or tag == "oMath":
            self._formula.append([attribute(attributes, "val")] if (parent, tag) == ("naryPr", "chr") else [])
        if tag == "r":
            self._run = paragraph.copy()
        elif tag == "p":
            self._start_paragraph()
        elif tag in ("pStyle", "rStyle"):
            style = attribute(attributes, "val")
            (paragraph if parent == "pPr" else self._run).update(self._styles.get(style, {"name": style}))
        elif tag in PROPERTY_TAGS:
            set_property(self._run if parent == "rPr" else paragraph, tag, attributes)
        elif parent == "r":
            self._start_in_run(tag, attributes)
        elif tag == "tr":
            self.writer.start_row()
        elif tag == "framePr" and attribute(attributes, "dropCap", "none") != "none":
            paragraph["joinsNext"] = "on"
        elif tag == "sdt":
            self._skips_control = False
        elif tag == "showingPlcHdr" or (
            tag == "docPartGallery" and "Table of Contents" in attributes.values()
        ):
            self._skips_control = attribute(attributes, "val") not in ("0", "false")
        elif tag == "OLEObject" and attribute(attributes, "ProgID").startswith("Equation"):
            self._write("[formula]")
        elif tag == "altChunk":
            for block in self._embedded(attribute(attributes, "id")):
                self.writer.add(block)

    def _end(self, _: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
            return
        tag = self._path.pop()
        if self._formula:
            self._end_in_formula(tag)
        elif tag == "p":
            self._end_paragraph()
        elif tag in ("tc", "body"):
            self.writer.end_block()
        elif tag == "tr":
            self.writer.end_row()

    def _characters(self, text: str) -> None:
        if self._path[-1] == "t" and not self._skipped_depth:
            self._write(text)

    def _start_in_run(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _STANDS_FOR:
            self._write(_STANDS_FOR[tag])
        elif tag == "sym":
            code = int(attribute(attributes, "char", "20"), 16)
            font = attribute(attributes, "font").lower()
            is_picture = "dings" in font
            self._write(
                "•" if is_picture else in_symbol_font(chr(code & 0xFF)) if font == "symbol" else chr(code)
            )
        elif tag == "fldChar":
            self._in_field_code = attribute(attributes, "fldCharType") == "begin"

    def _write(self, text: str) -> None:
        run = self._run
        if self._in_field_code or (run and any(is_on(run, tag) for tag in ("vanish", "strike", "dstrike"))):
            return
        if self._formula:
            self._formula[-1].append(text)
        else:
            self.writer.write(text, SHIFTS.get(run.get("vertAlign", ""), 0), run.get("rFonts", ""))

    def _start_paragraph(self) -> None:
        around: list[str] = []
        if len(self._paragraphs) > 1:
            around, self.writer.pieces = self.writer.pieces, []
        self._paragraphs.append(({}, around))

    def _end_paragraph(self) -> None:
        paragraph, around = self._paragraphs.pop()
        self._in_field_code = False
        if _CONTENTS_STYLE.fullmatch(paragraph.get("name", "")):
            self.writer.pieces.clear()
        elif not is_on(paragraph, "joinsNext"):
            self.writer.end_block(_level(paragraph), is_item=is_on(paragraph, "numId"))
        self.writer.pieces[:0] = around

    def _end_in_formula(self, tag: str) -> None:
        parts = self._formula.pop()
        if tag == "rad" and parts:
            text = formula("mroot", [parts[-1], "".join(parts[:-1])])
        elif tag == "nary" and len(parts) > 3:
            text = f"{formula('msubsup', [parts[0] or '∫', *parts[1:3]])} {parts[3]}"
        else:
            text = formula(_MATHML_NAMES.get(tag, ""), parts)
        if not self._formula:
            self.writer.write(text)
        elif tag == "naryPr" or not tag.endswith("Pr"):
            self._formula[-1].append(text)


def _level(paragraph: Properties) -> int:
    if heading := _HEADING_STYLE.fullmatch(paragraph.get("name", "")):
        return int(heading[1] or 1)
    # Outline levels count from 0, and 9 is body text.
    return (int(paragraph.get("outlineLvl", "9")) + 1) % 10
