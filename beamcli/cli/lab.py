"""The input and output of the commands that study one document."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from beamcli.cli.flags import PATH, Command
from beamcli.cli.inputs import named_or_stdin, naming, read_input
from beamcli.cli.outputs import check_output, open_output
from beamcli.documents import Document, document_from_text
from beamcli.options import DEFAULT_COMPLETING_MODEL

_TYPED = "text"  # the id of a document that was given on the command line


def file_flags(command: Command) -> Command:
    click.option("--output", "-o", type=PATH, metavar="FILE", help="Write here instead of stdout.")(command)
    click.option(
        "--complete",
        "text_to_continue",
        metavar="TEXT",
        help=f"Study `beamcli complete TEXT` in place of a file, by default with {DEFAULT_COMPLETING_MODEL}.",
    )(command)
    click.option("--input", "inputs", multiple=True, type=PATH, metavar="FILE", help="The same as FILE.")(
        command
    )
    return click.argument("files", nargs=-1, type=PATH, metavar="[FILE]")(command)


def checked_paths(flags: Mapping[str, Any], *also_read: str) -> tuple[str | None, Path | None]:
    """The document's path (None under --complete), and the file to write, if any."""
    named = [*flags["inputs"], *flags["files"]]
    if len(named) > 1:
        raise click.UsageError(f"give one document, not {len(named)}; put quotes round a text with spaces")
    is_typed = flags["text_to_continue"] is not None
    if is_typed and named:
        raise click.UsageError("--complete takes the place of a file; give one or the other")
    inputs = list(also_read) if is_typed else named_or_stdin([*named_or_stdin(named), *also_read])
    output = None if flags["output"] in (None, "-") else Path(flags["output"])
    if output:
        check_output("--output", output, inputs)
    return None if is_typed else inputs[0], output


def document_from(path: str | None, flags: Mapping[str, Any]) -> Document:
    return text_to_continue(flags["text_to_continue"]) if path is None else read_input(path, flags)


def text_to_continue(text: str) -> Document:
    if text == "-":
        return read_input(text, {"format": "text", "encoding": None, "raw": True})
    with naming(_TYPED):
        return document_from_text(text, id=_TYPED, raw=True)


def deliver(text: str, output: Path | None = None) -> None:
    with open_output(output, lambda: True) as write:
        write(click.unstyle(text) if output else text)
