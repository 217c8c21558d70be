import json
from pathlib import Path

import pytest

from beamcli import InputError
from beamcli.batch import corpus as reading
from beamcli.batch.records import Fields

PLACES = ("harbour", "library", "bridge", "market", "school", "theatre", "museum")
EVENTS = (
    "closed for repairs",
    "opened after a long delay",
    "was flooded by the storm",
    "won a national prize",
)


class Corpus:
    """Short records in in.jsonl, and ways to read what batch makes of them."""

    flags = ("--raw", "--max-length", "8")

    @staticmethod
    def record(number):
        event = f"The {PLACES[number % 7]} {EVENTS[number % 4]} on day {number}."
        return {
            "id": f"r{number}",
            "text": f"{event} The mayor said that the town would pay. " * (1 + number % 3),
        }

    def write(self, records, name="in.jsonl"):
        records = map(self.record, range(records)) if isinstance(records, int) else records
        Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))

    @staticmethod
    def lines(name="out.jsonl"):
        return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]

    def assert_same_results(self, name, reference):
        """The same ids and tokens in the same order, with scores within 1e-3."""
        got, wanted = self.lines(name), self.lines(reference)
        for field in ("id", "token_ids", "error"):
            assert [line.get(field) for line in got] == [line.get(field) for line in wanted]
        scores = [line.get("score", 0) for line in wanted]
        assert [line.get("score", 0) for line in got] == pytest.approx(scores, abs=1e-3)


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Corpus()


@pytest.fixture
def batch(cli, corpus):
    def run(*words, output="out.jsonl", **keywords):
        return cli("batch", "--output", output, *corpus.flags, *(words or ["in.jsonl"]), **keywords)

    return run


@pytest.fixture
def read(tmp_path):
    """Each entry of a file as its id and text, or as its line and error."""

    def outcome(entry):
        try:
            return entry.id, entry.load().text
        except InputError as error:
            return entry.place and entry.place.number, str(error)

    def entries(data, name="in.jsonl", id_field="id", encoding=None):
        path = tmp_path / name
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        corpus = reading.Corpus(
            inputs=[str(path)], fields=Fields("text", id_field), format=None, encoding=encoding, raw=True
        )
        return [outcome(entry) for entry in corpus.entries(tmp_path / "out.jsonl")]

    return entries
