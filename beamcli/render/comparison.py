"""`compare`'s table."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from beamcli.lab.comparison import Row
from beamcli.render.report import heading, indented, marked, plain, report
from beamcli.render.terminal.screen import FAINT, STRONG, number
from beamcli.render.wording import counted

_SETTINGS: dict[str, Callable[[Row], str]] = {
    "beam": lambda row: str(row.options.width),
    "temp": lambda row: f"{row.options.temperature:g}",
    "decay": lambda row: "on" if row.options.decay else "off",
    "penalty": lambda row: f"{row.options.penalty:g}",
    "no-repeat": lambda row: str(row.options.repeat_words),
}
_ALWAYS_SHOWN = ("beam", "temp", "decay")
_RESULTS: dict[str, Callable[[Row], str]] = {
    "score": lambda row: _figure(row.result.score),
    "log-prob": lambda row: _figure(row.log_prob),
    "parted at": lambda row: _parted(row),
    "steps": lambda row: str(row.steps),
    "time": lambda row: f"{row.seconds:.2f} s",
}
_ROUGE_NAMES = {"rouge1": "1", "rouge2": "2", "rougeL": "L", "rougeLsum": "Lsum"}


def comparison_text(rows: Sequence[Row]) -> str:
    return report(partial(_parts, rows))


def _parts(rows: Sequence[Row], width: int) -> Iterator[RenderableType]:
    settings = {
        name: cell
        for name, cell in _SETTINGS.items()
        if name in _ALWAYS_SHOWN or len({cell(row) for row in rows}) > 1
    }
    columns = {**settings, **_RESULTS}
    widths = {name: max(len(name), *(len(cell(row)) for row in rows)) for name, cell in columns.items()}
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
                f"ROUGE-{name} {100 * scores[kind]:.1f}" for kind, name in _ROUGE_NAMES.items()
            )
            yield indented(plain(listed, STRONG), 2)
        yield Text("".join(f"  {name:>{widths[name]}}" for name in columns), FAINT)
        for row in members:
            cells = (f"  {cell(row):>{widths[name]}}" for name, cell in columns.items())
            yield Text.assemble(
                *((cell, STRONG if at < len(settings) else "") for at, cell in enumerate(cells))
            )
        yield ""
    yield Text(
        f"{counted(len(rows), 'setting')} gave {counted(len(groups), 'text')}. Compare texts by log-prob, "
        "their score at temperature 1 with no decay. Parted at: the step that left the first row's path.",
        FAINT,
    )


def _nearest_earlier(group: int, texts: dict[int, str]) -> int | None:
    def likeness(earlier: int) -> float:
        return SequenceMatcher(None, texts[earlier].split(), texts[group].split(), autojunk=False).ratio()

    return max(range(1, group), key=likeness, default=None)


def _figure(value: float | None) -> str:
    return "-" if value is None else number(value, 9, 3).strip()


def _parted(row: Row) -> str:
    if row.parted is None:
        return "-"
    return (
        f"{row.parted.step} in passage {row.parted.passage + 1}"
        if row.result.passages
        else str(row.parted.step)
    )
