"""Results as text for people, and as JSON for programs."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from beamcli.render.text import visible
from beamcli.results import Source, Summary

_INDENT = "    "


def json_line(record: Mapping[str, Any]) -> str:
    """One line that is safe in any terminal and for any reader's idea of a line end."""
    line = json.dumps(record, ensure_ascii=False)
    if line.isprintable():
        return line
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in line)


def summary_text(summary: Summary, *, label: str | None = None, cite: bool = False) -> str:
    """The summary, or with alternatives a ranked list, under `label` if there is one."""
    lines = [] if label is None else [f"==> {visible(label)} <=="]
    if summary.alternatives is None:
        lines += _body(summary, cite)
    else:
        for rank, choice in enumerate((summary, *summary.alternatives), 1):
            lines.append(f"{rank}." if choice.score is None else f"{rank}. score {choice.score:.5f}")
            lines += [_INDENT + line for line in _body(choice, cite)]
    return "\n".join(lines)


def _body(summary: Summary, cite: bool) -> Iterator[str]:
    if not (cite and summary.citations):
        yield from map(visible, summary.summary.expandtabs().split("\n"))
        return
    for citation in summary.citations:
        yield _one_line(citation.sentence)
        for quote in [_quote(source) for source in citation.sources] or ["no matching passage"]:
            yield _INDENT + quote


def _quote(source: Source) -> str:
    place = f"line {source.line}" if source.page is None else f"page {source.page}"
    return f"{place}: {_one_line(source.text)}"


def _one_line(text: str) -> str:
    return visible(" ".join(text.split()))
