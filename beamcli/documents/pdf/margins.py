"""Leaves out what stands around a PDF's prose: running heads, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable

from beamcli.documents.pdf.layout import group_rows
from beamcli.documents.pdf.lines import TextLine

SMALL_PRINT = 0.86
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_NUMBER_AT_END = re.compile(r"(?<= )\d{1,5}$")
_MARGIN_ROWS = 3


def main_size(lines: Iterable[TextLine]) -> float:
    """The type size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def without_running_heads(pages: list[list[TextLine]], body_size: float) -> list[list[TextLine]]:
    """Drop rows at the top or foot that stand apart, and are page numbers or recur at the same height."""
    rows_by_page = [group_rows(page) for page in pages]
    seen = Counter(
        key
        for rows in rows_by_page
        for key in {key for row in rows[:_MARGIN_ROWS] + rows[-_MARGIN_ROWS:] for key in _row_keys(row)}
    )
    enough = 2 if len(pages) < 7 else 3

    def margin_rows(rows: list[list[TextLine]]) -> int:
        count = 0
        for index, row in enumerate(rows[:_MARGIN_ROWS], 1):
            recurs = any(
                sum(seen[mark, height + shift] for shift in (-1, 0, 1)) >= enough
                for mark, height in _row_keys(row)
            )
            is_number = _PAGE_NUMBER.fullmatch(" ".join(line.text for line in row))
            if not (recurs or is_number) or min(line.size for line in row) > 1.3 * body_size:
                break
            if index == len(rows) or abs(rows[index][0].baseline - row[0].baseline) > 1.6 * body_size:
                count = index
        return count

    kept = []
    for page, rows in zip(pages, rows_by_page, strict=True):
        rows = rows[: len(rows) - margin_rows(rows[::-1])]
        body = {line for row in rows[margin_rows(rows) :] for line in row}
        kept.append([line for line in page if line in body])
    return kept if any(kept) else pages


def without_footnotes(column: list[TextLine], body_size: float) -> list[TextLine]:
    """Drop small print at the foot of a column, from its first note mark or from under the body text."""
    start = len(column)
    while start and column[start - 1].size < SMALL_PRINT * body_size:
        start -= 1
    if any(line.starts_with_note_mark for line in column[start:]) or 0 < len(column) - start <= start:
        return column[:start]
    return column


def _row_keys(row: list[TextLine]) -> list[tuple[str | int, int]]:
    """What a running head has in common with those of other pages, each paired with its height."""
    text = " ".join(line.text for line in row)
    # Sorted, because facing pages mirror the parts of a running head.
    marks: list[str | int] = [" ".join(sorted(re.findall(r"[^\W\d]+", text)))]
    # A short chapter's head appears once, but its number still keeps step with the pages.
    marks += [int(number) - row[0].page for number in _NUMBER_AT_END.findall(text)]
    return [(mark, round(row[0].baseline / 3)) for mark in marks]
