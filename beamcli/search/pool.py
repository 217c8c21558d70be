"""One step's candidates, worked out only as far as a strategy asks."""

import math
from bisect import insort
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import merge
from typing import NamedTuple

from beamcli.search.events import Candidate, Draw, Fate, Labels, PassedOver, Step, Strike
from beamcli.search.logits import FIRST_FEW, Choice, Logits
from beamcli.search.rules import Ways, proposed_ways
from beamcli.search.settings import Beam, SearchSettings

# How far past its `width` likeliest a beam looks for tokens that the guards allow.
GUARD_REACH = 64
# A trace tells of this many tokens that the model liked best, whatever became of them.
WISHES_SHOWN = 4
# A trace lists this many of a beam's candidates, and more only if they could be kept. All of a wide
# search's would grow with the square of its width.
CANDIDATES_SHOWN = 16
# The toll on each token that a beam still owes grows by this much a step. So a phrase comes early only
# where it fits, and comes in the end however badly it fits.
PULL = 0.4

Rows = Callable[[Beam], Logits]


class Offer(NamedTuple):
    """A candidate. The first three fields are its order, ties included."""

    cost: float  # minus the rank score, with the toll paid
    parent: int
    token: int | None  # None for a finished beam, which stays as it is
    logp: float
    decay: float
    score: float
    toll: float  # counts in this step's contest, and is no part of the score
    group: int


def best_spellings(ways: Ways, row: Logits, temperature: float) -> list[Choice]:
    """The likeliest token of each way, best first, ties to the lower id."""
    best = {min((-row.log_prob(token, temperature), token) for token in way) for way in ways}
    return [(token, -cost) for cost, token in sorted(best)]


def dictated(settings: SearchSettings, beam: Beam, row: Logits) -> list[Choice] | None:
    """A beam's only choices, where the checkpoint or a guard names them."""
    if len(beam.tokens) < len(settings.forced):
        return [(settings.forced[len(beam.tokens)], 0.0)]
    ways = proposed_ways(settings.guards, beam.states)
    return None if ways is None else best_spellings(ways, row, settings.temperature)


