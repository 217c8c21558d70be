"""The guard against loops. It counts whole words, so a word of many pieces can be written twice."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from beamcli.summary.vocabulary import Vocabulary
from beamcli.text.words import WORD

_JOINERS = "-'.,:"
# Denied "compensation", a model writes "compensate", so words that agree this far are struck alike.
_SAME_STEM = 6


class RepeatState(NamedTuple):
    words: tuple[str, ...]
    unfinished: str
    banned: Mapping[str, str]  # the words that may not come next, and the run that each would repeat


class NoRepeat:
    """Forbids a second run of the same `length` words, whatever their case and the punctuation between.

    A word is struck at its first piece. Struck at its last, it would come out as some other spelling.
    """

    name = "no-repeat"

    def __init__(self, length: int, source: str, vocabulary: Vocabulary) -> None:
        self._length = length
        self._source_words = frozenset(WORD.findall(source.lower()))
        self._text = vocabulary.text
        self._with_word: dict[tuple[tuple[str, ...], str], RepeatState] = {}

    def start(self) -> RepeatState:
        return RepeatState((), "", {})

    def advance(self, state: RepeatState, token: int) -> RepeatState:
        finished, unfinished = _split(state.unfinished + (self._text(token) or " "))
        for word in finished:
            state = self._after(state, word)
        return RepeatState(state.words, unfinished, state.banned)

    def strike(self, state: RepeatState, token: int) -> str | None:
        finished, unfinished = _split(state.unfinished + (self._text(token) or " "))
        for word in finished:
            if word in state.banned:
                return state.banned[word]
            state = self._after(state, word)
        if state.banned and (start := unfinished.rstrip(_JOINERS)):
            for word, reason in state.banned.items():
                is_variant = word == start or (word[:_SAME_STEM] == start[:_SAME_STEM] and word.isalpha())
                if is_variant or (word.startswith(start) and start not in self._source_words):
                    return reason
        return None

    def _after(self, state: RepeatState, word: str) -> RepeatState:
        known = self._with_word.get((state.words, word))
        if known is None:
            words = (*state.words, word)
            known = self._with_word[state.words, word] = RepeatState(words, "", self._banned(words))
        return known

    def _banned(self, words: tuple[str, ...]) -> dict[str, str]:
        behind = self._length - 1
        tail = words[len(words) - behind :]
        return {
            word: f'would repeat "{" ".join((*tail, word))}"'
            for at, word in enumerate(words)
            if at >= behind and words[at - behind : at] == tail
        }


@lru_cache(maxsize=4096)
def _split(text: str) -> tuple[tuple[str, ...], str]:
    """The words that `text` completes, and the one that it leaves open."""
    text = text.lower()
    words = tuple(WORD.findall(text))
    if words and text.endswith(words[-1]):
        return words[:-1], words[-1]
    if words and text[-1] in _JOINERS and text[:-1].endswith(words[-1]):
        return words[:-1], words[-1] + text[-1]
    return words, ""
