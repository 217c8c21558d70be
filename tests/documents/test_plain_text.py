import random
import textwrap
import unicodedata

import pytest

from beamcli.documents import document_from_text
from beamcli.documents.encoding import encoding_of
from beamcli.errors import InputError, OptionError

PARAGRAPHS = [
    "The harbour office opened in 1911. Its first clerk, Zoë Müller, kept the tide tables in a well-worn "
    "ledger and sold coffee from a café by the quay. “It’s the only warm room,” she wrote – and it was.",
    "Fees rose to £5 in May. Captain Ahn paid ½ of it in fish. The office finally moved inland after the "
    "flood, when Mr. Ito offered 40 m² above his shop.",
]
CLEAN = "\n\n".join(PARAGRAPHS)


def clean(text):
    return document_from_text(text).text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "café",
        "It’s fine.",
        "Señor Müller paid €5 for ½ a pie.",
        "“Naïve”, he said of the fee of £5…",
        "é",
    ],
)
def test_usual_encodings_need_no_flag(read, text, encoding):
    assert read(text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Burmistrz Łodzi powiedział, że nowa linia będzie gotowa w maju.", "cp1250"),
        ("Совет порта решил перестроить северный причал.", "cp1251"),
        ("港の理事会は北の桟橋を再建することを決めた。", "shift_jis"),
    ],
)
def test_other_encodings_are_read_and_the_guess_is_named(read, text, encoding):
    document = read(text.encode(encoding))
    assert document.text == text
    assert "--encoding" in document.warnings[0]


@pytest.mark.parametrize(("text", "encoding"), [("“Naïve”, at £5…", "cp1252"), (PARAGRAPHS[0], "mac-roman")])
def test_a_guess_that_may_be_wrong_names_the_cure(read, text, encoding):
    data = text.encode(encoding)
    assert "--encoding" in read(data).warnings[0]
    assert read(data, encoding=encoding).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_file_cut_at_any_byte_reads_right(read, encoding):
    data = CLEAN.encode(encoding)
    for size in range(120, len(data)):
        assert CLEAN.startswith(read(data[:size]).text), size


@pytest.mark.parametrize("byte", [0x81, 0xA3, 0xE9, 0xFF])
def test_stray_byte_is_named(refusal, byte):
    message = refusal(CLEAN.encode().replace(b"Fees", b"Fe%ces" % byte))
    assert f"line 3 has the stray byte 0x{byte:02X}" in message


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("iso-8859-2", "iso8859-2", "Wałęsa śpi."),
        ("ISO-8859-15", "iso8859-15", "Pay €5."),
        ("iso-8859-1", "cp1252", "It’s €5."),
        ("iso-8859-1", "utf-8", "It’s €5."),
        ("utf-8", "cp1252", CLEAN[:150]),
    ],
)
def test_declared_charset_counts_unless_the_bytes_deny_it(read, declared, encoding, text):
    assert read(f'<html><meta charset="{declared}"><p>{text}'.encode(encoding)).text == text


def test_encoding_can_be_named(read, refusal):
    assert read("Łódź grew.".encode("cp1250"), encoding="cp1250").text == "Łódź grew."
    assert "not valid utf-8" in refusal("café au lait".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "base64", "rot13", ""])
def test_unknown_encoding_is_a_usage_error(read, encoding):
    with pytest.raises(OptionError, match="unknown encoding"):
        read("Words.", encoding=encoding)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n\n", "  \n \t\n\n\t"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(". ", ".  "),
        CLEAN.replace("harbour", "har\xadbour").replace("ledger", "led\xad\nger"),
        CLEAN.replace("ffi", "ﬃ").replace("fl", "ﬂ"),
        CLEAN.replace("clerk", "cl\u200berk").replace("-", "\u2011"),
        unicodedata.normalize("NFD", CLEAN),
        f"\n\n{CLEAN}\n\f\x1a",
    ],
)
def test_text_as_people_save_it_reads_as_the_clean_one(read, saved):
    assert read(saved).text == CLEAN


