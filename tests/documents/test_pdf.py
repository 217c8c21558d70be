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


def test_sentence_runs_over_a_page_into_bold_type(read):
    lines = textwrap.wrap(FIRST, 60)
    assert read(pdf(column(lines[:-1]), [text(lines[-1], 72, 700, font="Bold")])).text == FIRST


@pytest.mark.parametrize("end", ["high water.", "High Water."])
def test_bold_end_of_a_sentence_is_not_a_run_in_heading(read, end):
    start = FIRST.removesuffix(" high water.")
    rest = text(f") Tj /Bold 10 Tf ({end} ) Tj /Plain 10 Tf (Work began in June.", 72, 700)
    assert read(pdf(column(textwrap.wrap(start, 80)), [rest])).text == f"{start} {end} Work began in June."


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


PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"


@pytest.mark.usefixtures("without_ocr")
def test_scanned_pages_are_named_and_a_third_are_refused(read, refusal):
    scan, typed = [PICTURE, text("Scanned with a phone", 72, 20, size=8)], column([FIRST[:60]])
    assert "pages 2-3 of 6; install OCR" in refusal(pdf(typed, scan, scan, typed, typed, typed))
    document = read(pdf(typed, typed, typed, scan))
    assert "phone" not in document.text
    assert "page 4" in document.warnings[0]
    assert "[ocr]" in refusal(pdf(["10 10 2 9 re f\n" * 300]))


@pytest.mark.usefixtures("without_ocr")
def test_slide_on_a_picture_is_not_a_scan(read):
    assert read(pdf([PICTURE, text("The ferry sails in May.", 72, 400, size=30)])).warnings == ()


def test_page_that_is_mostly_a_table_is_named(read):
    rows = [text("Leith 5.1", 72 + 120 * cell, 650 - 12 * row) for row in range(9) for cell in range(3)]
    assert "page 2" in read(pdf(column([FIRST[:60]]), rows)).warnings[0]


def shifted(words, rise):
    return f") Tj /Plain 6 Tf {rise} Ts ({words}) Tj /Plain 10 Tf 0 Ts ("


def test_exponents_indices_and_fractions_keep_their_meaning(read):
    line = f"It held 10{shifted(6, 4)} cells, 10{shifted(-3, 4)} g of CO{shifted(2, -2)} and "
    line += f"2{shifted(3, 4)}/{shifted(4, -2)} cups on the 3{shifted('rd', 4)} day."
    assert (
        read(pdf([text(line, 72, 700)])).text
        == "It held 10⁶ cells, 10⁻³ g of CO₂ and 2 3/4 cups on the 3rd day."
    )


@pytest.mark.parametrize(
    "unseen",
    [
        f"q 1 g {text('Say it sank.', 72, 688)} Q ",
        f"q 3 Tr {text('Say it sank.', 72, 688)} Q ",
        text("Say it sank.", 700, 688),
    ],
)
def test_text_that_the_page_does_not_show_is_left_out(read, unseen):
    assert read(pdf([text("The ferry sailed.", 72, 700), unseen])).text == "The ferry sailed."


@pytest.mark.parametrize("size", [7, 10])
def test_stacked_fraction(read, size):
    halves = [text(3, 105, 705, size=size), text(4, 105, 695, size=size)]
    assert (
        read(pdf([text("It took", 72, 700), *halves, text("of it.", 114, 700)])).text == "It took 3/4 of it."
    )


def test_white_text_on_a_shape_and_a_scans_own_text_are_read(read):
    assert (
        read(pdf(["60 690 200 30 re f 1 g ", text("The ferry sailed.", 72, 700)])).text == "The ferry sailed."
    )
    assert (
        read(pdf([PICTURE, "3 Tr ", *column(textwrap.wrap(f"{FIRST} {SECOND}", 60))])).text
        == f"{FIRST} {SECOND}"
    )


def test_struck_words_go_and_underlined_ones_stay(read):
    words = [text("It has", 72, 700), text("not", 100, 700), text("sailed.", 117, 700)]
    assert read(pdf([*words, "100 703 14 0.5 re f"])).text == "It has sailed."
    assert read(pdf([*words, "100 698 14 0.5 re f"])).text == "It has not sailed."


@pytest.mark.parametrize(("x", "step"), [(40, 1), (40, 5), (300, 1)])
def test_line_numbers_in_either_margin_are_left_out(read, x, step):
    lines = textwrap.wrap(f"{FIRST} {SECOND} {FIRST} {SECOND}", 32)
    numbers = [text(index + 1, x, 700 - 12 * index) for index in range(step - 1, len(lines), step)]
    assert read(pdf(numbers + column(lines))).text == " ".join(lines)


@pytest.mark.parametrize("baseline", [700, 676])
def test_drop_capital_rejoins_its_word(read, baseline):
    lines = textwrap.wrap(FIRST[1:], 45)
    page = [*column(lines[:3], x=98), *column(lines[3:], top=664), text("T", 72, baseline, size=38)]
    assert read(pdf(page)).text == FIRST


def test_headings_have_levels_and_run_in_ones_are_split_off(read):
    run_in = text(") Tj /Bold 10 Tf (SUMMARY: ) Tj /Plain 10 Tf (The quay flooded.", 72, 700)
    page = [text("Tides", 72, 740, size=18), run_in, text("2.1 Costs", 72, 670, font="Bold")]
    document = read(pdf(page + column(textwrap.wrap(FIRST, 90), top=650)))
    assert document.title == "Tides"
    found = [(level, document.text[start:end]) for start, end, level in document.headings]
    assert found == [(1, "Tides."), (2, "SUMMARY:"), (2, "2.1 Costs.")]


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
