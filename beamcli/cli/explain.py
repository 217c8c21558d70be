"""`beamcli explain`."""

from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import naming
from beamcli.cli.lab import checked_paths, deliver, document_from, file_flags
from beamcli.lab.explain.expected import check_expected, check_explainable
from beamcli.options import NEEDS, Options
from beamcli.render.summaries import json_line


@click.command()
@file_flags
@click.option("--text", required=True, help="The summary that you expected, or its first words.")
@shared.search_flags(without=("n_best",))
@shared.model_flags
@shared.reading_flags
@shared.json_flag
@shared.quiet_flag
def explain(text: str, as_json: bool, **flags: Any) -> None:
    """Say why the search did not write a given text.

    Give the flags that you gave to summarize. A text with no last stop, or ending in "...", is a prefix.
    It follows plain beam search, and refuses --sample, --groups and --exact.
    """
    check_explainable(Options(**shared.search_flags_in(flags)))
    options = shared.options_from(flags)
    expected = check_expected(text)
    path, output = checked_paths(flags)
    document = document_from(path, flags)

    from beamcli.lab.explain.document import explain as explain_text

    with naming(document.id):
        found = explain_text(shared.summarizer_from(flags), document, expected, options)
    if as_json:
        deliver(json_line(found.to_json()), output)
        return

    from beamcli.render.explanation import explanation_report

    deliver(explanation_report(found).text(), output)


# These are parsed only so that the refusal can say why.
for flag in explain.params:
    if isinstance(flag, click.Option) and flag.name in {*NEEDS, *NEEDS.values()}:
        flag.hidden = True
