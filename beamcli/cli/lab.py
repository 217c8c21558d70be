"""The input and output of the commands that study one document."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from beamcli.cli.flags import PATH, Command
from beamcli.cli.inputs import named_or_stdin
from beamcli.cli.outputs import check_output, open_output


def file_flags(command: Command) -> Command:
    click.option("--output", "-o", type=PATH, metavar="FILE", help="Write here instead of stdout.")(command)
    click.option("--input", "inputs", multiple=True, type=PATH, metavar="FILE", help="The same as FILE.")(
        command
    )
    return click.argument("files", nargs=-1, type=PATH, metavar="[FILE]")(command)


def checked_paths(flags: Mapping[str, Any], *also_read: str) -> tuple[str, Path | None]:
    """The document's path, and the file to write, if any."""
    named = [*flags["inputs"], *flags["files"]]
    if len(named) > 1:
        raise click.UsageError(f"give one document, not {len(named)}; put quotes round a text with spaces")
    inputs = named_or_stdin([*named_or_stdin(named), *also_read])
    output = None if flags["output"] in (None, "-") else Path(flags["output"])
    if output:
        check_output("--output", output, inputs)
    return inputs[0], output


def deliver(text: str, output: Path | None = None) -> None:
    with open_output(output, lambda: True) as write:
        write(click.unstyle(text) if output else text)
