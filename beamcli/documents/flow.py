"""Formats that mark their own blocks, and have no lines or pages to cite."""

from collections.abc import Iterable

from beamcli.documents.characters import normalize
from beamcli.documents.gutenberg import without_gutenberg_licence
from beamcli.documents.headings import with_headings
from beamcli.documents.prose import Block, Content, single_spaced
from beamcli.documents.speakers import with_speakers


def from_blocks(blocks: Iterable[Block], title: str | None = None) -> Content:
    blocks = list(blocks)
    text = "\n".join(single_spaced(normalize(block.text)) for block in blocks)
    lines = without_gutenberg_licence(text).split("\n")
    blocks = with_speakers(
        [block._replace(text=line) for block, line in zip(blocks, lines, strict=False) if line]
    )
    # Many writers make their headings by hand, with bold type or capitals.
    if sum(bool(block.level) for block in blocks) < 2:
        blocks = with_headings(blocks)
    return Content(blocks, title=title and normalize(title))
