"""Results as text for people, and as JSON for programs."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from beamcli.render.text import visible
from beamcli.results import Citation, Source, Summary

_INDENT = "    "


def json_line(record: Mapping[str, Any] | Sequence[Any]) -> str:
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


def wrapped(text: str, columns: int) -> str:
    """Each line broken between words, and carried on at its own indent."""

    def fill(line: str) -> str:
        indent = line[: len(line) - len(line.lstrip(" "))]
        return textwrap.fill(
            line, columns, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )

    return "\n".join(map(fill, text.split("\n")))


def proof_in_words(summary: Summary) -> list[str]:
    """What --exact found out, if it ran."""
    if summary.proved is None:
        return []
    parts = summary.passages or [summary]
    gain = sum((part.score or 0.0) - (part.beam_score or 0.0) for part in parts)
    if summary.proved:
        verdict = f"proved the best, after extending {summary.expanded:,} prefixes"
    else:
        bound = "" if summary.bound is None else f", as an untried one could reach {summary.bound:.3f}"
        verdict = f"not proved within {summary.expanded:,} prefixes{bound}; raise --budget"
    # A smaller gap is float32's own.
    gap = f"fell {gain:.3f} short" if gain > 0.001 else "found it too" if gain > -0.001 else "ranked lower"
    return [verdict, f"beam search {gap}"]


def _body(summary: Summary, cite: bool) -> Iterator[str]:
    if not (cite and summary.citations):
        yield from map(visible, summary.summary.expandtabs().split("\n"))
        return
    for citation in summary.citations:
        yield one_line(citation.sentence)
        quotes = [f"{place_of(source)}: {with_cuts_shown(source, citation)}" for source in citation.sources]
        yield from (_INDENT + quote for quote in quotes or ["no matching passage"])


def place_of(source: Source) -> str:
    place = f"line {source.line}" if source.page is None else f"page {source.page}"
    return place if source.document is None else f"{visible(source.document)}, {place}"


def with_cuts_shown(source: Source, citation: Citation) -> str:
    """The source's text, with what the citation did not keep marked [-so-]."""
    kept = [(start, end) for start, end in citation.kept if source.start <= start < source.end]
    edges = [source.start, *chain.from_iterable(kept or [(source.start, source.end)]), source.end]
    parts = [source.text[start - source.start : end - source.start] for start, end in pairwise(edges)]
    return one_line("".join(f"[-{part}-]" if part and at % 2 == 0 else part for at, part in enumerate(parts)))


def one_line(text: str) -> str:
    return visible(" ".join(text.split()))
