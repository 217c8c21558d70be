import io
import socket

import pytest
from PIL import Image, ImageDraw, ImageFont

from beamcli.documents import ocr

LINES = ["The harbour board voted on Tuesday to", "rebuild the north pier for 4 million pounds."]
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")


def picture(format, turn=0, pages=1):
    image = Image.new("L", (800, 740), "white")
    ImageDraw.Draw(image).multiline_text(
        (50, 200), "\n".join(LINES), font=ImageFont.load_default(30), spacing=12
    )
    image, buffer = image.rotate(turn, expand=True), io.BytesIO()
    image.save(
        buffer, format, **({"append_images": [Image.new("L", (80, 80), "white")]} if pages > 1 else {})
    )
    return buffer.getvalue()


@needs_ocr
@pytest.mark.parametrize(("format", "turn"), [("PNG", 0), ("JPEG", 180), ("PDF", 0)])
def test_scan_is_read_offline(read, monkeypatch, capfd, format, turn):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("OCR went to the network"))
    document = read(picture(format, turn))
    assert document.text == " ".join(LINES)
    assert document.locate(0) == ("page", 1)
    assert "page 1 by OCR" in document.warnings[0]
    assert capfd.readouterr() == ("", "")


@needs_ocr
def test_pages_are_counted_as_they_are_read(read):
    calls = []
    document = read(picture("TIFF", pages=2), progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]
    assert "no text on scanned page 2" in document.warnings[1]


@pytest.mark.usefixtures("without_ocr")
@pytest.mark.parametrize("format", ["PNG", "WEBP", "BMP", "PDF"])
def test_without_the_extra_a_scan_is_refused(refusal, format):
    assert "beamcli[ocr]" in refusal(picture(format))
