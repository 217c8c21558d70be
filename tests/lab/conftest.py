import json
from itertools import count

import pytest


@pytest.fixture(scope="session")
def fox(samples):
    return (samples / "wiki-fox.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def story(samples):
    """The first paragraphs of the news story: enough to summarize, and quick to encode."""
    return "\n\n".join((samples / "news-story.txt").read_text("utf-8").split("\n\n")[:3])


@pytest.fixture
def story_file(story, tmp_path):
    path = tmp_path / "story.txt"
    path.write_text(story, "utf-8")
    return path


@pytest.fixture(scope="session")
def long_text(samples):
    return "\n\n".join(path.read_text("utf-8") for path in sorted(samples.glob("*.txt")))


@pytest.fixture(scope="session")
def records():
    """The objects that a `--json` run printed."""
    return lambda run: [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture(scope="session")
def refused():
    """Checks that a run failed with one line that holds `words`."""

    def check(run, status, words):
        assert (run.returncode, run.stderr.count("\n")) == (status, 1), run.stderr
        assert words in run.stderr

    return check


@pytest.fixture(scope="session")
def parting():
    """The first step at which two different sequences differ."""
    return lambda ours, theirs: next(step for step in count(1) if ours[:step] != theirs[:step])
