"""`beamcli summarize`."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import display_name, from_first_document, is_terminal, named_or_stdin, read_each
from beamcli.cli.messages import note, report
from beamcli.cli.outputs import STDOUT, check_output, open_output
from beamcli.cli.progress import Progress
from beamcli.documents import Document, find_documents
from beamcli.errors import InputError, OptionError
from beamcli.filesystem import identity, real_path
from beamcli.options import Options
from beamcli.render.digest import to_markdown
from beamcli.render.summaries import json_line, summary_text
from beamcli.render.trace import FILE_SUFFIXES, STYLES, open_trace
from beamcli.results import Failure, Summary

if TYPE_CHECKING:
    from beamcli.summarizer import Summarizer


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
@click.option("--output", "-o", type=shared.PATH, metavar="FILE", help="Write here instead of stdout.")
@click.option(
    "--trace/--no-trace", default=None, help="Show the search.  [default: on for one document on a terminal]"
)
@click.option("--trace-style", type=click.Choice(STYLES), help="Implies --trace.  [default: compact]")
@click.option(
    "--trace-file", type=shared.PATH, metavar="FILE", help=f"Save the trace as {', '.join(FILE_SUFFIXES)}."
)
@shared.quiet_flag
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
    style = _trace_style(flags, several)
    output, trace_file = _checked_outputs(flags, paths)
    progress = Progress(
        shown=several and not (style or flags["quiet"]) and is_terminal(sys.stderr), total=len(paths)
    )

    def start(items: Iterator[Document | Failure]) -> Iterator[Summary | Failure]:
        with progress.paused():
            summarizer = shared.summarizer_from(flags)
        if style or trace_file:
            return _traced(summarizer, items, options, style, trace_file)
        if several:
            return summarizer.summarize_many(items, options)
        return (_attempt(item, lambda document: summarizer.summarize(document, options)) for item in items)

    printer = _Printer(
        as_json=flags["as_json"], markdown=flags["markdown"], cite=flags["cite"], labelled=several
    )
    items = _combined(read_each(paths, flags)) if flags["combine"] else read_each(paths, flags)
    with (
        open_output(output, lambda: printer.summaries > 0) as write,
        progress,
        closing(from_first_document(items, start)) as results,
    ):
        for result in results:
            with progress.paused():
                progress.advance()
                printer.show(result, write)
        printer.finish(write)
    return 1 if printer.failures else 0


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


def _trace_style(flags: Mapping[str, Any], several: bool) -> str | None:
    style: str | None = flags["trace_style"]
    if flags["trace"] is False:
        if style:
            note("--trace-style has no effect with --no-trace")
        return None
    watched = is_terminal(sys.stdout) and is_terminal(sys.stderr) and not (several or flags["quiet"])
    return style or ("compact" if flags["trace"] or watched else None)


def _checked_outputs(flags: Mapping[str, Any], inputs: Sequence[str]) -> tuple[Path | None, Path | None]:
    output = None if flags["output"] in (None, "-") else Path(flags["output"])
    trace_file = None if flags["trace_file"] is None else Path(flags["trace_file"])
    if output:
        check_output("--output", output, inputs)
    if trace_file:
        check_output("--trace-file", trace_file, inputs)
        if trace_file.suffix.lower() not in FILE_SUFFIXES:
            raise OptionError(f"--trace-file {trace_file} must end in one of {', '.join(FILE_SUFFIXES)}")
        if (output and real_path(output) == real_path(trace_file)) or (
            identity(trace_file) and identity(trace_file) == identity(output or STDOUT)
        ):
            raise OptionError(f"the summary and the trace would both go to {trace_file}; name two files")
    return output, trace_file


def _traced(
    summarizer: "Summarizer",
    items: Iterator[Document | Failure],
    options: Options,
    style: str | None,
    file: Path | None,
) -> Iterator[Summary | Failure]:
    from beamcli.events import End

    def follow(document: Document) -> Summary:
        for event in summarizer.events(document, options):
            listener(event)
        assert isinstance(event, End)
        return event.summary

    with open_trace(style, file) as listener:
        for item in items:
            yield _attempt(item, follow)


def _attempt(item: Document | Failure, summarize: Callable[[Document], Summary]) -> Summary | Failure:
    try:
        return item if isinstance(item, Failure) else summarize(item)
    except InputError as error:
        return Failure(id=item.id, error=str(error))


@dataclass(kw_only=True)
class _Printer:
    """Sends each result to the output, and what there is to say about it to stderr."""

    as_json: bool
    markdown: bool
    cite: bool
    labelled: bool
    summaries: int = 0
    failures: list[Failure] = field(default_factory=list)

    def show(self, result: Summary | Failure, write: Callable[[str], None]) -> None:
        name = display_name(result.id)
        if self.as_json:
            write(json_line(result.to_json()))
        if isinstance(result, Failure):
            report(f"{name}: {result.error}")
            self.failures.append(result)
            return
        remarks = list(result.warnings)
        if not self.as_json:
            if self.markdown:
                text = to_markdown([result], cite=self.cite)
            else:
                text = summary_text(result, label=name if self.labelled else None, cite=self.cite)
            if text or result.finish != "nothing_found":
                write(f"\n{text}" if self.summaries else text)
            if self.cite and result.summary and not result.citations:
                remarks.append("--cite has no sources to show for this text")
        for remark in remarks:
            note(f"{name}: {remark}" if self.labelled else remark)
        self.summaries += 1

    def finish(self, write: Callable[[str], None]) -> None:
        if self.markdown and self.failures:
            write("\n" * bool(self.summaries) + to_markdown(self.failures))
