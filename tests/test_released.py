"""What was written for 0.1.0, or by it, still works. tests/batch carries its batch files on."""

import json
import runpy
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

import beamcli
from beamcli.events import Begin, End, Step
from beamcli.lab.reproduction import repeat_runs, temperature_figure, two_step_example

RELEASED = Path(__file__).parent / "released" / "0.1.0"


def stored(name):
    return [json.loads(line) for line in (RELEASED / name).read_text("utf-8").splitlines()]


def assert_holds(new, old):
    """Later releases may add fields."""
    if isinstance(old, dict):
        for name, value in old.items():
            assert_holds(new[name], value)
    elif isinstance(old, list):
        for ours, theirs in zip(new, old, strict=True):
            assert_holds(ours, theirs)
    else:
        assert new == (pytest.approx(old, abs=1e-3) if isinstance(old, float) else old)


def test_the_examples_of_its_manual_run(summarizer, samples, tmp_path, monkeypatch, capsys):
    shutil.copytree(samples, tmp_path / "reports")
    shutil.copy(samples / "wiki-fox.txt", tmp_path)
    shutil.copy(RELEASED / "trace.jsonl", tmp_path)
    (tmp_path / "notes.md").write_text("# Tides\n\nThe sea rose.")
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(RELEASED / "program.py"))
    printed = capsys.readouterr().out
    assert printed.startswith('"The quick brown fox jumps over the lazy dog" is')
    assert "\n1 is empty" in printed and "The sea rose. ('line', 1)" in printed
    assert names["found"].verdict == "pruned"
    assert len(names["beams"]) == len(stored("trace.jsonl")[-2]["candidates"])


def test_the_names_and_flags_of_its_manual_work(summarizer, samples):
    text = (samples / "news-story.txt").read_text("utf-8")[:900]
    options = beamcli.Options(
        **{"beam": 2, "greedy": False, "temperature": 2, "decay": True, "prompt": "summarize", "words": 30},
        **{
            "max_length": 60,
            "min_length": 5,
            "length_penalty": 0.5,
            "no_repeat": 3,
            "n_best": 2,
            "raw": False,
        },
    )
    begin, *steps, end = summarizer.events(text, options)
    assert (type(begin), {*map(type, steps)}, type(end)) == (Begin, {Step}, End)
    assert isinstance(end.summary, beamcli.Summary) and isinstance(begin.document, beamcli.Document)
    source = end.summary.citations[0].sources[0]
    assert (source.text, source.page) == (begin.document.text[source.start : source.end], None)

    (row,) = beamcli.compare(summarizer, text, beam=[1], reference=text[:200])
    assert isinstance(row, beamcli.Row) and row.to_json()["rouge"]["rougeLsum"] > 0.1
    assert all(part.match for part in (*two_step_example(), *temperature_figure()))
    texts = {name: beamcli.Document(name, text) for name in ("wiki-fox.txt", "wiki-buffalo.txt")}
    assert next(repeat_runs(summarizer, texts, check=True)).match is False
    for error in (beamcli.InputError, beamcli.ModelError, beamcli.OptionError):
        assert issubclass(error, beamcli.BeamcliError)


def test_its_trace_is_written_again_with_every_field(summarizer, samples, tmp_path):
    old = stored("trace.jsonl")
    document = beamcli.Document("-", (samples / "wiki-fox.txt").read_text("utf-8"))
    summarizer.trace(document, **old[0]["settings"]).save(tmp_path / "new.jsonl")
    assert_holds([json.loads(line) for line in (tmp_path / "new.jsonl").read_text().splitlines()], old)


def test_its_raw_batch_is_written_again_with_every_field(cli, tmp_path):
    shutil.copy(RELEASED / "corpus.jsonl", tmp_path)
    cli("batch", "corpus.jsonl", "--raw", "--output", "new.jsonl", cwd=tmp_path)
    new = [json.loads(line) for line in (tmp_path / "new.jsonl").read_text("utf-8").splitlines()]
    assert_holds(new, stored("batch-raw.jsonl"))


def test_every_field_of_its_default_batch_is_still_a_summarys():
    old = {name for line in stored("batch.jsonl") if "summary" in line for name in line}
    assert {"summary", "citations"} < old - {"batch"} <= {field.name for field in fields(beamcli.Summary)}
