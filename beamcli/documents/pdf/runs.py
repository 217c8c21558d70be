"""The words that a PDF page shows, with their places and type sizes, from PDFium's characters."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from beamcli.documents.pdf.drawing import Drawing

# PDFium's code for a hyphen at the end of a line. It reports no line break after one.
_LINE_END_HYPHEN = "\x02"
# Digits and reference marks are runs of their own, since they may be set raised and small.
_RUN = re.compile(r"[\d*∗†‡]+|[^\s\d*∗†‡\x02]+\x02?|\x02")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi|cmbx", re.IGNORECASE)
_NEARLY_WHITE = 250


class GlyphRun(NamedTuple):
    """Distances are in points, with `baseline` growing down the page."""

    text: str
    start: int
    follows_space: bool
    left: float
    right: float
    baseline: float
    size: float
    quarter_turns: float
    follows_struck: bool = False


def page_runs(page: Any, drawing: Drawing) -> list[GlyphRun]:
    """Of a raw PDFium text page. Stamps and watermarks that run another way are left out."""
    runs = list(_Characters(page, drawing).runs())
    directions: Counter[float] = Counter()
    for run in runs:
        directions[run.quarter_turns] += len(run.text)
    upright = max(directions, key=directions.__getitem__, default=0)
    return [run for run in runs if run.quarter_turns == upright]


def is_bold(page: Any, run: GlyphRun) -> bool:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(page, run.start, name, len(name), None)
    return bool(_BOLD_FONT.search(name.value))


def has_typed_space_after(page: Any, run: GlyphRun) -> bool:
    after = run.start + len(run.text)
    return pdfium.FPDFText_GetUnicode(page, after) == ord(" ") and not pdfium.FPDFText_IsGenerated(
        page, after
    )


class _Characters:
    def __init__(self, page: Any, drawing: Drawing) -> None:
        self._page, self._drawing = page, drawing
        # One by one, because the indexes of PDFium's whole-page text can drift from its boxes'.
        codes = (pdfium.FPDFText_GetUnicode(page, index) for index in range(pdfium.FPDFText_CountChars(page)))
        self._text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._colour = [ctypes.c_uint() for _ in "rgba"]

    def runs(self) -> Iterator[GlyphRun]:
        struck: GlyphRun | None = None  # the first of the letters just passed over
        for run, rules in self._pieces():
            if any(left < (run.left + run.right) / 2 < right for left, right in rules):
                struck = struck or run
            elif struck:
                is_apart = struck.follows_space and run.text[0] not in ".,;:!?)"
                yield run._replace(follows_space=run.follows_space or is_apart, follows_struck=True)
                struck = None
            else:
                yield run

    def _pieces(self) -> Iterator[tuple[GlyphRun, list[tuple[float, float]]]]:
        """Runs with the lines through them, letter by letter where their letters may differ."""
        for found in _RUN.finditer(self._text):
            start, end = found.span()
            if (run := self._run(start, end)) is None:
                continue
            through = [] if run.quarter_turns else self._drawing.rules_through(-run.baseline, run.size)
            rules = [(left, right) for left, right in through if left < run.right and right > run.left]
            if rules or not self._is_even(run, end - 1):
                letters = (self._run(index, index + 1) for index in range(start, end))
                yield from ((letter, rules) for letter in letters if letter)
            else:
                yield run, rules

    def _is_even(self, run: GlyphRun, last: int) -> bool:
        """Whether a run ends on the line that it began on, as 10⁶ and a drop capital's word do not."""
        if last == run.start:
            return True
        pdfium.FPDFText_GetCharOrigin(self._page, last, self._x, self._y)
        angle = run.quarter_turns * math.pi / 2
        baseline = self._x.value * math.sin(angle) - self._y.value * math.cos(angle)
        return abs(baseline - run.baseline) < 0.12 * run.size

    def _run(self, start: int, end: int) -> GlyphRun | None:
        page, matrix, box = self._page, self._matrix, self._box
        pdfium.FPDFText_GetMatrix(page, start, matrix)
        pdfium.FPDFText_GetCharOrigin(page, start, self._x, self._y)
        pdfium.FPDFText_GetLooseCharBox(page, end - 1, box)
        x, y = self._x.value, self._y.value
        size = abs(pdfium.FPDFText_GetFontSize(page, start)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + x + y + matrix.a + matrix.b + box.left + box.right):
            return None
        # An invisible word on a picture is a scan's text, and a white one on a shape can be read.
        if not self._drawing.shows(x, y) or (
            self._has_no_ink(start) and not self._drawing.has_ground_at(x, y)
        ):
            return None
        # To the nearest half, so that a slightly skewed scan is upright and a diagonal watermark is not.
        quarter_turns = round(math.atan2(matrix.b, matrix.a) * 4 / math.pi) % 8 / 2
        cos, sin = math.cos(quarter_turns * math.pi / 2), math.sin(quarter_turns * math.pi / 2)
        return GlyphRun(
            self._text[start:end].replace(_LINE_END_HYPHEN, "-"),
            start,
            follows_space=self._text[start - 1 : start].isspace(),
            left=x * cos + y * sin,
            right=max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin),
            baseline=x * sin - y * cos,
            size=max(size, 1.0),
            quarter_turns=quarter_turns,
        )

    def _has_no_ink(self, index: int) -> bool:
        mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self._page, index))
        if mode != pdfium.FPDF_TEXTRENDERMODE_FILL:
            return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
        red, green, blue, alpha = self._colour
        has_colour = pdfium.FPDFText_GetFillColor(self._page, index, red, green, blue, alpha)
        return bool(has_colour) and (
            not alpha.value or min(red.value, green.value, blue.value) > _NEARLY_WHITE
        )
