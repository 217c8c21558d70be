import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
NEVER_FOR_ONE_DOCUMENT = {"torch", "transformers", "rich", "beamcli.parallel", "sqlite3", "lxml", "ray"}
# `-X importtime` misses import_module, so the modules are listed as the process leaves.
LIST_MODULES = """
import os, sys
from beamcli.cli import main

def leave(status, leave=os._exit):
    print("", *sys.modules, sep="\\n", file=sys.stderr, flush=True)
    leave(status)

sys.exit = os._exit = leave
main()
"""


def imported_by(*words):
    run = subprocess.run([sys.executable, "-c", LIST_MODULES, *words], capture_output=True, text=True)
    modules = set(run.stderr.splitlines())
    assert "click" in modules
    return run.returncode, modules


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("--help", 0),
        ("--version", 0),
        ("summarize -h", 0),
        ("summarize --beam 0", 2),
        ("batch x", 2),
        ("x", 2),
    ],
)
def test_help_and_usage_errors_import_nothing_heavy(words, status):
    actual, modules = imported_by(*words.split())
    assert actual == status
    assert not modules & {*NEVER_FOR_ONE_DOCUMENT, "numpy", "onnxruntime", "tokenizers", "huggingface_hub"}


def test_one_document_imports_only_what_it_uses(command, samples):
    status, modules = imported_by("summarize", "--max-length", "8", str(samples / "wiki-fox.txt"))
    assert status == 0
    assert not modules & NEVER_FOR_ONE_DOCUMENT


def test_raw_imports_nothing_that_chooses_sentences(command, samples):
    status, modules = imported_by("summarize", "--raw", "--max-length", "8", str(samples / "wiki-fox.txt"))
    assert status == 0
    assert "beamcli.summary.pipeline" in modules
    assert not modules & {"beamcli.summary.outline", "beamcli.summary.survey"}


def test_the_command_reference_is_current():
    run = subprocess.run(
        [sys.executable, ROOT / "scripts" / "command_docs.py", "--check"], capture_output=True
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs bash 4.4 or later")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("summ", "summarize"),
        ("batch --text", "--text-field"),
        ("summarize --input a --trace-style fu", "full"),
    ],
)
def test_bash_completes_commands_flags_and_choices(typed, offered):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    script = f"""
        eval "$(_BEAMCLI_COMPLETE=bash_source beamcli)"
        COMP_WORDS=(beamcli {typed}) COMP_CWORD={len(typed.split())}
        _beamcli_completion beamcli
        echo "${{COMPREPLY[@]}}"
    """
    run = subprocess.run(
        [shutil.which("bash"), "-c", script], capture_output=True, env={**os.environ, "PATH": path}
    )
    assert run.stdout.decode().split() == [offered]
