"""The record of a search, step by step."""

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
    group: int = 0  # of a diverse search, or which draw
    toll: float = 0.0  # taken off the score for this step's contest alone


class Strike(NamedTuple):
    """A token that a beam would have proposed, had a guard not struck it out."""

    parent: int
    token_id: int
    piece: str
    p: float
    guard: str
    reason: str


class PassedOver(NamedTuple):
    """A likely token that a greedy or sampled beam was free to take, and did not."""

    parent: int
    token_id: int
    piece: str
    p: float


class Draw(NamedTuple):
    """How a sampled token came up."""

    parent: int
    group: int
    token_id: int
    among: int  # the tokens that the cut-off left in the running
    mass: float  # their probabilities, summed
    place: int  # among them, from 1
    chance: float  # that it had of being drawn


@dataclass(frozen=True)
class Step:
    document: str
    passage: int
    step: int
    candidates: tuple[Candidate, ...]  # the survivors, best first, and then the pruned
    struck: tuple[Strike, ...]
    entropy: tuple[float | None, ...] = ()  # in bits, of each parent's next token; None once it has finished
    passed_over: tuple[PassedOver, ...] = ()
    draws: tuple[Draw, ...] = ()


@dataclass(frozen=True)
class Probe:
    """How a best-first search stands. Its last has `proved`, and the winner's pieces."""

    document: str
    passage: int
    expanded: int
    bound: float  # the highest rank score that an unexplored prefix could reach
    best: float | None  # the rank score of the best result so far
    pieces: tuple[str, ...]  # of the prefix that it takes up next
    proved: bool | None = None


@dataclass(frozen=True)
class Labels:
    """What a search needs in order to describe its steps. One without labels builds no events."""

    document: str
    passage: int
    piece: Callable[[int], str]