class Pool:
    """Beams are named by their index. Without labels, candidates that cannot be kept are left out."""

    def __init__(
        self, settings: SearchSettings, beams: Sequence[Beam], step: int, rows: Rows, labels: Labels | None
    ) -> None:
        self.settings = settings
        self.beams = beams
        self.step = step
        self.draws: list[Draw] = []
        self._rows = rows
        self._labels = labels
        self._struck: dict[tuple[int, int], Strike] = {}

    def row(self, index: int) -> Logits:
        return self._rows(self.beams[index])

    def members(self, group: int) -> list[int]:
        """Every group sets out from the start sequence."""
        return [index for index, beam in enumerate(self.beams) if beam.group == group or not beam.tokens]

    def contest(self, group: int, slots: int, tolls: Mapping[int, float]) -> list[Offer]:
        """A group's candidates, best first. Each live beam puts up its `slots` likeliest untolled tokens."""
        settings, step, beams = self.settings, self.step, self.beams
        offers: list[Offer] = []
        room = [slots] * len(beams)

        is_guarded = bool(settings.guards or settings.forced)

        def choices(index: int, sought: Sequence[int]) -> Iterator[tuple[float, int, int, float]]:
            """A beam's tokens from the likeliest down. Most beams need only the first few ranked."""
            row, score, given = self._rows(beams[index]), beams[index].score, 0
            named = self.dictated(index, row) if is_guarded else None
            for count in (FIRST_FEW, 2 * CANDIDATES_SHOWN, settings.width + len(tolls) + GUARD_REACH):
                ranked = row.likeliest(count, settings.temperature) if named is None else named
                for token, logp in ranked[given:]:
                    given += 1
                    if token not in sought:
                        yield -settings.rank_score(score + logp, step), index, token, logp
                        if not room[index]:
                            return

        live = []
        for index in self.members(group):
            if not beams[index].finished:
                sought = self.sought(index) if settings.seekers else []
                live.append(choices(index, sought))
                for token in sought:
                    logp = self.row(index).log_prob(token, settings.temperature)
                    if self.allows(index, token, logp):
                        insort(offers, self.offer(index, token, logp, group, tolls.get(token, 0.0)))
            elif not settings.retire:
                insort(offers, self.carry(index))
        # Tokens come in the order of their cost before decay and tolls, which can only add to it.
        for least_cost, index, token, logp in merge(*live):
            is_hopeless = len(offers) >= slots and least_cost > offers[slots - 1].cost
            if is_hopeless and self._labels is None:
                break
            if is_hopeless and slots - room[index] >= CANDIDATES_SHOWN:
                room[index] = 0
            elif not is_guarded or self.allows(index, token, logp):
                room[index] -= token not in tolls
                insort(offers, self.offer(index, token, logp, group, tolls.get(token, 0.0)))
        return offers

    def offer(self, index: int, token: int, logp: float, group: int, toll: float = 0.0) -> Offer:
        settings, beam = self.settings, self.beams[index]
        decay = settings.decay_factor(beam.tokens, token)
        score = beam.score + logp * decay
        for at, seeker in settings.seekers:
            toll += PULL * self.step * seeker.owed(seeker.advance(beam.states[at], token))
        cost = -settings.rank_score(score - toll, self.step)
        return Offer(cost, index, token, logp, decay, score, toll, group)

    def carry(self, index: int) -> Offer:
        beam = self.beams[index]
        return Offer(-self.settings.rank_score_of(beam), index, None, 0.0, 1.0, beam.score, 0.0, beam.group)

    def sought(self, index: int) -> list[int]:
        """The tokens that would pay off some of what a beam owes, where it is free to choose."""
        settings, beam = self.settings, self.beams[index]
        if self.step <= len(settings.forced) or proposed_ways(settings.guards, beam.states) is not None:
            return []
        return sorted({token for at, seeker in settings.seekers for token in seeker.seek(beam.states[at])})

    def dictated(self, index: int, row: Logits) -> list[Choice] | None:
        """As the function of that name. A trace is also told what the model wanted and no guard proposed."""
        choices = dictated(self.settings, self.beams[index], row)
        if choices is not None and self._labels and self.step > len(self.settings.forced):
            proposed = dict(choices)
            for token, logp in row.likeliest(WISHES_SHOWN, self.settings.temperature):
                if token not in proposed and self.allows(index, token, logp):
                    self._note(index, token, logp, "spelling", "the same word has a likelier spelling")
        return choices

    def allows(self, index: int, token: int, logp: float) -> bool:
        if objection := self.settings.objection(self.beams[index], token):
            self._note(index, token, logp, *objection)
        return objection is None

    def rank_score(self, offer: Offer) -> float:
        return self.settings.rank_score(offer.score, self.step) if offer.toll else -offer.cost

    def grow(self, offer: Offer) -> Beam:
        parent = self.beams[offer.parent]
        if offer.token is None:
            return parent
        return self.settings.extend(parent, offer.token, offer.score, offer.group)

    def describe(self, labels: Labels, kept: Sequence[Offer], pruned: Sequence[Offer]) -> Step:
        candidates = []
        for place, offer in enumerate((*kept, *pruned)):
            _, parent, token, logp, decay, score, toll, group = offer
            fate: Fate = "finished" if token in self.settings.ends else "kept"
            if place >= len(kept):
                fate = "pruned"
            elif token is None:
                fate = "carried"
            piece = None if token is None else labels.piece(token)
            figures = (math.exp(logp), logp, decay, score, self.rank_score(offer))
            candidates.append(Candidate(parent, token, piece, *figures, fate, group, toll))
        return Step(
            labels.document,
            labels.passage,
            self.step,
            tuple(candidates),
            tuple(sorted(self._struck.values(), key=lambda strike: (strike.parent, -strike.p))),
            tuple(
                None if beam.finished else self._rows(beam).entropy(self.settings.temperature)
                for beam in self.beams
            ),
            tuple(self._passed_over(labels, candidates)),
            tuple(self.draws),
        )

    def _passed_over(self, labels: Labels, candidates: Sequence[Candidate]) -> Iterator[PassedOver]:
        """Where beams put up one token each, the next likeliest that they were free to take."""
        settings = self.settings
        if settings.width > 1 and not self.draws:
            return
        taken = {(candidate.parent, candidate.token_id) for candidate in candidates}
        for index, beam in enumerate(self.beams):
            if not beam.finished:
                choices = dictated(settings, beam, row := self.row(index))
                for token, logp in (choices or row.likeliest(FIRST_FEW, settings.temperature))[:WISHES_SHOWN]:
                    if (index, token) not in taken and not settings.objection(beam, token):
                        yield PassedOver(index, token, labels.piece(token), math.exp(logp))

    def _note(self, index: int, token: int, logp: float, guard: str, reason: str) -> None:
        if self._labels:
            piece = self._labels.piece(token)
            self._struck[index, token] = Strike(index, token, piece, math.exp(logp), guard, reason)
