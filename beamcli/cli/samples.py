"""`beamcli samples`."""

from pathlib import Path

import click

from beamcli.errors import OutputError
from beamcli.render.text import visible


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(readable=False, path_type=Path), default=".")
@click.option("--original", is_flag=True, help="Download the article's own texts instead.")
def samples(folder: Path, original: bool) -> None:
    """Write the sample documents into a folder.

    DIR is the current folder by default. No file is ever overwritten.
    """
    from beamcli.lab.article.samples import bundled_samples, download_originals, write_new

    taken = []
    for name, content in (download_originals() if original else bundled_samples()).items():
        if write_new(folder / name, content):
            click.echo(visible(str(folder / name)))
        else:
            taken.append(str(folder / name))
    if taken:
        example = "--original article" if original else "samples"
        raise OutputError(
            f"will not overwrite {' or '.join(taken)}; name a new folder, as in `beamcli samples {example}`"
        )
