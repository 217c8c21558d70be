"""The search itself: a stepper that is told each live beam's next-token probabilities."""

import math
from bisect import insort
from collections.abc import Callable, Container, Iterator, Set
from dataclasses import dataclass
from heapq import merge
from typing import Any, NamedTuple

from beamcli.search.events import Candidate, Fate, Labels, Step, Strike
from beamcli.search.logits import FIRST_FEW, Choice, Row
from beamcli.search.rules import Guard, Ways, proposed_ways

Tokens = tuple[int, ...]

# How far past its `width` likeliest a beam looks for tokens that the guards allow.
GUARD_REACH = 64
# Where a guard proposes the tokens, a trace still tells of this many that the model liked best.
WISHES_SHOWN = 4


@dataclass(frozen=True, kw_only=True)
class Settings:
    width: int
    max_length: int
    ends: Set[int]
    temperature: float = 1.0
    decay: bool = False
    length_penalty: float = 0.0
    forced: Tokens = ()  # the first tokens, which cost nothing
    guards: tuple[Guard[Any], ...] = ()
    retire: bool = False  # finished beams leave for a list, where otherwise they compete for the slots
    wanted: int | None = None  # how many results will be read; None for all

    def rank(self, score: float, length: int) -> float:
        return score / math.pow(length, self.length_penalty) if self.length_penalty and length else score

    def decay_factor(self, tokens: Tokens, token: int) -> float:
        return 1 + math.log(tokens.count(token) + 1) if self.decay else 1.0

    def advance(self, states: tuple[Any, ...], token: int) -> tuple[Any, ...]:
        return tuple([guard.advance(state, token) for guard, state in zip(self.guards, states, strict=True)])


class Beam(NamedTuple):
    tokens: Tokens  # without the start token
    score: float
    finished: bool
    states: tuple[Any, ...]  # one for each guard


class _Entry(NamedTuple):
    """A candidate. The first three fields are the order of the pool, ties included."""

    cost: float  # minus the rank score
    parent: int
    token: int | None
    logp: float
    decay: float
    score: float


Rows = Callable[[Beam], Row]


def best_spellings(ways: Ways, row: Row, temperature: float) -> list[Choice]:
    """The likeliest token of each way, best first, ties to the lower id."""
    best = {min((-row.log_prob(token, temperature), token) for token in way) for way in ways}
    return [(token, -cost) for cost, token in sorted(best)]


