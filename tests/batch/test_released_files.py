"""Output that an earlier release wrote is carried on by the command that made it."""

import json
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
OWN_WORDS = "the model's own words"


@pytest.fixture
def carry_on(cli, corpus):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    return lambda output, *flags, input="corpus.jsonl": cli("batch", input, "--output", output, *flags)


def add(record):
    with Path("corpus.jsonl").open("a") as file:
        print(json.dumps(record), file=file)


def test_default_summaries_stay_with_one_note_and_new_ones_join_them(carry_on, corpus):
    add(corpus.record(2))
    for counts in ("1 summarized, 3 already done", "0 summarized, 4 already done"):
        run = carry_on("batch.jsonl")
        assert counts in run.stderr
        (note,) = [line for line in run.stderr.splitlines() if OWN_WORDS in line]
        assert "(3 here)" in note
        assert Path("batch.jsonl").read_bytes().startswith((RELEASED / "batch.jsonl").read_bytes())
    assert corpus.lines("batch.jsonl")[-1]["batch"]["settings"]["paraphrase"] is False
    assert "--paraphrase was off, now on" in carry_on("batch.jsonl", "--paraphrase").stderr

    assert note.endswith("name another --output")
    redone = carry_on("quoted.jsonl")
    assert "4 summarized" in redone.stderr
    assert OWN_WORDS not in redone.stderr


@pytest.mark.parametrize(("name", "flag"), [("batch.jsonl", "--paraphrase"), ("batch-raw.jsonl", "--raw")])
def test_a_mode_that_has_not_changed_carries_on_with_no_note(carry_on, corpus, name, flag):
    add(corpus.record(2))
    for counts in ("1 summarized, 3 already done", "0 summarized, 4 already done"):
        run = carry_on(name, flag)
        assert counts in run.stderr
        assert "0.1.0" not in run.stderr
        assert Path(name).read_bytes().startswith((RELEASED / name).read_bytes())


@pytest.mark.parametrize(
    ("flags", "difference"),
    [
        (["--beam", "2"], "(--beam was 4, now 2)"),
        (["--no-repeat", "0"], "(--no-repeat was 3, now 0)"),
        (["--about", "cost"], "(--about was not given, now 'cost')"),
        (["--raw"], "--raw was off, now on"),
    ],
)
def test_a_real_difference_is_refused_by_name(carry_on, flags, difference):
    run = carry_on("batch.jsonl", *flags)
    assert run.returncode == 1
    assert difference in run.stderr
    assert Path("batch.jsonl").read_bytes() == (RELEASED / "batch.jsonl").read_bytes()


def test_its_own_input_redoes_a_changed_text_and_another_input_does_not(carry_on, corpus):
    first, *rest = corpus.lines("corpus.jsonl")
    changed = {**corpus.record(1), "id": first["id"]}
    corpus.write([changed], "other.jsonl")
    assert "add --replace" in carry_on("batch-raw.jsonl", "--raw", input="other.jsonl").stderr
    assert Path("batch-raw.jsonl").read_bytes() == (RELEASED / "batch-raw.jsonl").read_bytes()

    corpus.write([changed, *rest], "corpus.jsonl")
    assert "1 summarized, 1 replaced, 2 already done" in carry_on("batch-raw.jsonl", "--raw").stderr
