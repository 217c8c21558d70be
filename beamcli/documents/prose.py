"""The shape of clean text: one closed block (paragraph, heading or list item) a line."""

import re
from typing import NamedTuple

from beamcli.documents.document import Origin

CELL_SEPARATOR = "; "
BULLETS = "•◦▪▫■□●○‣⁃·➢►✓"
_CLOSERS = "\"'’”»)]}*_ "
_STOPS = tuple(".!?…:;。！？")
_LONGEST_TERM = 50
_TRAILING_CITATIONS = re.compile(r"(?:\[[\w ,–-]{1,20}\]){1,9}$")


class Block(NamedTuple):
    """A paragraph, heading, list item or table row."""

    text: str
    level: int = 0  # of a heading
    is_item: bool = False  # of a list or a table
    # The name with which `text` opens, in a label that ends at the next ": ". The turn lasts until
    # the next speaker or heading.
    speaker: str = ""
    ends_turn: bool = False  # someone else speaks, who is not named
    is_displayed: bool = False  # indented under the line that brings it in, as code is
    left_out: int = 0  # how many of the origin's letters before this block are not in the text


class Content(NamedTuple):
    """What a reader finds in a file."""

    blocks: list[Block]
    origin: Origin | None = None
    title: str | None = None  # None leaves it to the opening heading, and "" says that there is none
    warnings: tuple[str, ...] = ()
    is_typeset: bool = False  # whether a hyphen at a line's end is likely the typesetter's


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence or a clause does."""
    if text.endswith("]"):
        text = _TRAILING_CITATIONS.sub("", text[-200:]) or text
    return text.rstrip(_CLOSERS).endswith(_STOPS)


def is_sentence(text: str) -> bool:
    """As opposed to a label or a name, which may be closed too."""
    return is_closed(text) and text.count(" ") > 1 and not text.endswith(":")


def is_term(text: str) -> bool:
    """Whether it could stand before a colon and its definition."""
    return 0 < len(text) <= _LONGEST_TERM and not (is_closed(text) or text.endswith(tuple("{([=,")))


def single_spaced(text: str) -> str:
    # Most blocks need nothing, and splitting a huge one into words would take many times its size.
    if "  " in text or not text.isprintable():
        text = re.sub(r"\s{2,}|[^\S ]", " ", text)
    return text.strip()
