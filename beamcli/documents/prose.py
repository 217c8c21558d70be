"""The shape of clean text: one closed block (paragraph, heading or list item) a line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from beamcli.documents.document import Origin

CELL_SEPARATOR = "; "
BULLETS = "•◦▪▫■□●○‣⁃·➢►✓\uf0a7\uf0b7"
_CLOSERS = "\"'’”»)]}*_ "
_STOPS = tuple(".!?…:;。！？")
_LONGEST_LABEL = 60
_TRAILING_CITATIONS = re.compile(r"(?:\[[\w ,–-]{1,20}\]){1,9}$")


class Block(NamedTuple):
    """A paragraph, heading, list item or table row."""

    text: str
    level: int = 0  # of a heading
    is_item: bool = False  # of a list or a table
    # The name with which `text` opens, in a label that ends at the next ": ". The turn lasts until
    # the next speaker or heading.
    speaker: str = ""


class Content(NamedTuple):
    """What a reader finds in a file."""

    blocks: list[Block]
    origin: Origin | None = None
    title: str | None = None
    warnings: tuple[str, ...] = ()
    is_typeset: bool = False  # whether a hyphen at a line's end is likely the typesetter's


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence or a clause does."""
    if text.endswith("]"):
        text = _TRAILING_CITATIONS.sub("", text[-200:]) or text
    return text.rstrip(_CLOSERS).endswith(_STOPS)


def split_at_labels(lines: Iterable[str]) -> Iterator[str]:
    """Join the lines of a paragraph with forced breaks, but for short ones that act as headings."""
    block: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        is_label = len(block) == 1 and len(block[0]) < _LONGEST_LABEL and not block[0].endswith(",")
        if is_label and not line[0].islower():
            yield block.pop()
        block.append(line)
    if block:
        yield " ".join(block)


def single_spaced(text: str) -> str:
    # Most blocks need nothing, and splitting a huge one into words would take many times its size.
    if "  " in text or not text.isprintable():
        text = re.sub(r"\s{2,}|[^\S ]", " ", text)
    return text.strip()
