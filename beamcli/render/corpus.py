"""`compare`'s table and chart for a corpus."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from beamcli.lab.compare.results import CorpusRow
from beamcli.render.comparison import ROUGE_NAMES, figure
from beamcli.render.report import Report, heading
from beamcli.render.setting_columns import prompt_key, setting_columns, table_lines
from beamcli.render.terminal.screen import FAINT, KEPT, PLAIN
from beamcli.render.wording import counted

_LONGEST_BAR = 40


def corpus_report(rows: Sequence[CorpusRow]) -> Report:
    return Report(partial(_parts, rows))


def _parts(rows: Sequence[CorpusRow], width: int) -> Iterator[RenderableType]:
    if not rows:
        return
    grid = [row.options for row in rows]
    settings = setting_columns(grid) or setting_columns(grid, always=["beam"])
    figures = {
        **{
            f"R-{name}": [f"{100 * row.rouge[kind]:.1f}" for row in rows]
            for kind, name in ROUGE_NAMES.items()
        },
        "words": [f"{row.words:.1f}" for row in rows],
        **({"empty": [str(row.empty) for row in rows]} if any(row.empty for row in rows) else {}),
        "log-prob": [figure(row.log_prob) for row in rows],
        "time": [f"{row.seconds:.2f} s" for row in rows],
    }
    yield heading(f"Means over {counted(rows[0].documents, 'document')}", width)
    yield from table_lines(settings, figures)
    yield from prompt_key(grid)
    yield ""
    yield heading("ROUGE-1", width)
    scores = [row.rouge["rouge1"] for row in rows]
    leads = [_lead(row, score - scores[0]) for row, score in zip(rows, scores, strict=True)]
    headings, *lines = table_lines(settings, {"R-1": figures["R-1"], "lead": leads})
    room, best = min(max(width - headings.cell_len - 2, 1), _LONGEST_BAR), max(scores)
    yield headings
    for line, score in zip(lines, scores, strict=True):
        whole, half = divmod(round(2 * room * score / best) if best else 0, 2)
        yield line.append(f"  {'━' * whole}{'╸' * half}", KEPT if score == best else PLAIN)
    yield ""
    yield Text(
        "R is ROUGE F1. Lead: over the first row, with its 95% interval. "
        "Log-prob: at temperature 1 with no decay.",
        FAINT,
    )


def _lead(row: CorpusRow, lead: float) -> str:
    return "-" if row.margin is None else f"{100 * lead:+.1f} ± {100 * row.margin:.1f}"
