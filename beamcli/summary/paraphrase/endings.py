"""The guard that lets a summary end only after a whole sentence, neither too soon nor too late."""

import re
from collections.abc import Set
from typing import NamedTuple

from beamcli.summary.vocabulary import Vocabulary
from beamcli.text.english import LEADING_WORDS, TITLES
from beamcli.text.sentences import CLOSERS, STOPS, is_abbreviation, last_word

_REMEMBERED = 160
# Doubled spaces or pauses, or more marks in a row than any sentence needs: the model is stuck.
_STUTTER = re.compile(r"(?:  |(?: ?[^\w\s]){7}|[,;:] ?[,;:.]|(?<!\.)\. \.| \. ?[,;:])$")
_LONGEST_STUTTER = 14
# Models that learnt from news highlights leave the full stop out after a closing quotation mark.
_QUOTATION_END = re.compile(r"""(?:\w"|(?:^| )'\w.*\w')$""")


class Length(NamedTuple):
    """In words. Past `enough`, the next full stop is the last."""

    fewest: int
    enough: int | None


class EndingState(NamedTuple):
    tail: str
    words: int
    must_end: bool


class WholeSentences:
    name = "sentences"

    def __init__(self, source: str, vocabulary: Vocabulary, ends: Set[int], length: Length) -> None:
        self._text = vocabulary.text
        self._ends = ends
        self._length = length
        self._source = source.lower()

    def start(self) -> EndingState:
        return EndingState("", 0, False)

    def advance(self, state: EndingState, token: int) -> EndingState:
        added = self._text(token) or ""
        starts_word = (added.startswith(" ") or state.tail[-1:] in " ") and added.strip(" " + STOPS) != ""
        tail, words = (state.tail + added.lower())[-_REMEMBERED:], state.words + starts_word
        is_enough = self._length.enough is not None and words >= self._length.enough
        return EndingState(tail, words, is_enough and self._is_full_stop(tail))

    def strike(self, state: EndingState, token: int) -> str | None:
        if token in self._ends:
            if not ends_sentence(state.tail):
                return "would end in the middle of a sentence"
            fewest = self._length.fewest
            return f"would end before {fewest} words" if state.words < fewest else None
        if state.must_end:
            return "the summary is long enough"
        added = self._text(token) or ""
        if added[-1:].isalnum():
            return None
        if not state.tail[-1:].isalnum() and _STUTTER.search(state.tail[-_LONGEST_STUTTER:] + added):
            return "would pile up punctuation"
        mark = added.strip()
        return self._why_no_stop(state.tail, mark) if mark and mark in STOPS else None

    def _why_no_stop(self, tail: str, mark: str) -> str | None:
        last = tail.rsplit(maxsplit=2)[-2:]
        if not last:
            return "would end an empty sentence"
        if last[-1] in LEADING_WORDS and " ".join(last) + mark not in self._source:
            return f'would end a sentence on "{last[-1]}"'
        return None

    def _is_full_stop(self, tail: str) -> bool:
        """False where the stop may yet prove to be part of "2.5", "U.S." or "example.com"."""
        if not tail.endswith("."):
            return False
        word = last_word(tail, len(tail) - 1)
        is_inside_word = re.search(rf"{re.escape(word)}\.\w", self._source)
        return tail.endswith(" .") or not (is_abbreviation(word) or is_inside_word)


def ends_sentence(text: str) -> bool:
    """Whether the model's text so far ends as a sentence can."""
    text = text.rstrip()
    if text.endswith(("'", '"')) and _QUOTATION_END.search(text):
        return True
    text = text.rstrip(CLOSERS + " ")
    return text.endswith(tuple(STOPS)) and last_word(text, len(text) - 1) not in TITLES
