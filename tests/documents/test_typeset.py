"""A paper as LibreOffice sets it: two columns, running heads, page numbers, footnotes and a table."""

from pathlib import Path

import pytest

from beamcli.documents import read_document

FOLDER = Path(__file__).parent / "typeset"
BLOCKS = (FOLDER / "paper.md").read_text("utf-8").strip().split("\n\n")
HEADINGS = [block.lstrip("# ") + "." for block in BLOCKS if block.startswith("#")]
PROSE = "\n\n".join(block.lstrip("# ") + "." * block.startswith("#") for block in BLOCKS)
TABLE = (
    "Option; Outlay; Upkeep.\n\nDredging; 180; 95.\n\nTrap; 420; 60.\n\nWall; 760; 12.\n\n"
    "Table 1: Costs in thousands of pounds.\n\n"
)


@pytest.mark.parametrize(("name", "table"), [("paper.pdf", ""), ("paper.docx", TABLE)])
def test_the_paper_reads_as_it_was_written(name, table):
    document = read_document(FOLDER / name)
    assert document.text == PROSE.replace("Dredging every", f"{table}Dredging every")
    assert [document.text[start:end] for start, end, _ in document.headings] == HEADINGS
    assert (document.title, document.warnings) == ("Silt and the future of the north channel", ())


def test_a_citation_names_the_page_of_the_pdf(summarizer):
    document = read_document(FOLDER / "paper.pdf")
    for about, page in (("ferry touched bottom", 1), ("divers", 2), ("pay for itself", 3)):
        citations = summarizer.summarize(document, about=about).citations
        assert [own.sources[0].page for own in citations if about in own.sentence.lower()] == [page]
