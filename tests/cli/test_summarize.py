import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

SHORT = ("summarize", "--raw", "--max-length", "6")
NO_MODEL = ("--model", "docs")  # loading it would fail, with another message
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or devices")


def test_a_pipe_gets_only_the_summary(summarize, expected):
    run = summarize(input=Path("docs/a.txt").read_text())
    assert (run.returncode, run.stdout, run.stderr) == (0, expected["a.txt"] + "\n", "")


def test_several_files_are_labelled_in_the_order_typed(summarize, expected):
    run = summarize("docs/c.txt", "--input", "docs/a.txt", "-", input=Path("docs/b.txt").read_text())
    blocks = [("docs/c.txt", "c.txt"), ("docs/a.txt", "a.txt"), ("stdin", "b.txt")]
    assert run.stdout == "\n".join(f"==> {label} <==\n{expected[name]}\n" for label, name in blocks)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_bad_file_does_not_stop_the_rest(summarize, expected):
    Path("docs/b.txt").write_text("")
    run = summarize("--json", "docs")
    a, b, c = map(json.loads, run.stdout.splitlines())
    assert (a["summary"], c["summary"]) == (expected["a.txt"], expected["c.txt"])
    assert {"id", "summary", "score", "token_ids", "finish", "warnings"} <= set(a)
    assert set(b) == {"id", "error"}
    assert (run.returncode, run.stderr) == (1, f"error: {b['id']}: {b['error']}\n")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["wiki-fox.txt"], 1, "wiki-fox.txt: no such file; `beamcli samples`"),
        ([], 1, "stdin: is empty"),
        (["\x1b[2J.txt"], 1, "\\x1b[2J.txt: no such file"),
        (["-", "-"], 2, "only once"),
        (["docs", "--beam", "257"], 2, "from 1 to 256"),
        (["docs", "--beam", "four"], 2, "--beam"),
        (["docs", "--temperature", "nan"], 2, "--temperature"),
        (["docs", "--greedy", "--beam", "4"], 2, "--greedy"),
        (["docs", "--encoding", "klingon"], 2, "unknown encoding"),
        (["docs", "--output", "docs"], 1, "is a folder"),
        (["docs", "--output", "nowhere/out.txt"], 1, "does not exist"),
        (["docs", "--trace-file", "trace.pdf"], 2, ".jsonl"),
        (["docs", "--trace-file", "x.log", "--output", "./x.log"], 2, "two files"),
    ],
)
def test_bad_input_gets_one_line_before_the_model_loads(summarize, words, status, cause):
    run = summarize(*NO_MODEL, *words)
    assert (run.returncode, run.stdout) == (status, "")
    (line,) = run.stderr.splitlines()
    assert line.startswith("error: ")
    assert cause in line


def test_a_terminal_on_stdin_is_not_waited_for(on_terminal):
    status, screen = on_terminal("summarize")
    assert status == 2
    assert "no input" in screen


@posix_only
@pytest.mark.parametrize("flag", ["--output", "--trace-file"])
@pytest.mark.parametrize("route", ["name", "folder", "symlink", "hard link", "stdin"])
def test_an_input_is_never_overwritten(command, folder, flag, route):
    notes = Path("docs/notes.log")
    notes.write_text("Keep me.")
    target = Path("link.log") if "link" in route else notes
    if "link" in route:
        (target.symlink_to if route == "symlink" else target.hardlink_to)(notes)
    source = {"folder": "docs", "stdin": "-"}.get(route, notes)
    with notes.open() as stdin:
        run = subprocess.run([*command, *SHORT, source, flag, target], stdin=stdin, capture_output=True)
    assert run.returncode == 2
    assert b"would overwrite the input" in run.stderr
    assert notes.read_text() == "Keep me."


@posix_only
def test_output_is_replaced_only_by_a_run_that_gave_a_summary(summarize, expected, folder):
    real = Path("real.txt")
    real.write_text("yesterday's")
    real.chmod(0o600)
    Path("out.txt").symlink_to(real)
    for failing in (["missing.txt", "--json"], ["docs/a.txt", *NO_MODEL]):
        assert summarize(*failing, "--output", "out.txt").returncode == 1
        assert real.read_text() == "yesterday's"
    assert summarize("docs/a.txt", "--output", "out.txt").stdout == ""
    assert real.read_text() == expected["a.txt"] + "\n"
    assert real.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in folder.iterdir()) == ["docs", "out.txt", "real.txt"]


def test_stdout_sent_into_the_folder_is_not_read_as_a_document(command, folder):
    with Path("docs/all.txt").open("w") as stdout:
        assert subprocess.run([*command, *SHORT, "docs"], stdout=stdout).returncode == 0
    assert Path("docs/all.txt").read_text().count("==>") == 3


def test_a_trace_goes_to_stderr_and_to_its_file_for_every_document(summarize, expected):
    run = summarize("docs", "--json", "--trace-style", "log", "--trace-file", "t.jsonl")
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert [result["summary"] for result in results] == list(expected.values())
    events = [json.loads(line) for line in Path("t.jsonl").read_text("utf-8").splitlines()]
    assert {event["document"] for event in events if event["event"] == "step"} == {r["id"] for r in results}
    assert "step" in run.stderr.lower()


def test_on_a_terminal_one_document_is_traced_unless_asked_not_to_be(on_terminal, folder, expected):
    plain = expected["a.txt"] + "\r\n"
    _, screen = on_terminal(*SHORT, "docs/a.txt")
    assert screen.endswith(plain)
    assert screen.count("\n") > 6
    for flag in ("--no-trace", "--quiet"):
        assert on_terminal(*SHORT, "docs/a.txt", flag) == (0, plain)


def test_on_a_terminal_lines_break_between_words(on_terminal, cli, samples, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    words = ("summarize", str(samples / "wiki-fox.txt"), "--cite", "--no-trace")
    _, screen = on_terminal(*words)
    assert max(map(len, screen.splitlines())) <= 40
    assert screen.split() == cli(*words).stdout.split()


def test_on_a_terminal_several_documents_show_progress(on_terminal, folder):
    assert "3/3 documents" in on_terminal(*SHORT, "docs")[1]


def test_notes_go_to_stderr_unless_quiet(summarize):
    assert summarize("docs/a.txt", "--greedy", "--decay").stderr.startswith("note: --decay cannot change")
    assert summarize("docs/a.txt", "--greedy", "--decay", "--quiet").stderr == ""


def test_a_closed_pipe_ends_the_run_quietly(command, folder):
    for number in range(200):
        Path(f"docs/{number}.txt").write_text(Path("docs/a.txt").read_text())
    with subprocess.Popen([*command, *SHORT, "docs"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline().startswith(b"==> ")
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "words", [[*SHORT, "docs/a.txt"], [*SHORT, "docs", "-o", "/dev/full"], ["read", "docs/a.txt"]]
)
def test_a_full_disk_gets_one_line(command, folder, words):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*command, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    (line,) = run.stderr.splitlines()
    assert run.returncode == 1
    assert "No space left" in line


@posix_only
def test_ctrl_c_gives_130_even_while_stdin_is_being_read(command, folder):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, *SHORT, "docs/a.txt", "-"], **pipes) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        assert (run.stderr.read().strip(), run.wait()) == (b"", 130)
