"""A summary gives way only to a newer one of the same input, unless the user asks."""

import json
from pathlib import Path

OUT = Path("out.jsonl")


def test_a_renamed_field_costs_no_summary(batch, corpus):
    corpus.write(3)
    batch()
    before = OUT.read_bytes()
    corpus.write({"id": record["id"], "body": record["text"]} for record in corpus.lines("in.jsonl"))
    run = batch()
    assert run.returncode == 1
    assert "earlier summaries kept for ids that failed this time: 3" in run.stderr
    assert OUT.read_bytes() == before


def test_a_second_pipe_takes_over_an_id_only_when_asked(batch, corpus):
    first, second = (json.dumps(corpus.record(number)) for number in range(2))
    words = ("-", "--id-field", "")
    batch(*words, input=first)
    before = OUT.read_bytes()
    refused = batch(*words, input=second)
    assert refused.returncode == 1
    assert 'line 1: the id "-:1" has a summary of another text, from an earlier pipe' in refused.stderr
    assert OUT.read_bytes() == before
    asked = batch(*words, "--replace", input=second)
    assert (asked.returncode, asked.stderr) == (0, "note: out.jsonl: 1 summarized, 1 replaced\n")
    assert OUT.read_bytes() != before


def test_inputs_of_one_name_in_two_folders_are_different_inputs(batch, corpus):
    for number, month in enumerate(["may", "june"]):
        Path(month).mkdir()
        corpus.write([{**corpus.record(number), "id": 1}], f"{month}/in.jsonl")
        Path(month, "note.txt").write_text(corpus.record(number)["text"])
    batch("in.jsonl", "note.txt", output="../out.jsonl", cwd="may")
    before = OUT.read_bytes()
    run = batch("in.jsonl", "note.txt", output="../out.jsonl", cwd="june")
    assert "from may/in.jsonl" in run.stderr
    assert "from may/note.txt" in run.stderr
    assert OUT.read_bytes() == before


def test_an_input_moved_with_its_output_still_redoes_its_changed_texts(batch, corpus):
    Path("old").mkdir()
    corpus.write(1, "old/in.jsonl")
    batch(cwd="old")
    Path("old").rename("new")
    corpus.write([{**corpus.record(1), "id": "r0"}], "new/in.jsonl")
    run = batch(Path("new/in.jsonl").absolute(), output="new/out.jsonl")
    assert run.stderr == "note: new/out.jsonl: 1 summarized, 1 replaced\n"
