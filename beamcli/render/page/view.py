"""Writes the page, and then each search and document as a block of JSON for its script to read."""

import base64
import hashlib
from collections.abc import Callable
from importlib.resources import files
from string import Template
from typing import Any

from beamcli.events import Begin, Candidate
from beamcli.render import wording
from beamcli.render.beams import Node, Trail, Turn, View
from beamcli.render.jsonl import strict_json
from beamcli.render.outcome import closest_calls, narrowest_escape
from beamcli.render.page.texts import source_runs, summary_runs
from beamcli.render.text import visible
from beamcli.results import Summary

_SCRIPTS = ("dom.js", "search.js", "tree.js", "details.js", "texts.js", "main.js")
_CALLS = 5
_DECIMALS = 5


class PageView(View):
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._started = False
        self._begin: Begin | None = None
        self._trail: Trail | None = None
        self._steps: list[str] = []
        self._winners: list[Node] = []

    def begin(self, begin: Begin) -> None:
        self.close()
        if not self._started:
            self._write(_page())
        self._started, self._begin, self._winners = True, begin, []

    def begin_passage(self, begin: Begin, trail: Trail) -> None:
        self._trail, self._steps = trail, []

    def step(self, turn: Turn) -> None:
        pool = [_row(candidate) for candidate in turn.step.candidates]
        struck = [
            (one.parent, visible(one.piece), one.p, one.guard, visible(one.reason))
            for one in turn.step.struck
        ]
        self._steps.append(strict_json({"pool": pool, "struck": struck}))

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
            "warnings": summary.warnings if summary else ["The run stopped before it had a summary."],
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
