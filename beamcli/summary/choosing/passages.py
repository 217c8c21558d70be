"""Chooses what to read of a long document, and divides it into passages."""

import math
from collections.abc import Sequence

from beamcli.summary.choosing.coverage import Centroid
from beamcli.summary.choosing.ranking import find_lead, rank_sentences

# The model writes about this much, whatever it reads.
WORDS_A_PASSAGE = 40
# It writes more than is wanted, so that there are sentences to choose from.
SURPLUS = 1.4
_READ_FOR_EACH_WRITTEN = 1.7


def choose_passages(sentences: Sequence[str], centroid: Centroid, words: int) -> list[list[int]]:
    """The passages for a summary of `words` words, as indexes into `sentences`, all in document order."""
    count = max(2, math.ceil(words * SURPLUS / WORDS_A_PASSAGE))
    # The lead is read alone, so that the model cannot pass it over, and the summary opens with it.
    lead = find_lead(sentences, centroid)
    opening = [] if lead is None else [[lead]]
    count -= len(opening)
    lengths: dict[int, int] = {}
    total = 0
    for index in rank_sentences(sentences, centroid):
        if lead is not None and index <= lead:
            continue
        lengths[index] = max(1, int(centroid.own.lengths[index]))
        total += lengths[index]
        if total >= count * WORDS_A_PASSAGE * _READ_FOR_EACH_WRITTEN:
            break
    count = max(1, min(count, total // WORDS_A_PASSAGE))
    passages: list[list[int]] = [[] for _ in range(count)]
    before = 0
    for index in sorted(lengths):
        passages[int((before + lengths[index] / 2) * count / total)].append(index)
        before += lengths[index]
    return opening + [passage for passage in passages if passage]
