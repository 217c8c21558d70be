"""`beamcli batch`."""

import os
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import display_name, from_first_document, is_terminal, named_or_stdin
from beamcli.cli.messages import note, report
from beamcli.cli.outputs import STDOUT, check_output
from beamcli.cli.progress import Progress
from beamcli.documents import Document
from beamcli.documents.characters import check_encoding
from beamcli.errors import OptionError
from beamcli.filesystem import identity, real_path
from beamcli.options import Options
from beamcli.results import Failure, Summary

if TYPE_CHECKING:
    from beamcli.batch.run import Tally


class _Watcher(Progress):
    def fail(self, input: str, error: str) -> None:
        with self.paused():
            report(f"{display_name(input)}: {error}")


@click.command()
@click.argument("inputs", nargs=-1, required=True, type=shared.PATH, metavar="INPUT...")
@click.option(
    "--output", "-o", required=True, type=shared.PATH, metavar="FILE", help="The JSON Lines to write."
)
@click.option(
    "--text-field",
    default="text",
    metavar="NAME",
    show_default=True,
    help="A record's text: a field or a column.",
)
@click.option("--id-field", default="id", metavar="NAME", show_default=True, help='Its id; "" for FILE:LINE.')
@click.option(
    "--replace", is_flag=True, help="Replace summaries that another input or pipe gave the same ids."
)
@shared.search_flags()
@shared.model_flags
@shared.reading_flags
@click.option("--ray", metavar="ADDRESS", help="Run on your Ray cluster: HOST:PORT, ray://HOST:PORT or auto.")
@shared.quiet_flag
def batch(inputs: Sequence[str], output: str, **flags: Any) -> int:
    """Summarize a corpus into a resumable JSON Lines file.

    INPUT is a file, a folder, a URL, a JSON Lines, CSV or TSV file, or - for JSON Lines on stdin. Run the
    same command again to carry on after an interruption, or to redo documents that have changed or failed.
    """
    # The same command must draw as it did before, to carry on.
    options = shared.options_from(flags, default_seed=zlib.crc32(os.fsencode(Path(output).name)))
    if flags["encoding"] is not None:
        check_encoding(flags["encoding"])
    path = _checked_output(output, named_or_stdin(inputs))

    from beamcli.batch.corpus import Corpus
    from beamcli.batch.output import open_output_file
    from beamcli.batch.records import Fields
    from beamcli.batch.run import run_batch
    from beamcli.batch.settings import BatchSettings

    fields = Fields(flags["text_field"], flags["id_field"])
    corpus = Corpus(
        inputs=inputs, fields=fields, format=flags["format"], encoding=flags["encoding"], raw=options.raw
    )
    settings = BatchSettings(model=_model_name(flags["model"]), options=options, fields=fields)
    watcher = _Watcher(shown=is_terminal(sys.stderr) and not flags["quiet"])

    def start(documents: Iterator[Document | Failure]) -> Iterator[Summary | Failure]:
        if flags["ray"] is not None:
            return _on_cluster(documents, options, flags)
        with watcher.paused():
            return shared.summarizer_from(flags).summarize_many(documents, options)

    with open_output_file(path, settings) as results, watcher:
        tally = run_batch(
            corpus, results, partial(from_first_document, start=start), watcher, take_over=flags["replace"]
        )
    for line in _closing_notes(tally, path):
        note(line)
    return 1 if tally.failed else 0


def _checked_output(name: str, inputs: Sequence[str]) -> Path:
    path = Path(name)
    check_output("--output", path, inputs)
    if name == "-" or (path.exists() and identity(path) in (None, identity(STDOUT))):
        raise OptionError("batch needs a file of its own for --output; `summarize --json` writes to a stream")
    if any(name != "-" and real_path(Path(name)) == real_path(path) for name in inputs):
        raise OptionError(f"--output {path} is also named as an input; name another file")
    return path


def _model_name(model: str) -> str:
    folder = Path(model).expanduser()
    return str(real_path(folder)) if folder.is_dir() else model


def _on_cluster(
    documents: Iterator[Document | Failure], options: Options, flags: Mapping[str, Any]
) -> Iterator[Summary | Failure]:
    from beamcli.batch.cluster import WorkerModel, summarize_on_cluster

    model = WorkerModel(
        model=_model_name(flags["model"]),
        engine=flags["engine"],
        device=flags["device"],
        threads=1 if flags["threads"] is None else flags["threads"],
    )
    return summarize_on_cluster(documents, options, model, flags["ray"])


def _closing_notes(tally: "Tally", path: Path) -> Iterator[str]:
    counts = {
        "replaced": tally.replaced,
        "already done": tally.already_done,
        "with warnings": tally.warned,
        "failed": tally.failed,
        "named twice and taken once": tally.named_twice,
    }
    rest = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    yield f"{path}: {tally.summarized:,} summarized{rest}"
    if tally.kept_despite_failure:
        yield f"earlier summaries kept for ids that failed this time: {tally.kept_despite_failure:,}"
    if tally.leftovers.kept:
        yield f"earlier results kept, though this input does not name them: {tally.leftovers.kept:,}"
    if tally.leftovers.dropped:
        yield f"earlier errors removed, as they no longer occur: {tally.leftovers.dropped:,}"
    if tally.leftovers.own_words:
        yield (
            f"summaries kept from beamcli 0.1.0 are the model's own words, which may be wrong "
            f"({tally.leftovers.own_words:,} here); to redo them as quotations, name another --output"
        )
