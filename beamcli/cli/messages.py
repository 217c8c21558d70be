"""One-line notes and errors, on stderr."""

import click

from beamcli.render.text import visible


def note(message: str) -> None:
    """Silent under `--quiet`."""
    context = click.get_current_context(silent=True)
    if not (context and context.params.get("quiet")):
        click.echo(f"note: {visible(message)}", err=True)


def report(message: str) -> None:
    click.echo(f"error: {visible(message)}", err=True)
