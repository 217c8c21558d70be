"""The lines of text on a PDF page, with their places and type sizes, from PDFium's characters."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from beamcli.documents.characters import normalize

# PDFium's code for a hyphen at the end of a line. It reports no line break after one.
_LINE_END_HYPHEN = "\x02"
# Digits and reference marks are runs of their own, since they may be set raised and small.
_RUN = re.compile(r"[\d*∗†‡]+|[^\s\d*∗†‡\x02]+\x02?|\x02")
_NOTE_MARK = re.compile(r"[\d*∗†‡,]+")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi|cmbx", re.IGNORECASE)
# TeX draws an accent and its letter as two characters.
_LOOSE_ACCENTS = {"´": "\u0301", "¨": "\u0308", "˜": "\u0303", "ˆ": "\u0302", "ˇ": "\u030c", "˘": "\u0306"}
_ACCENT_AND_LETTER = re.compile(rf"([{''.join(_LOOSE_ACCENTS)}])([aeiouıncszg]?)", re.IGNORECASE)
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_TAKES_EXPONENT = re.compile(r"(?:\d[−-]?|\b(?:[a-zA-Z]|[kcm]m|ft))$")
# A gap of this many ems is a gutter or a tab, not a space.
_WIDEST_SPACE = 1.2


@dataclass(slots=True, eq=False)
class Line:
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


class _Run(NamedTuple):
    text: str
    start: int
    follows_space: bool
    left: float
    right: float
    baseline: float
    size: float
    quarter_turns: float


def page_lines(page: Any, number: int) -> list[Line]:
    """The lines on a raw PDFium text page. Stamps and watermarks that run another way are left out."""
    runs = list(_runs(page))
    directions: Counter[float] = Counter()
    for run in runs:
        directions[run.quarter_turns] += len(run.text)
    upright = max(directions, key=directions.__getitem__, default=0)
    groups: list[list[_Run]] = []
    for run in runs:
        if run.quarter_turns != upright:
            continue
        if groups and _is_next_on_line(groups[-1][-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [line for group in groups if (line := _line(page, number, group)).text]


def _runs(page: Any) -> Iterator[_Run]:
    # Character by character, because the indexes of PDFium's whole-page text can drift from its boxes'.
    codes = (pdfium.FPDFText_GetUnicode(page, index) for index in range(pdfium.FPDFText_CountChars(page)))
    text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    matrix, box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    for found in _RUN.finditer(text):
        start = found.start()
        pdfium.FPDFText_GetMatrix(page, start, matrix)
        pdfium.FPDFText_GetCharOrigin(page, start, x, y)
        pdfium.FPDFText_GetLooseCharBox(page, found.end() - 1, box)
        size = abs(pdfium.FPDFText_GetFontSize(page, start)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + x.value + y.value + matrix.a + matrix.b + box.left + box.right):
            continue
        # To the nearest half, so that a slightly skewed scan is upright and a diagonal watermark is not.
        quarter_turns = round(math.atan2(matrix.b, matrix.a) * 4 / math.pi) % 8 / 2
        cos, sin = math.cos(quarter_turns * math.pi / 2), math.sin(quarter_turns * math.pi / 2)
        yield _Run(
            found[0].replace(_LINE_END_HYPHEN, "-"),
            start,
            follows_space=text[start - 1 : start].isspace(),
            left=x.value * cos + y.value * sin,
            right=max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin),
            baseline=x.value * sin - y.value * cos,
            size=max(size, 1.0),
            quarter_turns=quarter_turns,
        )


def _is_next_on_line(last: _Run, run: _Run) -> bool:
    em = max(last.size, run.size)
    return (
        abs(run.baseline - last.baseline) < 0.7 * em and -4 * em < run.left - last.right < _WIDEST_SPACE * em
    )


def _line(page: Any, number: int, runs: list[_Run]) -> Line:
    # The largest word stands for the line, which may also hold indices, small capitals or a drop capital.
    main = max(runs, key=lambda run: (len(run.text) > 1, round(run.size, 1)))
    opens_bold = _is_bold(page, runs[0].start)
    text = run_in = ""
    in_bold = opens_bold
    for run, last in zip(runs, [runs[0], *runs], strict=False):
        gap = (run.left - last.right) / main.size
        if _is_note_mark(run, main):
            if gap < 0.1 and run.text.isdigit() and _TAKES_EXPONENT.search(text[-4:]):
                text = re.sub("−$", "⁻", text) + run.text.translate(_SUPERSCRIPTS)
            continue
        if in_bold and not (in_bold := _is_bold(page, run.start)) and not run.text[0].islower():
            if gap > 0.7 and run.text[0].isupper() and last.text[-1].isalpha():
                text += "."
            run_in = text if text.endswith((".", ":")) else ""
        text += " " * (run.follows_space and (gap > 0.1 or run.baseline == last.baseline)) + run.text
    return Line(
        _spelled(text),
        number,
        left=runs[0].left,
        right=max(run.right for run in runs),
        baseline=main.baseline,
        size=main.size,
        is_bold=opens_bold and _is_bold(page, runs[len(runs) // 2].start) and _is_bold(page, runs[-1].start),
        starts_with_note_mark=_is_note_mark(runs[0], main),
        run_in=_spelled(run_in),
    )


def _is_note_mark(run: _Run, main: _Run) -> bool:
    is_raised = run.size < 0.9 * main.size and main.baseline - run.baseline > 0.15 * main.size
    return is_raised and bool(_NOTE_MARK.fullmatch(run.text))


def _is_bold(page: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return bool(_BOLD_FONT.search(name.value))


def _spelled(text: str) -> str:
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
