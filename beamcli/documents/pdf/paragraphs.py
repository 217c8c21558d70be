"""Gathers a PDF's lines into paragraphs, across columns, pages and the figures that interrupt them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from beamcli.documents.pdf.lines import TextLine
from beamcli.documents.pdf.margins import SMALL_PRINT
from beamcli.documents.prose import BULLETS, is_closed

_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) \d+(?:[:.] |—)", re.IGNORECASE)
_REFERENCES = re.compile(r"[\dIVX. ]*(?:references|bibliography|works cited)", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d")
_CONTENTS_LEADER = re.compile(r"(?:\. ?){8}")
_FEWEST_REFERENCES = 5
_SHORTEST_FULL_LINE = 40
_LONGEST_LABEL = 6
_LONGEST_INTERRUPTION = 12


@dataclass
class Paragraph:
    lines: list[TextLine]
    # Whether the last line reaches its column's edge, so that the paragraph may go on in the next.
    runs_on: bool

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def paragraphs(columns: list[list[TextLine]], body_size: float) -> list[Paragraph]:
    """The prose in columns that are given in reading order."""
    leading = _usual_leading(columns)
    joined: list[Paragraph] = []
    for column in columns:
        interrupted = True
        pieces = list(_pieces(column, leading))
        for index, piece in enumerate(pieces):
            if _is_figure_or_table(piece, body_size) or _is_stray_cell(pieces, index):
                interrupted = True
                continue
            if resumed := _resumed(joined, piece, interrupted):
                resumed.lines += piece.lines
                resumed.runs_on = piece.runs_on
            else:
                joined.append(piece)
            interrupted = False
    return joined


def _usual_leading(columns: list[list[TextLine]]) -> float:
    """The distance, in ems, between two lines of one sentence."""
    steps = [
        (below.baseline - above.baseline) / above.size
        for column in columns
        for above, below in pairwise(column)
        if below.text[0].islower() and not is_closed(above.text)
    ]
    return median(steps) if steps else 1.2


def _pieces(column: list[TextLine], leading: float) -> Iterator[Paragraph]:
    edge = max((line.right for line in column), default=0.0)
    lines: list[TextLine] = []
    for line, below in zip(column, [*column[1:], None], strict=False):
        lines.append(line)
        if below is None or _starts_paragraph(line, below, edge, leading):
            width = edge - line.left
            yield Paragraph(lines, runs_on=edge - line.right < 0.25 * width)
            lines = []


def _starts_paragraph(above: TextLine, line: TextLine, edge: float, leading: float) -> bool:
    if line.text[0] in BULLETS or line.baseline - above.baseline > (leading + 0.3) * max(
        above.size, line.size
    ):
        return True
    if above.is_table_row or line.is_table_row:
        return True
    closed = is_closed(above.text)
    if line.run_in and (closed or line.run_in.isupper()):
        return True
    if not closed and line.text[0].islower() and _has_same_size(above, line):
        return False
    if not _has_same_size(above, line) or (above.is_bold != line.is_bold and (closed or above.is_bold)):
        return True
    if (closed or above.text.endswith(",")) and 0.6 < (line.left - above.left) / line.size < 5:
        return True
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    had_room = above.right + first_word + line.size * (0.5 if closed else 2) < edge
    return had_room and (closed or not (above.is_bold or above.text.endswith((",", "-"))))


def _resumed(earlier: list[Paragraph], piece: Paragraph, interrupted: bool) -> Paragraph | None:
    """The unfinished paragraph that `piece` goes on with, even from before a side note."""
    first = piece.lines[0]
    if not earlier or first.text[0] in BULLETS:
        return None
    latest = earlier[-1]
    if first.run_in and (first.run_in.isupper() or not _was_cut(latest)):
        return None
    if not first.text[0].islower():
        is_prose = len(piece.lines) > 1 or is_closed(first.text)
        return latest if interrupted and is_prose and _was_cut(latest) and _may_go_on(latest, first) else None
    for paragraph in reversed(earlier[-_LONGEST_INTERRUPTION:]):
        if _may_go_on(paragraph, first) and _was_cut(paragraph):
            return paragraph
        if _has_same_size(paragraph.lines[-1], first) and is_closed(paragraph.lines[-1].text):
            break
    return latest if _may_go_on(latest, first) else None


def _was_cut(paragraph: Paragraph) -> bool:
    return paragraph.runs_on and (len(paragraph.lines) > 1 or len(paragraph.text) > _SHORTEST_FULL_LINE)


def _may_go_on(paragraph: Paragraph, line: TextLine) -> bool:
    last = paragraph.lines[-1]
    is_alike = last.is_bold == line.is_bold or (line.text[0].islower() and _was_cut(paragraph))
    return _has_same_size(last, line) and is_alike and not is_closed(last.text)


def _has_same_size(one: TextLine, other: TextLine) -> bool:
    return abs(one.size - other.size) < 0.08 * one.size


def _is_figure_or_table(paragraph: Paragraph, body_size: float) -> bool:
    """Captions, chart labels, table rows, formulas and tables of contents."""
    text = paragraph.text
    if paragraph.lines[0].is_table_row or _CAPTION.match(text) or _CONTENTS_LEADER.search(text):
        return True
    if text.endswith((".", "?", "!", ":")):
        return False
    is_small = paragraph.lines[0].size < SMALL_PRINT * body_size
    if is_small and text.count(" ") < _LONGEST_LABEL * len(paragraph.lines):
        return True
    return sum(map(str.isalpha, text)) < 0.4 * len(text)


def _is_stray_cell(pieces: list[Paragraph], index: int) -> bool:
    """A few words next to a table's row: a cell that spans rows, or the rest of a column's name."""
    piece = pieces[index]
    if is_closed(piece.text) or piece.text.count(" ") >= 2 * _LONGEST_LABEL:
        return False
    top, bottom = piece.lines[0], piece.lines[-1]
    return any(
        row.is_table_row
        and top.size < 1.05 * row.size
        and top.baseline - 2 * row.size < row.baseline < bottom.baseline + 2 * row.size
        for neighbour in pieces[max(0, index - 1) : index + 2]
        for row in neighbour.lines[:1]
    )


def without_references(paragraphs: list[Paragraph], body_size: float) -> list[Paragraph]:
    sections: list[list[Paragraph]] = [[]]
    for paragraph in paragraphs:
        first = paragraph.lines[0]
        if first.is_bold or first.size > 1.08 * body_size or _REFERENCES.fullmatch(paragraph.text):
            sections.append([])
        sections[-1].append(paragraph)
    return [paragraph for section in sections if not _is_reference_list(section) for paragraph in section]


def _is_reference_list(section: list[Paragraph]) -> bool:
    if not section or not _REFERENCES.fullmatch(section[0].text):
        return False
    return sum(len(_YEAR.findall(paragraph.text)) for paragraph in section) >= _FEWEST_REFERENCES
