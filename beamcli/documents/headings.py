"""Finds the headings that nothing but their shape marks, and the one that is a document's title."""

import re
from itertools import groupby

from beamcli.documents.prose import Block, is_closed

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4}|[A-Z](?:\.\d{1,2})+|(?:[IVX]{1,5}|[A-Z])(?=[.)]))[.)]?\s+")
_SECTION_NAME = re.compile(
    r"(?:abstract|(?:executive )?summary|introduction|background|overview|(?:table of )?contents|preface"
    r"|foreword|agenda|recitals|résumé|zusammenfassung|einleitung)\W*$|cross-ref|(?:background|field) of "
    r"|(?:chapter|part|section|article|exhibit|appendix|chapitre|kapitel) (?:\d|[IVXL]+\b|one\b)",
    re.IGNORECASE,
)
_ADDRESSES_SOMEONE = re.compile(
    r"(?:dear|hi|hello|hey|good (?:morning|afternoon|evening)|thanks|thank you|many thanks|cheers|yours"
    r"|sincerely|(?:best|kind|warm) (?:regards|wishes)|regards|sent from|by|bonjour|cordialement|hallo)\b"
    r"|best,|best$",
    re.IGNORECASE,
)
_NOT_IN_HEADINGS = re.compile(
    r"[=@|{}<>;]|://|\d:\d\d|[a-z]{3}[.!?] |^(?:From|To|Cc|Date|Sent|Subject|Source): "
)
_TRAILS_OFF = re.compile(r"(?:[,—–-]|\b(?:and|or|of|the|to|between))[\"”'’]*$", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:I|[Hh]e|[Ss]he|him|his|her|me|my)\b")  # as in a line of verse or chat
_SUBJECT = re.compile(r"Subject: *(.+)", re.IGNORECASE)
_REPLY_PREFIXES = re.compile(r"^(?:\s*(?:re|fwd?|aw|wg|tr|sv)\s*:\s*)+", re.IGNORECASE)
_MOST_WORDS = 14
_LONGEST = 120
_MOST_IN_A_ROW = 3
_FEWEST_PARAGRAPH_WORDS = 3
_HEADER_BLOCKS = 10


def with_headings(blocks: list[Block]) -> list[Block]:
    """Give a level to the short, unpunctuated blocks that stand before a paragraph or a list."""
    blocks = [block for block in blocks if block.text]
    for has_shape, group in groupby(range(len(blocks)), lambda index: _has_heading_shape(blocks[index])):
        if not has_shape:
            continue
        run = list(group)
        if run[-1] + 1 == len(blocks) or not _opens_section(blocks[run[-1] + 1]):
            continue
        # More in a row are an address, a list or a cover page, which only a marked heading can open or end.
        if len(run) > _MOST_IN_A_ROW:
            run = [index for index in (0, run[-1]) if index in run and _stands_out(blocks[index].text)]
        for index in run:
            if not _is_in_numbered_list(blocks, index) and not _follows_sign_off(blocks, index):
                text = blocks[index].text
                blocks[index] = Block(text, numbered_level(text) or (1 if text.isupper() or not index else 2))
    return blocks


def numbered_level(text: str) -> int:
    """2 for "3.1 Methods", and 0 for a heading with no number."""
    number = _NUMBER.match(text)
    return number[1].removesuffix(".0").count(".") + 1 if number else 0


def own_title(blocks: list[Block]) -> str | None:
    """A mail's subject, or the opening heading unless it names only the first section."""
    for block in blocks[:_HEADER_BLOCKS]:
        if len(block.text) < 2 * _LONGEST and (subject := _SUBJECT.match(block.text)):
            return without_reply_prefixes(subject[1])
    first = next((block for block in blocks[:2] if block.level), None)
    if (
        first is None
        or first.text.endswith(":")
        or _NUMBER.match(first.text)
        or _SECTION_NAME.match(first.text)
    ):
        return None
    opens = first is blocks[0] or (first.level == 1 and not is_closed(blocks[0].text))
    outermost = min(block.level for block in blocks if block.level)
    return first.text if opens and first.level == outermost else None


def without_reply_prefixes(subject: str) -> str:
    return _REPLY_PREFIXES.sub("", subject).strip()


def _has_heading_shape(block: Block) -> bool:
    text = block.text
    if len(text) > _LONGEST or block.is_item or block.speaker or block.level:
        return False
    number = _NUMBER.match(text)
    name = text[number.end() :] if number else text
    words = name.split()
    if not 0 < len(words) <= _MOST_WORDS or not name[0].isupper() or _TRAILS_OFF.search(name):
        return False
    if _NOT_IN_HEADINGS.search(name) or _ADDRESSES_SOMEONE.match(name):
        return False
    if sum(map(str.isalpha, name)) < max(3, 0.5 * len(name)):
        return False
    is_capitalized = all(word[0].isupper() or len(word) < 4 for word in words)
    if not is_closed(name):
        return is_capitalized or not _PRONOUN.search(name) or bool(number)
    if name.endswith(":"):
        return len(words) <= 2 or (is_capitalized and len(words) <= 5)
    return name.endswith(".") and len(words) <= 6 and is_capitalized and _stands_out(text)


def _stands_out(text: str) -> bool:
    return text.isupper() or bool(_NUMBER.match(text) or _SECTION_NAME.match(text))


def _opens_section(block: Block) -> bool:
    if block.is_item or block.speaker or block.level or _NUMBER.match(block.text):
        return True
    is_sentence = is_closed(block.text) and block.text.count(" ") + 1 >= _FEWEST_PARAGRAPH_WORDS
    return is_sentence or len(block.text) > _LONGEST


def _is_in_numbered_list(blocks: list[Block], index: int) -> bool:
    """Sections have text between them, so neighbours that are numbered alike are a list's items."""
    level = numbered_level(blocks[index].text)
    neighbours = blocks[max(0, index - 1) : index] + blocks[index + 1 : index + 2]
    return bool(level) and any(
        numbered_level(block.text) == level and (level == 1 or len(block.text) <= _LONGEST)
        for block in neighbours
    )


def _follows_sign_off(blocks: list[Block], index: int) -> bool:
    above = [block.text for block in blocks[max(1, index - 2) : index]]
    is_plain = not _stands_out(blocks[index].text)
    return is_plain and any(text.count(" ") < 4 and _ADDRESSES_SOMEONE.match(text) for text in above)
