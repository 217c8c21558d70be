"""Small files on which readers once went wrong, and one report as LibreOffice saves it in each format."""

import json
import re
from pathlib import Path

import pytest

from beamcli.documents import read_document
from beamcli.errors import InputError

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases" / "index.jsonl").read_text("utf-8").splitlines()]
pytestmark = pytest.mark.usefixtures("without_ocr")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case_gives_its_words_or_names_the_cause(case):
    try:
        text = " ".join(read_document(HERE / "cases" / case["file"]).text.split())
    except InputError as error:
        assert re.search(case["or_refused_with"], str(error))
    else:
        assert [words for words in case["must_appear"] if words not in text] == []
        assert [words for words in case["must_not_appear"] if words in text] == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("equation.docx", "destroyed 3/4 of the blossom"),
        ("superscript.html", "held 10⁶ cells"),
        ("superscript-c.pdf", "held 10⁶ algal"),
        ("sym.docx", "50 µg at −20 degrees"),
        ("more/altchunk.docx", "Cover.\n\nThe first paragraph is here.\n\nThe second"),
        ("more/cdata.epub", "A kept text b."),
        ("more/cropped.pdf", "the budget.$"),
        ("more/dot-target.docx", "Relative target."),
        ("more/german-toc.docx", "^Body text.$"),
        ("more/placeholder.docx", "^Client:$"),
        ("more/tab.vtt", "Tabs are allowed"),
        ("more/unpunctuated.vtt", "^the harbour board voted on tuesday to rebuild the north pier after"),
    ],
)
def test_case_has_the_right_value(name, words):
    assert words in f"^{read_document(HERE / 'cases' / name).text}$"


@pytest.mark.parametrize("path", sorted((HERE / "saved").iterdir()), ids=lambda path: path.name)
@pytest.mark.parametrize("is_named", [True, False])
def test_every_format_keeps_the_meaning(read, path, is_named):
    document = read(path.read_bytes(), path.name.upper() if is_named else "piped")
    expected = [
        "Each litre held 10⁶ cells and CO₂ on the 3rd day.",
        "The board has approved it in Łódź’s café.",
        "The dose is 50 µg at −20 degrees.",
    ]
    assert "\n\n".join(expected) in document.text
    assert not re.search("Drafting|never|comment|Hidden|slowly", document.text)
    if path.stem == "report":
        assert "The ferry will sail." in document.text
        assert (document.title, len(document.headings)) == ("Harbour report", 2)


@pytest.mark.parametrize("path", sorted((HERE / "saved").iterdir()), ids=lambda path: path.name)
def test_file_cut_short_is_refused(refusal, path):
    assert re.search(
        "damaged|cannot be read", refusal(path.read_bytes()[: path.stat().st_size // 2], path.name)
    )
