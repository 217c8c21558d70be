"""Puts a PDF's lines in reading order, and leaves out running heads, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from beamcli.documents.pdf.lines import Line

Span = tuple[float, float]

_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_MARGIN_ROWS = 3
# In ems: a narrower strip of text is a table's column or a list's numbers, and is read across.
_NARROWEST_COLUMN = 9
_NARROWEST_GUTTER = 0.5
_WIDEST_JUSTIFIED_SPACE = 2.5
_DEEPEST_NESTING = 4
SMALL_PRINT = 0.86


def main_size(lines: Iterable[Line]) -> float:
    """The type size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def without_running_heads(pages: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Drop rows at the top or foot that stand apart, and are page numbers or recur at the same height."""
    rows_by_page = [_rows(page) for page in pages]
    seen = Counter(
        key for rows in rows_by_page for key in set(map(_row_key, rows[:_MARGIN_ROWS] + rows[-_MARGIN_ROWS:]))
    )
    enough = 2 if len(pages) < 7 else 3

    def margin_rows(rows: list[list[Line]]) -> int:
        count = 0
        for index, row in enumerate(rows[:_MARGIN_ROWS], 1):
            words, height = _row_key(row)
            recurs = sum(seen[words, height + shift] for shift in (-1, 0, 1)) >= enough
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


def with_table_rows(lines: list[Line]) -> list[Line]:
    """Join cells that were drawn one after another along a row, so that they do not pass for columns."""
    chains: list[list[Line]] = []
    for line in lines:
        last = chains[-1][-1] if chains else None
        if last and abs(line.baseline - last.baseline) < 0.3 * line.size and line.left > last.right:
            chains[-1].append(line)
        else:
            chains.append([line])
    joined = []
    for chain in chains:
        narrow = sum(cell.right - cell.left < _NARROWEST_COLUMN * cell.size for cell in chain)
        if len(chain) > 2 and narrow > len(chain) / 2:
            # The words of a loosely justified line come apart too, but not this far.
            is_table_row = any(
                b.left - a.right > _WIDEST_JUSTIFIED_SPACE * a.size for a, b in pairwise(chain)
            )
            joined.append(replace(_joined(chain), is_table_row=is_table_row))
        else:
            joined += chain
    return joined


def columns(lines: list[Line], body_size: float, depth: int = 0) -> Iterator[list[Line]]:
    """Yield the page's columns in reading order, each as its lines from the top down."""
    for band, spans in _bands(_rows(lines), body_size):
        gutters = _gutters(spans, body_size)
        if gutters and depth < _DEEPEST_NESTING:
            left = [line for row in band for line in row if line.left < gutters[0]]
            right = [line for row in band for line in row if line.left >= gutters[0]]
            yield from columns(left, body_size, depth + 1)
            yield from columns(right, body_size, depth + 1)
        else:
            yield [_joined(row) for row in band]


def without_footnotes(column: list[Line], body_size: float) -> list[Line]:
    """Drop small print at the foot of a column, from its first note mark or from under the body text."""
    start = len(column)
    while start and column[start - 1].size < SMALL_PRINT * body_size:
        start -= 1
    if any(line.starts_with_note_mark for line in column[start:]) or 0 < len(column) - start <= start:
        return column[:start]
    return column


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _row_key(row: list[Line]) -> tuple[str, int]:
    # Sorted, because facing pages mirror the parts of a running head.
    words = sorted(re.findall(r"[^\W\d]+", " ".join(line.text for line in row)))
    return " ".join(words), round(row[0].baseline / 3)


def _bands(rows: list[list[Line]], em: float) -> Iterator[tuple[list[list[Line]], list[Span]]]:
    """Group rows into bands that have the same columns all the way down, each with the spans it covers."""
    band: list[list[Line]] = []
    covered: list[Span] = []
    for row in rows:
        own = _merged([(line.left, line.right) for line in row], em)
        together = _merged(covered + own, em)
        # A row ends the band by closing its gutter, or by opening one under full-width text.
        if band and not _gutters(together, em) and (_gutters(covered, em) or _gutters(own, em)):
            yield from _split_off_columns(band, covered, own, em)
            covered = _merged([(line.left, line.right) for kept in band for line in kept] + own, em)
        else:
            covered = together
        band.append(row)
    if band:
        yield band, covered


def _split_off_columns(
    band: list[list[Line]], covered: list[Span], opening: list[Span], em: float
) -> Iterator[tuple[list[list[Line]], list[Span]]]:
    """Yield a finished band, leaving in `band` any last rows that are the tops of the opening columns."""
    end = len(band)
    while end and _gutters(opening, em):
        opening = _merged(opening + [(line.left, line.right) for line in band[end - 1]], em)
        end -= bool(_gutters(opening, em))
    yield band[:end], covered
    del band[:end]


def _merged(spans: list[Span], em: float) -> list[Span]:
    merged: list[Span] = []
    for left, right in sorted(spans):
        if merged and left - merged[-1][1] < _NARROWEST_GUTTER * em:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _gutters(spans: list[Span], em: float) -> list[float]:
    """Where each gap starts that has a column of text somewhere on both sides."""
    wide = [right for left, right in spans if right - left >= _NARROWEST_COLUMN * em]
    return wide[:-1]


def _joined(row: list[Line]) -> Line:
    longest = max(row, key=lambda line: len(line.text))
    return replace(
        longest,
        text=" ".join(line.text for line in row),
        left=row[0].left,
        right=row[-1].right,
        starts_with_note_mark=row[0].starts_with_note_mark,
    )
