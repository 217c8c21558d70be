"""Plain text: finds the paragraphs, headings and list items that only its line ends show."""

import re
from collections.abc import Iterator
from itertools import pairwise

from beamcli.documents.characters import normalize
from beamcli.documents.document import Origin
from beamcli.documents.gutenberg import without_gutenberg_licence
from beamcli.documents.prose import BULLETS, Content, is_closed, join_blocks
from beamcli.documents.wrapping import join_lines, mend_broken_words

_RULE = re.compile(r"(?:[-=*_~#+] *){3,}+$")
_LIST_MARKER = re.compile(rf"[{BULLETS}]|(?:[-*+–]|#+|\(?\d{{1,2}}[.)]|\(?[a-z]\))\s")
_LINKING_WORDS = frozenset(
    {"a", "an", "and", "at", "by", "for", "from", "in", "of", "or", "the", "to", "with"}
)
_WIDTH_SAMPLE = 200_000
_WRAP_WIDTHS = range(15, 201)
# How much of the width a line and the next word must fill to count as wrapped. Text pasted from a page
# was wrapped by the width of its letters, so its full lines vary in length.
_FULL = 0.8
_FULL_IF_CLOSED = 0.9
_HEADING_WORDS = 7


def read(text: str) -> Content:
    text = without_gutenberg_licence(normalize(text))
    blocks = _blocks(text.split("\n"), _wrap_width(text))
    return Content(mend_broken_words(join_blocks(blocks)), Origin("line", text))


def _wrap_width(text: str) -> int | None:
    """The width that the text was wrapped to, judged by lines that end in mid-sentence."""
    lines = [line.rstrip() for line in text.lstrip("\n")[:_WIDTH_SAMPLE].split("\n")]
    pairs = [(line, below.lstrip()) for line, below in pairwise(lines) if line and below]
    widths = sorted(
        len(line)
        for line, below in pairs
        if len(line) in _WRAP_WIDTHS
        and (below[0].islower() or (line.isupper() and below.isupper()))
        and not is_closed(line)
    )
    return widths[len(widths) * 9 // 10] if len(widths) * 5 > len(pairs) else None


def _blocks(lines: list[str], width: int | None) -> Iterator[str]:
    block: list[str] = []
    above = ""
    after_blank = False
    for line in lines:
        words = line.strip()
        if not words:
            after_blank = True
            continue
        if _RULE.match(words):
            yield join_lines(block)
            block = []
            continue
        if block and not (
            _continues_over_blank(block, words) if after_blank else _continues(block, above, line, width)
        ):
            yield join_lines(block)
            block = []
        block.append(words)
        above, after_blank = line.rstrip(), False
    yield join_lines(block)


def _continues(block: list[str], above: str, line: str, width: int | None) -> bool:
    """Whether `line` carries on the block, whose last line is `above`. Both still have their indents."""
    words = line.strip()
    first_word = words.split(None, 1)[0]
    closed = is_closed(above)
    was_full = False
    if width and len(above) < width * 1.5:
        was_full = len(above) + 2 + len(first_word) > width * (_FULL_IF_CLOSED if closed else _FULL)
    if _LIST_MARKER.match(words):
        # A wrapped sentence can put a dash or a number at the start of a line too.
        return was_full and not closed and words[0] not in BULLETS and not _LIST_MARKER.match(block[0])
    if closed:
        starts_indented = _indent(line) > _indent(above) and not _LIST_MARKER.match(block[0])
        return was_full and not starts_indented
    if was_full or _ends_in_mid_phrase(above):
        return True
    may_be_heading = len(block) == 1 and above.count(" ") < 3 and not above.islower()
    return first_word.islower() and not may_be_heading


def _continues_over_blank(block: list[str], words: str) -> bool:
    """Exports and double-spaced text put blank lines in the middle of sentences."""
    above = block[-1]
    if is_closed(above) or _LIST_MARKER.match(words):
        return False
    if above.rpartition(" ")[2] in _LINKING_WORDS:
        return True
    may_be_heading = len(block) == 1 and above.count(" ") < _HEADING_WORDS and not above.endswith(",")
    return words.split(None, 1)[0].islower() and not may_be_heading


def _ends_in_mid_phrase(line: str) -> bool:
    return line.endswith(",") or line.rpartition(" ")[2] in _LINKING_WORDS


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
