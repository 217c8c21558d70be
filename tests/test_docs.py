"""The README's and the library page's examples run as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.skipif(os.name == "nt", reason="the README's commands are for a POSIX shell")
def test_the_readmes_commands_run_in_an_empty_folder(summarizer, tmp_path):
    (commands,) = [block for block in blocks("README.md", "sh") if block.startswith("beamcli")]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", commands],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert '"The quick brown fox jumps over the lazy dog" is' in done.stdout
    assert len((tmp_path / "summaries.jsonl").read_bytes().splitlines()) == 3


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_examples_run(summarizer, samples, monkeypatch, capsys, page):
    monkeypatch.chdir(samples)
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out.startswith('"The quick brown fox jumps over the lazy dog" is')


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], anchor
