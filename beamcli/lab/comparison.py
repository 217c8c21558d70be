"""One document under several settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from beamcli.documents import Document
from beamcli.lab.grid import make_grid
from beamcli.lab.together import run_together
from beamcli.options import Options
from beamcli.results import Summary
from beamcli.summarizer import Summarizer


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


def compare(
    summarizer: Summarizer,
    text: str | Document,
    options: Options | None = None,
    *,
    reference: str | None = None,
    **flags: Any,
) -> list[Row]:
    """A row for each combination of settings, each the same as `summarize` gives.

    `beam`, `temperature`, `decay`, `length_penalty` and `no_repeat` each take a list of values.
    With a `reference` summary, the rows have ROUGE scores.
    """
    rows = compare_settings(summarizer, text, make_grid(options, flags))
    if reference is None:
        return rows
    from beamcli.lab.rouge import rouge

    scores = {row.group: rouge(reference, row.result.summary) for row in rows}
    return [replace(row, rouge=scores[row.group]) for row in rows]


def compare_settings(summarizer: Summarizer, text: str | Document, grid: Sequence[Options]) -> list[Row]:
    first = summarizer.plan(text, grid[0])
    plans = [first, *(summarizer.plan(first.document, options) for options in grid[1:])]
    rows: list[Row] = []
    groups: dict[str, int] = {}
    for run in run_together(plans, summarizer.model):
        result, searches = run.summary(), run.searches
        chosen = zip(searches, _tokens(result), strict=False)
        log_probs = [search.log_probs[tuple(tokens)] for search, tokens in chosen]
        rows.append(
            Row(
                options=run.plan.options,
                result=result,
                group=groups.setdefault(result.summary, len(groups) + 1),
                log_prob=sum(log_probs) if searches else None,
                parted=_parting(rows[0].result, result) if rows else None,
                steps=sum(search.steps for search in searches),
                seconds=sum(search.seconds for search in searches),
            )
        )
    return rows


def _parting(first: Summary, other: Summary) -> Parting | None:
    for passage, (ours, theirs) in enumerate(zip(_tokens(first), _tokens(other), strict=False)):
        for step, (one, another) in enumerate(zip_longest(ours, theirs), 1):
            if one != another:
                return Parting(passage=passage, step=step)
    return None


def _tokens(summary: Summary) -> list[list[int]]:
    return [part.token_ids or [] for part in summary.passages or [summary]]
