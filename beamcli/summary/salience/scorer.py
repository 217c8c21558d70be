"""Scores every sentence of a document by how much of a good summary it would be."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.outline import Outline, Sentence
from beamcli.summary.salience.counts import Counts, Numbers
from beamcli.summary.salience.features import describe, describe_terms, describe_turns
from beamcli.summary.salience.structure import worth_by_heading
from beamcli.summary.salience.weights import Weights, predict

_LIKELY_CLUTTER = 0.65
# The terms alone know no kind of document from another, which helps on a kind that was not in the fit.
_COVERAGE_SHARE = 0.12
_KEYWORDS = 2
_LEAST = 1e-3


@dataclass(frozen=True)
class Ranking:
    outline: Outline
    counts: Counts
    scores: Numbers  # above 0, and about 1 for a document's best
    clutter: Numbers  # the chance that each is a greeting, notice, caption or the like
    main: Numbers  # the chance that each is the purpose, claim or decision that the document comes to
    coverage: Numbers  # how densely each holds the terms that a summary would
    turns: Numbers  # the chance that each refutes, corrects, limits or settles what came before
    frames: Numbers  # the chance that each makes what follows someone else's words, or supposed
    terms: Numbers  # the chance that a summary has each term
    keywords: tuple[str, ...]  # the terms that it uses most, for how rare they are elsewhere

    def is_clutter(self, sentence: Sentence) -> bool:
        return bool(self.clutter[sentence.index] > _LIKELY_CLUTTER)


def rank(outline: Outline, weights: Weights) -> Ranking:
    counts = Counts([sentence.text for sentence in outline.sentences])
    clutter = chance_of(counts, weights.clutter)
    rarity = weights.rarity[counts.term_buckets].astype(float)
    terms = predict(weights.terms, describe_terms(outline, counts, clutter, rarity))
    coverage = coverage_of(counts, terms)
    points = chance_of(counts, weights.point)
    rows = describe(outline, counts, counts.linear(weights.wording), clutter, points, coverage)
    scores = predict(weights.salience, rows)
    scores += _COVERAGE_SHARE * (coverage - scores)
    worth = worth_by_heading(outline) * (1 - clutter**2)
    main = _chance(predict(weights.main, rows)) * worth
    scores = np.maximum(scores * worth, _LEAST)
    worded = chance_of(counts, weights.turn_wording), chance_of(counts, weights.frame_wording)
    rows = describe_turns(counts, clutter, *worded)
    turns, frames = (_chance(predict(forest, rows)) for forest in (weights.turn, weights.frame))
    # In talk, such terms are "um" and "yeah".
    keywords = () if outline.is_conversation else _keywords(counts, clutter, rarity)
    return Ranking(
        outline, counts, scores, clutter, main, coverage, turns, frames, terms.clip(_LEAST), keywords
    )


def _keywords(counts: Counts, clutter: Numbers, rarity: Numbers) -> tuple[str, ...]:
    weights, terms = counts.over_terms((1 - clutter)[counts.cell_rows]) * rarity, list(counts.term_ids)
    return tuple(terms[index] for index in np.argsort(-weights, kind="stable")[:_KEYWORDS])


def chance_of(counts: Counts, weights: NDArray[np.floating]) -> Numbers:
    return _chance(counts.linear(weights))


def _chance(log_odds: Numbers) -> Numbers:
    chances: Numbers = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return chances


def coverage_of(counts: Counts, terms: Numbers) -> Numbers:
    """How densely each sentence holds the terms that a summary would, from 0 to about 1."""
    density: Numbers = counts.over_cells(terms[counts.cell_terms].clip(0)) / (counts.lengths + 10)
    return density / (float(np.sort(density)[-3:].mean()) + _LEAST)
