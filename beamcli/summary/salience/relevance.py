"""Scores every sentence of a document by how well it answers `--about`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.salience.counts import Counts, Numbers, bucket_of
from beamcli.summary.salience.features import likeness, smoothed, standing, voice_of
from beamcli.summary.salience.scorer import Ranking
from beamcli.summary.salience.weights import Weights, predict
from beamcli.text.words import PLAIN_WORD, term_of, terms_of

# The words in which a question is put, which say nothing of its subject.
_ASKING = terms_of(
    "say said says tell told mention discuss discussion talk talking think thought opinion view summarize"
    " summarise summary describe explain regarding concerning document text topic anything something"
)
# The share of a question's weight that a document must hold for anything in it to bear on the question.
_ENOUGH = 0.45
_K1, _B = 1.2, 0.75  # BM25's usual constants
_TINY = 1e-9


class Matches(NamedTuple):
    features: NDArray[np.float32]
    is_near: NDArray[np.bool_]  # to a sentence, or under a heading, that has one of the question's terms
    strength: float  # the most of the question's weight that one sentence holds with its neighbours


def question_terms(question: str) -> list[str]:
    terms = [term for word in PLAIN_WORD.findall(question.lower()) if (term := term_of(word))]
    return [term for term in terms if term not in _ASKING] or terms


def narrow(rankings: Iterable[Ranking], question: str, weights: Weights) -> list[Ranking]:
    """The rankings of the documents that bear on the question, with 0 for each sentence that does not."""
    found = [
        (ranking, matches) for ranking in rankings if (matches := match(ranking, question, weights.rarity))
    ]
    narrowed = []
    for ranking, matches in found:
        scores = np.maximum(predict(weights.relevance, matches.features), _TINY) * matches.is_near
        scores *= (1 - ranking.clutter**2 / 2) * matches.strength / scores.max()
        narrowed.append(replace(ranking, scores=scores))
    return narrowed


def match(ranking: Ranking, question: str, rarity: NDArray[np.float16]) -> Matches | None:
    counts, terms = ranking.counts, question_terms(question)
    general = {term: float(rarity[bucket_of(term)]) for term in terms}
    present = {counts.term_ids[term]: weight for term, weight in general.items() if term in counts.term_ids}
    if not present or sum(present.values()) < _ENOUGH * sum(general.values()):
        return None
    asked = np.zeros(len(counts.holders))
    asked[list(present)] = list(present.values())
    own = bm25(counts, np.sign(asked))
    weighted = bm25(counts, asked)
    cover = counts.over_cells(asked[counts.cell_terms]) / asked.sum()
    headed = weighted[[(sentence.heading or sentence).index for sentence in ranking.outline.sentences]]
    headed *= [sentence.heading is not None for sentence in ranking.outline.sentences]
    # The best hits' other words find what is put in different terms.
    feedback = likeness(counts, (weighted / weighted.max()) ** 4)
    spread = {reach: _spread(counts, asked, reach) for reach in (1, 4, 16, 48)}
    relative = [
        own,
        weighted,
        feedback,
        headed,
        _phrases(counts, terms),
        np.roll(weighted, 1),
        np.roll(weighted, -1),
    ]
    relative += [*spread.values(), *(smoothed(feedback, reach) for reach in (3, 24)), smoothed(weighted, 12)]
    columns = [values / (values.max() + _TINY) for values in relative]
    columns += [
        standing(weighted),
        cover,
        ranking.scores,
        np.log1p(counts.lengths),
        np.arange(counts.size) / counts.size,
    ]
    columns += [np.log1p(np.arange(counts.size)), np.full(counts.size, voice_of(counts).mean())]
    is_near = (smoothed(own, 1 if counts.size < 100 else 4) > 0.02 * own.max()) | (headed > 0)
    strength = min(1.0, float((cover + np.roll(cover, 1) / 2).max())) * asked.sum() / sum(general.values())
    return Matches(np.array(columns, np.float32).T, is_near, strength)


def bm25(counts: Counts, asked: Numbers) -> Numbers:
    """`asked` weighs each of the document's terms."""
    damping = _K1 * (1 - _B + _B * counts.lengths / counts.lengths.mean())
    saturated = counts.cell_counts * (_K1 + 1) / (counts.cell_counts + damping[counts.cell_rows])
    return counts.over_cells(saturated * (asked * counts.rarity)[counts.cell_terms])


def _spread(counts: Counts, asked: Numbers, reach: int) -> Numbers:
    """How many of the question's terms are in use around each sentence. Repeats count less."""
    total = np.zeros(counts.size)
    for term in asked.nonzero()[0]:
        uses = smoothed(counts.over_cells(counts.cell_terms == term), reach) * reach
        total += counts.rarity[term] * np.sqrt(asked[term]) * uses / (uses + 0.5)
    return total


def _phrases(counts: Counts, terms: list[str]) -> Numbers:
    """How many of the question's pairs of neighbouring terms each sentence has."""
    ids, width = np.array([counts.term_ids.get(term, 0) for term in terms]), len(counts.holders)
    places = counts.token_terms.nonzero()[0]
    own = counts.token_terms[places].astype(np.int64)
    is_asked = np.isin(own[:-1] * width + own[1:], ids[:-1] * width + ids[1:])
    return np.bincount(counts.rows[places[1:]], is_asked, counts.size).astype(np.float64)
