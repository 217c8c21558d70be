"""The lines of text on a PDF page, with their places and type sizes, from PDFium's characters."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from beamcli.documents.characters import normalize
from beamcli.documents.notation import lowered, raised, spelled_out
from beamcli.documents.pdf.drawing import Drawing
from beamcli.documents.pdf.ornaments import (
    with_drop_capitals_joined,
    with_fractions_joined,
    without_line_numbers,
)
from beamcli.documents.pdf.runs import GlyphRun, has_typed_space_after, is_bold, page_runs

_NOTE_MARK = re.compile(r"[\d*∗†‡,]+")
# TeX draws an accent and its letter as two characters.
_LOOSE_ACCENTS = {"´": "\u0301", "¨": "\u0308", "˜": "\u0303", "ˆ": "\u0302", "ˇ": "\u030c", "˘": "\u0306"}
_ACCENT_AND_LETTER = re.compile(rf"([{''.join(_LOOSE_ACCENTS)}])([aeiouıncszg]?)", re.IGNORECASE)
# A gap of this many ems is a gutter or a tab, not a space.
_WIDEST_SPACE = 1.2


@dataclass(slots=True, eq=False)
class TextLine:
    """Distances are in points, with `baseline` growing down the page."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    starts_with_note_mark: bool
    run_in: str = ""  # the bold words before the rest of the line, where they may be a heading
    is_table_row: bool = False


def page_lines(page: Any, number: int, drawing: Drawing) -> list[TextLine]:
    """The lines on a raw PDFium text page."""
    runs = with_fractions_joined(without_line_numbers(page_runs(page, drawing)))
    groups: list[list[GlyphRun]] = []
    for run in with_drop_capitals_joined(runs, lambda run: has_typed_space_after(page, run)):
        if groups and _is_next_on_line(groups[-1][-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [line for group in groups if (line := _line(page, number, group)).text]


def _is_next_on_line(last: GlyphRun, run: GlyphRun) -> bool:
    em = max(last.size, run.size)
    gap = run.left - last.right
    if run.follows_struck and gap > 0:
        gap = 0
    return abs(run.baseline - last.baseline) < 0.7 * em and -4 * em < gap < _WIDEST_SPACE * em


def _line(page: Any, number: int, runs: list[GlyphRun]) -> TextLine:
    # The largest word stands for the line, which may also hold indices or small capitals.
    words = [run for run in runs if len(run.text) > 1] or runs
    largest = round(max([run.size for run in words]), 1)
    main = next(run for run in words if round(run.size, 1) == largest)
    opens_bold = in_bold = is_bold(page, runs[0])
    has_note_mark = _shift(runs[0], main) > 0 and bool(_NOTE_MARK.fullmatch(runs[0].text))
    text = run_in = ""
    for run, last in zip(runs[has_note_mark:], runs if has_note_mark else [runs[0], *runs], strict=False):
        gap = (run.left - last.right) / main.size
        if in_bold and not (in_bold := is_bold(page, run)) and not run.text[0].islower():
            if gap > 0.7 and not run.follows_struck and run.text[0].isupper() and last.text[-1].isalpha():
                text += "."
            run_in = text if text.endswith((".", ":")) and text.lstrip()[0].isupper() else ""
        shift = _shift(run, main)
        text += " " * (run.follows_space and (gap > 0.1 or (run.baseline == last.baseline and not shift)))
        text += raised(run.text) if shift > 0 else lowered(run.text) if shift else run.text
    return TextLine(
        _spelled(text),
        number,
        left=runs[0].left,
        right=max(run.right for run in runs),
        baseline=main.baseline,
        size=main.size,
        is_bold=opens_bold and is_bold(page, runs[len(runs) // 2]) and is_bold(page, runs[-1]),
        starts_with_note_mark=has_note_mark,
        run_in=run_in and _spelled(run_in),
    )


def _shift(run: GlyphRun, main: GlyphRun) -> int:
    rise = (main.baseline - run.baseline) / main.size
    is_small = run.size < 0.9 * main.size
    # Type of the full size is shifted only if it is a figure, since a scan's words wander too.
    if is_small or (run.text.isdigit() and not run.follows_space and abs(rise) > 0.25):
        return 1 if rise > 0.15 else -1 if rise < -0.08 else 0
    return 0


def _spelled(text: str) -> str:
    text = spelled_out(text)
    if not text.isascii():
        # PDFium gives a character beyond U+FFFF as two surrogates.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _ACCENT_AND_LETTER.sub(_accented, text).replace("‘‘", "“").replace("’’", "”")
        text = re.sub("\xad$", "-", text)
    return normalize(text).strip()


def _accented(found: re.Match[str]) -> str:
    accent, letter = found.groups()
    composed = unicodedata.normalize("NFC", letter.replace("ı", "i") + _LOOSE_ACCENTS[accent])
    if not letter:
        return ""
    return composed if len(composed) == 1 else found[0]
