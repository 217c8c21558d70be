"""Joins lines that were broken to fit a width, and the words that were broken with them."""

import re
from collections.abc import Iterable

# Stands for a hyphen at a line's end until the whole document can say whether it is part of the word.
# It is a non-character, which `sanitize` has removed from the text.
BREAK = "\uffff"
_WORD = re.compile(rf"[^\W\d_]+(?:[-{BREAK}][^\W\d_]+)*")
_BREAK_AND_TAIL = re.compile(rf"{BREAK}([^\W\d_]*)")
_HEAD = re.compile(r"[^\W\d_]*")
_LONGEST_HEAD = 40
_VOCABULARY_SAMPLE = 2_000_000
_SUSPENDED_HYPHEN = ("and ", "or ")


def join_lines(lines: Iterable[str]) -> str:
    """Join the stripped lines of one block. Pass the whole document to `mend_broken_words` afterwards."""
    pieces: list[str] = []
    for line in lines:
        if pieces:
            last = pieces[-1]
            dash_is_attached = last.endswith(("-", "–", "—")) and last.rstrip("-–—")[-1:].strip()
            if not dash_is_attached or line.startswith(_SUSPENDED_HYPHEN):
                pieces.append("" if last.endswith(("/", "@")) and _is_broken_address(last, line) else " ")
            elif last[-1] == "-" and last[-2].isalpha() and line[0].isalpha():
                pieces[-1] = last[:-1] + BREAK
        pieces.append(line)
    return "".join(pieces)


def _is_broken_address(above: str, line: str) -> bool:
    start, rest = above.rpartition(" ")[2], line.partition(" ")[0].rstrip(".")
    return ("://" in start or "@" in start) and ("/" in rest or "." in rest) and "://" not in rest


def mend_broken_words(text: str, *, typeset: bool = False) -> str:
    """Decide for each hyphen at a line's end whether the word has it, by the document's own spelling.

    A word that occurs nowhere else keeps its hyphen, unless the text was typeset: the caller knows that,
    or most of the breaks that can be checked split a plain word.
    """
    if BREAK not in text:
        return text
    words = {word for word in _WORD.findall(text[:_VOCABULARY_SAMPLE].lower()) if BREAK not in word}
    parts = {part for word in words for part in word.split("-")}

    def halves(found: re.Match[str]) -> tuple[str, str]:
        before = text[max(0, found.start() - _LONGEST_HEAD) : found.start()]
        head = _HEAD.match(before[::-1])
        return head[0][::-1].lower() if head else "", found[1].lower()

    if not typeset:
        breaks = [halves(found) for found in _BREAK_AND_TAIL.finditer(text, 0, _VOCABULARY_SAMPLE)]
        solid = sum(head + tail in parts for head, tail in breaks)
        typeset = solid > sum(f"{head}-{tail}" in words for head, tail in breaks)

    def mend(found: re.Match[str]) -> str:
        head, tail = halves(found)
        if f"{head}-{tail}" in words:
            has_hyphen = True
        elif head + tail in parts:
            has_hyphen = False
        else:
            starts_a_name = found[1][:1].isupper() and text[found.start() - 1].islower()
            both_are_words = head in parts and tail in parts and len(head) > 2
            has_hyphen = not typeset or starts_a_name or both_are_words or len(head) == 1
        return "-" * has_hyphen + found[1]

    return _BREAK_AND_TAIL.sub(mend, text)
