"""`compare`'s table."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from beamcli.lab.compare.results import Row
from beamcli.render.report import Report, heading, indented, marked, plain
from beamcli.render.setting_columns import prompt_key, setting_columns, table_lines
from beamcli.render.terminal.screen import FAINT, STRONG, number
from beamcli.render.wording import counted

_USUAL = ("beam", "temp", "decay")
_RESULTS: dict[str, Callable[[Row], str]] = {
    "score": lambda row: figure(row.result.score),
    "log-prob": lambda row: figure(row.log_prob),
    "parted at": lambda row: _parted(row),
    "steps": lambda row: str(row.steps),
    "time": lambda row: f"{row.seconds:.2f} s",
}
ROUGE_NAMES = {"rouge1": "1", "rouge2": "2", "rougeL": "L", "rougeLsum": "Lsum"}


def comparison_report(rows: Sequence[Row]) -> Report:
    return Report(partial(_parts, rows))


def _parts(rows: Sequence[Row], width: int) -> Iterator[RenderableType]:
    grid = [row.options for row in rows]
    figures = {name: [cell(row) for row in rows] for name, cell in _RESULTS.items()}
    if any(options.exact for options in grid):
        figures["proved"] = [{True: "yes", False: "no", None: "-"}[row.result.proved] for row in rows]
    # The usual columns give way where others vary, so that a row fits its line.
    varied = setting_columns(grid)
    settings = varied if varied.keys() - {*_USUAL} else setting_columns(grid, _USUAL)
    headings, *lines = table_lines(settings, figures)
    groups: dict[int, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.group, []).append(row)
    texts = {group: members[0].result.summary for group, members in groups.items()}

    for group, members in groups.items():
        nearest = _nearest_earlier(group, texts)
        title = f"Text {group}" + (f", [marked] where it differs from text {nearest}" if nearest else "")
        yield heading(title, width)
        yield indented(marked(texts[group], texts[nearest or group]), 2)
        if scores := members[0].rouge:
            listed = "   ".join(
                f"ROUGE-{name} {100 * scores[kind]:.1f}" for kind, name in ROUGE_NAMES.items()
            )
            yield indented(plain(listed, STRONG), 2)
        yield headings
        yield from (line for row, line in zip(rows, lines, strict=True) if row.group == group)
        yield ""
    yield from prompt_key(grid)
    yield Text(
        f"{counted(len(rows), 'setting')} gave {counted(len(groups), 'text')}. Compare texts by log-prob, "
        "their score at temperature 1 with no decay. Parted at: the step that left the first row's path.",
        FAINT,
    )


def _nearest_earlier(group: int, texts: dict[int, str]) -> int | None:
    def likeness(earlier: int) -> float:
        return SequenceMatcher(None, texts[earlier].split(), texts[group].split(), autojunk=False).ratio()

    return max(range(1, group), key=likeness, default=None)


def figure(value: float | None) -> str:
    return "-" if value is None else number(value, 9, 3).strip()


def _parted(row: Row) -> str:
    if row.parted is None:
        return "-"
    return (
        f"{row.parted.step} in passage {row.parted.passage + 1}"
        if row.result.passages
        else str(row.parted.step)
    )
