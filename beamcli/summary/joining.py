"""Chooses among the sentences that the model wrote, to reach a length without saying anything twice."""

import re
from collections.abc import Sequence

from beamcli.summary.coverage import Centroid, Cover
from beamcli.summary.sentences import count_words
from beamcli.summary.writing import Sentence

TOLERANCE = 0.15
_ENOUGH, _TOO_MANY = 0.98, 1.12
_REPEATED_RUN = 4
_WORD = re.compile(r"[^\W_]+")


def choose_sentences(
    passages: Sequence[Sequence[Sentence]], centroid: Centroid, words: int
) -> list[list[Sentence]]:
    """Of each passage's sentences, those that together come nearest to `words` and cover the document best."""
    flat = [(number, place, s) for number, passage in enumerate(passages) for place, s in enumerate(passage)]
    cover = Cover(centroid, centroid.count(s.text for _, _, s in flat))
    lengths = [count_words(s.text) for _, _, s in flat]
    runs = [_runs(s.text) for _, _, s in flat]
    chosen: set[int] = set()
    said: set[tuple[str, ...]] = set()
    total = 0
    while total < words * _ENOUGH:
        ready = [
            index
            for index, (_, place, sentence) in enumerate(flat)
            if index not in chosen
            and said.isdisjoint(runs[index])
            and (place == 0 or not sentence.refers_back or index - 1 in chosen)
        ]
        gains = cover.gains()
        if fitting := [index for index in ready if total + lengths[index] <= words * _TOO_MANY]:
            best = max(fitting, key=lambda index: gains[index])
        elif ready and (not chosen or total + min(lengths[i] for i in ready) / 2 < words):
            best = min(ready, key=lengths.__getitem__)
        else:
            break
        chosen.add(best)
        cover.add(best)
        said |= runs[best]
        total += lengths[best]
    kept: list[list[Sentence]] = [[] for _ in passages]
    for index in sorted(chosen):
        kept[flat[index][0]].append(flat[index][2])
    return kept


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return {tuple(words[at : at + _REPEATED_RUN]) for at in range(max(1, len(words) - _REPEATED_RUN + 1))}