class Search:
    def __init__(self, settings: Settings, labels: Labels | None = None) -> None:
        self.settings = settings
        self.labels = labels
        self.steps = 0
        self.beams = [Beam((), 0.0, False, tuple(guard.start() for guard in settings.guards))]
        self.live = list(self.beams) if settings.max_length > 0 else []
        self.blocked = False  # the guards left no beam a token
        self._retired: list[Beam] = []

    def step(self, rows: Rows) -> Step | None:
        """Extend the live beams by one token. There is an event only where the search has labels."""
        settings = self.settings
        struck: list[Strike] = []
        pool = self._pool(rows, struck)
        self.steps += 1
        self.blocked = not pool
        if pool:
            self.beams = [self._grow(entry) for entry in pool[: settings.width]]
            if settings.retire:
                self._retired += [beam for beam in self.beams if beam.finished]
            elif self.labels is None:
                self._drop_hopeless()
        over = self.blocked or self.steps >= settings.max_length
        self.live = [] if over else [beam for beam in self.beams if not beam.finished]
        return self._describe(self.labels, pool, struck) if self.labels else None

    def results(self) -> list[Beam]:
        """The beams that the search ends with, best first."""
        standing = [beam for beam in self.beams if not (beam.finished and self.settings.retire)]
        return sorted(self._retired + standing, key=self._rank, reverse=True)[: self.settings.wanted]

    def _rank(self, beam: Beam) -> float:
        return self.settings.rank(beam.score, len(beam.tokens))

    def _pool(self, rows: Rows, struck: list[Strike]) -> list[_Entry]:
        """This step's candidates, best first. With no labels, those that cannot be kept are left out."""
        settings = self.settings
        pool: list[_Entry] = []
        proposed = [0] * len(self.beams)

        def offers(index: int, beam: Beam) -> Iterator[tuple[float, int, int, float]]:
            for token, logp in self._choices(index, rows(beam), struck):
                yield -settings.rank(beam.score + logp, self.steps + 1), index, token, logp
                if proposed[index] == settings.width:
                    return

        live = []
        for index, beam in enumerate(self.beams):
            if not beam.finished:
                live.append(offers(index, beam))
            elif not settings.retire:
                insort(pool, _Entry(-self._rank(beam), index, None, 0.0, 1.0, beam.score))
        # Tokens come in the order of their cost before decay, which can only add to it.
        for least_cost, index, token, logp in merge(*live):
            if (
                self.labels is None
                and len(pool) >= settings.width
                and least_cost > pool[settings.width - 1].cost
            ):
                break
            beam = self.beams[index]
            if self._is_allowed(index, token, logp, struck):
                proposed[index] += 1
                decay = settings.decay_factor(beam.tokens, token)
                score = beam.score + logp * decay
                insort(pool, _Entry(-settings.rank(score, self.steps + 1), index, token, logp, decay, score))
        return pool

    def _choices(self, index: int, row: Row, struck: list[Strike]) -> Iterator[Choice]:
        """A beam's tokens from the likeliest down. Most beams need only the first few ranked."""
        settings = self.settings
        if self.steps < len(settings.forced):
            yield settings.forced[self.steps], 0.0
        elif (ways := proposed_ways(settings.guards, self.beams[index].states)) is not None:
            choices = best_spellings(ways, row, settings.temperature)
            if self.labels:
                self._note_unproposed(index, row, dict(choices), struck)
            yield from choices
        else:
            given = 0
            for count in (FIRST_FEW, settings.width + GUARD_REACH):
                yield from row.likeliest(count, settings.temperature)[given:]
                given = count

    def _note_unproposed(self, index: int, row: Row, proposed: Container[int], struck: list[Strike]) -> None:
        """Record what the model wanted and no guard proposed."""
        for token, logp in row.likeliest(WISHES_SHOWN, self.settings.temperature):
            if token not in proposed and self._is_allowed(index, token, logp, struck):
                self._note(index, token, logp, "spelling", "the same word has a likelier spelling", struck)

    def _is_allowed(self, index: int, token: int, logp: float, struck: list[Strike]) -> bool:
        if self.steps >= len(self.settings.forced):
            for guard, state in zip(self.settings.guards, self.beams[index].states, strict=True):
                if reason := guard.strike(state, token):
                    self._note(index, token, logp, guard.name, reason, struck)
                    return False
        return True

    def _note(
        self, index: int, token: int, logp: float, guard: str, reason: str, struck: list[Strike]
    ) -> None:
        if self.labels:
            struck.append(Strike(index, token, self.labels.piece(token), math.exp(logp), guard, reason))

    def _grow(self, entry: _Entry) -> Beam:
        parent, token = self.beams[entry.parent], entry.token
        if token is None:
            return parent
        states = self.settings.advance(parent.states, token)
        return Beam((*parent.tokens, token), entry.score, token in self.settings.ends, states)

    def _drop_hopeless(self) -> None:
        """Without a length penalty scores only fall, so nothing behind the wanted results can overtake them.

        Nor can it take a slot from a beam ahead of it. The results stay exactly the same.
        """
        wanted = self.settings.wanted
        if wanted is not None and self.settings.length_penalty == 0:
            finished = [beam.score for beam in self.beams if beam.finished]
            if len(finished) >= wanted:
                self.beams = [beam for beam in self.beams if beam.score >= finished[wanted - 1]]

    def _describe(self, labels: Labels, pool: list[_Entry], struck: list[Strike]) -> Step:
        candidates = []
        for place, (cost, parent, token, logp, decay, score) in enumerate(pool):
            fate: Fate = "finished" if token in self.settings.ends else "kept"
            if place >= self.settings.width:
                fate = "pruned"
            elif token is None:
                fate = "carried"
            piece = None if token is None else labels.piece(token)
            candidates.append(
                Candidate(parent, token, piece, math.exp(logp), logp, decay, score, -cost, fate)
            )
        return Step(
            labels.document,
            labels.passage,
            self.steps,
            tuple(candidates),
            tuple(sorted(struck, key=lambda strike: (strike.parent, -strike.p))),
        )
