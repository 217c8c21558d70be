"""One document under several settings."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import Any

from beamcli.documents import Document
from beamcli.lab.compare.grid import make_grid
from beamcli.lab.compare.results import Comparison, Parting, Row
from beamcli.lab.compare.rouge import rouge
from beamcli.lab.compare.together import run_together
from beamcli.options import Options
from beamcli.results import Summary
from beamcli.summarizer import Summarizer
from beamcli.summary.pipeline import Run


def compare(
    summarizer: Summarizer,
    text: str | Document,
    options: Options | None = None,
    *,
    reference: str | None = None,
    **flags: Any,
) -> Comparison:
    """A row for each combination of settings, each the same as `summarize` gives.

    A flag takes a list here if it does in the command. With a `reference`, the rows have ROUGE scores.
    """
    return compare_settings(summarizer, text, make_grid(options, flags), reference)


def compare_settings(
    summarizer: Summarizer, text: str | Document, grid: Sequence[Options], reference: str | None = None
) -> Comparison:
    first = summarizer.plan(text, grid[0])
    plans = [first, *(summarizer.plan(first.document, options) for options in grid[1:])]
    rows = Comparison()
    groups: dict[str, int] = {}
    rouge_of = cache(partial(_rouge, reference))
    for timed in run_together(plans, summarizer.model):
        run, result = timed.run, timed.run.summary()
        rows.append(
            Row(
                options=run.plan.options,
                result=result,
                group=groups.setdefault(result.summary, len(groups) + 1),
                log_prob=sum(_log_prob(run, index) for index in range(len(run.jobs))) if run.jobs else None,
                parted=_parting(rows[0].result, result) if rows else None,
                steps=sum(job.search.steps for job in run.jobs),
                seconds=timed.seconds,
                rouge=rouge_of(result.summary),
            )
        )
    return rows


def _rouge(reference: str | None, summary: str) -> dict[str, float] | None:
    if reference is None:
        return None
    if not isinstance(reference, str):
        raise TypeError(f"a reference is a str, not {type(reference).__name__}")
    return rouge(reference, summary)


def _log_prob(run: Run, passage: int) -> float:
    """Of the winner, at temperature 1 and with no decay."""
    (tree, search), winner = run.jobs[passage], run.outcome(passage).beams[0]
    settings = search.settings
    if settings.temperature == 1 and not settings.decay:
        return winner.score
    plain = tree.log_prob(settings.forced, winner.tokens[len(settings.forced) :])
    tree.keep_only_after([])
    return plain


def _parting(first: Summary, other: Summary) -> Parting | None:
    for passage, (ours, theirs) in enumerate(zip(_tokens(first), _tokens(other), strict=False)):
        for step, (one, another) in enumerate(zip_longest(ours, theirs), 1):
            if one != another:
                return Parting(passage=passage, step=step)
    return None


def _tokens(summary: Summary) -> list[list[int]]:
    return [part.token_ids or [] for part in summary.passages or [summary]]
