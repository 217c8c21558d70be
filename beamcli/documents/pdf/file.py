"""Reads the lines that each page of a PDF shows, by OCR where a page is only a picture."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from beamcli.documents import ocr
from beamcli.documents.limits import check_line_count, check_text_size
from beamcli.documents.pdf import scans
from beamcli.documents.pdf.drawing import Drawing
from beamcli.documents.pdf.lines import TextLine, page_lines
from beamcli.documents.pdf.margins import main_size
from beamcli.documents.pdf.pages import content_of
from beamcli.documents.pdf.streams import check_unpacked_size
from beamcli.documents.prose import Content
from beamcli.errors import InputError

# PDFium is not thread-safe, even across documents.
_PDFIUM_LOCK = threading.Lock()
_USUAL_BODY_SIZE = 10.0


def read(data: bytes, progress: Callable[[int, int], None] | None = None) -> Content:
    check_unpacked_size(data)
    warnings = []
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            pages, scanned = _text_pages(document)
            if scanned and ocr.is_installed():
                warnings = _read_scans(document, pages, scanned, progress)
            elif scanned:
                warnings = scans.warn_or_refuse(list(scanned), len(pages))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError("needs a password; open it and save a copy without one") from error
        raise InputError("is damaged, or is not a PDF; download or save it again") from error
    return content_of(pages, warnings)


def _text_pages(document: Any) -> tuple[list[list[TextLine]], dict[int, list[TextLine]]]:
    """Each page's lines, with none for a scan, and what is stamped on each scan by its number."""
    pages: list[list[TextLine]] = []
    scanned = {}
    characters = line_count = 0
    for number, page in enumerate(document, 1):
        with closing(page), closing(page.get_textpage()) as text_page:
            characters += text_page.count_chars()
            check_text_size(characters)
            drawing = Drawing(page)
            lines = page_lines(text_page.raw, number, drawing)
        line_count += len(lines)
        check_line_count(line_count)
        if scans.is_scan(lines, drawing):
            scanned[number], lines = lines, []
        pages.append(lines)
    return pages, scanned


def _read_scans(
    document: Any,
    pages: list[list[TextLine]],
    scanned: dict[int, list[TextLine]],
    progress: Callable[[int, int], None] | None,
) -> list[str]:
    """Fill in the scanned pages, and return what there is to warn of."""
    ocr.check_page_count(len(scanned))
    body_size = main_size(line for page in pages for line in page) if any(pages) else _USUAL_BODY_SIZE
    for count, (number, stamps) in enumerate(scanned.items(), 1):
        if progress:
            progress(count, len(scanned))
        with closing(document[number - 1]) as page:
            picture = page.render(scale=ocr.LONGEST_SIDE / max(*page.get_size(), 1)).to_pil().convert("RGB")
        pages[number - 1] = scans.without_stamps(ocr.read_lines(picture, number, body_size), stamps)
    return scans.ocr_warnings({number: pages[number - 1] for number in scanned}, len(pages))
