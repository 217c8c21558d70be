import textwrap
import zlib

import pytest

FIRST = (
    "The harbour board met in spring and agreed to dredge the channel, because the ferry had twice run "
    "aground there and the fishing fleet could only leave at high water."
)
SECOND = (
    "Work began in June with two barges and a borrowed crane, and by the end of the summer the channel was "
    "deep enough for every boat in the fleet to come and go at will."
)


def text(words, x, y, size=10, font="Plain", matrix="1 0 0 1"):
    return f"BT /{font} {size} Tf {matrix} {x} {y} Tm ({words}) Tj ET\n"


def column(lines, x=72, top=700):
    return [text(line, x, top - 12 * index) for index, line in enumerate(lines)]


def pdf(*pages, trailer=""):
    """A PDF with a page for each list of drawing commands."""
    fonts = "".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{font} >>"
        for name, font in (("Plain", "Helvetica"), ("Bold", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
    ]
    for commands in pages:
        content = zlib.compress("".join(commands).encode(), 1)
        page = f"/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
        objects.append(f"<< {page} /Resources << /Font << {fonts} >> >> >>".encode())
        objects.append(
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (len(content), content)
        )
    data, table = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = (
        f"xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}"
    )
    return data + ending.encode() + b"\n%%EOF\n"


@pytest.mark.parametrize("order", ["left first", "right first", "row by row"])
def test_columns_are_read_in_order_however_they_were_drawn(blocks, order):
    left, right = column(textwrap.wrap(FIRST, 45)), column(textwrap.wrap(SECOND, 45), x=320)
    drawn = {
        "left first": left + right,
        "right first": right + left,
        "row by row": [line for row in zip(left, right, strict=True) for line in row],
    }[order]
    title = text("A report on the dredging of the harbour channel", 110, 730, size=18)
    assert blocks(pdf([title, *drawn])) == ["A report on the dredging of the harbour channel.", FIRST, SECOND]


def test_paragraph_runs_over_pages_past_heads_numbers_and_footnotes(read):
    lines = textwrap.wrap(f"{FIRST} {SECOND}", 60)
    footnote = [text("1", 72, 103, size=5), text("The minutes are lost.", 76, 100, size=7)]
    pages = [
        [text(f"Harbour Review {number}", 72, 760), *column(part), *extra, text(number, 300, 40)]
        for number, part, extra in ((1, lines[:2], footnote), (2, lines[2:4], []), (3, lines[4:], []))
    ]
    document = read(pdf(*pages), "A.PDF")
    assert document.text == f"{FIRST} {SECOND}"
    places = [document.locate(document.text.index(line)) for line in lines[1:5]]
    assert places == [("page", 1), ("page", 2), ("page", 2), ("page", 3)]


def test_blank_pages_count_in_citations(read):
    assert read(pdf([], column(["The sea rose."]))).locate(0) == ("page", 2)


def test_words_are_joined_across_line_ends(read):
    lines = ["The deep-water berth needed dredg-", "ing before any ship used the deep-", "water channel."]
    expected = "The deep-water berth needed dredging before any ship used the deep-water channel."
    assert read(pdf(column(lines))).text == expected


def test_footnote_marks_go_and_exponents_stay(read):
    raised = ") Tj /Plain 6 Tf 4 Ts (2) Tj /Plain 10 Tf 0 Ts ("
    page = [text(f"The quay flooded.{raised} It covers 90 m{raised} in all.", 72, 700)]
    assert read(pdf(page)).text == "The quay flooded. It covers 90 m² in all."


def test_headings_are_closed(blocks):
    page = [text("Findings", 72, 712, font="Bold"), *column(textwrap.wrap(FIRST, 90))]
    assert blocks(pdf(page)) == ["Findings.", FIRST]


def test_tables_captions_and_stamps_do_not_break_a_sentence(read):
    lines = textwrap.wrap(FIRST, 60)
    table = [text(cell, 72 + 90 * index, 660) for index, cell in enumerate(["Leith", "5.1", "4.2"])]
    asides = [*table, text("Table 1: Depths.", 72, 635), text("Draft copy", 30, 300, matrix="0 1 -1 0")]
    assert read(pdf(column(lines[:2]) + asides + column(lines[2:], top=600))).text == FIRST


def test_sideways_page_is_read(read):
    lines = enumerate(textwrap.wrap(FIRST, 60))
    assert (
        read(pdf([text(line, 100 + 12 * index, 72, matrix="0 1 -1 0") for index, line in lines])).text
        == FIRST
    )


def test_reference_list_is_left_out(blocks):
    entries = column([f"A. Clerk. Tides, volume {year}." for year in range(1990, 1996)], top=580)
    page = [*column(textwrap.wrap(FIRST, 90)), text("References", 72, 600, font="Bold"), *entries]
    assert blocks(pdf(page)) == [FIRST]


def test_scan_is_sent_to_ocr(refusal):
    assert "OCR" in refusal(pdf(["0 0 612 792 re f"]))


def test_password_is_named_as_the_cause(refusal):
    key = "ab" * 32
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<00> <00>]"
    assert "password" in refusal(pdf(column(["Secret."]), trailer=lock))


def test_damage_is_named_as_the_cause(refusal):
    assert "damaged" in refusal(pdf(column(["The sea rose."]))[:150])
    assert "not a PDF" in refusal("<html>Not found</html>", "paper.pdf")


def test_size_limit_holds_after_unpacking(refusal):
    assert "50 MB" in refusal(pdf([" " * 50_000_001]))
    assert "50 MB" in refusal(pdf(*[[text("sea " * 250, 0, 0) * 1000]] * 51))
    assert "on one page" in refusal(pdf([text("sea " * 250, 0, 0) * 3000]))


def test_head_that_appears_once_is_known_by_its_page_number(blocks):
    heads = ["Tides 11", "Dredging 12", "Ferries 13"]
    bodies = ["The sea rose.", "The barge came.", "The ferry left."]
    pages = [[text(head, 72, 760), text(body, 72, 700)] for head, body in zip(heads, bodies, strict=True)]
    assert blocks(pdf(*pages)) == bodies
