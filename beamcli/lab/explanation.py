"""What `explain` finds. The attributes are the fields of `--json`; docs/lab.md describes them."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from beamcli.lab.pieces import Piece

Verdict = Literal[
    "winner", "winner_prefix", "finished_lower", "pruned", "blocked", "too_long", "unspellable", "no_search"
]
ErrorType = Literal["search", "model", "guard", "length"]


@dataclass(frozen=True, kw_only=True)
class ScoredText:
    """A beam, in the model's own spelling."""

    text: str
    last_piece: str
    score: float
    rank_score: float


@dataclass(frozen=True, kw_only=True)
class Difference:
    """Words of the text, the winner's in their place, and how much more the text's cost."""

    step: int
    text: str
    winner: str
    cost: float


@dataclass(frozen=True, kw_only=True)
class Explanation:
    id: str
    verdict: Verdict
    message: str = ""
    text: str
    prefix: bool = False
    score: float | None = None
    rank_score: float | None = None
    token_ids: list[int] | None = None
    winner: str
    winner_score: float | None = None
    winner_rank_score: float | None = None
    place: int | None = None
    pruned_at: int | None = None
    margin: float | None = None
    rivals: tuple[ScoredText, ...] = ()
    blocked_at: int | None = None
    guard: str | None = None
    reason: str | None = None
    character: str | None = None
    model_prefers: bool | None = None
    error_type: ErrorType | None = None
    found_at_beam: int | None = None
    continuation: ScoredText | None = None
    differences: tuple[Difference, ...] = ()
    pieces: tuple[Piece, ...] = ()
    winner_pieces: tuple[Piece, ...] = ()
    passage: int | None = None
    passages: tuple["Explanation", ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
