"""Finds a PDF's headings and title by their type."""

from collections import Counter

from beamcli.documents.headings import numbered_level, with_headings
from beamcli.documents.pdf.paragraphs import Paragraph
from beamcli.documents.prose import BULLETS, Block
from beamcli.documents.titles import may_be_title
from beamcli.documents.wrapping import join_lines

_LARGE = 1.08
_TITLE = 1.15
_LONGEST_HEADING = 160
_DEEPEST = 4
# A bold label that recurs more often is a speaker or a form's field.
_MOST_RUN_IN_REPEATS = 2


def outlined(paragraphs: list[Paragraph], body_size: float) -> tuple[list[Block], str | None]:
    """The paragraphs as blocks, with run-in headings split off, and the title."""
    headings = [paragraph for paragraph in paragraphs if _is_heading(paragraph, body_size)]
    sizes = sorted({_size(heading) for heading in headings}, reverse=True)
    title = _title(headings, body_size)
    section_sizes = sizes[1:] if title and sum(_size(each) == sizes[0] for each in headings) == 1 else sizes
    ranks = {size: min(rank, _DEEPEST) for rank, size in enumerate(section_sizes, 1)}
    run_ins = Counter(paragraph.lines[0].run_in for paragraph in paragraphs)
    blocks = []
    level = 0
    for paragraph in paragraphs:
        text = _text(paragraph)
        run_in = paragraph.lines[0].run_in
        if _is_heading(paragraph, body_size):
            level = numbered_level(text) or ranks.get(_size(paragraph), 1)
            blocks.append(Block(text, level))
        elif run_in and run_ins[run_in] <= _MOST_RUN_IN_REPEATS and text.startswith(run_in):
            blocks += [Block(run_in, level + 1), Block(text[len(run_in) :])]
        else:
            blocks.append(Block(text, is_item=text[0] in BULLETS))
    if title and not may_be_title(title):
        title = ""
    return blocks if len(headings) > 1 else with_headings(blocks), title


def _is_heading(paragraph: Paragraph, body_size: float) -> bool:
    lines, text = paragraph.lines, paragraph.text
    if len(text) > _LONGEST_HEADING or text[0].islower() or text[0] in BULLETS or text.endswith((",", ";")):
        return False
    if lines[0].run_in or sum(map(str.isalpha, text)) < 3 or (text.endswith(".") and text.count(" ") > 6):
        return False
    return all(line.is_bold or line.size > _LARGE * body_size for line in lines)


def _title(headings: list[Paragraph], body_size: float) -> str | None:
    """The heading on the first page that is set larger than any other."""
    largest = max(headings, key=_size, default=None)
    if largest is None or largest.lines[0].page > 1 or _size(largest) < _TITLE * body_size:
        return None
    is_alone = sum(_size(heading) == _size(largest) for heading in headings) == 1
    return _text(largest) if is_alone else None


def _size(paragraph: Paragraph) -> float:
    return round(2 * paragraph.lines[0].size) / 2


def _text(paragraph: Paragraph) -> str:
    return join_lines(line.text for line in paragraph.lines)
