import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

OUT = Path("out.jsonl")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def start(command, corpus):
    started = []

    def popen(source="in.jsonl", **keywords):
        words = [*command, "batch", source, "--output", OUT, *corpus.flags]
        started.append(subprocess.Popen(words, stderr=subprocess.PIPE, text=True, **keywords))
        return started[-1]

    yield popen
    for process in started:
        process.kill()
        process.wait()


def wait_for_lines(path, count, process):
    deadline = time.monotonic() + 120
    while not (path.exists() and path.read_bytes().count(b"\n") >= count):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_files_folders_and_records_give_what_the_library_gives(batch, corpus, summarizer):
    texts = [corpus.record(number)["text"] for number in range(4)]
    Path("docs").mkdir()
    Path("docs/a.txt").write_text(texts[0])
    corpus.write([{"key": 7, "body": texts[1]}], "docs/b.JSONL")
    Path("c.txt").write_text(texts[2])
    words = ("docs", "c.txt", "-", "--text-field", "body", "--id-field", "key")
    piped = json.dumps({"key": "piped", "body": texts[3]})

    run = batch(*words, input=piped, output="docs/out.jsonl")
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "note: docs/out.jsonl: 4 summarized\n")
    lines = corpus.lines("docs/out.jsonl")
    assert [line["id"] for line in lines] == [str(Path("docs/a.txt")), 7, "c.txt", "piped"]
    alone = [summarizer.summarize(text, raw=True, max_length=8).summary for text in texts]
    assert [line["summary"] for line in lines] == alone

    again = batch("./docs/", *words[1:], input=piped, output="docs/out.jsonl")
    assert "0 summarized, 4 already done" in again.stderr
    assert corpus.lines("docs/out.jsonl") == lines
    assert sorted(path.name for path in Path("docs").iterdir()) == ["a.txt", "b.JSONL", "out.jsonl"]


def test_bad_lines_are_reported_by_number_while_the_rest_go_on(batch, corpus):
    first, last = (json.dumps(corpus.record(number)) for number in range(2))
    too_long = json.dumps({"id": "long", "text": "word " * 5000})
    Path("in.jsonl").write_text("\n".join([first, "", "{oops", first, '{"id": "x"}', too_long, last]))
    run = batch()
    assert run.returncode == 1
    causes = ["3: is not JSON", '4: repeats the id "r0" of line 1', "5: has no 'text' field", "6: more than"]
    for line, cause in zip(run.stderr.splitlines()[:-1], causes, strict=True):
        assert line.startswith(f"error: in.jsonl: line {cause}")
    outcomes = [(line["id"], "summary" in line) for line in corpus.lines()]
    failed = [(id, False) for id in ("in.jsonl:3", "in.jsonl:4", "x", "long")]
    assert outcomes == [("r0", True), *failed, ("r1", True)]


@posix_only
def test_killed_at_several_points_it_ends_as_an_unbroken_run_does(batch, corpus, start):
    corpus.write(160)
    batch(output="unbroken.jsonl")
    for more, blow in [(1, signal.SIGKILL), (3, signal.SIGINT), (6, signal.SIGTERM), (11, signal.SIGKILL)]:
        written = OUT.read_bytes().count(b"\n") if OUT.exists() else 0
        process = start()
        wait_for_lines(OUT, written + more, process)
        process.send_signal(blow)
        assert process.wait() == (130 if blow == signal.SIGINT else -blow)
        assert process.stderr.read().strip() == ""
    os.truncate(OUT, OUT.stat().st_size - 50)
    assert batch().returncode == 0
    corpus.assert_same_results(OUT, "unbroken.jsonl")


@posix_only
def test_killed_while_redoing_changed_texts_it_doubles_nothing(batch, corpus, start):
    corpus.write(40)
    batch()
    corpus.write({**corpus.record(number + 1), "id": f"r{number}"} for number in range(40))
    batch(output="unbroken.jsonl")
    process = start()
    wait_for_lines(Path(".out.jsonl.redo"), 5, process)
    process.kill()
    process.wait()
    assert [line["id"] for line in corpus.lines()] == [f"r{number}" for number in range(40)]
    assert "already done" in batch().stderr
    corpus.assert_same_results(OUT, "unbroken.jsonl")


@posix_only
def test_after_a_full_disk_it_carries_on(batch, corpus):
    import resource

    corpus.write(20)
    batch(output="unbroken.jsonl")
    full = batch(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    assert full.returncode == 1
    assert full.stderr.startswith("error: cannot write out.jsonl")
    assert 0 < len(corpus.lines()) < 20
    assert batch().returncode == 0
    corpus.assert_same_results(OUT, "unbroken.jsonl")


@posix_only
def test_a_slow_pipe_gets_its_results_at_once_and_keeps_a_second_batch_out(batch, corpus, start):
    corpus.write(1)
    process = start("-", stdin=subprocess.PIPE)
    for number in range(2):
        print(json.dumps(corpus.record(number)), file=process.stdin, flush=True)
        wait_for_lines(OUT, number + 1, process)
    second = batch()
    assert second.returncode == 1
    assert "another batch is writing" in second.stderr
    process.send_signal(signal.SIGINT)
    assert (process.wait(), process.stderr.read().strip()) == (130, "")


def test_other_settings_are_refused_by_name(batch, corpus):
    corpus.write(2)
    batch()
    before = OUT.read_bytes()
    run = batch("in.jsonl", "--beam", "2")
    assert run.returncode == 1
    assert "--beam was 4, now 2" in run.stderr
    assert batch("in.jsonl", "--beam", "4", "--engine", "torch", "--threads", "1").returncode == 0
    assert OUT.read_bytes() == before


@pytest.mark.parametrize(
    ("source", "output"), [("in.jsonl", "./in.jsonl"), (".", "in.jsonl"), ("in.jsonl", "-")]
)
def test_an_input_or_a_stream_is_refused_as_the_output(batch, corpus, source, output):
    corpus.write(2)
    before = Path("in.jsonl").read_bytes()
    run = batch(source, output=output)
    assert run.returncode in (1, 2)
    assert len(run.stderr.splitlines()) == 1
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("in.jsonl", before)]


@posix_only
def test_ten_times_the_records_take_no_more_memory(command, corpus):
    # A child's peak starts from its parent's size, so a small process stands between pytest and the command.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )

    def peak(count):
        corpus.write({"id": n, "text": f"The bridge shut on day {n}."} for n in range(count))
        words = [*command, "batch", "in.jsonl", "-o", f"{count}.jsonl", "--raw", "--max-length", "1"]
        return int(subprocess.check_output([sys.executable, "-c", measure, *words]))

    assert peak(200) < 1.1 * peak(20)
