"""The shape of clean text: one closed block (paragraph, heading or list item) a line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from beamcli.documents.characters import normalize
from beamcli.documents.document import Origin
from beamcli.documents.gutenberg import without_gutenberg_licence

CELL_SEPARATOR = "; "
BULLETS = "•◦▪▫■□●○‣⁃·➢►✓\uf0a7\uf0b7"
_LEADING_BULLETS = re.compile(rf"(?:[{BULLETS}] ?|[-*+–>] |#{{2,6}} |# (?=[A-Z]))+")
_CLOSERS = "\"'’”»)]}*_ "
_STOPS = tuple(".!?…:;。！？")
_LONGEST_LABEL = 60
_LETTER = re.compile(r"[^\W_]")
_TRAILING_CITATIONS = re.compile(r"(?:\[[\w ,–-]{1,20}\]){1,9}$")


class Content(NamedTuple):
    """What a reader finds in a file."""

    text: str
    origin: Origin | None = None


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence or a clause does."""
    if text.endswith("]"):
        text = _TRAILING_CITATIONS.sub("", text[-200:]) or text
    return text.rstrip(_CLOSERS).endswith(_STOPS)


def join_blocks(blocks: Iterable[str]) -> str:
    """Lay out blocks of normalized text, closing each so that it cannot run into the next."""
    kept: list[str] = []
    for block in blocks:
        if not _LETTER.search(block):
            continue
        if kept and not is_closed(kept[-1]):
            kept[-1] = kept[-1].rstrip(", ") + "."
        block = _single_spaced(block)
        bullets = _LEADING_BULLETS.match(block)
        kept.append(block[bullets.end() :] if bullets else block)
    return "\n\n".join(kept)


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


def from_blocks(blocks: Iterable[str]) -> Content:
    """The content of a format that marks its own blocks and has no lines or pages to cite."""
    text = "\n".join(normalize(block).replace("\n", " ") for block in blocks)
    return Content(join_blocks(without_gutenberg_licence(text).split("\n")))


def _single_spaced(block: str) -> str:
    # Most blocks need nothing, and splitting a huge one into words would take many times its size.
    if "  " in block or not block.isprintable():
        block = re.sub(r"\s{2,}|[^\S ]", " ", block)
    return block.strip()
