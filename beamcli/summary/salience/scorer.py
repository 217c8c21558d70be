"""Scores every sentence of a document by how much of a good summary it would be."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.exp import EXP
from beamcli.summary.outline import Outline, Sentence
from beamcli.summary.salience.counts import Counts, Numbers
from beamcli.summary.salience.features import describe, describe_terms
from beamcli.summary.salience.weights import Weights, predict

_NUMBER = r"\W*(?:[\dIVX]+[.)\d]* )?"
_SUMMING_UP = re.compile(
    rf"{_NUMBER}(?:abstract|(?:\w+ )?summary|synopsis|in (?:brief|short)|tl;?dr|(?:key|main) \w+|highlights"
    r"|résumé|synthèse|zusammenfassung|kurzfassung)\b",
    re.IGNORECASE,
)
_CONCLUDING = re.compile(
    r"\b(?:conclu\w+|decisions?|resolutions?|outcome|recommendations?|fazit)\b", re.IGNORECASE
)
_HOUSEKEEPING = re.compile(
    rf"{_NUMBER}(?:(?:related|prior|previous) work|references|bibliography|works cited|acknowledg|appendix"
    r"|(?:table of )?contents|index\W*$|address|contact|for further information|about (?:the author|us)"
    r"|authors?\W*$"
    r"|see also|further reading|external links|(?:foot|end)?notes\W*$|attend|present\W*$|apologies"
    r"|copyright|licen[cs]e\W*$"
    r"|disclaimer|forward.looking|safe harbo|cross.reference|literatur|weblinks|voir aussi|références)",
    re.IGNORECASE,
)
# The reference summaries that the trees learnt from were cut out of their documents, headings and all.
_SUMMING_UP_WORTH, _CONCLUDING_WORTH, _HOUSEKEEPING_WORTH = 1.6, 1.2, 0.2
_LEAST = 1e-3


@dataclass(frozen=True)
class Ranking:
    outline: Outline
    counts: Counts
    scores: Numbers  # above 0, and about 1 for a document's best
    clutter: Numbers  # the chance that each is a greeting, notice, caption or the like
    terms: Numbers  # the chance that a summary has each term


def rank(outline: Outline, weights: Weights) -> Ranking:
    counts = Counts([sentence.text for sentence in outline.sentences])
    clutter = clutter_of(counts, weights.clutter)
    terms = predict(
        weights.terms,
        describe_terms(outline, counts, clutter, weights.rarity[counts.term_buckets].astype(float)),
    )
    coverage = coverage_of(counts, terms)
    scores = predict(
        weights.salience, describe(outline, counts, counts.linear(weights.wording), clutter, coverage)
    )
    scores = (1 - EXP["cover"]) * scores + EXP["cover"] * coverage
    worth = {sentence: _worth_under(sentence) for sentence in outline.sentences if sentence.level}
    if worth:
        scores *= [
            max((worth[own] for own in sentence.headings()), key=_extremity, default=1)
            for sentence in outline.sentences
        ]
    return Ranking(
        outline, counts, np.maximum(scores * (1 - clutter**2), _LEAST), clutter, terms.clip(_LEAST)
    )


def clutter_of(counts: Counts, weights: NDArray[np.floating]) -> Numbers:
    chances: Numbers = 1 / (1 + np.exp(-counts.linear(weights).clip(-30, 30)))
    return chances


def coverage_of(counts: Counts, terms: Numbers) -> Numbers:
    """How densely each sentence holds the terms that a summary would, from 0 to about 1."""
    density: Numbers = counts.over_cells(terms[counts.cell_terms].clip(0)) / (counts.lengths + 10)
    return density / (float(np.sort(density)[-3:].mean()) + _LEAST)


def sums_up(heading: Sentence) -> bool:
    return bool(_SUMMING_UP.match(heading.text))


def _worth_under(heading: Sentence) -> float:
    if heading.index == 0 and not sums_up(heading):
        return 1  # a title's words name the subject, not a part
    if _HOUSEKEEPING.match(heading.text):
        return _HOUSEKEEPING_WORTH
    return (
        _SUMMING_UP_WORTH
        if sums_up(heading)
        else _CONCLUDING_WORTH
        if _CONCLUDING.search(heading.text)
        else 1
    )


def _extremity(worth: float) -> float:
    return abs(worth - 1)
