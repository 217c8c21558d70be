"""Pictures of pages, read by OCR."""

import io
import warnings
from collections.abc import Callable
from typing import Any

from beamcli.documents import ocr
from beamcli.documents.pdf.pages import content_of
from beamcli.documents.pdf.scans import ocr_warnings
from beamcli.documents.prose import Content
from beamcli.errors import InputError

_MOST_MEGAPIXELS = 50
_BODY_SIZE = 10.0
_TOO_LARGE = f"has more than {_MOST_MEGAPIXELS} megapixels; save it smaller"


def read(data: bytes, progress: Callable[[int, int], None] | None = None) -> Content:
    if not ocr.is_installed():
        raise InputError(f"is an image, which only OCR can read; {ocr.INSTALL}")
    from PIL import Image

    pages = []
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP"])
        # Only a TIFF's frames are pages.
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        ocr.check_page_count(count)
        for index in range(count):
            image.seek(index)
            picture = _as_on_paper(image)
            if progress:
                progress(index + 1, count)
            pages.append(ocr.read_lines(picture, index + 1, _BODY_SIZE))
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except (OSError, EOFError, SyntaxError, ValueError) as error:
        raise InputError("is damaged, or is not an image that OCR can read; save it again as PNG") from error
    return content_of(pages, ocr_warnings(dict(enumerate(pages, 1)), count))


def _as_on_paper(image: Any) -> Any:
    from PIL import Image, ImageOps

    if image.width * image.height > _MOST_MEGAPIXELS * 1_000_000:
        raise InputError(_TOO_LARGE)
    if image.mode.startswith("I"):  # 16 bits, which converting would clip
        image = image.point(lambda value: value / 256)
    picture = image.convert("LA")
    # A long screenshot would shrink past reading if it were fitted to a page.
    if max(picture.size) > 4 * min(picture.size) and picture.height > 2 * ocr.LONGEST_SIDE:
        raise InputError("is too long an image for OCR; cut it into pages")
    picture.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
    paper = Image.new("L", picture.size, "white")
    paper.paste(picture, mask=picture)
    paper.info = picture.info
    return ImageOps.exif_transpose(paper).convert("RGB")
