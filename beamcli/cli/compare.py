"""`beamcli compare`."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import naming, read_input
from beamcli.cli.lab import checked_paths, deliver, file_flags
from beamcli.cli.messages import note
from beamcli.lab.grid import AXES, DEFAULT_WIDTHS, make_grid
from beamcli.options import Options
from beamcli.render.summaries import json_line

_DECAYS = {"off": [False], "on": [True], "both": [False, True]}
# The reading flags are for the document, not for the reference.
_AS_WRITTEN = {"format": None, "encoding": None, "raw": True}


def _list_flag(
    name: str, kind: Callable[[str], float], metavar: str, help: str
) -> Callable[[shared.Command], shared.Command]:
    def parse(_context: click.Context, _flag: click.Parameter, text: str | None) -> list[float] | None:
        try:
            return None if text is None else [kind(value) for value in text.split(",")]
        except ValueError:
            numbers = "whole numbers" if kind is int else "numbers"
            raise click.UsageError(
                f"{name} takes {numbers} between commas, as in 1,4; not {text!r}"
            ) from None

    return click.option(name, callback=parse, metavar=f"{metavar},...", help=help)


@click.command()
@file_flags
@_list_flag(
    "--beam", int, "N", f"Widths.  [default: {','.join(map(str, DEFAULT_WIDTHS))} if nothing else varies]"
)
@_list_flag("--temperature", float, "T", "Temperatures.")
@click.option(
    "--decay",
    type=click.Choice(list(_DECAYS)),
    is_flag=False,
    flag_value="on",
    callback=lambda _context, _flag, choice: _DECAYS.get(choice),
    help="Without decay, with it, or both.  [default: off]",
)
@_list_flag("--length-penalty", float, "A", "Length penalties.")
@_list_flag("--no-repeat", int, "N", "Lengths of the run of words that may not come twice; 0 is off.")
@shared.search_flags(without=(*AXES, "n_best"))
@click.option("--reference", type=shared.PATH, metavar="FILE", help="Add ROUGE against the summary in FILE.")
@shared.model_flags
@shared.reading_flags
@shared.json_flag
@shared.quiet_flag
def compare(reference: str | None, as_json: bool, **flags: Any) -> None:
    """Summarize one document under several settings.

    Every combination of the values is run, up to 64: --beam 1,4,8 --temperature 1,4 --decay both.
    """
    settings = {
        field.name: flags[field.name] for field in fields(Options) if flags.get(field.name) is not None
    }
    grid = make_grid(None, settings)
    widest = max(options.width for options in grid)
    for line in dict.fromkeys(
        line for options in grid if options.width == widest for line in options.notes()
    ):
        note(line)
    path, output = checked_paths(flags, *([] if reference is None else [reference]))
    document = read_input(path, flags)
    wanted = None if reference is None else read_input(reference, _AS_WRITTEN).text

    from beamcli.lab import comparison

    with naming(document.id):
        summarizer = shared.summarizer_from(flags)
        rows = comparison.compare(summarizer, document, reference=wanted, **settings)
    if as_json:
        deliver("\n".join(json_line(row.to_json()) for row in rows), output)
        return

    from beamcli.render.comparison import comparison_text

    deliver(comparison_text(rows), output)
    for group, warning in dict.fromkeys((row.group, line) for row in rows for line in row.result.warnings):
        note(f"text {group}: {warning}")
