"""Chooses among the sentences that the model wrote, to reach a length without saying anything twice."""

from collections.abc import Sequence
from typing import NamedTuple

from beamcli.summary.choosing.coverage import Centroid, Counts, Cover
from beamcli.summary.choosing.ranking import worth_of
from beamcli.summary.cleanup.writing import Sentence
from beamcli.summary.guards.repeats import runs_of
from beamcli.summary.words.sentences import count_words

# As shares of the length wanted.
_TOLERANCE = 0.15
_ENOUGH, _NEARLY_ENOUGH, _TOO_MANY = 0.98, 0.88, 1.12
# With more sentences than this, their lengths do not decide whether a total can be reached.
_FEW_OFFERS = 24


class _Offer(NamedTuple):
    passage: int
    sentence: Sentence
    words: int
    runs: list[tuple[str, ...]]
    needs_previous: bool

    @property
    def is_doubtful(self) -> bool:
        """The sentences of a passage may be pages apart, so a stitch between them is often false."""
        return len(self.sentence.sources) > 1


def miss(length: int, wanted: int) -> float:
    """By how many words a length is outside the tolerance."""
    return max(0.0, abs(length - wanted) - _TOLERANCE * wanted)


def choose_sentences(
    passages: Sequence[Sequence[Sentence]], centroid: Centroid, words: int
) -> list[list[Sentence]]:
    """Of each passage's sentences, those that together come near to `words` and cover the document best."""
    offers = [
        _Offer(
            number,
            sentence,
            count_words(sentence.text),
            runs_of(sentence.text),
            place > 0 and sentence.refers_back,
        )
        for number, passage in enumerate(passages)
        for place, sentence in enumerate(passage)
    ]
    counts = centroid.count(offer.sentence.text for offer in offers)

    def miss_of(choice: set[int]) -> float:
        return miss(sum(offers[index].words for index in choice), words)

    chosen = _fill(offers, centroid, counts, words, 0 if len(passages) > 1 and passages[0] else None)
    if miss_of(chosen) and len(offers) <= _FEW_OFFERS:
        firsts = [index for index, offer in enumerate(offers) if not offer.needs_previous]
        chosen = min(
            [chosen, *(_fill(offers, centroid, counts, words, first) for first in firsts)], key=miss_of
        )
    kept: list[list[Sentence]] = [[] for _ in passages]
    for index in sorted(chosen):
        kept[offers[index].passage].append(offers[index].sentence)
    return kept


def _fill(
    offers: Sequence[_Offer], centroid: Centroid, counts: Counts, words: int, first: int | None
) -> set[int]:
    """Take the most valuable sentence that fits, again and again."""
    cover = Cover(centroid, counts)
    worth = [worth_of(offer.sentence.text, offer.words) for offer in offers]
    remaining = dict(enumerate(offers))
    chosen: set[int] = set()
    total = 0
    while total < words * _ENOUGH:
        ready = [
            index
            for index, offer in remaining.items()
            if (not offer.needs_previous or index - 1 in chosen)
            and (not offer.is_doubtful or total < words * _NEARLY_ENOUGH)
        ]
        values = cover.gains() * worth
        if first is not None and not chosen:
            best = first
        elif fitting := [index for index in ready if total + offers[index].words <= words * _TOO_MANY]:
            best = max(fitting, key=lambda index: (not offers[index].is_doubtful, values[index]))
        elif ready and (not chosen or total + min(offers[index].words for index in ready) / 2 < words):
            best = min(ready, key=lambda index: offers[index].words)
        else:
            break
        said = set(remaining.pop(best).runs)
        if not _echoes_at_joins(offers, chosen, best):
            chosen.add(best)
            cover.add(best)
            total += offers[best].words
            remaining = {index: offer for index, offer in remaining.items() if said.isdisjoint(offer.runs)}
    return chosen


def _echoes_at_joins(offers: Sequence[_Offer], chosen: set[int], index: int) -> bool:
    """Whether one more sentence would bring an echo that none holds alone, where two of them meet."""
    order = sorted({*chosen, index})
    runs = runs_of(" ".join(offers[at].sentence.text for at in order))
    within = sum(len(offers[at].runs) - len(set(offers[at].runs)) for at in order)
    return len(runs) - len(set(runs)) > within
