import os
import subprocess

import pytest

TEXTS = {
    "a.txt": "The river rose overnight and the town closed both of its bridges. Crews worked until dawn.",
    "b.txt": "A bakery on the square won a prize for its rye bread. The owner thanked her neighbours.",
    "c.txt": "Astronomers found a comet that will pass the sun in March. It may be visible at dusk.",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with three documents in docs/."""
    (tmp_path / "docs").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "docs" / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def summarize(cli, folder):
    """The real command, with a short search whose wording no guard can change."""
    return lambda *words, **keywords: cli("summarize", "--raw", "--max-length", 6, *words, **keywords)


@pytest.fixture(scope="session")
def expected(summarizer):
    return {name: summarizer.summarize(text, raw=True, max_length=6).summary for name, text in TEXTS.items()}


@pytest.fixture
def on_terminal(command):
    """Runs the real command with a terminal for all three streams, and gives its status and the screen."""
    pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")

    def run(*words):
        screen, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm"}
        process = subprocess.Popen(
            [*command, *words], stdin=terminal, stdout=terminal, stderr=terminal, env=environment
        )
        os.close(terminal)
        shown = b""
        try:
            while block := os.read(screen, 65536):
                shown += block
        except OSError:
            pass  # how Linux says that the other end has closed
        os.close(screen)
        return process.wait(), shown.decode()

    return run
