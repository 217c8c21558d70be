"""Guards: rules that strike tokens out of a beam's choices."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Protocol, TypeVar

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
