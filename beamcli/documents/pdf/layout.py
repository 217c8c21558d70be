"""Puts the lines of a PDF page in reading order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from beamcli.documents.pdf.lines import TextLine

Extent = tuple[float, float]

# In ems: a narrower strip of text is a table's column or a list's numbers, and is read across.
_NARROWEST_COLUMN = 9
_NARROWEST_GUTTER = 0.5
_WIDEST_JUSTIFIED_SPACE = 2.5
_SECTION_GAP = 3
_DEEPEST_NESTING = 4


def reading_order(lines: list[TextLine], body_size: float) -> Iterator[list[TextLine]]:
    """Yield the columns of a page, whose lines come in the order drawn, each from the top down."""
    chains = _chains(lines)
    # Most programs draw a column at a time, which is evidence. Some sweep across the columns, row by row.
    is_swept = sum(sum(map(_is_wide, chain)) > 1 for chain in chains) > 0.3 * len(chains)
    lines = []
    for chain in chains:
        if _is_table_row(chain):
            lines.append(replace(_joined(chain), is_table_row=True))
        else:
            lines += chain if is_swept else [_joined(chain)]
    for section in [lines] if is_swept else _sections(lines, body_size):
        yield from _columns(section, body_size)


def _chains(lines: list[TextLine]) -> list[list[TextLine]]:
    """Group the pieces that were drawn one after another along a baseline."""
    chains: list[list[TextLine]] = []
    for line in lines:
        last = chains[-1][-1] if chains else None
        if last and abs(line.baseline - last.baseline) < 0.3 * line.size and line.left > last.right:
            chains[-1].append(line)
        else:
            chains.append([line])
    return chains


def _is_wide(line: TextLine) -> bool:
    return line.right - line.left >= _NARROWEST_COLUMN * line.size


def _is_table_row(chain: list[TextLine]) -> bool:
    if len(chain) < 3 or sum(map(_is_wide, chain)) >= len(chain) / 2:
        return False
    # The words of a loosely justified line come apart too, but not this far.
    return any(cell.left - last.right > _WIDEST_JUSTIFIED_SPACE * cell.size for last, cell in pairwise(chain))


def _sections(lines: list[TextLine], em: float) -> Iterator[list[TextLine]]:
    """Split the page at each wide gap that was crossed only once in drawing it, as under a figure."""
    baselines = [line.baseline for line in lines]
    lowest_so_far = list(accumulate(baselines, max))
    highest_to_come = list(accumulate(reversed(baselines), min))[::-1]
    start = 0
    for index in range(1, len(lines)):
        if highest_to_come[index] - lowest_so_far[index - 1] > _SECTION_GAP * em:
            yield lines[start:index]
            start = index
    yield lines[start:]


def _columns(lines: list[TextLine], body_size: float, depth: int = 0) -> Iterator[list[TextLine]]:
    for band, spans in _bands(group_rows(lines), body_size):
        gutters = _gutters(spans, body_size)
        if gutters and depth < _DEEPEST_NESTING:
            left = [line for row in band for line in row if line.left < gutters[0]]
            right = [line for row in band for line in row if line.left >= gutters[0]]
            yield from _columns(left, body_size, depth + 1)
            yield from _columns(right, body_size, depth + 1)
        else:
            yield [_joined(row) for row in band]


def group_rows(lines: list[TextLine]) -> list[list[TextLine]]:
    """Group lines by baseline, from the top down and from left to right."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _bands(rows: list[list[TextLine]], em: float) -> Iterator[tuple[list[list[TextLine]], list[Extent]]]:
    """Group rows into bands that have the same columns all the way down, each with the spans it covers."""
    band: list[list[TextLine]] = []
    covered: list[Extent] = []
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
    band: list[list[TextLine]], covered: list[Extent], opening: list[Extent], em: float
) -> Iterator[tuple[list[list[TextLine]], list[Extent]]]:
    """Yield a finished band, leaving in `band` any last rows that are the tops of the opening columns."""
    end = len(band)
    while end and _gutters(opening, em):
        opening = _merged(opening + [(line.left, line.right) for line in band[end - 1]], em)
        end -= bool(_gutters(opening, em))
    yield band[:end], covered
    del band[:end]


def _merged(spans: list[Extent], em: float) -> list[Extent]:
    merged: list[Extent] = []
    for left, right in sorted(spans):
        if merged and left - merged[-1][1] < _NARROWEST_GUTTER * em:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _gutters(spans: list[Extent], em: float) -> list[float]:
    """Where each gap starts that has a column of text somewhere on both sides."""
    wide = [right for left, right in spans if right - left >= _NARROWEST_COLUMN * em]
    return wide[:-1]


def _joined(row: list[TextLine]) -> TextLine:
    if len(row) == 1:
        return row[0]
    longest = max(row, key=lambda line: len(line.text))
    return replace(
        longest,
        text=" ".join(line.text for line in row),
        left=row[0].left,
        right=row[-1].right,
        starts_with_note_mark=row[0].starts_with_note_mark,
        run_in=row[0].run_in,
    )
