"""Finds the contents pages, reference lists and legal notices in a document.

Each kind has telltale phrases. One telltale may be the document's own subject, so only a cluster of them
counts, along with the sentences in between.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beamcli.results import Span

_SMALLEST_BODY = 40


class _Kind(NamedTuple):
    telltale: re.Pattern[str]
    fewest: int  # sentences with a telltale that make a cluster
    widest_gap: int  # in sentences


_CONTENTS = _Kind(
    re.compile(
        r"^(?:(?:chapter|part|section|appendix|book) [\divxlc]+\b[^\n]{0,90}"
        r"|[^\n]{3,90}?(?:\. ?){3}[ .]*\w{1,4}\.?|[^\n;]{3,70}[^\W\d][?:]?[ \t]+\d{1,3}\.?)$",
        re.IGNORECASE | re.MULTILINE,
    ),
    fewest=4,
    widest_gap=3,
)
_REFERENCES = _Kind(
    re.compile(
        r", (?:[A-Z]\.[ -]?){1,3}(?:,|\(?[12]\d{3}|&|and )|In Proc|arXiv|doi[:.]|ISBN"
        r"|Retrieved (?:from|on|\w+ \d)"
        r"|pp\. ?\d|pages \d+ ?[-–]|\(\d+\)[:,] ?\d+ ?[-–]|\n\[\d+\] |\. \(?[12]\d{3}[a-z]?\)?\. [A-Z]"
    ),
    fewest=4,
    widest_gap=5,
)
# Matched against lower-case text, which is several times faster than ignoring case.
_LEGAL = _Kind(
    re.compile(
        r"this licen[cs]e|under the licen[cs]e|licensed under|licensor|public licen[cs]e|all rights reserved"
        r"|copyright (?:\(c\)|©|notice|holder|owner|\d{4})|hereby grant|permission is (?:hereby )?granted"
        r"|warrant(?:y|ies) of|without (?:any )?warrant|merchantability|be liable (?:for|to)"
        r"|terms of (?:this agreement|the licen|use)|project gutenberg"
        r"|redistribut(?:e it|ions? (?:of|in|and))"
        r"|intended recipient|received this (?:e-?mail|message)"
        r"|confidential and|prior written (?:permission|consent)|derivative works|copies of the software"
    ),
    fewest=2,
    widest_gap=6,
)


def find_boilerplate(text: str, sentences: Sequence[Span], lengths: Sequence[int]) -> set[int]:
    """The indexes of the sentences that are not what the document has to say."""
    starts = [start for start, _ in sentences]
    # The only character whose lower case is longer would shift every offset after it.
    lower = text.replace("İ", "I").lower()
    found: set[int] = set()
    for kind, searched in ((_CONTENTS, text), (_REFERENCES, text), (_LEGAL, lower)):
        marked = (bisect_right(starts, match.end() - 1) - 1 for match in kind.telltale.finditer(searched))
        for cluster in _clusters(list(dict.fromkeys(marked)), kind.widest_gap):
            if len(cluster) >= kind.fewest:
                first, last = _to_line_edges(text, sentences, cluster[0], cluster[-1], kind.widest_gap)
                found.update(range(first, last + 1))
    remaining = sum(length for index, length in enumerate(lengths) if index not in found)
    # With next to nothing else in it, the licence or the list is the document.
    return found if remaining >= _SMALLEST_BODY else set()


def _to_line_edges(
    text: str, sentences: Sequence[Span], first: int, last: int, reach: int
) -> tuple[int, int]:
    """Widen a run of sentences to the whole of its first and last paragraph, where those are short."""

    def opens_line(index: int) -> bool:
        return index in (0, len(sentences)) or "\n" in text[sentences[index - 1][1] : sentences[index][0]]

    earlier = range(first, max(-1, first - reach), -1)
    later = range(last, min(len(sentences), last + reach))
    return next(filter(opens_line, earlier), first), next((at for at in later if opens_line(at + 1)), last)


def _clusters(indexes: Sequence[int], widest_gap: int) -> Iterator[Sequence[int]]:
    start = 0
    for end in range(1, len(indexes) + 1):
        if end == len(indexes) or indexes[end] - indexes[end - 1] > widest_gap:
            yield indexes[start:end]
            start = end
