"""The events as JSON Lines. docs/trace.md describes the format."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from beamcli.events import Begin, Probe
from beamcli.render.beams import BeamTurn, View
from beamcli.results import Summary

FORMAT_VERSION = 1


class JsonLinesView(View):
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write

    def begin(self, begin: Begin) -> None:
        self._save(
            event="begin",
            version=FORMAT_VERSION,
            model=begin.model,
            engine=begin.engine,
            settings=begin.options.in_force(),
            document=begin.document.id,
            passages=[{"spans": reading.spans, "tokens": reading.tokens} for reading in begin.passages],
        )

    def step(self, turn: BeamTurn) -> None:
        step = turn.step
        self._save(
            event="step",
            document=step.document,
            passage=step.passage,
            step=step.step,
            candidates=[candidate._asdict() for candidate in step.candidates],
            struck=[strike._asdict() for strike in step.struck],
            entropy=step.entropy,
            passed_over=[passed._asdict() for passed in step.passed_over],
            draws=[draw._asdict() for draw in step.draws],
        )

    def probe(self, probe: Probe) -> None:
        self._save(event="probe", **asdict(probe))

    def end(self, summary: Summary) -> None:
        self._save(event="end", document=summary.id, result=summary.to_json())

    def _save(self, **event: Any) -> None:
        self._write(strict_json(event) + "\n")


def strict_json(value: Any) -> str:
    """JSON in ASCII on one line, with null for a number that JSON cannot hold."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))
