"""What `summarize` and `complete` share: they run documents, trace them, and print each result."""

import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import display_name, from_first_document, is_terminal
from beamcli.cli.messages import note, report
from beamcli.cli.outputs import STDOUT, check_output, open_output
from beamcli.cli.progress import Progress
from beamcli.documents import Document
from beamcli.errors import InputError, OptionError
from beamcli.filesystem import identity, real_path
from beamcli.options import Options
from beamcli.render.digest import to_markdown
from beamcli.render.summaries import json_line, proof_in_words, summary_text, wrapped
from beamcli.render.trace import FILE_SUFFIXES, STYLES, open_trace
from beamcli.results import Failure, Summary

result_flags = shared.together(
    click.option("--output", "-o", type=shared.PATH, metavar="FILE", help="Write here instead of stdout."),
    click.option(
        "--trace/--no-trace",
        default=None,
        help="Show the search.  [default: on for one document on a terminal]",
    ),
    click.option("--trace-style", type=click.Choice(STYLES), help="Implies --trace.  [default: compact]"),
    click.option(
        "--trace-file",
        type=shared.PATH,
        metavar="FILE",
        help=f"Save the trace as {', '.join(FILE_SUFFIXES)}.",
    ),
    shared.quiet_flag,
)


def give_results(
    items: Iterator[Document | Failure],
    options: Options,
    flags: Mapping[str, Any],
    *,
    paths: Sequence[str],
    several: bool = False,
    opening: str = "",
) -> int:
    """The exit status. `paths` are the files that are read, and `opening` is printed before each text."""
    style = _trace_style(flags, several)
    output, trace_file = _checked_outputs(flags, paths)
    progress = Progress(
        shown=several and not (style or flags["quiet"]) and is_terminal(sys.stderr), total=len(paths)
    )

    def start(items: Iterator[Document | Failure]) -> Iterator[Summary | Failure]:
        with progress.paused():
            summarizer = shared.summarizer_from(flags)

        def summarize(document: Document) -> Summary:
            if listener is None:
                return summarizer.summarize(document, options)
            return listener.follow(summarizer.events(document, options))

        if several and listener is None:
            return summarizer.summarize_many(items, options)
        return (_attempt(item, summarize) for item in items)

    printer = _Printer(
        as_json=flags["as_json"],
        markdown=flags.get("markdown", False),
        cite=flags.get("cite", False),
        labelled=several,
        opening=opening,
        columns=shutil.get_terminal_size().columns if output is None and is_terminal(sys.stdout) else None,
    )
    with (
        open_output(output, lambda: printer.summaries > 0) as write,
        open_trace(style, trace_file) if style or trace_file else nullcontext() as listener,
        progress,
        closing(from_first_document(items, start)) as results,
    ):
        for result in results:
            if listener and isinstance(result, Failure):
                listener(result)
            with progress.paused():
                progress.advance()
                printer.show(result, write)
        printer.finish(write)
    return 1 if printer.failures else 0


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
    opening: str
    columns: int | None  # of the terminal that it prints on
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
        remarks = [*result.warnings, *proof_in_words(result)]
        if not self.as_json:
            if self.markdown:
                text = to_markdown([result], cite=self.cite)
            else:
                text = summary_text(
                    self._opened(result), label=name if self.labelled else None, cite=self.cite
                )
                text = wrapped(text, self.columns) if self.columns else text
            if text or result.finish != "nothing_found":
                write(f"\n{text}" if self.summaries else text)
            if self.cite and result.summary and not result.citations:
                remarks.append("--cite has no sources to show for this text")
        for remark in remarks:
            note(f"{name}: {remark}" if self.labelled else remark)
        self.summaries += 1

    def _opened(self, result: Summary) -> Summary:
        others = result.alternatives and tuple(map(self._opened, result.alternatives))
        return replace(result, summary=self.opening + result.summary, alternatives=others)

    def finish(self, write: Callable[[str], None]) -> None:
        if self.markdown and self.failures:
            write("\n" * bool(self.summaries) + to_markdown(self.failures))
