import pytest

from beamcli.batch import json_lines

LINES = '{"id": "é", "text": "Café one."}\n{"id": 2, "text": "Two\u2028lines."}\n'


@pytest.mark.parametrize("name", ["in.jsonl", "export.json", "saved.txt"])
@pytest.mark.parametrize(
    "data",
    [
        LINES,
        LINES.rstrip(),
        LINES.replace("\n", "\r\n"),
        LINES.replace("\n", "\r"),
        "\n" + LINES.replace("\n", " \n\t\n"),
        "\ufeff" + LINES.replace("\n", "\n\ufeff"),
        LINES.replace(": 2,", ": 2.0,"),
        LINES.replace("\n", "\r\n").encode("utf-16"),
        LINES.encode("utf-16-be"),
    ],
)
def test_records_as_people_save_them_read_like_clean_ones(read, data, name):
    assert read(data, name) == [("é", "Café one."), (2, "Two\nlines.")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": 1, "text": "cut', "is not JSON"),
        (b"[1, 2]", "JSON array"),
        (b"12", "not a JSON object"),
        (b"[" * 100_000, "too deeply nested"),
        (b'{"name": 1, "text": "a"}', """no 'id' field, only ["name", "text"]"""),
        (b'{"id": null, "text": "a"}', "'id' is null"),
        (b'{"id": true, "text": "a"}', "'id' is true"),
        (b'{"id": NaN, "text": "a"}', "'id' is NaN"),
        (b'{"id": 1, "text": ["a"]}', "make it a string"),
        (b'{"id": 1, "text": " "}', "is empty"),
        (b'{"id": 1, "text": "caf\xe9"}', "--encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_names_its_cause_and_costs_only_itself(read, line, cause):
    (number, error), good = read(b"\n" + line + b'\n{"id": "next", "text": "Fine."}\n')
    assert number == 2
    assert cause in error
    assert good == ("next", "Fine.")


def test_encoding_can_be_named(read):
    assert read(b'{"id": 1, "text": "caf\xe9"}', encoding="cp1252") == [(1, "café")]


def test_records_without_ids_can_be_named_by_their_lines(read, tmp_path):
    assert read('\n{"text": "Fine."}', id_field="") == [(f"{tmp_path / 'in.jsonl'}:2", "Fine.")]


def test_an_over_long_line_is_passed_over_and_an_endless_one_ends_the_file(read, monkeypatch):
    monkeypatch.setattr(json_lines, "MAX_TEXT_BYTES", 1000)
    (number, error), *rest = read("x" * 5000 + "\n" + LINES)
    assert (number, len(rest)) == (1, 2)
    assert "is longer than" in error
    assert "no end in sight" in read("x" * 3_000_000 + "\n" + LINES)[-1][1]


@pytest.mark.parametrize(("text", "cause"), [("\n\n", "is empty"), ('[\n{"id": 1},\n{"id": 2}\n]', "jq -c")])
def test_a_file_with_no_records_gets_one_error(read, text, cause):
    ((_, error),) = read(text)
    assert cause in error
