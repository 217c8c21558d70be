import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import beamcli

ROOT = Path(__file__).resolve().parent.parent

# A shell starts a background job deaf to Ctrl-C, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs other people's data in ../shared, which is not part of the project")
    return folder


@pytest.fixture(scope="session")
def news(shared):
    lines = (shared / "eval" / "news.jsonl").read_text("utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture(scope="session")
def summarizer():
    """The default model on the default engine."""
    return beamcli.Summarizer()


@pytest.fixture(scope="session")
def torch_summarizer():
    return beamcli.Summarizer(engine="torch")


@pytest.fixture(scope="session")
def command(summarizer):
    """The real command's words. The model is prepared first, so that no test sees first-use notes."""
    return [sys.executable, "-m", "beamcli"]


@pytest.fixture(scope="session")
def cli(command):
    """Runs the real command: `cli("summarize", path, input="text")`."""

    def run(*arguments, input="", **keywords):
        words = [*command, *map(str, arguments)]
        return subprocess.run(words, input=input, capture_output=True, encoding="utf-8", **keywords)

    return run
