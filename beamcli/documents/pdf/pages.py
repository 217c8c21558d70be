"""From the lines on each page to prose in reading order, with the page that each word is on."""

from collections import Counter
from collections.abc import Iterable

from beamcli.documents.document import Origin
from beamcli.documents.pdf.layout import reading_order
from beamcli.documents.pdf.lines import TextLine
from beamcli.documents.pdf.margins import main_size, without_footnotes, without_running_heads
from beamcli.documents.pdf.outline import outlined
from beamcli.documents.pdf.paragraphs import paragraphs, without_references
from beamcli.documents.pdf.scans import named
from beamcli.documents.prose import Content
from beamcli.documents.speakers import with_speakers

_FEWEST_CHARACTERS = 100


def content_of(pages: list[list[TextLine]], warnings: list[str]) -> Content:
    body_size = main_size(line for page in pages for line in page)
    pages = without_running_heads(pages, body_size)
    in_order = [
        without_footnotes(column, body_size) for page in pages for column in reading_order(page, body_size)
    ]
    prose = paragraphs(in_order, body_size)
    shown = _characters(line for page in pages for line in page)
    kept = _characters(line for paragraph in prose for line in paragraph.lines)
    if thinned := [page for page, count in shown.items() if count > max(_FEWEST_CHARACTERS, 2 * kept[page])]:
        warnings = [*warnings, f"left out most of {named(thinned)}, as tables, figures or notes"]
    prose = without_references(prose, body_size)
    blocks, title = outlined(prose, body_size)
    lines = [line for paragraph in prose for line in paragraph.lines]
    origin = Origin("page", "\n".join(line.text for line in lines), tuple(line.page for line in lines))
    return Content(with_speakers(blocks), origin, title, tuple(warnings), is_typeset=True)


def _characters(lines: Iterable[TextLine]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for line in lines:
        counts[line.page] += len(line.text)
    return counts
