"""The record of one step of a search."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

SPACE_MARK = "▁"  # how a piece shows a space

Fate = Literal["kept", "finished", "carried", "pruned"]


class Candidate(NamedTuple):
    """One entry of a step's pool. Its `score` is its parent's plus `logp * decay`.

    A beam that finished in an earlier step adds no token: `token_id` and `piece` are None, and `p` is 1.
    """

    parent: int  # index into the step before; at step 1, 0 is the start sequence
    token_id: int | None
    piece: str | None
    p: float
    logp: float
    decay: float
    score: float
    rank_score: float
    fate: Fate


class Strike(NamedTuple):
    """A token that a beam would have proposed, had a guard not struck it out."""

    parent: int
    token_id: int
    piece: str
    p: float
    guard: str
    reason: str


@dataclass(frozen=True)
class Step:
    document: str
    passage: int
    step: int
    candidates: tuple[Candidate, ...]  # the whole pool, best first, so the survivors lead
    struck: tuple[Strike, ...]


@dataclass(frozen=True)
class Labels:
    """What a search needs in order to describe its steps. One without labels builds no events."""

    document: str
    passage: int
    piece: Callable[[int], str]
