"""A corpus with references under several settings."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import fmean, stdev
from typing import Any, NamedTuple

from beamcli.documents import Document
from beamcli.errors import InputError
from beamcli.lab.compare.document import compare_settings
from beamcli.lab.compare.grid import make_grid
from beamcli.lab.compare.results import CorpusComparison, CorpusRow, Row
from beamcli.options import Options
from beamcli.results import Failure
from beamcli.summarizer import Summarizer
from beamcli.text.words import count_words

Example = tuple[str | Document, str]  # a text and its reference summary

_NINETY_FIVE_PERCENT = 1.96  # standard errors


class _Figures(NamedTuple):
    """All that is kept of one document under one setting."""

    rouge: dict[str, float]
    words: int
    log_prob: float | None
    seconds: float


def compare_corpus(
    summarizer: Summarizer,
    examples: Iterable[Example],
    options: Options | None = None,
    *,
    on_failure: Callable[[Failure], object] | None = None,
    **flags: Any,
) -> CorpusComparison:
    """A row of means for each combination of settings, which are given as to `compare`.

    A text that fails under any setting is an error, or with `on_failure` is left out of every row.
    """
    return compare_examples(summarizer, examples, make_grid(options, flags), on_failure)


def compare_examples(
    summarizer: Summarizer,
    examples: Iterable[Example],
    grid: Sequence[Options],
    on_failure: Callable[[Failure], object] | None,
) -> CorpusComparison:
    table = []
    for index, (text, reference) in enumerate(examples):
        try:
            table.append(list(map(_figures, compare_settings(summarizer, text, grid, reference))))
        except InputError as error:
            if on_failure is None:
                raise
            on_failure(Failure(id=text.id if isinstance(text, Document) else str(index), error=str(error)))
    if not table:
        raise InputError("has no document that could be compared; give a text and a reference for each")
    columns = list(zip(*table, strict=True))
    first, *others = (_means(options, own, columns[0]) for options, own in zip(grid, columns, strict=True))
    return CorpusComparison([replace(first, margin=None), *others])


def _figures(row: Row) -> _Figures:
    if row.rouge is None:
        raise TypeError("each example is a text and its reference, which is a str, not None")
    return _Figures(row.rouge, count_words(row.result.summary), row.log_prob, row.seconds)


def _means(options: Options, own: Sequence[_Figures], baseline: Sequence[_Figures]) -> CorpusRow:
    leads = [one.rouge["rouge1"] - other.rouge["rouge1"] for one, other in zip(own, baseline, strict=True)]
    log_probs = [one.log_prob for one in own if one.log_prob is not None]
    return CorpusRow(
        options=options,
        documents=len(own),
        rouge={kind: fmean(one.rouge[kind] for one in own) for kind in own[0].rouge},
        margin=_NINETY_FIVE_PERCENT * stdev(leads) / math.sqrt(len(own)) if len(own) > 1 else None,
        words=fmean(one.words for one in own),
        empty=sum(not one.words for one in own),
        log_prob=fmean(log_probs) if log_probs else None,
        seconds=fmean(one.seconds for one in own),
    )
