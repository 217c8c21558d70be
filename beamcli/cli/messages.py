"""One-line notes and errors, on stderr."""

import os
import sys

import click

from beamcli.render.text import visible


def note(message: str) -> None:
    """Silent under `--quiet`."""
    context = click.get_current_context(silent=True)
    if not (context and context.params.get("quiet")):
        _say(f"note: {message}")


def report(message: str) -> None:
    _say(f"error: {message}")


def _say(line: str) -> None:
    try:
        click.echo(visible(line), err=True)
    except OSError:
        # That nobody is reading the commentary is no reason to drop the work.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
