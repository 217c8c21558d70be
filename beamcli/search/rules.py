"""Guards: rules that strike tokens out of a beam's choices, propose its choices, or draw it to some."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast

State = TypeVar("State")


class Guard(Protocol[State]):
    """A rule with a small immutable state for each beam.

    The search asks about a beam's tokens from the likeliest down, and only until it has enough.
    """

    @property
    def name(self) -> str: ...

    def start(self) -> State: ...

    def advance(self, state: State, token: int, /) -> State: ...

    def strike(self, state: State, token: int, /) -> str | None:
        """Why `token` may not come next, or None where it may."""


# The ways in which a beam may go on. Each is the tokens that begin one of its spellings, the usual one first.
Ways = Sequence[Sequence[int]]


class Proposer(Guard[State], Protocol[State]):
    """A guard that names what may come next, however unlikely. It strikes all else.

    A beam takes each way in its likeliest spelling alone, so that no two slots go to one text.
    """

    def propose(self, state: State, /) -> Ways | None:
        """None leaves the choice to the model."""


class Seeker(Guard[State], Protocol[State]):
    """A guard that wants some tokens written, and leaves it to the search to find them a place."""

    def seek(self, state: State, /) -> Sequence[int]:
        """The tokens that would lessen what is owed. They are candidates however unlikely."""

    def owed(self, state: State, /) -> int:
        """How many tokens are still to be written. A candidate pays a toll for each."""


def proposed_ways(guards: Sequence[Guard[Any]], states: Sequence[Any]) -> Ways | None:
    """What the first guard that proposes anything here proposes."""
    for guard, state in zip(guards, states, strict=True):
        if hasattr(guard, "propose") and (ways := guard.propose(state)) is not None:
            return cast(Ways, ways)
    return None


@dataclass(frozen=True)
class MinLength:
    """No ending until `tokens` others have been written."""

    tokens: int
    ends: Set[int]
    name = "min-length"

    def start(self) -> int:
        return 0

    def advance(self, length: int, token: int) -> int:
        return length + 1

    def strike(self, length: int, token: int) -> str | None:
        if length < self.tokens and token in self.ends:
            return f"would end before {self.tokens} tokens"
        return None


@dataclass(frozen=True)
class Banned:
    """The runs of tokens that a checkpoint forbids, as transformers' `bad_words_ids` does."""

    runs: Sequence[tuple[int, ...]]
    name = "checkpoint"

    def start(self) -> tuple[int, ...]:
        return ()

    def advance(self, tail: tuple[int, ...], token: int) -> tuple[int, ...]:
        return (*tail, token)[-max(map(len, self.runs)) :]

    def strike(self, tail: tuple[int, ...], token: int) -> str | None:
        written = (*tail, token)
        return "is among its bad words" if any(written[-len(run) :] == run for run in self.runs) else None
