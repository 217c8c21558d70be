"""`beamcli summarize`."""

import json
from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import naming, read_input


@click.command()
@click.argument("file", required=False)
@click.option("--input", "path")
@shared.search_flags()
@shared.model_flags
@shared.reading_flags
@shared.json_flag
@shared.quiet_flag
def summarize(file: str | None, path: str | None, as_json: bool, **flags: Any) -> None:
    """Summarize a file, or stdin."""
    options = shared.options_from(flags)
    document = read_input(file or path, flags)
    with naming(document.id):
        summary = shared.summarizer_from(flags).summarize(document, options)
    click.echo(json.dumps(summary.to_json(), ensure_ascii=False) if as_json else summary.summary)