def test_hard_wraps_are_undone_at_every_width():
    for width in range(24, 130):
        assert clean("\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)) == CLEAN, width


def test_indents_mark_paragraphs_in_wrapped_text():
    assert clean("\n".join(textwrap.fill(part, 72, initial_indent="    ") for part in PARAGRAPHS)) == CLEAN


@pytest.mark.parametrize(
    "heading", ["Tides\n", "Tides\n\n", "\tTides \n  \n", "Tides\n=====\n", "## Tides\n"]
)
@pytest.mark.parametrize("width", [60, 1000])
def test_heading_is_closed(heading, width):
    assert clean(heading + textwrap.fill(PARAGRAPHS[0], width)) == f"Tides.\n\n{PARAGRAPHS[0]}"


def test_heading_stays_apart_from_a_lower_case_name():
    assert clean("Overview\n\nrsync copies files.") == "Overview.\n\nrsync copies files."


def test_list_items_are_blocks():
    text = "Bring these:\n- a rope\n* dry socks\n• tea\n1. Leave early\n2) Come back."
    expected = ["Bring these:", "a rope.", "dry socks.", "tea.", "1. Leave early.", "2) Come back."]
    assert clean(text).split("\n\n") == expected


def test_sentence_carries_on_over_a_stray_blank_line():
    assert clean("The boat left at dawn,\n   \n  and came back.") == "The boat left at dawn, and came back."


def test_typeset_hyphens_follow_the_documents_own_spelling():
    text = "The harbour has a well-worn quay, and the har-\nbour master walks its well-\nworn stones."
    assert clean(text).endswith("the harbour master walks its well-worn stones.")


def test_meaningful_characters_are_kept():
    text = "In Łódź, ₹5 buys ½ m² of “felt” – or 👩‍🔬 -5 °C."
    assert clean(text) == text


@pytest.mark.parametrize("raw", [False, True])
def test_nothing_that_a_terminal_obeys_survives(raw):
    text = "\x1b[31mRed\x1b[0m \x1b]0;title\x07sky\x00 \u202eat\x9b n\x08night\ud800."
    assert document_from_text(text, raw=raw).text == "Red sky at night\ufffd."


def test_raw_text_is_taken_as_it_is(read):
    text = "# Tides\n\n  The  sea\nrose [ﬁve](feet)\n"
    assert read(text.replace("\n", "\r\n").encode("utf-8-sig"), raw=True).text == text


def test_gutenbergs_licence_is_left_out_and_nothing_else():
    def book(story):
        marker = "*** {} OF THE PROJECT GUTENBERG EBOOK TIDES ***\n"
        header = f"The Project Gutenberg eBook of Tides\nTerms.\n{marker.format('START')}"
        return f"{header}{story}\n{marker.format('END')}More terms, and news about new\neBooks.\n"

    document = document_from_text(f"{book('The sea rose.')}A note.\n{book('The sea fell.')}Another note.")
    assert document.text.split("\n\n") == ["The sea rose.", "A note.", "The sea fell.", "Another note."]
    assert document.locate(0) == ("line", 4)


def test_cleaning_twice_changes_nothing():
    generator = random.Random(5)
    pieces = [
        "the",
        "Sea",
        "rose",
        "1.",
        "-",
        "well-",
        "•",
        ",",
        ".",
        ":",
        '"',
        "é",
        "\xad",
        "---",
        "[1]",
        "#",
    ]
    gaps = [" ", " ", " ", "", "\n", "\n\n", "\t", "\r\n  "]
    for _ in range(3000):
        text = "Tide " + "".join(generator.choice(pieces) + generator.choice(gaps) for _ in range(25))
        once = clean(text)
        assert clean(once) == once, text


def test_words_are_located_on_the_lines_of_the_file():
    lines = ["", "Tides", "-----", ""]
    lines += [f"and the ﬁne word{number} goes on and on to the end of" for number in range(400)]
    document = document_from_text("\r\n".join(lines))
    assert document.locate(0) == ("line", 2)
    for number in range(0, 400, 21):
        assert document.locate(document.text.index(f"word{number} ")) == ("line", number + 5)
    assert document.locate(len(document.text)) == ("line", 404)


def test_string_has_the_limits_of_a_file():
    with pytest.raises(InputError, match="is empty"):
        document_from_text(" \n\x1b[0m")
    with pytest.raises(InputError, match="more than 50 MB"):
        document_from_text("é" * 25_000_001)


def test_seven_bit_japanese_is_not_taken_for_ascii(read):
    assert (
        read("港の理事会は北の桟橋を再建する。".encode("iso2022_jp")).text
        == "港の理事会は北の桟橋を再建する。"
    )


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("ibm866", "cp866", "Да."),
        ("iso-8859-15", "iso8859-15", "Pay €5."),
        ("us-ascii", "cp1252", "It’s €5."),
        ("gb2312", "gbk", "喆港口"),
        ("ks_c_5601-1987", "cp949", "똠 항구"),
        ("iso-2022-jp", "iso2022_jp", "港"),
        ("utf-16", "utf-16", "Łódź"),
        ("klingon", "cp1252", "café"),
    ],
)
def test_charset_in_a_header_counts(declared, encoding, text):
    data = text.encode(encoding)
    assert data.decode(encoding_of(data, declared).name) == text


MANUAL_PAGE = """TIDES(1)                     Harbour Tools                     TIDES(1)

NAME
       tides - print the day's high water

OPTIONS
   Units of height
       Heights are given above the chart datum, to the nearest tenth, unless
       one of these options says otherwise.

       --feet
              Give heights in feet

       metric
              Give heights in metres.

Harbour 2.1                    March 2025                      TIDES(1)
"""


def test_a_manual_page_has_its_headings_and_terms_and_no_running_head():
    page = document_from_text(MANUAL_PAGE)
    assert page.title == "TIDES(1)" and "Harbour" not in page.text
    assert [(page.text[start:end], level) for start, end, level in page.headings] == [
        ("NAME.", 1),
        ("OPTIONS.", 1),
        ("Units of height.", 2),
    ]
    assert page.text.endswith("--feet: Give heights in feet.\n\nmetric: Give heights in metres.")
    assert page.locate(page.text.index("metric")) == ("line", 14)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_manual_page_loses_only_the_hyphens_that_man_added(line_end):
    broken = "tenth, un\u2010\n       less one of the command-\n       line options"
    page = MANUAL_PAGE.replace("tenth, unless\n       one of these options", broken).replace("\n", line_end)
    assert "tenth, unless one of the command-line options says otherwise." in document_from_text(page).text


def test_hidden_labels_do_not_stand_before_a_title():
    page = document_from_text(f".. _fees:\n\nHarbour fees\n============\n\n{CLEAN}")
    assert page.title == "Harbour fees" and page.text == f"Harbour fees.\n\n{CLEAN}"
