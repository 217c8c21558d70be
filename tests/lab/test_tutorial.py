"""Runs the tutorial's commands in order, and holds them to the output that it shows."""

import re
import shlex

import pytest

_NUMBER = re.compile(r"-?\d+\.\d+")
_TIME = re.compile(r"\d+\.\d\d s\b")


def transcript(page):
    """Each command, with the stretches of output between the `...` lines that follow it."""
    for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL):
        for entry in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, output = entry.partition("\n")
            yield shlex.split(command), re.split(r"^ *\.\.\.$", output, flags=re.MULTILINE)


def flattened(text):
    return " ".join(_TIME.sub("TIME", text).replace("─", " ").split())


def test_the_tutorial_shows_what_its_commands_print(cli, samples, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    entries = list(transcript((samples.parent / "docs" / "tutorial.md").read_text("utf-8")))
    assert {words[1] for words, _ in entries} == {"samples", "summarize", "complete", "compare", "explain"}
    for words, stretches in entries:
        run = cli(*words[1:], cwd=tmp_path)
        assert run.returncode == 0, run.stderr
        printed = flattened(run.stderr + run.stdout)
        for stretch in map(flattened, stretches):
            # The last digit shown can round either way on another processor.
            found = re.search(f"({_NUMBER.pattern})".join(map(re.escape, _NUMBER.split(stretch))), printed)
            assert found, f"{shlex.join(words)} no longer prints: {stretch}\n{run.stderr}{run.stdout}"
            for shown, actual in zip(_NUMBER.findall(stretch), found.groups(), strict=True):
                last_place = 10 ** -len(shown.partition(".")[2])
                assert float(actual) == pytest.approx(float(shown), abs=1.5 * last_place), stretch
