"""The guard that keeps a summary's names, numbers and dates to those of its source."""

import re
from collections.abc import Set
from functools import cache
from itertools import takewhile
from operator import eq

from beamcli.summary.words.english import BEFORE_A_MONTH, CLITICS, FUNCTION_WORDS
from beamcli.summary.words.excerpt import JOINERS, NUMBER_SIGNS, UNIT, WORD, Excerpt
from beamcli.summary.words.vocabulary import SUFFIX_PIECES

# The unit before the word being written, where it bears on that word; and the word so far.
State = tuple[str, str]

_OPENING = "."
_APOSTROPHE = "'"
_SAME_START = 3
_LONG_WORD = 6
_UNFINISHED = re.compile(rf"{WORD}(?:(?<=\d)[.,:])?$")


class Grounding:
    """Allows a word of the source, or an ordinary word. Strikes the first piece that can lead to neither.

    Parts of names, numbers and dates may stand side by side only if they do in the source.
    """

    name = "source"

    def __init__(self, excerpt: Excerpt, prompt: str, ends: Set[int]) -> None:
        self._excerpt = excerpt
        self._vocabulary = excerpt.vocabulary
        self._ends = ends
        self._prompt_words = set(UNIT.findall(prompt.lower())) - FUNCTION_WORDS
        # Beams differ in few words, so they ask the same questions over and over.
        self._follow = cache(self._follow_text)
        self._fault = cache(self._find_fault)

    def start(self) -> State:
        return _OPENING, ""

    def advance(self, state: State, token: int) -> State:
        outcome = self._outcome(state, token)
        # Only a forced token gets here in spite of a fault.
        return state if isinstance(outcome, str) else outcome

    def strike(self, state: State, token: int) -> str | None:
        outcome = self._outcome(state, token)
        return outcome if isinstance(outcome, str) else None

    def _outcome(self, state: State, token: int) -> State | str:
        """The next state, or the fault."""
        added = " " if token in self._ends else self._vocabulary.text(token)
        if added is None:
            return "is not text"
        before, word = state
        if added[:1] == " ":
            closed = self._follow(before, word + " ")
            return closed if isinstance(closed, str) else self._follow(closed[0], added[1:])
        text = word + added
        # Most strikes are of this kind, so they are spared the full check.
        is_spelling = word and added not in SUFFIX_PIECES and text.isalnum() and text.isascii()
        if is_spelling and not self._excerpt.has_completion(text.lower()):
            return f'"{text}" is not in the source'
        return self._follow(before, text)

    def _follow_text(self, before: str, text: str) -> State | str:
        word = text
        if not (text.isascii() and text.isalnum()):
            unfinished = _UNFINISHED.search(text)
            word = unfinished[0] if unfinished else ""
            for unit in UNIT.findall(text, 0, len(text) - len(word)):
                if fault := self._fault(before, unit):
                    return fault
                before = self._context(before, unit.lower())
            if before == _APOSTROPHE and text.endswith(" "):
                before = ""
        return (word and self._dead_end(before, word)) or (before, word)

    def _dead_end(self, before: str, start: str) -> str | None:
        """Why no allowed word begins this way."""
        excerpt, key = self._excerpt, start.lower()
        # With nothing before it to clash with, any word of the source will do.
        if excerpt.has_completion(key) and (
            not before or any(not self._fault(before, word) for word in excerpt.completions(key))
        ):
            return None
        fault = self._fault(before, start.rstrip(".,:"))
        leads_to_past_tense = fault and start.endswith("e") and not self._fault(before, start + "d")
        return None if leads_to_past_tense else fault

    def _find_fault(self, before: str, unit: str) -> str | None:
        excerpt, key = self._excerpt, unit.lower()
        if key not in excerpt.places:
            return None if self._may_add(before, unit) else f'"{unit}" is not in the source'
        if key == "may":
            if before in BEFORE_A_MONTH and all(excerpt.units[at].form == key for at in excerpt.places[key]):
                return 'the month "May" is not in the source'
            return None
        follows_fact = excerpt.is_fact(before) or (before == "may" and key[0].isdigit())
        if follows_fact and excerpt.is_fact(key) and not excerpt.goes_with(before, key):
            return f'the source does not have "{before}" with "{key}"'
        return None

    def _may_add(self, before: str, unit: str) -> bool:
        key = unit.lower()
        if not key[0].isalnum():
            return key not in NUMBER_SIGNS and key[0] in ".,;:!?'\"()-–—"
        if before == _APOSTROPHE and key in CLITICS:
            return True
        is_named = unit != key and before != _OPENING and key not in FUNCTION_WORDS
        if is_named or key in self._prompt_words or (key == "may" and before in BEFORE_A_MONTH):
            return False
        if not self._vocabulary.is_ordinary(key):
            return False
        similar = self._excerpt.completions(key[:_SAME_START])
        return self._vocabulary.is_common(key) or not any(_is_mangled(key, word) for word in similar)

    def _context(self, before: str, key: str) -> str:
        if key in JOINERS:
            return before
        if key in ".!?" or (before == _OPENING and not key[0].isalnum()):
            return _OPENING
        matters = self._excerpt.is_fact(key) or key in BEFORE_A_MONTH or key in (_APOSTROPHE, "may")
        return key if matters else ""


def _is_mangled(word: str, original: str) -> bool:
    """Whether a word is the original cut short, or differs from it by one letter before its ending."""
    if original.startswith(word):
        return original != word + "s"
    start, end = _shared_start(word, original), _shared_start(word[::-1], original[::-1])
    return len(word) >= _LONG_WORD and end > 0 and start + end >= max(len(word), len(original)) - 1


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second)))
