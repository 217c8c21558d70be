import random

import pytest

from beamcli.errors import InputError

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONSHIPS = (
    '<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>'
)


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


@pytest.fixture
def docx(zipped):
    def build(body, prologue=""):
        document = f'{prologue}<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
        header = f'<w:hdr xmlns:w="{WORD}">{paragraph("Draft")}</w:hdr>'
        return zipped(
            {"_rels/.rels": RELATIONSHIPS, "word/document.xml": document, "word/header1.xml": header}
        )

    return build


@pytest.fixture
def epub(zipped):
    def build(chapters, spine, extras=()):
        items = "".join(
            f'<item id="{name}" href="the%20text/{name}.xhtml" media-type="application/xhtml+xml"/>'
            for name in chapters
        )
        order = "".join(f'<itemref idref="{name}"/>' for name in spine)
        head = '<?xml version="1.0" encoding="utf-8"?><html><head><title/><script src="a.js"/></head>'
        return zipped(
            {
                "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
                "book/a.opf": f"<package><manifest>{items}</manifest><spine>{order}</spine></package>",
                **{
                    f"book/the text/{name}.xhtml": f"{head}<body>{body}</body></html>"
                    for name, body in chapters.items()
                },
                **dict(extras),
            }
        )

    return build


@pytest.mark.parametrize("name", ["a.docx", "A.DOCX", "misnamed.doc", "piped"])
def test_docx_gives_its_body_with_changes_accepted(blocks, docx, name):
    body = (
        '<w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr><w:r><w:t>Tides 1</w:t></w:r></w:p>'
        + paragraph("Tides")
        + "<w:p/><w:p><w:r><w:t>The s</w:t></w:r><w:r><w:t>ea</w:t><w:tab/></w:r>"
        "<w:del><w:r><w:delText>fell</w:delText></w:r></w:del><w:ins><w:r><w:t>rose.</w:t></w:r></w:ins>"
        "<w:r><w:instrText>PAGEREF</w:instrText></w:r></w:p>"
        + f"<w:tbl><w:tr><w:tc>{paragraph('Leith')}</w:tc><w:tc>{paragraph('5 m')}</w:tc></w:tr></w:tbl>"
        + paragraph("It fell.")
    )
    assert blocks(docx(body), name) == ["Tides.", "The sea rose.", "Leith; 5 m.", "It fell."]


@pytest.mark.parametrize("name", ["a.epub", "piped"])
def test_epub_gives_its_chapters_in_spine_order(blocks, epub, name):
    chapters = {
        "a": '<h1>Ebb</h1><p>It <span epub:type="pagebreak"/>fell<a epub:type="noteref">1</a>.</p>',
        "b": '<h1>Flood</h1><p>The café\n<span class="pageno">7</span>flooded.</p>',
        "contents": '<p><a href="b.xhtml#top">Flood</a> 1</p>',
    }
    expected = ["Flood.", "The café flooded.", "Ebb.", "It fell."]
    assert blocks(epub(chapters, ["contents", "b", "a"]), name) == expected


def test_epub_with_drm_is_named_as_such(refusal, epub):
    locks = {"META-INF/encryption.xml": '<e><CipherReference URI="book/the%20text/a.xhtml"/></e>'}
    assert "DRM" in refusal(epub({"a": "x"}, ["a"], locks))


def test_size_limit_holds_after_unzipping(refusal, docx, epub):
    assert "50 MB of text once unzipped" in refusal(docx(paragraph("a" * 50_000_000)))
    assert "50 MB of text once unzipped" in refusal(epub({"a": "a" * 1_000_000}, ["a"] * 50))


def test_entities_cannot_multiply_the_text(refusal, docx):
    assert "damaged" in refusal(docx(paragraph("&a;"), '<!DOCTYPE d [<!ENTITY a "ha">]>'))


@pytest.mark.parametrize(
    ("member", "cause"),
    [("xl/workbook.xml", "spreadsheet"), ("ppt/slides/1.xml", "pptx"), ("notes.txt", "unpack it")],
)
def test_other_archives_are_named_for_what_they_are(refusal, zipped, member, cause):
    assert cause in refusal(zipped({member: "x"}))


def test_damage_anywhere_gives_the_text_or_a_refusal(read, refusal, docx, epub):
    generator = random.Random(5)
    for whole in (docx(paragraph("The sea rose.")), epub({"a": "<p>The sea rose.</p>"}, ["a"])):
        assert "damaged" in refusal(whole[: len(whole) // 2])
        for _ in range(300):
            damaged = bytearray(whole)
            damaged[generator.randrange(4, len(whole))] = generator.randrange(256)
            try:
                assert read(bytes(damaged)).text == "The sea rose."
            except InputError:
                continue


def test_docx_heading_made_with_a_line_break_is_closed(blocks, docx):
    body = "<w:p><w:r><w:t>Tides</w:t><w:br/><w:t>The sea</w:t><w:br/><w:t>rose.</w:t></w:r></w:p>"
    assert blocks(docx(body)) == ["Tides.", "The sea rose."]
