import tracemalloc
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from beamcli.batch import tables
from beamcli.batch.records import Fields

TABLE = 'id,text,year\n007,"The café said ""no"", twice.",1999\nb,"It cost £5;\nthat’s all.",2000\n'
SEMICOLONS = 'id;text;year\n007;"The café said ""no"", twice.";1999\nb;"It cost £5;\nthat’s all.";2000\n'
TABS = 'id\ttext\tyear\n007\tThe café said "no", twice.\t1999\nb\t"It cost £5;\nthat’s all."\t2000\n'
CLEAN = [("007", 'The café said "no", twice.'), ("b", "It cost £5;\nthat’s all.")]
SAVED = {
    "clean": TABLE,
    "no last line end": TABLE.rstrip(),
    "crlf": TABLE.replace("\n", "\r\n"),
    "cr": TABLE.replace("\n", "\r"),
    "byte-order mark": TABLE.encode("utf-8-sig"),
    "utf-16": TABS.encode("utf-16"),
    "utf-16 with no mark": TABLE.encode("utf-16-be"),
    "cp1252": TABLE.encode("cp1252"),
    "cp1252 only after a megabyte": TABLE.replace("007", (" " * 999 + "\n") * 1100 + "007").encode("cp1252"),
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\n" + SEMICOLONS,
    "titles": "Text;;\nExported, by hand;2024;\n;;\n" + SEMICOLONS,
    "empty rows": "\n" + TABLE.replace("\nb", "\n,,\n\nb") + ",,\n",
    "header's case and space": TABLE.replace("id,text,year", ' ID , "Text ","Year\nmade"'),
    "trailing delimiters": TABLE.replace("1999", "1999,,").replace(",2000", ""),
    "two files joined": TABLE.replace("\nb", "\n\ufeffid,text,year\nb"),
}


@pytest.mark.parametrize("how", SAVED)
def test_tables_as_people_save_them_read_like_the_clean_one(read, how):
    assert read(SAVED[how], "in.CSV") == CLEAN


def test_excels_unicode_text_is_a_table_and_prose_is_not(read):
    assert read(TABS.encode("utf-16"), "in.txt") == CLEAN
    assert len(read("Text, id and all.\nMore, of it.\nYet, more.\n", "in.txt")) == 1


def test_tsv_with_no_quoting_keeps_its_quotes(read):
    texts = ['"No," he said.', '"Never closed.', "Plain."]
    rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert [text for _, text in read(f"id\ttext\n{rows}", "in.tsv")] == texts


def test_one_column_is_not_split_and_is_named_by_its_rows(read, tmp_path):
    name = tmp_path / "in.csv"
    rows = read('text\n"One,\ntwo."\nThree, four; five.\n', name, id_field="")
    assert rows == [(f"{name}:2", "One,\ntwo."), (f"{name}:3", "Three, four; five.")]


def test_a_huge_cell_is_read_whole_and_one_past_the_limit_is_refused(read, monkeypatch):
    text = "A sentence.\n" * 200_000 + "End."
    assert read(f'id,text\na,"{text}"\n', "in.csv") == [("a", text)]
    monkeypatch.setattr(tables, "MAX_TEXT_BYTES", 1000)
    assert "row 2 is longer than" in read(f'id,text\na,"{text}"\n', "in.csv")[0][1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"a,One, two.", "has 3 cells, and the header 2"),
        (b'a,"Never closed.', "quote that is not closed"),
        (b'a,"No," he said.', "or text after one"),
        (b",No id.", "its 'id' is \"\""),
        (b"a", "its 'text' cell is empty"),
        (b"a,caf\xe9", "bytes that do not decode"),
    ],
)
def test_a_bad_row_names_its_cause_and_costs_only_itself(read, row, cause):
    (number, error), *good = read(b'id,text\n\n%b\nb,Fine.\nc,"Too."\n' % row, "in.csv", encoding="utf-8")
    assert number == 3
    assert cause in error
    assert good == [("b", "Fine."), ("c", "Too.")]


def test_a_bare_comma_does_not_push_text_into_an_empty_column(read):
    good, (_, error) = read("id,text,note\na,One.,\nb,One, two.,\n", "in.csv")
    assert good == ("a", "One.")
    assert "has 4 cells" in error


def workbook():
    with zipfile.ZipFile(data := BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "id_field", "cause"),
    [
        ("Report\nid;body\na;One.\n", "id", """no 'text' column, only ["id", "body"]"""),
        ("key,text\na,One.\n", "id", 'name one with --id-field, or ""'),
        ("type,body\ntext,One.\ntext,Two.\n", "", "no 'text' column"),
        ("id,text,text\na,One.,Two.\n", "id", "2 columns named 'text'"),
        ("id,text\n,\n", "id", "no rows"),
        ("\n", "id", "is empty"),
        (workbook(), "id", "is a spreadsheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_that_cannot_be_used_gets_one_error(read, data, id_field, cause):
    ((_, error),) = read(data, "in.csv", id_field=id_field)
    assert cause in error


def test_ten_times_the_rows_take_no_more_memory(tmp_path):
    def peak(rows):
        path = tmp_path / "in.csv"
        path.write_text("id,text\n" + f"a,{'word ' * 2000}\n" * rows)
        tracemalloc.start()
        try:
            entries = tables.read_table(str(path), Fields("text", "id"), encoding=None, raw=True)
            assert sum(1 for _ in entries) == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) + 1_000_000 > peak(3000)


def test_a_table_gives_what_the_same_json_lines_give_and_carries_on(batch, corpus):
    corpus.write(3)
    batch(output="reference.jsonl")
    rows = "".join(f"{record['id']};{record['text']}\r\n" for record in corpus.lines("in.jsonl"))
    words = ("in.csv", "--text-field", "body", "--id-field", "key")
    Path("in.csv").write_bytes(f"Key;Body\r\n{rows}".encode("utf-16"))
    assert batch(*words).returncode == 0
    corpus.assert_same_results("out.jsonl", "reference.jsonl")

    Path("in.csv").write_text(f"key,body\n{rows.replace(';', ',')}r0,Again.\n", newline="")
    assert batch(*words).stderr.splitlines() == [
        'error: in.csv: row 5: repeats the id "r0" of row 2; give each its own',
        "note: out.jsonl: 0 summarized, 3 already done, 1 failed",
    ]


def test_a_guessed_encoding_is_named_on_the_rows_that_it_bears_on(tmp_path):
    (path := tmp_path / "in.csv").write_bytes(f"{TABLE}c,Plain words.,2001\n".encode("cp1252"))
    entries = tables.read_table(str(path), Fields("text", "id"), encoding=None, raw=True)
    assert ["--encoding" in "".join(entry.load().warnings) for entry in entries] == [True, True, False]
