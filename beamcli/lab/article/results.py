"""What `reproduce` finds."""

from dataclasses import dataclass
from typing import Any

from beamcli.lab.article.published import PublishedRun
from beamcli.results import Summary

EXAMPLE_TABLE = {
    "bos": {"A": 0.6, "B": 0.4},
    "A": {"C": 0.4, "A": 0.3, "eos": 0.3},
    "B": {"eos": 0.9, "C": 0.1},
}


@dataclass(frozen=True)
class ExampleRun:
    beam: int
    sequence: tuple[str, ...]
    score: float
    match: bool


@dataclass(frozen=True)
class FigureColumn:
    temperature: float
    probabilities: tuple[float, ...]
    match: bool


@dataclass(frozen=True)
class RepeatedRun:
    published: PublishedRun
    result: Summary
    match: bool | None  # None on the samples, which the article never ran

    def to_json(self) -> dict[str, Any]:
        published = {"published_summary": self.published.summary, "published_score": self.published.score}
        return {
            "name": self.published.name,
            **self.result.to_json(),
            **({} if self.match is None else published),
            "match": self.match,
        }
