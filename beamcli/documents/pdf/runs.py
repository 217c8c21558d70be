"""The words that a PDF page shows, with their places and type sizes, from PDFium's characters."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from beamcli.documents.pdf.drawing import Drawing

# PDFium's code for a hyphen at the end of a line. It reports no line break after one.
_LINE_END_HYPHEN = "\x02"
# Digits and reference marks are runs of their own, since they may be set raised and small.
_RUN = re.compile(r"[\d*∗†‡]+|[^\s\d*∗†‡\x02]+\x02?|\x02")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi|cmbx", re.IGNORECASE)
_NEARLY_WHITE = 250
_DIRECTIONS = {half / 2: (math.cos(half * math.pi / 4), math.sin(half * math.pi / 4)) for half in range(8)}


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """For ints and `byref` only. Converting arguments and releasing the GIL cost more than these calls do."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result))


_get_unicode = _unchecked(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_get_text_object = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_get_loose_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)


@dataclass(slots=True, eq=False)
class GlyphRun:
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
    if len({run.quarter_turns for run in runs}) < 2:
        return runs
    directions: Counter[float] = Counter()
    for run in runs:
        directions[run.quarter_turns] += len(run.text)
    upright = max(directions, key=directions.__getitem__)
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


class _Style(NamedTuple):
    """What the characters of one PDFium text object have in common."""

    size: float
    quarter_turns: float
    has_ink: bool


class _Characters:
    def __init__(self, page: Any, drawing: Drawing) -> None:
        self._page, self._drawing = page, drawing
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        self._at_x, self._at_y, self._at_box = map(ctypes.byref, (self._x, self._y, self._box))
        self._at_page = ctypes.byref(page.contents)
        self._styles: dict[int, _Style | None] = {}
        # One by one, because the indexes of PDFium's whole-page text can drift from its boxes'.
        codes = map(_get_unicode, repeat(self._at_page), range(pdfium.FPDFText_CountChars(page)))
        self._text = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])

    def runs(self) -> Iterator[GlyphRun]:
        struck: GlyphRun | None = None  # the first of the letters just passed over
        for run, rules in self._pieces():
            if rules and any(left < (run.left + run.right) / 2 < right for left, right in rules):
                struck = struck or run
            elif struck:
                is_apart = struck.follows_space and run.text[0] not in ".,;:!?)"
                yield replace(run, follows_space=run.follows_space or is_apart, follows_struck=True)
                struck = None
            else:
                yield run

    def _pieces(self) -> Iterator[tuple[GlyphRun, list[tuple[float, float]]]]:
        """Runs with the lines through them, letter by letter where their letters may differ."""
        rules_through = cache(self._drawing.rules_through)
        for found in _RUN.finditer(self._text):
            start, end = found.span()
            if (run := self._run(start, end)) is None:
                continue
            through = [] if run.quarter_turns else rules_through(-run.baseline, run.size)
            rules = through and [rule for rule in through if rule[0] < run.right and rule[1] > run.left]
            if rules or not self._is_even(run, end - 1):
                letters = (self._run(index, index + 1) for index in range(start, end))
                yield from ((letter, rules) for letter in letters if letter)
            else:
                yield run, rules

    def _is_even(self, run: GlyphRun, last: int) -> bool:
        """Whether a run ends on the line that it began on, as 10⁶ and a drop capital's word do not."""
        if last == run.start:
            return True
        _get_origin(self._at_page, last, self._at_x, self._at_y)
        cos, sin = _DIRECTIONS[run.quarter_turns]
        return abs(self._x.value * sin - self._y.value * cos - run.baseline) < 0.12 * run.size

    def _run(self, start: int, end: int) -> GlyphRun | None:
        page, box = self._at_page, self._box
        if (text_object := _get_text_object(page, start)) not in self._styles:
            self._styles[text_object] = _style(self._page, start)
        style = self._styles[text_object]
        _get_origin(page, start, self._at_x, self._at_y)
        _get_loose_box(page, end - 1, self._at_box)
        x, y, box_left, box_right = self._x.value, self._y.value, box.left, box.right
        if style is None or not math.isfinite(box_left + box_right) or not self._drawing.shows(x, y):
            return None
        size, quarter_turns, has_ink = style
        # An invisible word on a picture is a scan's text, and a white one on a shape can be read.
        if not has_ink and not self._drawing.has_ground_at(x, y):
            return None
        cos, sin = _DIRECTIONS[quarter_turns]
        text = self._text[start:end].replace(_LINE_END_HYPHEN, "-")
        follows_space = self._text[start - 1 : start].isspace()
        left, baseline = x * cos + y * sin, x * sin - y * cos
        right = (box_right if cos * box_right > cos * box_left else box_left) * cos
        if sin:
            right += max(box.top * sin, box.bottom * sin)
        return GlyphRun(text, start, follows_space, left, right, baseline, size, quarter_turns)


def _style(page: Any, index: int) -> _Style | None:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
    if not math.isfinite(size + matrix.a + matrix.b):
        return None
    # To the nearest half, so that a slightly skewed scan is upright and a diagonal watermark is not.
    quarter_turns = round(math.atan2(matrix.b, matrix.a) * 4 / math.pi) % 8 / 2
    return _Style(max(size, 1.0), quarter_turns, _has_ink(page, index))


def _has_ink(page: Any, index: int) -> bool:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(page, index))
    if mode != pdfium.FPDF_TEXTRENDERMODE_FILL:
        return bool(mode != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    if not pdfium.FPDFText_GetFillColor(page, index, red, green, blue, alpha):
        return True
    return alpha.value > 0 and min(red.value, green.value, blue.value) <= _NEARLY_WHITE
