"""The guard against loops. It counts whole words, so a word of many pieces can be written twice."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from beamcli.summary.words.excerpt import LETTER
from beamcli.summary.words.vocabulary import Vocabulary

_JOINERS = "-'.,:/"
# Denied "compensation", a model writes "compensate", so words that agree this far are struck alike.
_SAME_STEM = 6
_ECHO = 4
_WORD = re.compile(rf"{LETTER}+(?:[{_JOINERS}]{LETTER}+)*|[^\W_]")


class State(NamedTuple):
    words: tuple[str, ...]
    unfinished: str
    banned: Mapping[str, str]  # the words that may not come next, and the run that each would repeat


class NoRepeat:
    """Forbids a second run of the same `length` words, whatever their case and the punctuation between.

    A word is struck at its first piece. Struck at its last, it would come out as some other spelling.
    For the same reason a name is struck at its first word, given `rest_of_name` to say what must follow.
    """

    name = "no-repeat"

    def __init__(
        self,
        length: int,
        source: str,
        vocabulary: Vocabulary,
        rest_of_name: Callable[[str], Sequence[str]] = lambda word: (),
    ) -> None:
        self._length = length
        self._source_words = frozenset(_words_of(source))
        self._text = vocabulary.text
        self._ahead = cache(lambda word: (word, *rest_of_name(word))[:length])
        self._with_word: dict[tuple[tuple[str, ...], str], State] = {}

    def start(self) -> State:
        return State((), "", {})

    def advance(self, state: State, token: int) -> State:
        finished, unfinished = _split(state.unfinished + (self._text(token) or " "))
        for word in finished:
            state = self._after(state, word)
        return State(state.words, unfinished, state.banned)

    def strike(self, state: State, token: int) -> str | None:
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

    def _after(self, state: State, word: str) -> State:
        known = self._with_word.get((state.words, word))
        if known is None:
            words = (*state.words, word)
            known = self._with_word[state.words, word] = State(words, "", self._banned(words))
        return known

    def _banned(self, words: tuple[str, ...]) -> dict[str, str]:
        banned = {}
        for at, word in enumerate(words):
            ahead = self._ahead(word)
            behind = self._length - len(ahead)
            if behind == 0 or (at >= behind and words[at - 1] == words[-1]):
                run = words[at - behind : at + len(ahead)]
                if run == (*words[len(words) - behind :], *ahead):
                    banned[word] = f'would repeat "{" ".join(run)}"'
        return banned


def runs_of(text: str) -> list[tuple[str, ...]]:
    """Every run of words long enough that a second one is an echo. A shorter text is one run."""
    words = _words_of(text)
    return [tuple(words[at : at + _ECHO]) for at in range(max(1, len(words) - _ECHO + 1))]


def _words_of(text: str) -> list[str]:
    """The words as repeats are counted: "21-year-old" and "3.5" are one each."""
    return _WORD.findall(text.lower())


@lru_cache(maxsize=4096)
def _split(text: str) -> tuple[tuple[str, ...], str]:
    """The words that `text` completes, and the one that it leaves open."""
    text = text.lower()
    words = tuple(_words_of(text))
    if words and text.endswith(words[-1]):
        return words[:-1], words[-1]
    if words and text[-1] in _JOINERS and text[:-1].endswith(words[-1]):
        return words[:-1], words[-1] + text[-1]
    return words, ""
