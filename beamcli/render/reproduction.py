"""`reproduce`'s report."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from rich.bar import Bar
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from beamcli.lab.article.published import FIGURE_LOGITS
from beamcli.lab.article.results import EXAMPLE_TABLE, ExampleRun, FigureColumn, RepeatedRun
from beamcli.render.report import Report, heading, indented, marked, plain
from beamcli.render.terminal.screen import FAINT, KEPT, PLAIN, STRONG, STRUCK


def opening_text(example: Sequence[ExampleRun], figure: Sequence[FigureColumn]) -> str:
    """The parts that need no model."""
    return Report(lambda width: [*_example(example, width), "", *_figure(figure, width)]).text()


def run_text(run: RepeatedRun, command: str) -> str:
    return Report(partial(_run, run, command)).text()


def closing_text(runs: Sequence[RepeatedRun]) -> str:
    if runs[0].match is None:
        lines = [
            plain("These runs read the bundled samples, so they cannot match the article's. For its texts:"),
            _command("beamcli samples --original article"),
            _command("beamcli reproduce --corpora article"),
        ]
    else:
        matched = sum(bool(run.match) for run in runs)
        style = KEPT if matched == len(runs) else STRUCK
        lines = [plain(f"{matched} of {len(runs)} runs match the article.", style + STRONG)]
    return Report(lambda _: lines).text()


def _example(runs: Sequence[ExampleRun], width: int) -> Iterator[RenderableType]:
    yield heading("Two steps: the likeliest start is not the likeliest sequence", width)
    for token, choices in EXAMPLE_TABLE.items():
        listed = "   ".join(f"{name} {p}" for name, p in choices.items())
        yield Text.assemble((f"  after {token:<5}", FAINT), listed)
    for run in runs:
        result = f"{' '.join(run.sequence):<7} p {math.exp(run.score):.2f}   score {run.score:.5f}"
        yield Text.assemble((f"  beam {run.beam}     ", STRONG), result, _mismatch(run.match))


def _figure(columns: Sequence[FigureColumn], width: int) -> Iterator[RenderableType]:
    yield heading("Temperature: softmax(logits / T) flattens, and keeps the order", width)
    table = Table(box=None, padding=0, header_style=STRONG)
    table.add_column("logit", justify="right", width=8)
    bar_width = max((width - 8) // len(columns) - 8, 1)
    for column in columns:
        table.add_column(f"T = {column.temperature:g}", justify="right", width=8, no_wrap=True)
        table.add_column(_mismatch(column.match), width=bar_width)
    tallest = max(max(column.probabilities) for column in columns)
    for index, logit in enumerate(FIGURE_LOGITS):
        style = KEPT if logit == max(FIGURE_LOGITS) else PLAIN
        cells: list[RenderableType] = [Text(f"{logit:.4f}", FAINT)]
        for column in columns:
            p = column.probabilities[index]
            cells += [
                Text(f"{p:.4f}", style),
                indented(Bar(tallest, 0, p, color=style.color or "default"), 1),
            ]
        table.add_row(*cells)
    yield table


def _run(run: RepeatedRun, command: str, width: int) -> Iterator[RenderableType]:
    ours, published = run.result, run.published
    verdict = {None: "", True: ": matches", False: ": DIFFERS"}[run.match]
    yield heading(published.name + verdict, width)
    yield _command(command)
    table = Table(box=None, padding=(0, 0, 0, 2), show_header=False)
    for style in (FAINT, STRONG):
        table.add_column(style=style, justify="right" if style is STRONG else "left", no_wrap=True)
    table.add_column(overflow="fold")
    other = ours.summary if run.match is None else published.summary
    table.add_row("ours", f"{ours.score:10.5f}", marked(ours.summary, other))
    if run.match is not None:
        score = "no score" if published.score is None else f"{published.score:.5f}"
        table.add_row("published", score, marked(published.summary, ours.summary))
    yield table


def _command(command: str) -> Text:
    line = Text.assemble(("  $ ", FAINT), plain(command))
    line.no_wrap = True
    return line


def _mismatch(match: bool) -> Text:
    return Text("" if match else " DIFFERS", STRUCK + STRONG)
