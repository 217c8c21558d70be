"""Repeats the article's experiments."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from beamcli.documents import Document
from beamcli.lab.article.published import FIGURE_LOGITS, FIGURE_PEAKS, RUNS, PublishedRun
from beamcli.lab.article.results import EXAMPLE_TABLE, ExampleRun, FigureColumn, RepeatedRun
from beamcli.lab.compare.document import compare_settings
from beamcli.results import Summary
from beamcli.search.logits import Logits
from beamcli.search.textbook import beam_search
from beamcli.summarizer import Summarizer

SCORE_TOLERANCE = 1e-3

_EXAMPLE_ANSWERS = {1: (("A", "C"), 0.24), 2: (("B", "eos"), 0.36)}
_EXAMPLE_TOKENS = ("bos", "A", "B", "C", "eos")


def two_step_example() -> list[ExampleRun]:
    """The smallest case in which the likeliest first token does not begin the likeliest sequence."""

    def next_log_probs(sequence: list[int]) -> list[float]:
        after = EXAMPLE_TABLE[_EXAMPLE_TOKENS[sequence[-1]]]
        return [math.log(after[name]) if name in after else -math.inf for name in _EXAMPLE_TOKENS]

    runs = []
    for width, (answer, probability) in _EXAMPLE_ANSWERS.items():
        bos, eos = map(_EXAMPLE_TOKENS.index, ("bos", "eos"))
        tokens, score = beam_search(next_log_probs, bos, eos, width, max_len=2)
        sequence = tuple(_EXAMPLE_TOKENS[token] for token in tokens)
        match = sequence == answer and math.isclose(score, math.log(probability))
        runs.append(ExampleRun(width, sequence, score, match))
    return runs


def temperature_figure() -> list[FigureColumn]:
    """The article's eight logits through the search's own softmax."""
    logits = Logits(np.array(FIGURE_LOGITS, dtype=np.float32))
    columns = []
    for temperature, peak in FIGURE_PEAKS.items():
        shares = tuple(math.exp(logits.log_prob(index, temperature)) for index in range(len(FIGURE_LOGITS)))
        columns.append(FigureColumn(temperature, shares, round(max(shares), 4) == peak))
    return columns


def repeat_runs(
    summarizer: Summarizer, documents: Mapping[str, Document], *, check: bool
) -> Iterator[RepeatedRun]:
    """The six runs, on `documents` by file name. With `check`, each is held to what was published."""
    for file, document in documents.items():
        runs = [run for run in RUNS if run.file == file]
        rows = compare_settings(summarizer, document, [run.options for run in runs])
        for run, row in zip(runs, rows, strict=True):
            yield RepeatedRun(run, row.result, matches(run, row.result) if check else None)


def matches(run: PublishedRun, result: Summary) -> bool:
    score = result.score
    close = run.score is None or (score is not None and abs(score - run.score) <= SCORE_TOLERANCE)
    return close and result.summary == run.summary
