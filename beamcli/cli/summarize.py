"""`beamcli summarize`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import named_or_stdin, read_each
from beamcli.cli.outputs import STDOUT
from beamcli.cli.results import give_results, result_flags
from beamcli.documents import Document, find_documents
from beamcli.errors import OptionError
from beamcli.filesystem import identity
from beamcli.results import Failure


class _InputsInOrder(click.Command):
    """Merges `--input` into FILE in the order typed, which click does not keep."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = [word.removeprefix("--input=") for word in args]
        rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing and (flagged := ctx.params.pop("inputs")):
            places = {word: place for place, word in enumerate(typed)}
            ctx.params["files"] = sorted(
                (*flagged, *ctx.params["files"]), key=lambda name: places.get(name, 0)
            )
        return rest


@click.command(cls=_InputsInOrder)
@click.argument("files", nargs=-1, type=shared.PATH, metavar="[FILE]...")
@click.option("--input", "inputs", multiple=True, type=shared.PATH, help="The same as FILE. May be repeated.")
@shared.search_flags()
@shared.model_flags
@shared.reading_flags
@shared.json_flag
@click.option("--markdown", is_flag=True, help="Print a digest: each title and summary, then what failed.")
@click.option("--cite", is_flag=True, help="Under each sentence, show its source and what was cut from it.")
@click.option("--combine", is_flag=True, help="One summary of all the inputs.")
@result_flags
def summarize(files: Sequence[str], **flags: Any) -> int:
    """Summarize files and folders, or stdin."""
    options = shared.options_from(flags)
    named = named_or_stdin(files)
    paths = _documents_in(named)
    several = (len(paths) > 1 or paths != list(named)) and not flags["combine"]
    if flags["markdown"] and flags["as_json"]:
        raise OptionError("--markdown and --json are two forms of the output; give one or the other")
    if flags["combine"]:
        options.check_summarizing("--combine")
    items = _combined(read_each(paths, flags)) if flags["combine"] else read_each(paths, flags)
    return give_results(items, options, flags, paths=paths, several=several)


def _combined(items: Iterator[Document | Failure]) -> Iterator[Document | Failure]:
    """The failures, and then all the documents as one."""
    from beamcli.summary.combining import combine

    failures: list[Failure] = []

    def documents() -> Iterator[Document]:
        for item in items:
            if isinstance(item, Failure):
                failures.append(item)
            else:
                yield item

    combined = combine(documents())
    yield from failures
    yield from [combined] if combined.parts else []


def _documents_in(named: Sequence[str]) -> list[str]:
    # In `summarize FOLDER > FOLDER/all.txt`, the shell has already made the output.
    stdout = identity(STDOUT)
    found = [
        path for path in find_documents(named) if not stdout or identity(path) != stdout or path in named
    ]
    return found or list(named)
