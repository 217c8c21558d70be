"""What decides a search, and the beams that it holds."""

import math
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from beamcli.search.rules import Guard, Seeker

Tokens = tuple[int, ...]


class Beam(NamedTuple):
    tokens: Tokens  # without the start token
    score: float
    finished: bool
    states: tuple[Any, ...]  # one for each guard
    group: int = 0  # a beam competes only with its own group


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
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

    def rank_score(self, score: float, length: int) -> float:
        return score / math.pow(length, self.length_penalty) if self.length_penalty and length else score

    def rank_score_of(self, beam: Beam) -> float:
        return self.rank_score(beam.score, len(beam.tokens))

    def decay_factor(self, tokens: Tokens, token: int) -> float:
        return 1 + math.log(tokens.count(token) + 1) if self.decay else 1.0

    def decay_factors(self, tokens: Tokens, following: NDArray[np.intp]) -> NDArray[np.float64] | float:
        """`decay_factor` for many tokens at once."""
        if not (self.decay and tokens and len(following)):
            return 1.0
        return 1 + np.log1p(np.bincount(tokens, minlength=following.max() + 1)[following], dtype=np.float64)

    def start(self) -> Beam:
        return Beam((), 0.0, False, tuple(guard.start() for guard in self.guards))

    def advance(self, states: tuple[Any, ...], token: int) -> tuple[Any, ...]:
        return tuple([guard.advance(state, token) for guard, state in zip(self.guards, states, strict=True)])

    def extend(self, beam: Beam, token: int, score: float, group: int = 0) -> Beam:
        states = beam.states and self.advance(beam.states, token)
        return Beam((*beam.tokens, token), score, token in self.ends, states, group)

    def is_complete(self, beam: Beam) -> bool:
        return beam.finished or len(beam.tokens) >= self.max_length

    def objection(self, beam: Beam, token: int) -> tuple[str, str] | None:
        """The name of the first guard that strikes `token` after `beam`, and its reason."""
        if len(beam.tokens) >= len(self.forced):
            for guard, state in zip(self.guards, beam.states, strict=True):
                if reason := guard.strike(state, token):
                    return guard.name, reason
        return None

    @cached_property
    def seekers(self) -> list[tuple[int, Seeker[Any]]]:
        """With their places among the guards."""
        return [
            (at, cast(Seeker[Any], guard)) for at, guard in enumerate(self.guards) if hasattr(guard, "seek")
        ]
