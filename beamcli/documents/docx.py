"""Word documents: the body with tracked changes accepted, without headers, footers, notes or comments."""

from beamcli.documents.archive import local_name, open_archive, xml_parser
from beamcli.documents.flow import from_blocks
from beamcli.documents.prose import CELL_SEPARATOR, Block, Content, is_closed, split_at_labels

# Deleted and moved-away text, the second copy of each text box, and paragraph properties' history.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPrChange", "rt"})
_STANDS_FOR = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(data: bytes) -> Content:
    body = _Body()
    with open_archive(data, "a Word document") as archive:
        relationships = archive.elements("_rels/.rels", "Relationship")
        main_parts = [part["Target"] for part in relationships if part["Type"].endswith("/officeDocument")]
        parser = xml_parser()
        parser.StartElementHandler = body.start
        parser.EndElementHandler = body.end
        parser.CharacterDataHandler = body.characters
        parser.Parse(next(archive.read([main_parts[0].lstrip("/")])), True)
    return from_blocks(body.blocks)


class _Body:
    """Gathers paragraphs, and table rows as one block each, from the parser's events."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        # Text boxes put paragraphs inside paragraphs, and tables nest.
        self._paragraphs: list[list[str]] = []
        self._row_starts: list[int] = []
        self._skipped_depth = 0
        self._in_text = False
        self._level = 0
        self._is_contents_entry = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag = local_name(name)
        if self._skipped_depth or tag in _LEFT_OUT:
            self._skipped_depth += 1
        elif tag == "p":
            self._paragraphs.append([])
        elif tag == "t":
            self._in_text = True
        elif tag == "tr":
            self._row_starts.append(len(self.blocks))
        elif tag == "pStyle":
            self._is_contents_entry = any(style.upper().startswith("TOC") for style in attributes.values())
            style = "".join(attributes.values())
            self._level = (
                int(style[-1]) if style[:-1] == "Heading" and style[-1].isdigit() else int(style == "Title")
            )
        elif tag in _STANDS_FOR and self._paragraphs:
            self._paragraphs[-1].append(_STANDS_FOR[tag])

    def end(self, name: str) -> None:
        tag = local_name(name)
        self._in_text = False
        if self._skipped_depth:
            self._skipped_depth -= 1
        elif tag == "p":
            paragraph = "".join(self._paragraphs.pop())
            if not self._is_contents_entry:
                self.blocks += (Block(line, self._level) for line in split_at_labels(paragraph.split("\n")))
            self._level = 0
            self._is_contents_entry = False
        elif tag == "tr":
            start = self._row_starts.pop()
            cells = [block.text for block in self.blocks[start:]]
            # Cells that hold sentences are layout, not data.
            if cells and not self._row_starts and not any(map(is_closed, cells[:-1])):
                self.blocks[start:] = [Block(CELL_SEPARATOR.join(cells), is_item=True)]

    def characters(self, text: str) -> None:
        if self._in_text and self._paragraphs:
            self._paragraphs[-1].append(text)
