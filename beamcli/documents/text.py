"""Plain text: finds the paragraphs, headings and list items that only its line ends show."""

import re
from collections.abc import Iterator
from itertools import pairwise

from beamcli.documents.characters import normalize
from beamcli.documents.document import Origin
from beamcli.documents.gutenberg import without_gutenberg_licence
from beamcli.documents.headings import is_code, with_headings
from beamcli.documents.manuals import with_soft_hyphens, without_apparatus
from beamcli.documents.prose import BULLETS, Block, Content, is_closed, is_term
from beamcli.documents.speakers import label_of, label_speaker_lines, speakers_in
from beamcli.documents.titles import mark_title
from beamcli.documents.transcripts import is_transcript, read_transcript
from beamcli.documents.wrapping import join_lines

_RULE = re.compile(r"(?:[-=*_~#+] *){3,}+$")
_LIST_MARKER = re.compile(rf"[{BULLETS}]|(?:[-*+–]|#+|\(?\d{{1,2}}[.)]|\(?[a-z]\))\s")
_BULLET = re.compile(rf"[{BULLETS}]|(?:[-*+–]|\(?[a-z]\))\s")
_HASHES = re.compile(r"(#{1,6}) +[A-Z\d]")
# How a line opens in a log, a list of commits or a mail's header.
_RECORD = re.compile(
    r"""(?:[*|/\\ ]{2,20})? (?=[a-f]{0,39}\d) [\da-f]{7,40} \s
      | \[? (?: \d{4}[-/]\d\d[-/]\d\d | (?:[A-Z][a-z]{2}\ +){1,2}\d\d?\ \d\d:\d\d | \d\d:\d\d:\d\d
              | \d{1,3}(?:\.\d{1,3}){3} | \ *\d+\.\d{6}\]
              | (?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b )
      | (?:From|To|Cc|Date|Sent|Subject|FROM|TO|CC|DATE|SUBJECT|RE):\s""",
    re.VERBOSE,
)
_LINKS = "a about an and are as at but by for from in into is its of on or our said than that the to was with"
_LINKING_WORDS = frozenset(_LINKS.split())
_BRACKETED_SPEAKER = re.compile(r"^\[(speaker[_ ]\w+)\]:", re.IGNORECASE | re.MULTILINE)
_PLAIN_WORD = re.compile(
    r"""["“‘'(]?(?:[^\W\d_]+(?:['’-][^\W\d_]+)*|[$£€]?\d[\d.,]*%?)["”’')]?[.,;:!?]?["”’')]?|[-–—*>•]+|[-=*_]{3,}"""
)
_SENTENCE_END = re.compile(r"\w \w[\w'’-]*[.!?][\"”’)]?(?:\s|$)|[。！？]")
_PROSE_WORDS = 0.9
_WIDTH_SAMPLE = 200_000
_MARGIN_SAMPLE, _LINE_OF_PROSE = 2000, 50  # in lines, and in characters
_WRAP_WIDTHS = range(15, 201)
# How much of the width a line and the next word must fill to count as wrapped. Text pasted from a page
# was wrapped by the width of its letters, so its full lines vary in length.
_FULL = 0.8
_FULL_IF_CLOSED = 0.9
_HEADING_WORDS = 7
_LONGEST_TITLE = 120
_UNDERLINE_SLACK = 30


def read(text: str) -> Content:
    text, name = without_apparatus(without_gutenberg_licence(normalize(with_soft_hyphens(text))))
    if "]:" in text:
        text = _BRACKETED_SPEAKER.sub(r"\1:", text)
    lines = text.split("\n")
    if is_transcript(text):
        return read_transcript(lines)
    if speakers := label_speaker_lines(lines):
        text = "\n".join(lines)
    blocks = list(_blocks(lines, _wrap_width(text), speakers or speakers_in(map(str.strip, lines))))
    del lines
    blocks = with_headings(blocks)
    return Content(blocks, Origin("line", text), name or mark_title(blocks))


def paragraphs(text: str) -> list[Block]:
    """The blocks of normalized text that stands inside another format."""
    return list(_blocks(text.split("\n"), _wrap_width(text), frozenset()))


def preformatted_prose(text: str) -> list[Block]:
    """The blocks of fixed-width text if it is sentences, and none if it is code or a program's output."""
    sample = text[:_WIDTH_SAMPLE]
    tokens = sample.split()
    words = sum(1 for token in tokens if _PLAIN_WORD.fullmatch(token))
    is_prose = words > _PROSE_WORDS * len(tokens) and _SENTENCE_END.search(sample)
    return paragraphs(normalize(text)) if is_prose else []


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


