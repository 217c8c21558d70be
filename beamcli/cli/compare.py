"""`beamcli compare`."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import is_terminal, naming, read_input
from beamcli.cli.lab import checked_paths, deliver, document_from, file_flags
from beamcli.cli.messages import note, report
from beamcli.cli.progress import Progress
from beamcli.errors import OptionError
from beamcli.lab.compare.grid import AXES, DEFAULT_WIDTHS, SWITCH_WORDS, make_grid
from beamcli.options import Options
from beamcli.render.summaries import json_line
from beamcli.results import Failure

if TYPE_CHECKING:
    from beamcli.lab.compare.corpus import Example

_CORPUS_SUFFIXES = (".jsonl", ".ndjson")
# The reading flags are for the document, not for the reference.
_AS_WRITTEN = {"format": None, "encoding": None, "raw": True}

_Decorator = Callable[[shared.Command], shared.Command]


def _list_flag(name: str, kind: Callable[[str], float], metavar: str, help: str) -> _Decorator[Any]:
    def parse(_context: click.Context, _flag: click.Parameter, texts: Sequence[str]) -> list[float] | None:
        text = ",".join(texts)
        try:
            return [kind(value) for value in text.split(",")] if texts else None
        except ValueError:
            numbers = "whole numbers" if kind is int else "numbers"
            raise click.UsageError(
                f"{name} takes {numbers} between commas, as in 1,4; not {text!r}"
            ) from None

    return click.option(name, callback=parse, multiple=True, metavar=f"{metavar},...", help=help)


def _switch_flag(name: str, help: str) -> _Decorator[Any]:
    choice = click.Choice(list(SWITCH_WORDS))
    return click.option(name, type=choice, is_flag=False, flag_value="on", help=f"{help}  [default: off]")


@click.command()
@file_flags
@_list_flag(
    "--beam", int, "N", f"Widths.  [default: {','.join(map(str, DEFAULT_WIDTHS))} if nothing else varies]"
)
@_list_flag("--temperature", float, "T", "Temperatures.")
@_switch_flag("--decay", "Without decay, with it, or both.")
@_list_flag("--length-penalty", float, "A", "Length penalties.")
@_list_flag("--no-repeat", int, "N", "Lengths of the run of words that may not come twice; 0 is off.")
@click.option("--prompt", multiple=True, help="What the model is asked to do. May be repeated.")
@_list_flag("--groups", int, "G", "Numbers of diverse groups; 1 is plain beam search.")
@_list_flag("--diversity", float, "D", "What a group pays for an earlier group's token.")
@_switch_flag("--exact", "Without best-first search, with it, or both.")
@_switch_flag("--sample", "Search, draw tokens, or both.")
@_list_flag("--top-k", int, "K", "Top-k cut-offs.")
@_list_flag("--top-p", float, "P", "Top-p cut-offs.")
@_list_flag("--min-p", float, "P", "Min-p cut-offs.")
@_list_flag("--seed", int, "N", "Seeds.  [default: one, chosen and reported]")
@shared.search_flags(without=(*AXES, "n_best"))
@click.option("--reference", type=shared.PATH, metavar="FILE", help="Add ROUGE against the summary in FILE.")
@click.option("--text-field", default="text", metavar="NAME", show_default=True, help="A corpus's texts.")
@click.option(
    "--reference-field", default="reference", metavar="NAME", show_default=True, help="Its references."
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only a corpus's first N documents.")
@shared.model_flags
@shared.reading_flags
@shared.json_flag
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, a row for each setting.")
@shared.quiet_flag
def compare(**flags: Any) -> int:
    """Summarize a document, or a corpus, under several settings.

    Every combination of the values is run, up to 64: --beam 1,4,8 --temperature 1,4 --decay both.
    A .jsonl FILE is a corpus, with a text and a reference summary on each line.
    """
    if flags["as_json"] and flags["as_csv"]:
        raise OptionError("--csv and --json are two forms of the output; give one or the other")
    grid = make_grid(None, shared.search_flags_in({**flags, "prompt": flags["prompt"] or None}))
    widest = max(options.width for options in grid)
    for line in dict.fromkeys(
        line for options in grid if options.width == widest for line in options.notes()
    ):
        note(line)
    shared.report_seed(next((options for options in grid if options.sample), grid[0]), flags)
    path, output = checked_paths(flags, *filter(None, [flags["reference"]]))
    if path and path.lower().endswith(_CORPUS_SUFFIXES) and flags["format"] is None:
        return _compare_corpus(path, grid, output, flags)
    if flags["limit"]:
        raise OptionError("--limit counts the documents of a corpus; give a .jsonl file")
    _compare_document(path, grid, output, flags)
    return 0


def _compare_document(
    path: str | None, grid: Sequence[Options], output: Path | None, flags: Mapping[str, Any]
) -> None:
    document = document_from(path, flags)
    reference = None if flags["reference"] is None else read_input(flags["reference"], _AS_WRITTEN).text

    from beamcli.lab.compare.document import compare_settings

    with naming(document.id):
        rows = compare_settings(shared.summarizer_from(flags), document, grid, reference)
    if _deliver_records([row.to_json() for row in rows], output, flags):
        return

    from beamcli.render.comparison import comparison_report

    deliver(comparison_report(rows).text(), output)
    for group, warning in dict.fromkeys((row.group, line) for row in rows for line in row.result.warnings):
        note(f"text {group}: {warning}")


def _compare_corpus(path: str, grid: Sequence[Options], output: Path | None, flags: Mapping[str, Any]) -> int:
    if flags["reference"] is not None:
        raise OptionError("a corpus holds its own references; name their field with --reference-field")

    from beamcli.batch.examples import read_examples
    from beamcli.lab.compare.corpus import compare_examples
    from beamcli.render.corpus import corpus_report

    progress = Progress(shown=is_terminal(sys.stderr) and not flags["quiet"], total=flags["limit"])
    failures: list[Failure] = []

    def fail(failure: Failure) -> None:
        failures.append(failure)
        with progress.paused():
            report(f"{failure.id}: {failure.error}")

    def examples() -> Iterator["Example"]:
        fields = flags["text_field"], flags["reference_field"]
        for item in read_examples(path, *fields, encoding=flags["encoding"], raw=flags["raw"]):
            if isinstance(item, Failure):
                fail(item)
            else:
                yield item
                progress.advance()

    with naming(path):
        chosen = islice(examples(), flags["limit"])
        # A file that cannot be read should not cost the loading of a model.
        first = list(islice(chosen, 1))
        summarizer = shared.summarizer_from(flags)
        with progress:
            rows = compare_examples(summarizer, chain(first, chosen), grid, fail)
    if not _deliver_records([row.to_json() for row in rows], output, flags):
        deliver(corpus_report(rows).text(), output)
    return 1 if failures else 0


def _deliver_records(records: list[dict[str, Any]], output: Path | None, flags: Mapping[str, Any]) -> bool:
    """False where neither form for programs was asked for."""
    if flags["as_json"]:
        deliver("\n".join(map(json_line, records)), output)
    elif flags["as_csv"]:
        from beamcli.render.csv_table import csv_text

        deliver(csv_text(records), output)
    return bool(flags["as_json"] or flags["as_csv"])
