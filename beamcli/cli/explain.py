"""`beamcli explain`."""

from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import naming, read_input
from beamcli.cli.lab import checked_paths, deliver, file_flags
from beamcli.lab.expected import check_expected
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
    """
    options = shared.options_from(flags)
    expected = check_expected(text)
    path, output = checked_paths(flags)
    document = read_input(path, flags)

    from beamcli.lab import explaining

    with naming(document.id):
        found = explaining.explain(shared.summarizer_from(flags), document, expected, options)
    if as_json:
        deliver(json_line(found.to_json()), output)
        return

    from beamcli.render.explanation import explanation_text

    deliver(explanation_text(found), output)
