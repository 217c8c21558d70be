"""Gathers blocks from the runs of text, paragraphs and table rows that a format's parser reports."""

from beamcli.documents.limits import check_line_count
from beamcli.documents.notation import lowered, raised, spelled_out
from beamcli.documents.prose import CELL_SEPARATOR, Block, is_closed, is_sentence, is_term
from beamcli.documents.symbol_font import in_symbol_font

_EMPTY = Block("")


class Writer:
    """In its blocks "\\n" is a forced line break. A block keeps its index, though a row may empty it."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.pieces: list[str] = []
        self._row_starts: list[int] = []
        self._last_row_end = 0

    def write(self, text: str, shift: int = 0, font: str = "") -> None:
        """`shift` is positive above the line and negative below it."""
        if font.lower() == "symbol":
            text = in_symbol_font(text)
        self.pieces.append(raised(text) if shift > 0 else lowered(text) if shift else text)

    def end_block(self, level: int = 0, *, is_item: bool = False) -> None:
        if text := spelled_out("".join(self.pieces)).strip():
            self.add(Block(text, level, is_item))
        self.pieces.clear()

    def add(self, block: Block) -> None:
        self.blocks.append(block)
        check_line_count(len(self.blocks))

    def join_term(self, index: int) -> None:
        """A definition says nothing without its term, so the two make one block."""
        pair = self.blocks[index : index + 2]
        if len(pair) == 2 and is_term(pair[0].text) and pair[1].text and not (pair[0].level or pair[1].level):
            self.blocks[index : index + 2] = _EMPTY, pair[1]._replace(text=f"{pair[0].text}: {pair[1].text}")

    def start_row(self) -> None:
        self._row_starts.append(len(self.blocks))

    def end_row(self) -> None:
        """Make one block of a row of data. Cells that hold sentences, headings or tables are layout."""
        start = self._row_starts.pop()
        cells = self.blocks[start:] if self._last_row_end <= start else []
        self._last_row_end = len(self.blocks)
        if (
            cells
            and not any(cell.level for cell in cells)
            and not any(is_sentence(cell.text) for cell in cells[:-1])
        ):
            labels = (cell.text + (" " if is_closed(cell.text) else CELL_SEPARATOR) for cell in cells[:-1])
            text = "".join(labels) + cells[-1].text
            row = Block(text.replace("\n", " "), is_item=True) if len(cells) > 1 else cells[0]
            self.blocks[start:] = [row] + [_EMPTY] * (len(cells) - 1)
