"""Writes the page, and then each search and document as a block of JSON for its script to read."""

import base64
import hashlib
from collections.abc import Callable
from importlib.resources import files
from string import Template
from typing import Any

from beamcli.events import Begin, Candidate, Probe
from beamcli.render import wording
from beamcli.render.beams import BeamTurn, Survivor, Trail, View, spelt
from beamcli.render.jsonl import strict_json
from beamcli.render.outcome import closest_calls, narrowest_escape
from beamcli.render.page.texts import source_runs, summary_runs
from beamcli.render.summaries import proof_in_words
from beamcli.render.text import visible
from beamcli.results import Failure, Summary

_SCRIPTS = ("dom.js", "search.js", "tree.js", "details.js", "texts.js", "main.js")
_CUT_SHORT = "The run stopped before it had a summary."
_CALLS = 5
_DECIMALS = 5


class PageView(View):
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._started = False
        self._begin: Begin | None = None
        self._trail: Trail | None = None
        self._steps: list[str] = []
        self._winners: list[Survivor] = []
        self._probes: list[Probe] = []
        self._failures: list[Failure] = []

    def begin(self, begin: Begin) -> None:
        self.close()
        if not self._started:
            self._write(_page())
        self._started, self._begin, self._winners, self._probes = True, begin, [], []

    def probe(self, probe: Probe) -> None:
        self._probes.append(probe)

    def fail(self, failure: Failure) -> None:
        self._failures.append(failure)

    def begin_passage(self, begin: Begin, trail: Trail) -> None:
        self._trail, self._steps = trail, []

    def step(self, turn: BeamTurn) -> None:
        step, lost = turn.step, set(turn.knocked_out())
        pool = [(*_row(candidate), candidate.toll, int(candidate in lost)) for candidate in step.candidates]
        struck = [
            (one.parent, visible(one.piece), one.p, one.guard, visible(one.reason))
            for one in turn.step.struck
        ]
        self._steps.append(
            strict_json(
                {
                    "pool": pool,
                    "struck": struck,
                    "passed": [(one.parent, visible(one.piece), one.p) for one in step.passed_over],
                    "entropy": [bits and round(bits, 3) for bits in step.entropy],
                    "draws": [
                        (beam.number - 1, visible(wording.drawn(*draw)))
                        for beam in turn.beams
                        for draw in beam.draws
                    ],
                }
            )
        )

    def end_passage(self, trail: Trail) -> None:
        winner = trail.beams[0]
        escape = narrowest_escape(winner)
        hindsight = {
            "calls": [
                {"step": node.step, "rival": node.rival and [visible(node.rival.piece or ""), node.rival.p]}
                for node in closest_calls(winner, _CALLS)
            ],
            "escape": escape and {"step": escape[0].step, "lead": escape[1]},
        }
        self._trail = None
        self._winners.append(winner)
        self._block("search", f"[{strict_json(hindsight)}, [{','.join(self._steps)}]]")

    def end(self, summary: Summary) -> None:
        self._document(summary)

    def close(self) -> None:
        """Save what there is of a document that did not reach its end."""
        if self._trail:
            self.end_passage(self._trail)
        self._document(None)
        while self._started and self._failures:
            failure = self._failures.pop(0)
            self._block("failure", strict_json(visible(f"{failure.id}: {failure.error}")))

    def _document(self, summary: Summary | None) -> None:
        begin, self._begin = self._begin, None
        if begin is None:
            return
        passages = summary.passages if summary else None
        record: dict[str, Any] = {
            "title": visible(wording.title(begin.document)),
            "settings": [visible(phrase) for phrase in wording.settings(begin)],
            "decay": begin.options.decay,
            "ranked": begin.options.penalty != 0,
            "passages": [wording.reading(begin, passage) for passage in range(len(begin.passages))],
            "unused": [index for index, passage in enumerate(passages or ()) if not passage.summary],
            "searches": len(self._winners),
            "summary": summary and summary_runs(summary, self._winners),
            "warnings": [*summary.warnings, *proof_in_words(summary)] if summary else [_CUT_SHORT],
            "tolled": begin.options.group_count > 1 or bool(begin.options.require),
            "alternatives": [(one.score, one.summary) for one in (summary and summary.alternatives) or ()],
            "probes": list(map(_probe_row, self._probes)),
            "source": source_runs(begin, summary.citations if summary else ()),
        }
        self._block("document", strict_json(record))

    def _block(self, kind: str, data: str) -> None:
        # With no "<" in it, nothing in the data can end the block or open a comment.
        inert = data.replace("<", "\\u003c")
        self._write(f'<script type="application/json" data-kind="{kind}">{inert}</script>\n')


def _row(candidate: Candidate) -> tuple[object, ...]:
    """A wide search has hundreds of thousands of candidates, so each is a short row. search.js reads it."""
    figures = (candidate.logp, candidate.decay, candidate.score, candidate.rank_score)
    piece = candidate.piece and visible(candidate.piece)
    return (candidate.parent, candidate.fate, piece, *(round(figure, _DECIMALS) for figure in figures))


def _probe_row(probe: Probe) -> dict[str, object]:
    text = visible(spelt("".join(probe.pieces)).strip())
    verdict = None if probe.proved is None else wording.probe_verdict(probe)
    figures = {"expanded": probe.expanded, "bound": probe.bound, "best": probe.best}
    return {"passage": probe.passage, **figures, "text": text, "verdict": verdict}


def _page() -> str:
    """All but the data. HTML needs no closing tags after it, so the blocks can simply be appended."""
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        style=style, style_hash=_hash(style), script=script, script_hash=_hash(script)
    )


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _hash(code: str) -> str:
    """How a content security policy names the inline code that it allows."""
    return f"sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}"
