"""Cuts the summary and the source into runs of text, so that the page's script counts no characters."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import Any

from beamcli.events import Begin
from beamcli.render.beams import Survivor, spelt
from beamcli.results import Citation, Summary

TextRun = dict[str, Any]

_WORD = re.compile(r"\s*(\w+|\S)")


def summary_runs(summary: Summary, winners: Sequence[Survivor]) -> list[TextRun]:
    """The summary sentence by sentence, each with its citation's number, its passage and its words."""
    written = [list(_words(winner)) for winner in winners]
    runs: list[TextRun] = []

    def add(text: str, cite: int | None = None) -> None:
        if text.strip():
            gave = (index for index, own in enumerate(summary.passages or ()) if text.strip() in own.summary)
            passage = next(gave, 0)
            words = _matched(text, written[passage] if passage < len(written) else [])
            runs.append({"cite": cite, "passage": passage, "words": words})

    position = 0
    for number, citation in enumerate(summary.citations, 1):
        if (start := summary.summary.find(citation.sentence, position)) >= 0:
            end = start + len(citation.sentence)
            add(summary.summary[position:end], number if citation.sources else None)
            position = end
    add(summary.summary[position:])
    return runs


def _matched(text: str, written: Sequence[tuple[str, TextRun]]) -> list[TextRun]:
    """Each word of `text`, with its probability and the step of its least likely piece.

    Printing may drop, add or capitalise words, so they are matched with the ones that the search wrote.
    """
    matches = list(_WORD.finditer(text))
    runs: list[TextRun] = [{"space": match[0].removesuffix(match[1]), "text": match[1]} for match in matches]
    matcher = SequenceMatcher(
        a=[word.casefold() for word, _ in written],
        b=[match[1].casefold() for match in matches],
        autojunk=False,
    )
    for first_written, first_shown, count in matcher.get_matching_blocks():
        for offset in range(count):
            runs[first_shown + offset] |= written[first_written + offset][1]
    return runs


def _words(winner: Survivor) -> Iterator[tuple[str, TextRun]]:
    nodes = [node for node in winner.path() if not node.finished]
    piece_ends = list(accumulate(len(node.piece) for node in nodes))
    for match in _WORD.finditer(spelt("".join(node.piece for node in nodes))):
        pieces = nodes[bisect_right(piece_ends, match.start()) : bisect_left(piece_ends, match.end()) + 1]
        p = math.prod(node.candidate.p for node in pieces)
        weakest = min(pieces, key=lambda node: node.candidate.p)
        yield match[1], {"p": float(f"{p:.4g}"), "step": weakest.step}


def source_runs(begin: Begin, citations: Sequence[Citation]) -> list[TextRun]:
    """The whole text, cut wherever the passages that read it, or the citations that point to it, change."""
    text = begin.document.text
    changes: defaultdict[int, Counter[tuple[str, int]]] = defaultdict(Counter)
    marked = [(("passages", index), span) for index, read in enumerate(begin.passages) for span in read.spans]
    for number, citation in enumerate(citations, 1):
        marked += [(("cites", number), (source.start, source.end)) for source in citation.sources]
    for mark, (start, end) in marked:
        changes[start][mark] += 1
        changes[end][mark] -= 1
    runs = []
    marks: Counter[tuple[str, int]] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        marks += changes[start]
        run: TextRun = {"text": text[start:end], "passages": [], "cites": []}
        for kind, number in sorted(marks):
            run[kind].append(number)
        if run["cites"]:
            run["place"] = "{} {}".format(*begin.document.locate(start))
        runs.append(run)
    return runs
