"""What a run gives for each document. The attributes are the fields of `--json`."""

from dataclasses import asdict, dataclass
from typing import Any

Span = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Source:
    """A stretch of the document: `text` is `document.text[start:end]`."""

    start: int
    end: int
    text: str
    line: int | None = None
    page: int | None = None
    document: str | None = None  # under --combine, the id of the document that it is in


@dataclass(frozen=True, kw_only=True)
class Citation:
    """A sentence of the summary, and where its words came from."""

    sentence: str
    sources: tuple[Source, ...]
    kept: tuple[Span, ...] = ()  # the spans of the document that a quoted sentence is made of


@dataclass(frozen=True, kw_only=True)
class Proven:
    """What `--exact` adds to a result. Each is None without it."""

    proved: bool | None = None
    bound: float | None = None  # the most that an unexplored prefix could reach
    beam_score: float | None = None  # of the beam search's winner, which it set out to beat
    expanded: int | None = None  # how much of the budget it used


@dataclass(frozen=True, kw_only=True)
class PassageSummary(Proven):
    """One of several searches over a long document. `spans` are the parts of the text that it read."""

    spans: tuple[Span, ...]
    summary: str
    score: float
    token_ids: list[int]
    finish: str


@dataclass(frozen=True, kw_only=True)
class Summary(Proven):
    id: str
    summary: str
    score: float | None
    token_ids: list[int] | None
    finish: str
    warnings: list[str]
    citations: tuple[Citation, ...] = ()
    passages: tuple[PassageSummary, ...] | None = None
    alternatives: tuple["Summary", ...] | None = None
    title: str | None = None
    seed: int | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=_without_unused)

    def _repr_html_(self) -> str:
        from beamcli.render.notebook import summary_html

        return summary_html(self)


@dataclass(frozen=True, kw_only=True)
class Failure:
    """A document that could not be summarized, among others that could."""

    id: str
    error: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def _without_unused(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    optional = ("passages", "alternatives", "title", "line", "page", "document", "seed", *vars(Proven()))
    given = {name: value for name, value in fields if value is not None or name not in optional}
    return dict(sorted(given.items(), key=lambda field: field[0] in vars(Proven())))
