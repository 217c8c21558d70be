"""What `compare` finds. docs/lab.md describes the fields."""

from dataclasses import dataclass
from typing import Any

from beamcli.options import Options
from beamcli.results import Summary


@dataclass(frozen=True, kw_only=True)
class Parting:
    """The first step at which two results hold different tokens. Passages count from 0, steps from 1."""

    passage: int
    step: int


@dataclass(frozen=True, kw_only=True)
class Row:
    """One setting's result. The numbers are sums over a long document's passages."""

    options: Options
    result: Summary
    group: int  # rows with equal text share a number, from 1
    log_prob: float | None  # at temperature 1 and with no decay; None where no search ran
    parted: Parting | None  # from the first row
    steps: int
    seconds: float
    rouge: dict[str, float] | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            **self.result.to_json(),
            **self.options.in_force(),
            "group": self.group,
            "log_prob": self.log_prob,
            "parted_at": self.parted and self.parted.step,
            **({"parted_in": self.parted and self.parted.passage} if self.result.passages else {}),
            "steps": self.steps,
            "seconds": round(self.seconds, 4),
            **({"rouge": self.rouge} if self.rouge else {}),
        }


class Comparison(list[Row]):
    def _repr_html_(self) -> str:
        from beamcli.render.comparison import comparison_report

        return comparison_report(self).html()


@dataclass(frozen=True, kw_only=True)
class CorpusRow:
    """One setting's means over a corpus."""

    options: Options
    documents: int
    rouge: dict[str, float]
    margin: float | None  # the 95% interval of its ROUGE-1 lead over the first row, either way
    words: float
    empty: int  # how many of its results have no text
    log_prob: float | None  # over the documents on which a search ran
    seconds: float

    def to_json(self) -> dict[str, Any]:
        figures = {name: value for name, value in vars(self).items() if name not in ("options", "words")}
        return {**self.options.in_force(), **figures, "mean_words": self.words}


class CorpusComparison(list[CorpusRow]):
    def _repr_html_(self) -> str:
        from beamcli.render.corpus import corpus_report

        return corpus_report(self).html()
