import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).resolve().parents[2] / "benchmarks"
SOURCE = "Gerrard scored 12 goals at Wembley on Friday. The crowd cheered him. He thanked them all."


@pytest.mark.parametrize(
    ("summary", "fault"),
    [
        ("Gerrard, a former captain, says he didn't score 12 on Friday.", None),
        ("He thanked them all. He thanked them all.", "loop"),
        ("Gerrard scored at", "unfinished"),
        ("Gerrard thanked johnson.", "name"),
        ("Gerrrard scored.", "misspelt"),
        ("Gerrard scored 2 goals.", "number"),
        ("Gerrard scored on Monday.", "date"),
        ("Gerrard scored. the crowd cheered.", "lower start"),
        ("He scored at wembley.", "lower name"),
        ("He scored ⁇ goals.", "control"),
    ],
)
def test_each_fault_is_counted_as_itself(monkeypatch, summary, fault):
    monkeypatch.syspath_prepend(BENCHMARKS)
    faults = importlib.import_module("quality_faults").FAULTS
    assert [name for name, find in faults.items() if find(summary, SOURCE)] == ([fault] if fault else [])


def test_the_benchmark_scores_any_file_of_texts_and_references(tmp_path):
    path = tmp_path / "set.jsonl"
    path.write_text(json.dumps({"text": SOURCE + " It rained.", "reference": SOURCE}), "utf-8")
    command = [sys.executable, BENCHMARKS / "quality.py", path, "--system", "lead", "--system", "lexrank"]
    table = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert "| lead | 100.0 | 100.0 | 100.0 |" in table and "| lexrank |" in table
