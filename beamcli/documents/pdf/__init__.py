"""PDF: the prose in reading order, with the page that each word is on."""

import threading
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from beamcli.documents.document import Origin
from beamcli.documents.limits import check_text_size
from beamcli.documents.pdf.layout import reading_order
from beamcli.documents.pdf.lines import Line, page_lines
from beamcli.documents.pdf.margins import main_size, without_footnotes, without_running_heads
from beamcli.documents.pdf.outline import outlined
from beamcli.documents.pdf.paragraphs import paragraphs
from beamcli.documents.pdf.streams import check_unpacked_size
from beamcli.documents.prose import Content
from beamcli.documents.speakers import with_speakers
from beamcli.errors import InputError

# PDFium is not thread-safe, even across documents.
_PDFIUM_LOCK = threading.Lock()


def read(data: bytes) -> Content:
    check_unpacked_size(data)
    pages = _pages(data)
    if not any(character.isalpha() for page in pages for line in page for character in line.text):
        raise InputError(
            "has no text, so it is probably a scan; run OCR on it first, for example with ocrmypdf"
        )
    body_size = main_size(line for page in pages for line in page)
    in_order = [
        without_footnotes(column, body_size)
        for page in without_running_heads(pages, body_size)
        for column in reading_order(page, body_size)
    ]
    prose = paragraphs(in_order, body_size)
    blocks, title = outlined(prose, body_size)
    lines = [line for paragraph in prose for line in paragraph.lines]
    origin = Origin("page", "\n".join(line.text for line in lines), tuple(line.page for line in lines))
    return Content(with_speakers(blocks), origin, title, is_typeset=True)


def _pages(data: bytes) -> list[list[Line]]:
    pages = []
    characters = 0
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            for number, page in enumerate(document, 1):
                with closing(page), closing(page.get_textpage()) as text_page:
                    characters += text_page.count_chars()
                    check_text_size(characters)
                    pages.append(page_lines(text_page.raw, number))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError("needs a password; open it and save a copy without one") from error
        raise InputError("is damaged, or is not a PDF; download or save it again") from error
    return pages
