"""Tells which pages of a PDF are pictures of text, and says what became of them."""

from collections.abc import Iterable
from itertools import groupby

from beamcli.documents import ocr
from beamcli.documents.pdf.drawing import Drawing
from beamcli.documents.pdf.lines import TextLine
from beamcli.errors import InputError

_MOSTLY_PICTURE = 0.4
_ALL_PICTURE = 0.85
_FEWEST_OUTLINED_LETTERS = 200
# A scanner's stamp or a running head is short and small, where a slide's few words are large.
_LONGEST_STAMP = 200
_LARGEST_STAMP = 14
_LONGEST_WATERMARK = 15
_MOST_STAMP_LINES = 5
_MOST_RANGES = 12


def is_scan(lines: list[TextLine], drawing: Drawing) -> bool:
    """Text that was turned into outlines, or whose font does not say what its letters are, counts too."""
    text = "".join(line.text for line in lines)
    unprintable = 0 if text.isprintable() else len(text) - sum(map(str.isprintable, text))
    if 2 * (unprintable + text.count("\ufffd")) > len(text):
        return True
    if drawing.picture_share < _MOSTLY_PICTURE:
        return not text and drawing.shapes > _FEWEST_OUTLINED_LETTERS
    if drawing.picture_share < _ALL_PICTURE and any(
        drawing.is_inside_margins(line.baseline) for line in lines
    ):
        return False  # a photograph and its caption
    is_small = all(line.size <= _LARGEST_STAMP for line in lines)
    return (
        len(text) < (_LONGEST_STAMP if is_small else _LONGEST_WATERMARK) and len(lines) <= _MOST_STAMP_LINES
    )


def without_stamps(read: list[TextLine], stamps: list[TextLine]) -> list[TextLine]:
    stamped = {_letters(line.text) for line in stamps}
    return [line for line in read if _letters(line.text) not in stamped]


def warn_or_refuse(scanned: list[int], page_count: int) -> list[str]:
    """For when there is no OCR."""
    if 3 * len(scanned) >= page_count:
        raise InputError(f"is a scan with no text on {named(scanned)} of {page_count}; {ocr.INSTALL}")
    return [f"left out {named(scanned)}, scanned with no text; {ocr.INSTALL}"]


def ocr_warnings(pages: dict[int, list[TextLine]], page_count: int) -> list[str]:
    warnings = []
    if read := [number for number, lines in pages.items() if lines]:
        warnings.append(f"read {named(read)} by OCR, which can mistake letters and figures")
    if blank := [number for number, lines in pages.items() if not lines]:
        # The blank backs of a two-sided scan come to half.
        if 3 * len(blank) > 2 * page_count:
            raise InputError(f"has no text that OCR can read on {named(blank)}; scan it again, more sharply")
        warnings.append(f"OCR found no text on scanned {named(blank)}")
    return warnings


def named(pages: Iterable[int]) -> str:
    """As in "pages 2-4, 9"."""
    numbers = list(pages)
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    more = f" and {sum(map(len, runs[_MOST_RANGES:]))} more" if runs[_MOST_RANGES:] else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges)}{more}"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
