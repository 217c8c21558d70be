"""The sentences that a summary is built around: what the document is about, and what it comes to."""

from collections.abc import Iterator

import numpy as np

from beamcli.summary.outline import Sentence
from beamcli.summary.quoting.quotes import Quoter
from beamcli.summary.salience.features import voice_of
from beamcli.summary.salience.scorer import Ranking
from beamcli.summary.salience.structure import sums_up
from beamcli.text.phrases import Phrases

# How many sentences may be passed over in looking for the lead, and how many real ones.
_OPENING, _REAL_OPENING = 80, 4
_SHORTEST_LEAD, _LONGEST_TITLE = 6, 16
# As shares of the best sentences' score. A report opens with its point, but people who say "I", "we" and
# "you" at length warm up first.
_GOOD_LEAD, _GOOD_PERSONAL_LEAD = 0.3, 0.8
_SHORT_DOCUMENT = 60  # sentences
_PERSONAL = 0.03  # the share of such words
_LONGEST_SEARCH = 200
# These say so outright, and come before whatever only sounds like a conclusion.
_SETTLING = Phrases(
    r"""(?:we|was|committee|board|council|members|team)(?:['’]ve|_have|_has|_\w+ly)?_(?:agreed|decided|resolved)
    ^(?:decision|agreed|resolved|moved) (?:fix|solution|decision|lesson|conclusion)_(?:is|was) hereby_\w+
    (?:we|i)_(?:\w+_)?(?:recommend|propose|conclude|show) (?:let['’]s|we['’]ll|we_will)_go_with décide
    beschließt beschlossen"""
)


def find_lead(ranking: Ranking, quoter: Quoter) -> Sentence | None:
    """The first real sentence that is nearly as good as the best, from the abstract if there is one."""
    sentences = ranking.outline.sentences
    start = abstract.index + 1 if (abstract := _abstract(sentences)) else 0
    share = (
        _GOOD_PERSONAL_LEAD
        if len(sentences) > _SHORT_DOCUMENT and voice_of(ranking.counts).mean() > _PERSONAL
        else _GOOD_LEAD
    )
    good = share * float(np.mean(np.sort(ranking.scores)[-3:]))
    real = _real(sentences[start : start + _OPENING], ranking, quoter)
    for sentence, _ in zip(real, range(_REAL_OPENING), strict=False):
        is_good = ranking.scores[sentence.index] >= good or start > 0
        if is_good and sentence.length >= _SHORTEST_LEAD and quoter.with_needs(sentence):
            return sentence
    return None


def find_title(ranking: Ranking, lead: Sentence | None) -> Sentence | None:
    """The title, where it says what the lead does not."""
    title = (ranking.outline.document.title or "").rstrip(".")
    for own in ranking.outline.sentences[: lead.index if lead else _OPENING]:
        if own.level and own.text.rstrip(".") == title and own.length <= _LONGEST_TITLE:
            is_said = lead and 3 * len(own.terms & lead.terms) >= len(own.terms)
            return None if is_said or sums_up(own) else own
    return None


def find_outcome(ranking: Ranking, quoter: Quoter) -> Sentence | None:
    """The sentence most like a claim or a decision. In a thread, it is one from the later messages."""
    outline = ranking.outline
    turns, sentences = outline.document.turns, outline.sentences
    if not outline.is_composed:
        return None
    if turns:
        sentences = [own for own in sentences if own.start >= turns[len(turns) // 2].start]
    elif abstract := _abstract(sentences):
        sentences = [own for own in abstract.after(_OPENING) if own.heading is abstract]
    ranked = sorted(sentences, key=lambda own: -ranking.scores[own.index] * ranking.points[own.index] ** 3)
    ranked = sorted(ranked[:_LONGEST_SEARCH], key=lambda own: not _SETTLING.search(own.text))
    return next((own for own in _real(ranked[:_OPENING], ranking, quoter) if quoter.with_needs(own)), None)


def _abstract(sentences: list[Sentence]) -> Sentence | None:
    """The heading of a summary that the document opens with."""
    opening = sentences[: min(_OPENING, len(sentences) // 2)]
    return next((own for own in opening if own.level and sums_up(own)), None)


def _real(sentences: list[Sentence], ranking: Ranking, quoter: Quoter) -> Iterator[Sentence]:
    statements = (own for own in sentences if not (own.level or own.text.endswith("?")))
    return (own for own in statements if not (ranking.is_clutter(own) or quoter.flaws.of(own)))
