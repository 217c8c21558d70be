"""The columns that tell one of `compare`'s settings from another."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from rich.text import Text

from beamcli.options import Options
from beamcli.render.report import plain
from beamcli.render.terminal.screen import FAINT, PLAIN, STRONG

Columns = Mapping[str, Sequence[str]]  # each heading, with its cell in every row


def setting_columns(grid: Sequence[Options], always: Sequence[str] = ()) -> Columns:
    prompts = _prompts(grid)
    cells: dict[str, Callable[[Options], object]] = {
        "prompt": lambda options: prompts.index(options.prompt) + 1,
        "search": _strategy,
        "beam": lambda options: None if options.sample else options.width,
        "temp": lambda options: options.temperature,
        "decay": lambda options: "on" if options.decay else "off",
        "penalty": lambda options: options.penalty,
        "no-repeat": lambda options: options.repeat_words,
        "groups": lambda options: options.group_count,
        "diversity": lambda options: options.toll if options.group_count > 1 else None,
        "top-k": lambda options: options.top_k,
        "top-p": lambda options: options.top_p,
        "min-p": lambda options: options.min_p,
        "seed": lambda options: options.seed,
    }
    values = {name: [cell(options) for options in grid] for name, cell in cells.items()}
    return {
        name: [
            "-" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
            for value in own
        ]
        for name, own in values.items()
        if name in always or len(set(own) - {None}) > 1
    }


def prompt_key(grid: Sequence[Options]) -> Iterator[Text]:
    if len(prompts := _prompts(grid)) > 1:
        yield from (plain(f'Prompt {number}: "{prompt}"') for number, prompt in enumerate(prompts, 1))


def table_lines(settings: Columns, figures: Columns) -> list[Text]:
    """The headings, and then each row."""
    columns = [
        [(f"  {cell:>{max(map(len, (name, *cells)))}}", style) for cell in (name, *cells)]
        for some, style in ((settings, STRONG), (figures, PLAIN))
        for name, cells in some.items()
    ]
    headings, *rows = zip(*columns, strict=True)
    return [Text("".join(cell for cell, _ in headings), FAINT), *(Text.assemble(*row) for row in rows)]


def _prompts(grid: Sequence[Options]) -> list[str]:
    return list(dict.fromkeys(options.prompt for options in grid))


def _strategy(options: Options) -> str:
    return "sample" if options.sample else "exact" if options.exact else "beam"
