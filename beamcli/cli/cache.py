"""`beamcli cache`."""

import click

from beamcli.cli.messages import note
from beamcli.errors import OutputError
from beamcli.render.text import visible


@click.command()
@click.option("--clear", is_flag=True, help="Delete them all. Each is prepared again at its next use.")
def cache(clear: bool) -> None:
    """Show or clear the models prepared for the onnx engine.

    BEAMCLI_CACHE names another folder for them. Downloads stay in the Hugging Face cache.
    """
    from beamcli.engines.onnx import prepare, store

    try:
        found = [store.describe(entry) for entry in store.entries()]
        if clear:
            prepare.clear(note)
    except OSError as error:
        raise OutputError(f"cannot {'clear' if clear else 'read'} the cache: {error}") from None
    click.echo(visible(str(store.cache_folder())))
    for name, size in found:
        click.echo(f"{size / 1e6:8,.0f} MB  {visible(name)}{' (deleted)' if clear else ''}")
    if not found:
        click.echo("no prepared models")
