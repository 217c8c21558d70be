"""Chooses among the sentences that the model wrote, to reach a length without saying anything twice."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from beamcli.summary.coverage import Centroid, Cover
from beamcli.summary.ranking import worth_of
from beamcli.summary.sentences import count_words
from beamcli.summary.writing import Sentence

# As shares of the length wanted.
TOLERANCE = 0.15
_ENOUGH, _NEARLY_ENOUGH, _TOO_MANY = 0.98, 0.88, 1.12
_REPEATED_RUN = 4
_WORD = re.compile(r"[^\W_]+")


class _Offer(NamedTuple):
    passage: int
    sentence: Sentence
    words: int
    runs: set[tuple[str, ...]]
    needs_previous: bool

    @property
    def is_doubtful(self) -> bool:
        """The sentences of a passage may be pages apart, so a stitch between them is often false."""
        return len(self.sentence.sources) > 1


def choose_sentences(
    passages: Sequence[Sequence[Sentence]], centroid: Centroid, words: int
) -> list[list[Sentence]]:
    """Of each passage's sentences, those that together come near to `words` and cover the document best."""
    offers = [
        _Offer(
            number,
            sentence,
            count_words(sentence.text),
            _runs(sentence.text),
            place > 0 and sentence.refers_back,
        )
        for number, passage in enumerate(passages)
        for place, sentence in enumerate(passage)
    ]
    cover = Cover(centroid, centroid.count(offer.sentence.text for offer in offers))
    worth = [worth_of(offer.sentence.text, offer.words) for offer in offers]
    chosen: set[int] = set()
    said: set[tuple[str, ...]] = set()
    total = 0
    while total < words * _ENOUGH:
        ready = {
            index: offer
            for index, offer in enumerate(offers)
            if index not in chosen
            and said.isdisjoint(offer.runs)
            and (not offer.needs_previous or index - 1 in chosen)
            and (not offer.is_doubtful or total < words * _NEARLY_ENOUGH)
        }
        values = cover.gains() * worth
        if fitting := [index for index, offer in ready.items() if total + offer.words <= words * _TOO_MANY]:
            best = max(fitting, key=lambda index: (not offers[index].is_doubtful, values[index]))
        elif ready and (not chosen or total + min(offer.words for offer in ready.values()) / 2 < words):
            best = min(ready, key=lambda index: offers[index].words)
        else:
            break
        chosen.add(best)
        cover.add(best)
        said |= offers[best].runs
        total += offers[best].words
    kept: list[list[Sentence]] = [[] for _ in passages]
    for index in sorted(chosen):
        kept[offers[index].passage].append(offers[index].sentence)
    return kept


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return {tuple(words[at : at + _REPEATED_RUN]) for at in range(max(1, len(words) - _REPEATED_RUN + 1))}
