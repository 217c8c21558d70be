"""Formats that mark their own blocks, and have no lines or pages to cite."""

from collections.abc import Iterable, Iterator

from beamcli.documents.characters import normalize
from beamcli.documents.gutenberg import without_gutenberg_licence
from beamcli.documents.headings import with_headings
from beamcli.documents.limits import check_line_count
from beamcli.documents.prose import Block, Content, is_closed, single_spaced
from beamcli.documents.speakers import label_of, with_speakers
from beamcli.documents.titles import own_title
from beamcli.documents.transcripts import is_transcript, read_transcript

_LONGEST_LABEL = 60


def from_blocks(blocks: Iterable[Block], *, title: str = "", warnings: Iterable[str] = ()) -> Content:
    """In a block, "\\n" is a forced line break. `title` is the file's, for a text that shows none."""
    blocks = [block._replace(text=normalize(block.text)) for block in blocks if block.text]
    text = "\n".join(block.text for block in blocks)
    check_line_count(text.count("\n"))
    if is_transcript(text):
        return read_transcript(text.split("\n"))._replace(origin=None)
    lines = iter(without_gutenberg_licence(text).split("\n"))
    del text
    blocks = with_speakers(
        [
            block if part == block.text else block._replace(text=part)
            for block in blocks
            for part in _parts([next(lines) for _ in range(block.text.count("\n") + 1)], block)
        ]
    )
    # Many writers make their headings by hand, with bold type or capitals.
    if sum(bool(block.level) for block in blocks) < 2:
        blocks = with_headings(blocks)
    return Content(blocks, title=own_title(blocks) or normalize(title), warnings=tuple(warnings))


def _parts(lines: list[str], block: Block) -> Iterator[str]:
    """Join the lines of a block, but for those that end a paragraph or act as headings."""
    part: list[str] = []
    for line in map(single_spaced, lines):
        if part and not block.level and (not line or _starts_afresh(part, line)):
            yield " ".join(part)
            part = []
        if line:
            part.append(line)
    if part:
        yield " ".join(part)


def _starts_afresh(above: list[str], line: str) -> bool:
    is_label = len(above) == 1 and len(above[0]) < _LONGEST_LABEL and not above[0].endswith(",")
    return not line[0].islower() and (is_label or is_closed(above[-1]) or bool(label_of(line)))
