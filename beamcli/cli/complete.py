"""`beamcli complete`."""

from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.lab import text_to_continue
from beamcli.cli.results import give_results, result_flags
from beamcli.options import DEFAULT_COMPLETING_MODEL


@click.command()
@click.argument("text")
@shared.search_flags(without=("prompt", "raw", "words", "paraphrase", "about"))
@shared.flags_for_model(DEFAULT_COMPLETING_MODEL, "A decoder-only model.")
@shared.json_flag
@result_flags
def complete(text: str, **flags: Any) -> int:
    """Continue a text with a decoder-only model.

    The search is that of --raw. TEXT is the text itself, or - for stdin.
    """
    options = shared.options_from({**flags, "complete": True})
    document = text_to_continue(text)
    return give_results(iter([document]), options, flags, paths=["-"] * (text == "-"), opening=document.text)
