import json
import math
import shlex
import shutil
from dataclasses import replace

import pytest

from beamcli.lab.article.published import RUNS
from beamcli.lab.article.reproduction import matches
from beamcli.results import Summary


def test_the_recorded_runs_are_the_published_ones(shared):
    published = map(json.loads, (shared / "article" / "runs.jsonl").read_text("utf-8").splitlines())
    for run, record in zip(RUNS, published, strict=True):
        assert (run.name, run.file, run.summary) == (record["name"], record["input"], record["summary"])
        assert run.score == record.get("score")
        for setting in ("beam", "temperature", "decay", "prompt"):
            assert run.options.in_force()[setting] == record[setting]


def test_the_articles_texts_give_the_articles_results(cli, shared):
    run = cli("reproduce", "--corpora", shared / "article")
    assert (run.returncode, run.stderr) == (0, "")
    assert "6 of 6 runs match" in run.stdout
    assert "-15.394" in run.stdout


def test_a_match_needs_the_text_and_the_score():
    run = RUNS[1]
    same = Summary(
        id="", summary=run.summary, score=run.score + 9e-4, token_ids=[], finish="eos", warnings=[]
    )
    assert matches(run, same)
    assert not matches(run, replace(same, score=run.score + 2e-3))
    assert not matches(run, replace(same, summary=run.summary[:-1]))


def test_other_texts_are_a_mismatch_and_each_printed_command_repeats_its_run(cli, records, story_file):
    folder = story_file.parent / "it's $HOME [red]"
    folder.mkdir()
    for name in ("wiki-fox.txt", "wiki-buffalo.txt"):
        shutil.copy(story_file, folder / name)
    run = cli("reproduce", "--corpora", folder, "--json")
    runs = records(run)[:6]
    assert run.returncode == 1
    assert "not byte for byte the article's text" in run.stderr
    assert [record["match"] for record in runs] == [False] * 6
    for record in (runs[0], runs[5]):
        (again,) = records(cli(*shlex.split(record["command"])[1:], "--json"))
        assert again["token_ids"] == record["token_ids"]
        assert again["score"] == pytest.approx(record["score"], abs=1e-3)


def test_on_the_samples_no_match_is_claimed(cli, tmp_path):
    run = cli("reproduce", cwd=tmp_path)
    assert run.returncode == 0
    assert run.stdout.count("$ beamcli summarize") == 6
    assert "beamcli samples --original" in run.stdout
    assert not any(word in run.stdout for word in ("matches", "published", "DIFFERS"))
    for figure in (
        "0.8257",
        "0.4727",
        "0.2678",
        "0.1869",
        "0.1536",
        f"{math.log(0.24):.5f}",
        f"{math.log(0.36):.5f}",
    ):
        assert figure in run.stdout


def test_a_folder_without_the_texts_says_how_to_get_them(cli, refused, tmp_path):
    refused(cli("reproduce", "--corpora", tmp_path), 1, "samples --original")
