"""Reads the lines in a picture of a page, offline, with the `ocr` extra."""

import math
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median
from typing import Any

from beamcli.documents.characters import normalize
from beamcli.documents.pdf.lines import TextLine
from beamcli.errors import InputError

INSTALL = "install OCR, which is beamcli[ocr], with pip install '.[ocr]' in the clone"
LONGEST_SIDE = 2000  # pixels, beyond which the engine would shrink a picture
MOST_PAGES = 500
_SURE = 0.85
_LEGIBLE = 0.5
_HEADING_HEIGHT = 1.6
# A line's box is about this many ems high.
_BOX_HEIGHT = 1.2
_PADDING = 0.2


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def check_page_count(count: int) -> None:
    if count > MOST_PAGES:
        raise InputError(f"has more than {MOST_PAGES} scanned pages; split it into smaller files")


def read_lines(picture: Any, page: int, body_size: float) -> list[TextLine]:
    """The lines in a Pillow image, whichever way up, measured so that the usual one has `body_size`."""
    best: list[tuple[Any, str, float]] = []
    for turn in (0, 180, 90, 270):
        result = _engine()(picture.rotate(turn, expand=True))
        found = (
            list(zip(result.boxes.tolist(), result.txts, result.scores, strict=True))
            if getattr(result, "txts", None)
            else []
        )
        best = max(best, found, key=_sureness)
        if not found or _sureness(best) > _SURE:
            break
    legible = [
        (box, words)
        for box, text, score in best
        if score > _LEGIBLE and (_runs_across(box) or len(text) < 3) and (words := normalize(text).strip())
    ]
    return _lines(legible, page, body_size) if legible else []


def _sureness(found: list[tuple[Any, str, float]]) -> float:
    """The engine reads a line that runs down the page too, but such lines would come in the wrong order."""
    scores = [score * _runs_across(box) for box, _, score in found]
    return fmean(scores, [len(text) + 1 for _, text, _ in found]) if found else -1.0


def _runs_across(box: Any) -> bool:
    return math.dist(box[0], box[1]) > math.dist(box[0], box[3])


def _lines(boxes: list[tuple[Any, str]], page: int, body_size: float) -> list[TextLine]:
    """A box's corners run clockwise from its top left."""
    usual = median(math.dist(box[0], box[3]) for box, _ in boxes) or 1.0
    scale = body_size * _BOX_HEIGHT / usual
    widest = sorted((box for box, _ in boxes), key=lambda box: box[0][0] - box[1][0])[: len(boxes) // 2 + 1]
    skew = median((box[1][1] - box[0][1]) / max(1.0, box[1][0] - box[0][0]) for box in widest)
    lines = []
    for box, text in boxes:
        x, y = (fmean(axis) for axis in zip(*box, strict=True))
        height = math.dist(box[0], box[3]) / usual
        lines.append(
            TextLine(
                text,
                page,
                left=(box[0][0] + skew * y) * scale + _PADDING * body_size,
                right=(box[1][0] + skew * y) * scale - _PADDING * body_size,
                baseline=(y - skew * x) * scale,
                # Heights vary with the letters, so only a great one is taken for a larger type.
                size=body_size * (height if height > _HEADING_HEIGHT else 1),
                is_bold=False,
                starts_with_note_mark=False,
            )
        )
    # From the top down, as found, neighbouring columns would look like one line drawn in pieces.
    return sorted(lines, key=lambda line: line.left)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when ONNX Runtime is first imported
    try:
        import onnxruntime
        import rapidocr

        models = Path(rapidocr.__file__).parent / "models"
        # Named by path, a model is never downloaded.
        paths = {
            f"{task.title()}.model_path": str(max(models.glob(f"*_{task}_*.onnx"))) for task in ("det", "rec")
        }
    except (ImportError, ValueError) as error:
        raise InputError(f"needs OCR, which is installed but does not load; re{INSTALL}") from error
    onnxruntime.disable_telemetry_events()
    settings = {"Global.log_level": "critical", "Global.use_cls": False, "Global.text_score": 0.0}
    return rapidocr.RapidOCR(params=paths | settings)
