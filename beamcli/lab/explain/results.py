"""What `explain` finds. The attributes are the fields of `--json`; docs/lab.md describes them."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Verdict = Literal[
    "winner", "winner_prefix", "finished_lower", "pruned", "blocked", "too_long", "unspellable", "no_search"
]
ErrorType = Literal["search", "model", "guard", "length"]


@dataclass(frozen=True, kw_only=True)
class Piece:
    """One token of a text, as the search would score it after the tokens before it."""

    step: int
    token_id: int
    piece: str
    p: float
    rank: int  # among all the tokens that could come here, from 1
    decay: float
    gain: float  # what it adds to the score: its log-probability times `decay`
    score: float  # the sum so far


@dataclass(frozen=True)
class Stretch:
    """Whole words that two texts share, or that stand in each other's place."""

    ours: tuple[Piece, ...]
    theirs: tuple[Piece, ...]
    same: bool

    def cost(self, credit: float) -> float:
        """How much more our text loses here than theirs does, if each token also earns `credit`."""
        ours, theirs = (sum(piece.gain + credit for piece in side) for side in (self.ours, self.theirs))
        return theirs - ours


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
    owed: int | None = None  # tokens of required phrases that it lacked when it was pruned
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
    # `pieces` beside the winner's, or beside as many of them for a prefix. It is not in the JSON.
    stretches: tuple[Stretch, ...] = field(default=(), repr=False)

    def to_json(self) -> dict[str, Any]:
        return asdict(
            self, dict_factory=lambda fields: {name: own for name, own in fields if name != "stretches"}
        )

    def _repr_html_(self) -> str:
        from beamcli.render.explanation import explanation_report

        return explanation_report(self).html()
