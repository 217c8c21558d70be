"""What a PDF page draws besides text: the pictures and shapes that words stand on, and lines through them."""

import ctypes
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

Box = tuple[float, float, float, float]  # left, bottom, right, top

_THICKEST_RULE = 2.5
_MARGIN = 0.12
_MOST_GROUNDS = 200
# Between these heights above the baseline, in ems, a line runs through the letters.
_STRIKE_HEIGHTS = (0.15, 0.5)


class Drawing:
    """Places are in the page's own coordinates."""

    def __init__(self, page: Any) -> None:
        self.visible: Box = page.get_bbox()
        self.shapes = 0
        self._picture_area = 0.0
        self._grounds: list[Box] = []
        rules = [((box[1] + box[3]) / 2, box[0], box[2]) for box in _struck_by_annotations(page.raw)]
        for kind, box in _objects(page):
            left, bottom, right, top = box
            self.shapes += kind == pdfium.FPDF_PAGEOBJ_PATH
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self._picture_area += (right - left) * (top - bottom)
            if top - bottom > _THICKEST_RULE:
                self._grounds.append(box)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH and right - left > top - bottom:
                rules.append(((bottom + top) / 2, left, right))
        self._rules = sorted(rules)

    @property
    def picture_share(self) -> float:
        left, bottom, right, top = self.visible
        return self._picture_area / max(1.0, (right - left) * (top - bottom))

    def is_inside_margins(self, baseline: float) -> bool:
        _, bottom, _, top = self.visible
        return _MARGIN < (-baseline - bottom) / max(1.0, top - bottom) < 1 - _MARGIN

    def shows(self, x: float, y: float) -> bool:
        return _contains(self.visible, x, y)

    def has_ground_at(self, x: float, y: float) -> bool:
        return len(self._grounds) > _MOST_GROUNDS or any(_contains(box, x, y) for box in self._grounds)

    def rules_through(self, baseline: float, size: float) -> list[tuple[float, float]]:
        low, high = (baseline + height * size for height in _STRIKE_HEIGHTS)
        rules = self._rules[bisect_left(self._rules, (low,)) : bisect_right(self._rules, (high,))]
        return [(left, right) for _, left, right in rules[:_MOST_GROUNDS]]


def _contains(box: Box, x: float, y: float) -> bool:
    return box[0] - 2 <= x <= box[2] + 2 and box[1] - 2 <= y <= box[3] + 2


def _objects(page: Any) -> Iterator[tuple[int, Box]]:
    for item in page.get_objects(
        [pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_SHADING]
    ):
        box, form = item.get_bounds(), item.container
        while form is not None:
            box, form = form.get_matrix().on_rect(*box), form.container
        yield item.type, box


def _struck_by_annotations(page: Any) -> Iterator[Box]:
    points = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
            for quad in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
                pdfium.FPDFAnnot_GetAttachmentPoints(annotation, quad, ctypes.byref(points))
                xs, ys = (points.x1, points.x2, points.x3), (points.y1, points.y2, points.y3)
                yield min(xs), min(ys), max(xs), max(ys)
        pdfium.FPDFPage_CloseAnnot(annotation)
