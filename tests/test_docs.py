"""The manual's examples run as written, and print what it shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
_EXAMPLE = re.compile(r"^```(sh|console|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# These install something, or need a network, a cluster, a GPU or other people's data.
_NEEDS_MORE = re.compile(r"\binstall |--original|--ray|--device cuda|benchmarks/")
_NUMBER = re.compile(r"-?\d+\.\d+")
_TIME = re.compile(r"\d+\.\d\d s\b")


def examples(page):
    found = _EXAMPLE.findall((ROOT / page).read_text("utf-8"))
    return [(language, code) for language, code in found if not _NEEDS_MORE.search(code)]


def shell(commands):
    """All that the commands print."""
    own = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "COLUMNS": "80",
        "PYTHONIOENCODING": "utf-8",
    }
    if "cache --clear" in commands:
        own["BEAMCLI_CACHE"] = "cache"  # not the developer's own
    words = ["bash", "-eo", "pipefail", "-c", commands]
    done = subprocess.run(words, env=os.environ | own, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{commands}\n{done.stderr}"
    return done.stderr + done.stdout


def flattened(text):
    return " ".join(_TIME.sub("TIME", text).replace("─", " ").split())


def check_transcript(transcript):
    """Each command prints the stretches of output that stand between `...` lines under it."""
    for entry in re.split(r"^\$ ", transcript.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, output = entry.partition("\n")
        printed = flattened(shell(command))
        for stretch in map(flattened, re.split(r"^ *\.\.\.$", output, flags=re.MULTILINE)):
            # The last digit shown can round either way on another processor.
            found = re.search(f"({_NUMBER.pattern})".join(map(re.escape, _NUMBER.split(stretch))), printed)
            assert found, f"{command} no longer prints: {stretch}\n{printed}"
            for shown, actual in zip(_NUMBER.findall(stretch), found.groups(), strict=True):
                last_place = 10 ** -len(shown.partition(".")[2])
                assert float(actual) == pytest.approx(float(shown), abs=1.5 * last_place), stretch


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)))
def test_a_pages_examples_run_in_order(summarizer, samples, tmp_path, monkeypatch, capsys, page):
    if any("| jq " in code for _, code in examples(page)) and not shutil.which("jq"):
        pytest.skip("needs jq")
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names, printed = {}, ""
    for language, code in examples(page):
        if language == "console":
            check_transcript(code)
        elif language == "sh":
            printed += shell(code)
        else:
            exec(code, names)
    if page in ("README.md", "docs/library.md"):
        assert capsys.readouterr().out.startswith('"The quick brown fox jumps over the lazy dog" is')
    if page == "README.md":
        assert '"The quick brown fox jumps over the lazy dog" is' in printed
        assert len(Path("summaries.jsonl").read_bytes().splitlines()) == 3


def test_the_pages_that_teach_by_example_have_examples_to_run():
    teaching = {f"docs/{name}.md" for name in ("batch", "documents", "lab", "library", "trace", "tutorial")}
    assert {"README.md", *teaching} <= set(filter(examples, PAGES))


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / name for name in (*PAGES, "CHANGELOG.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], anchor
