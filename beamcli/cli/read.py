"""`beamcli read`."""

from typing import Any

import click

from beamcli.cli.flags import PATH, reading_flags
from beamcli.cli.inputs import read_input
from beamcli.cli.messages import note


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--raw", is_flag=True, help="Take a plain text file as it is, as summarize --raw does.")
@reading_flags
def read(file: str | None, **flags: Any) -> None:
    """Print the text that the model would be given."""
    document = read_input(file, flags)
    for warning in document.warnings:
        note(warning)
    text = document.text
    click.echo(text, nl=not text.endswith("\n"))
