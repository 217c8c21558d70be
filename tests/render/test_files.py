import json
import math
import re
import subprocess
import sys

import pytest

from beamcli import Document
from beamcli.errors import OutputError
from beamcli.render.beams import Trail
from beamcli.render.trace import FILE_SUFFIXES, open_trace
from beamcli.render.wording import places


def strict_events(path):
    return [json.loads(line, parse_constant=pytest.fail) for line in path.read_text("utf-8").splitlines()]


def test_a_reader_can_rebuild_the_result_from_the_commands_jsonl(cli, samples, tmp_path):
    trace = tmp_path / "trace.JSONL"
    run = cli("summarize", samples / "wiki-buffalo.txt", "--decay", "--json", "--trace-file", trace)
    result = json.loads(run.stdout)
    first, *steps, last = strict_events(trace)
    assert (first["version"], first["model"]) == (1, "google-t5/t5-small")
    assert (first["settings"]["beam"], first["settings"]["decay"]) == (4, True)
    beams = [([], 0.0)]
    for number, step in enumerate(steps, 1):
        assert (step["event"], step["step"], step["document"], step["passage"]) == (
            "step",
            number,
            result["id"],
            0,
        )
        pool = []
        for candidate in step["candidates"]:
            tokens, score = beams[candidate["parent"]]
            assert candidate["score"] == pytest.approx(score + math.log(candidate["p"]) * candidate["decay"])
            added = [] if candidate["token_id"] is None else [candidate["token_id"]]
            pool.append((tokens + added, candidate["score"]))
        beams = pool
    assert beams[0] == (result["token_ids"], result["score"])
    assert any(strike["reason"] for step in steps for strike in step["struck"])
    assert last["result"] == result


def test_jsonl_stays_strict_with_impossible_pieces_and_odd_names(play, scripted, tmp_path):
    events = scripted(lambda _: {"\u2028": 1.0, "▁b": 0}, name="caf\udce9\n.txt")
    first, step, *_ = strict_events(play(events, file=tmp_path / "trace.jsonl"))
    assert first["document"] == "caf\udce9\n.txt"
    assert [(one["piece"], one["score"]) for one in step["candidates"]] == [("\u2028", 0), ("▁b", None)]


def test_the_log_gives_each_beam_then_the_ranking(play, comeback, tmp_path):
    log = play(comeback, file=tmp_path / "trace.log").read_text("utf-8")
    assert log.split("\n\n")[3].splitlines() == [
        "step 2",
        "  beam 1  score -0.51083  a",
        "    0.40000000  ▁c",
        "    0.30000000  ▁d",
        "    entropy 1.000 bits",
        "  beam 2  score -0.91629  b",
        "    0.90000000  ▁e",
        "    0.10000000  ▁c",
        "    entropy 1.000 bits",
        "  candidates: 4",
        "     1  kept      score -1.02165  beam 2 + ▁e",
        "     2  kept      score -1.42712  beam 1 + ▁c",
        "     3  pruned    score -1.71480  beam 1 + ▁d",
        "     4  pruned    score -3.21888  beam 2 + ▁c",
    ]


def test_the_log_is_the_same_on_stderr_and_holds_every_strike(play, buffalo, tmp_path, capsys):
    log = play(buffalo, "log", tmp_path / "trace.log").read_text("utf-8")
    assert capsys.readouterr() == ("", log)
    assert log.count("struck by") == sum(len(step.struck) for step in buffalo[1:-1])


def test_the_rebuilt_winner_is_each_passages_result(long_run):
    trails = [Trail(index) for index in range(len(long_run[0].passages))]
    for step in long_run[1:-1]:
        trails[step.passage].follow(step)
    rebuilt = [[node.candidate.token_id for node in trail.beams[0].path()] for trail in trails]
    assert rebuilt == [passage.token_ids for passage in long_run[-1].summary.passages]


@pytest.mark.parametrize("suffix", FILE_SUFFIXES)
def test_an_interrupt_keeps_what_was_traced(comeback, tmp_path, suffix):
    trace = tmp_path / f"trace{suffix}"
    with pytest.raises(KeyboardInterrupt), open_trace(None, trace) as listener:
        for event in comeback[:3]:
            listener(event)
        raise KeyboardInterrupt
    assert re.search(r"(▁|\\u2581)d", trace.read_text("utf-8"))


@pytest.mark.parametrize("suffix", FILE_SUFFIXES)
def test_a_run_that_never_starts_leaves_the_folder_as_it_was(play, tmp_path, suffix):
    old = tmp_path / f"old{suffix}"
    old.write_text("an earlier trace")
    play([], file=old)
    play([], file=tmp_path / f"new{suffix}")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["an earlier trace"]


def test_a_file_that_cannot_be_written_is_refused_before_the_run(tmp_path):
    with pytest.raises(OutputError, match=r"cannot write the trace to .*missing"):
        open_trace(None, tmp_path / "missing" / "trace.log").__enter__()


def test_passages_are_placed_by_line():
    document = Document("notes", "One.\nTwo.\nThree.\nFour.\nFive.")
    assert places(document, [(0, 4)]) == "line 1"
    assert places(document, [(0, 4), (5, 10), (23, 28)]) == "lines 1-2, 5"


def test_the_constants_load_no_view():
    code = "import sys, beamcli.render.trace; print({'rich', 'numpy', 'beamcli.events'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