def _blocks(lines: list[str], width: int | None, speakers: frozenset[str]) -> Iterator[Block]:
    block: list[str] = []
    above = ""
    after_blank = stands_apart = is_displayed = False
    lead_in = None  # the indent of a line that ends in a colon, while the lines under it are deeper
    margin = _margin(lines)
    for line in lines:
        words = line.strip()
        if not words:
            after_blank = True
            continue
        if _RULE.match(words):
            underlines = (
                len(block) == 1 and not after_blank and abs(len(words) - len(block[0])) < _UNDERLINE_SLACK
            )
            if block:
                # A rule also closes a listing, whose last line has no space above it.
                is_heading = (
                    underlines
                    and _may_be_title(block[0])
                    and (stands_apart or block[0][0].isupper() or block[0][0].isdigit())
                )
                yield (
                    Block(block[0], 1 if words[0] == "=" else 2)
                    if is_heading
                    else _block(block, speakers, is_displayed)
                )
            block, after_blank = [], False
            continue
        hangs = (
            len(block) == 1 and stands_apart and not (after_blank or speakers) and _hangs_over(above, line)
        )
        if hangs and _indent(above) < margin and block[0][0].isupper():
            yield Block(block.pop(), 2 if _indent(above) else 1)
        if not block:
            continues = True
        elif hangs and (words[0].isupper() or block[0].startswith("-")):
            block[0], continues = f"{block[0]}:", True
        elif speakers and label_of(words) in speakers:
            continues = False
        elif speakers and len(block) == 1 and above.endswith(":") and label_of(block[0]) in speakers:
            continues = True
        elif _RECORD.match(block[0]) and _RECORD.match(words):
            continues = False
        elif after_blank and _indent(line) < _indent(above) and (block[0].endswith(":") or words.isupper()):
            continues = False  # the next term or heading
        else:
            continues = (
                _continues_over_blank(block, words) if after_blank else _continues(block, above, line, width)
            )
        if not continues:
            yield _block(block, speakers, is_displayed)
            block = []
        if lead_in is not None and _indent(line) <= lead_in:
            lead_in = None
        if not block:
            stands_apart, is_displayed = after_blank or hangs or not above, lead_in is not None
        if lead_in is None and words.endswith(":"):
            lead_in = _indent(line)
        block.append(words)
        above, after_blank = line.rstrip(), False
    if block:
        yield _block(block, speakers, is_displayed)


def _block(lines: list[str], speakers: frozenset[str], is_displayed: bool) -> Block:
    text = join_lines(lines)
    if speakers and (name := label_of(text)) in speakers:
        return Block(text, speaker=name)
    if len(lines) == 1 and not is_displayed and (hashes := _HASHES.match(text)) and _may_be_title(text):
        return Block(text, len(hashes[1]))
    return Block(text, is_item=bool(_BULLET.match(text) or _RECORD.match(text)), is_displayed=is_displayed)


def _margin(lines: list[str]) -> int:
    """The indent of the text's paragraphs, if they are all set in from its headings."""
    indents = sorted(_indent(line) for line in lines[:_MARGIN_SAMPLE] if len(line.strip()) > _LINE_OF_PROSE)
    return indents[len(indents) // 10] if indents else 0


def _hangs_over(above: str, line: str) -> bool:
    """Whether `above` is a heading or a term, with its text indented under it."""
    label = above.strip()
    is_label = is_term(label) and not (_LIST_MARKER.match(label) or _ends_in_mid_phrase(label))
    return is_label and _indent(line) > _indent(above) + 1


def _may_be_title(line: str) -> bool:
    return len(line) < _LONGEST_TITLE and not line.endswith((".", ",")) and not is_code(line)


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
    if is_closed(above) or _LIST_MARKER.match(words) or words.startswith("-"):
        return False
    if above.rpartition(" ")[2] in _LINKING_WORDS:
        return True
    may_be_heading = len(block) == 1 and above.count(" ") < _HEADING_WORDS and not above.endswith(",")
    return words.split(None, 1)[0].islower() and not may_be_heading


def _ends_in_mid_phrase(line: str) -> bool:
    return line.endswith(",") or line.rpartition(" ")[2] in _LINKING_WORDS


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())
