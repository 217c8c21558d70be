"""Chooses what to read of a long document, and divides it into passages."""

import math
from collections.abc import Sequence

import numpy as np

from beamcli.summary.coverage import Centroid, Cover
from beamcli.summary.english import FUNCTION_WORDS
from beamcli.summary.sentences import CLOSERS, STOPS

# The model writes about this much, whatever it reads.
WORDS_A_PASSAGE = 40
# It writes more than is wanted, so that there are sentences to choose from.
SURPLUS = 1.25
_READ_FOR_EACH_WRITTEN = 2.2
_SHORTEST_PROSE = 7
_POSITION = 0.0


def count_passages(words: int) -> int:
    return max(2, math.ceil(words * SURPLUS / WORDS_A_PASSAGE))


def choose_passages(sentences: Sequence[str], centroid: Centroid, count: int) -> list[list[int]]:
    """Up to `count` lists of indexes into `sentences`, all in document order."""
    wanted = count * WORDS_A_PASSAGE * _READ_FOR_EACH_WRITTEN
    cover = Cover(centroid, centroid.own)
    lengths = centroid.own.lengths
    is_open = lengths >= _SHORTEST_PROSE
    seen: set[str] = set()
    chosen: list[int] = []
    passed_over: list[int] = []
    total = 0
    while total < wanted and is_open.any():
        for index in _best_first(np.where(is_open, cover.gains(), -np.inf)):
            is_open[index] = False
            sentence = sentences[index]
            if sentence not in seen:
                seen.add(sentence)
                if _is_prose(sentence):
                    cover.add(index)
                    chosen.append(index)
                    total += lengths[index]
                    break
                passed_over.append(index)
    # A document of lists, tables or very short lines still has to be summarized.
    if total < wanted / 2:
        for index in [*passed_over, *np.flatnonzero(lengths < _SHORTEST_PROSE).tolist()]:
            if total >= wanted:
                break
            chosen.append(index)
            total += max(1, lengths[index])
    return _divide(sorted(chosen), [max(1, int(lengths[index])) for index in sorted(chosen)], count)


def _best_first(gains: np.ndarray) -> list[int]:
    order = np.argsort(-gains, kind="stable")
    return [index for index in order[:64].tolist() if gains[index] > -np.inf]


def _is_prose(sentence: str) -> bool:
    """False for headings, table rows and formulas."""
    words = sentence.split()
    plain = sum(word.strip(STOPS + CLOSERS + ",;:(‘“").replace("-", "").isalpha() for word in words)
    lower = sum(word.islower() and word not in FUNCTION_WORDS for word in words)
    return plain >= 0.7 * len(words) and lower >= 0.2 * len(words)


def _divide(indexes: Sequence[int], lengths: Sequence[int], count: int) -> list[list[int]]:
    """Runs of about equal length."""
    passages: list[list[int]] = [[] for _ in range(count)]
    before, total = 0, sum(lengths)
    for index, length in zip(indexes, lengths, strict=True):
        passages[int((before + length / 2) * count / total)].append(index)
        before += length
    return [passage for passage in passages if passage]
