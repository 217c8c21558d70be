"""Finds where sentences begin and end."""

import re
from collections.abc import Iterable, Iterator
from heapq import merge

from beamcli.results import Span
from beamcli.summary.words.english import ABBREVIATIONS, FUNCTION_WORDS, LEADING_WORDS, TITLES

STOPS = ".!?…。！？"
CLOSERS = "\"'’”»)]"
# Text with no punctuation, such as a transcript, is taken in stretches of at most this many characters.
LONGEST_SENTENCE = 600

_BREAK = re.compile(
    rf"[{STOPS}\n](?:(?<=\n)|(?<=[。！？])|[{re.escape(CLOSERS)}]{{0,4}}(?:\[[\w ,–-]{{1,20}}\]){{0,9}}(?=\s)"
    r"|(?<=[a-z]{2}\.)\"?(?=[A-Z][a-z]* [a-z]))"  # the space was lost, as in text copied from a web page
)
# A caption or a headline that lost its line break: "...in the garden The first lady said".
_RUN_ON = re.compile(r" (?=(?:The|He|She|It|They|We|This|But|However,) [a-z\d])")
_NEXT_WORD = re.compile(r"[^\w\n]{0,6}(\w{0,20})")
_LAST_WORD = re.compile(r"[\w.'’]*$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_LIST_NUMBER = re.compile(r"\s*\d{1,3}(?:\.\d{1,3})*")
_VISIBLE = re.compile(r"\S")
_LONGEST_ABBREVIATION = 12


def split_sentences(text: str) -> list[Span]:
    """Every sentence of a document, without the space around it. The end of a line ends a sentence."""
    spans: list[Span] = []
    start = 0
    for found in merge(_BREAK.finditer(text), _RUN_ON.finditer(text), key=re.Match.start):
        if _is_break(text, start, found):
            spans += _stretches(text, start, found.end())
            start = found.end()
    return [*spans, *_stretches(text, start, len(text))]


def merge_spans(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Ordered spans, with those that only space divides made one."""
    merged: list[Span] = []
    for start, end in spans:
        if merged and not _VISIBLE.search(text, merged[-1][1], start):
            start = merged.pop()[0]
        merged.append((start, end))
    return tuple(merged)


def last_word(text: str, end: int) -> str:
    """The word that ends at `end`, in lower case, with any full stops inside it."""
    found = _LAST_WORD.search(text, max(0, end - _LONGEST_ABBREVIATION), end)
    return found[0].lower().lstrip("'’") if found else ""


def is_abbreviation(word: str) -> bool:
    return word in TITLES or word in ABBREVIATIONS or bool(_INITIALS.fullmatch(word))


def count_words(text: str) -> int:
    return len(text.split())


def _is_break(text: str, start: int, found: re.Match[str]) -> bool:
    if found[0] == "\n":
        return True
    if found[0] == " ":
        end = found.start() - text.endswith(("'", '"', "’", "”"), start, found.start())
        word = last_word(text, end)
        # After a capitalized word, "The" may only be going on with a title.
        is_apart = end < found.start() or text.endswith(word, start, end)
        return is_apart and word.isalpha() and word not in LEADING_WORDS
    next_word = _NEXT_WORD.match(text, found.end())
    following = next_word[1] if next_word else ""
    goes_on = following[:1].islower()
    if found[0] != "." or text.endswith(".", 0, found.start()):
        return not goes_on
    word = last_word(text, found.start())
    if word in TITLES or _LIST_NUMBER.fullmatch(text, start, found.start()):
        return False
    if is_abbreviation(word):
        return following.istitle() and len(following) > 1 and following.lower() in FUNCTION_WORDS
    if word == "no" and following[:1].isdigit():
        return False
    # Lower case after a full stop marks an abbreviation, unless the writer uses no capitals at all.
    first = _VISIBLE.search(text, start)
    return not (goes_on and len(word) <= 4 and first and first[0].isupper())


def _stretches(text: str, start: int, end: int) -> Iterator[Span]:
    while first := _VISIBLE.search(text, start, end):
        start, stop = first.start(), end
        if end - start > LONGEST_SENTENCE:
            middle, limit = start + LONGEST_SENTENCE // 3, start + LONGEST_SENTENCE * 2 // 3
            cuts = (text.rfind(mark, middle, limit) + 1 for mark in ("; ", ", ", " "))
            stop = next((cut for cut in cuts if cut), limit)
        yield start, start + len(text[start:stop].rstrip())
        start = stop
