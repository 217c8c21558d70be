"""The guard that lets a summary end only after a whole sentence, and not too soon."""

import re
from collections.abc import Set
from typing import NamedTuple

from beamcli.summary.english import LEADING_WORDS, TITLES
from beamcli.summary.excerpt import Excerpt
from beamcli.summary.sentences import CLOSERS, STOPS, last_word

_REMEMBERED = 160
# More marks in a row than any sentence needs: the model is stuck on punctuation.
_STUTTER = re.compile(r"  $|(?: ?[^\w\s]){7}$|[,;:] ?[,;:.]$|(?<!\.)\. \.$| \. ?[,;:]$")
# Models that learnt from news highlights leave the full stop out after a closing quotation mark.
_QUOTATION_END = re.compile(r"""(?:\w"|(?:^| )'\w.*\w') ?$""")


class State(NamedTuple):
    tail: str
    words: int


class WholeSentences:
    name = "sentences"

    def __init__(self, excerpt: Excerpt, ends: Set[int], fewest_words: int) -> None:
        self._text = excerpt.vocabulary.text
        self._ends = ends
        self._fewest_words = fewest_words
        self._shown = " ".join(excerpt.shown).lower()

    def start(self) -> State:
        return State("", 0)

    def advance(self, state: State, token: int) -> State:
        added = self._text(token) or ""
        starts_word = (added.startswith(" ") or state.tail[-1:] in ("", " ")) and added.strip(" " + STOPS)
        return State((state.tail + added.lower())[-_REMEMBERED:], state.words + bool(starts_word))

    def strike(self, state: State, token: int) -> str | None:
        if token in self._ends:
            if not ends_sentence(state.tail):
                return "would end in the middle of a sentence"
            return (
                f"would end before {self._fewest_words} words" if state.words < self._fewest_words else None
            )
        added = self._text(token) or ""
        if added[-1:].isalnum():
            return None
        if _STUTTER.search(state.tail[-14:] + added):
            return "would pile up punctuation"
        mark = added.strip()
        if mark and mark in STOPS:
            written = state.tail[-40:].rstrip()
            if not written:
                return "would end an empty sentence"
            word = written.rpartition(" ")[2]
            if word in LEADING_WORDS and f" {' '.join(written.split()[-2:])}{mark}" not in self._shown:
                return f'would end a sentence on "{word}"'
        return None


def ends_sentence(text: str) -> bool:
    """Whether the model's text so far ends as a sentence can."""
    if _QUOTATION_END.search(text):
        return True
    text = text.rstrip(CLOSERS + " ")
    return text.endswith(tuple(STOPS)) and last_word(text, len(text) - 1) not in TITLES
