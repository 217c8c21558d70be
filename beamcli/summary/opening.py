"""The sentences that a summary is built around: what the document is about, and what it comes to."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice

from beamcli.documents.titles import names_publisher
from beamcli.summary.outline import Sentence
from beamcli.summary.quoting.quotes import Quoter
from beamcli.summary.salience.features import voice_of
from beamcli.summary.salience.scorer import Ranking, best_of
from beamcli.summary.salience.structure import is_housekeeping, sums_up
from beamcli.text.phrases import Phrases

# How many sentences may be passed over in looking for the lead, and how many real ones.
_OPENING, _REAL_OPENING = 80, 4
_SHORTEST_LEAD, _LONGEST_TITLE = 6, 16
# As shares of the best sentences' score. A report opens with its point, but people who say "I", "we" and
# "you" at length warm up first.
_GOOD_LEAD, _GOOD_PERSONAL_LEAD = 0.15, 0.8
_PERSONAL = 0.03  # the share of such words
_LIKELY_POINT, _MOST_POINTS = 0.06, 3
_SURE_POINT, _BESIDE_THE_LEAD = 0.35, 0.7
# These say so outright, too seldom in the examples for the fit to trust them.
_SETTLING = Phrases(
    r"""(?:we|was|committee|board|council|members|team)(?:['’]ve|_have|_has|_\w+ly)?_(?:agreed|decided|resolved)
    ^(?:decision|agreed|resolved|moved|motion) (?:fix|solution|decision|lesson|conclusion)_(?:is|was)
    hereby_\w+ (?:we|i)_(?:\w+_)?(?:recommend|propose|conclude|show) (?:let['’]s|we['’]ll|we_will)_go décide
    beschließt beschlossen"""
)
_SETTLING_WORTH = 4


def find_lead(ranking: Ranking, quoter: Quoter) -> Sentence | None:
    """The first real sentence that is nearly as good as the best, from the abstract if there is one."""
    sentences = ranking.outline.sentences
    start = abstract.index + 1 if (abstract := _abstract(sentences)) else 0
    is_personal = voice_of(ranking.counts).mean() > _PERSONAL
    warms_up = is_personal and ranking.outline.is_long
    good = (_GOOD_PERSONAL_LEAD if warms_up else _GOOD_LEAD) * best_of(ranking.scores)
    real = list(islice(_real(sentences[start : start + _OPENING], ranking, quoter), _REAL_OPENING))
    for sentence in real:
        is_good = ranking.scores[sentence.index] >= good or start > 0
        if is_good and sentence.length >= _SHORTEST_LEAD and quoter.with_needs(sentence):
            return sentence
    # Someone's own story sets its scene at once, however little that seems to say.
    is_story = is_personal and not (ranking.outline.is_long or ranking.outline.document.turns)
    return next((own for own in real[:1] if is_story and quoter.with_needs(own)), None)


def find_title(ranking: Ranking, lead: Sentence | None) -> list[Sentence]:
    """The title and the name of the body above it, each where it says what the lead does not."""
    title = (ranking.outline.document.title or "").rstrip(".")
    said = lead.terms if lead else frozenset()
    for own in ranking.outline.sentences[: lead.index if lead else _OPENING]:
        if own.level and own.text.rstrip(".") == title and own.length <= _LONGEST_TITLE and not sums_up(own):
            lines = own, *(above for above in own.before(1) if names_publisher(above.text))
            return [line for line in lines if 2 * len(line.terms & said) <= len(line.terms)]
    return []


def find_points(ranking: Ranking, quoter: Quoter, lead: Sentence | None) -> list[Sentence]:
    """The sentences likeliest to be the main point. Where there is an abstract, they are from that."""
    sentences, chances = ranking.outline.sentences, ranking.main
    if abstract := _abstract(sentences):
        sentences = [own for own in abstract.after(_OPENING) if own.heading is abstract]
    if ranking.outline.is_composed:
        # Where many are about as likely, as a quarter's figures are, their scores tell them apart.
        chances = chances * ranking.scores
        # It has one point, however much or little looks like it.
        least, most = _LIKELY_POINT * sum(chances[own.index] for own in sentences), _MOST_POINTS
    else:
        # An article that opens with its point needs no other.
        least, most = max(_SURE_POINT, _BESIDE_THE_LEAD * chances[lead.index] if lead else 0), 1
    ranked = nlargest(_OPENING, sentences, key=lambda own: chances[own.index])
    settling = (
        own for own in ranked if chances[own.index] > least / _SETTLING_WORTH and _SETTLING.search(own.text)
    )
    likely = list(
        dict.fromkeys([*islice(settling, 1), *(own for own in ranked if chances[own.index] > least)])
    )
    return [own for own in _real(likely, ranking, quoter) if quoter.with_needs(own)][:most]


def _abstract(sentences: list[Sentence]) -> Sentence | None:
    """The heading of a summary that the document opens with."""
    opening = sentences[: min(_OPENING, len(sentences) // 2)]
    return next((own for own in opening if own.level and sums_up(own)), None)


def _real(sentences: list[Sentence], ranking: Ranking, quoter: Quoter) -> Iterator[Sentence]:
    statements = (own for own in sentences if not (own.level or own.text.endswith("?")))
    return (
        own
        for own in statements
        if not (ranking.is_clutter(own) or is_housekeeping(own) or quoter.flaws.of(own))
    )
