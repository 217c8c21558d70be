import re

import pytest

from beamcli.documents import read_document


@pytest.mark.parametrize(
    ("name", "fewest_words", "subject", "clutter"),
    [
        ("blog-dropbox.html", 2500, "async", r"[Cc]ookie|<\w+>"),
        ("book-alice.txt", 26000, "Alice", "Gutenberg"),
        ("book-winter-sports.epub", 55000, "WINTER", "Gutenberg|unavailable"),
        ("handbook-1p.docx", 500, "Trustee", "<w:"),
        ("news-arstechnica.html", 500, "Minecraft", r"list: \[|Subscri"),
        ("note-lorem.odt", 15, "Lorem", "<"),
        ("note-short.rtf", 15, "Heading", "pard"),
        ("note-simple.doc", 15, "Parrots", "Normal"),
        ("slides-sample.pptx", 60, "subtitle", "<"),
        ("paper-two-column.pdf", 5500, "Retrieval", r"arXiv|\w- (?!and|or)[a-z]{3}"),
        ("report-federal-register.pdf", 6500, "Boeing", r"VerDate|/ Vol\."),
        ("subtitles-carbon-footprint.srt", 900, "carbon", "-->"),
    ],
)
@pytest.mark.usefixtures("without_ocr")
def test_real_file_gives_its_content_without_clutter(shared, name, fewest_words, subject, clutter):
    text = read_document(shared / "files" / name).text
    assert len(text.split()) > fewest_words
    assert subject in text[:1000]
    assert not re.search(clutter, text)


@pytest.mark.parametrize("name", ["wiki-beam.txt", "wiki-buffalo.txt", "wiki-fox.txt"])
def test_articles_texts_are_unchanged_under_raw(shared, name):
    path = shared / "article" / name
    assert read_document(path, raw=True).text == path.read_text(encoding="utf-8")


def test_clean_text_needs_no_repair(shared):
    path = shared / "article" / "wiki-fox.txt"
    assert read_document(path).text == path.read_text(encoding="utf-8").strip()
