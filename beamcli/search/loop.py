"""The search itself: a stepper that is told each live beam's likeliest tokens."""

import math
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from beamcli.search.events import Candidate, Fate, Labels, Step, Strike
from beamcli.search.logits import Choice
from beamcli.search.rules import Guard

Tokens = tuple[int, ...]

# How far past its `width` likeliest a beam looks for tokens that the guards allow.
GUARD_REACH = 64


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


class Beam(NamedTuple):
    tokens: Tokens  # without the start token
    score: float
    finished: bool
    states: tuple[Any, ...]  # one for each guard


class _Entry(NamedTuple):
    rank_score: float
    parent: int
    token: int | None
    logp: float
    decay: float
    score: float


# Given a beam and a count, that many of its likeliest next tokens, best first.
Likeliest = Callable[[Beam, int], Sequence[Choice]]


class Search:
    def __init__(self, settings: Settings, labels: Labels | None = None) -> None:
        self.settings = settings
        self.labels = labels
        self.steps = 0
        self.beams = [Beam((), 0.0, False, tuple(guard.start() for guard in settings.guards))]
        self.live = list(self.beams) if settings.max_length > 0 else []
        self.blocked = False  # the guards left no beam a token
        self._retired: list[Beam] = []

    def step(self, likeliest: Likeliest) -> Step | None:
        """Extend the live beams by one token. There is an event only where the search has labels."""
        settings = self.settings
        struck: list[Strike] = []
        pool: list[_Entry] = []
        for index, beam in enumerate(self.beams):
            if not beam.finished:
                pool += self._extensions(index, beam, likeliest, struck)
            elif not settings.retire:
                pool.append(_Entry(self._rank(beam), index, None, 0.0, 1.0, beam.score))
        # The sort is stable, and the pool is in the order that breaks ties.
        pool.sort(key=itemgetter(0), reverse=True)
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

    def _extensions(self, index: int, beam: Beam, likeliest: Likeliest, struck: list[Strike]) -> list[_Entry]:
        settings = self.settings
        entries = []
        for token, logp in sorted(self._proposals(index, beam, likeliest, struck)):
            decay = settings.decay_factor(beam.tokens, token)
            score = beam.score + logp * decay
            entries.append(_Entry(settings.rank(score, self.steps + 1), index, token, logp, decay, score))
        return entries

    def _proposals(self, index: int, beam: Beam, likeliest: Likeliest, struck: list[Strike]) -> list[Choice]:
        settings = self.settings
        if self.steps < len(settings.forced):
            return [(settings.forced[self.steps], 0.0)]
        allowed = []
        for token, logp in _in_order(beam, likeliest, settings.width):
            for guard, state in zip(settings.guards, beam.states, strict=True):
                if reason := guard.strike(state, token):
                    if self.labels:
                        piece = self.labels.piece(token)
                        struck.append(Strike(index, token, piece, math.exp(logp), guard.name, reason))
                    break
            else:
                allowed.append((token, logp))
                if len(allowed) == settings.width:
                    break
        return allowed

    def _grow(self, entry: _Entry) -> Beam:
        parent, token = self.beams[entry.parent], entry.token
        if token is None:
            return parent
        guarded = zip(self.settings.guards, parent.states, strict=True)
        states = tuple(guard.advance(state, token) for guard, state in guarded)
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
        for place, (rank_score, parent, token, logp, decay, score) in enumerate(pool):
            fate: Fate = "finished" if token in self.settings.ends else "kept"
            if place >= self.settings.width:
                fate = "pruned"
            elif token is None:
                fate = "carried"
            piece = None if token is None else labels.piece(token)
            candidates.append(
                Candidate(parent, token, piece, math.exp(logp), logp, decay, score, rank_score, fate)
            )
        return Step(labels.document, labels.passage, self.steps, tuple(candidates), tuple(struck))


def _in_order(beam: Beam, likeliest: Likeliest, width: int) -> Iterator[Choice]:
    """A beam's tokens from the likeliest down. Those past `width` are ranked only if a guard strikes."""
    given = 0
    for count in (width, width + 4, width + GUARD_REACH):
        choices = likeliest(beam, count)
        yield from choices[given:]
        given = count
        if len(choices) < count:
            return
