"""ROUGE as summarization papers report it.

The figures are those of the rouge-score package, which needs NLTK and takes longer to import than a
comparison does to run.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

from beamcli.lab.compare.stemming import stem
from beamcli.text.sentences import split_sentences

_TERM = re.compile("[a-z0-9]+")
_LONGEST_UNSTEMMED = 3


def rouge(reference: str, summary: str) -> dict[str, float]:
    """F1 from 0 to 1, with stemming."""
    wanted_sentences, given_sentences = _sentences(reference), _sentences(summary)
    wanted, given = list(chain(*wanted_sentences)), list(chain(*given_sentences))
    # For Lsum, a word of the reference counts if it is in step with any one sentence of the summary.
    in_step = [
        sentence[place]
        for sentence in wanted_sentences
        for place in {place for other in given_sentences for place in _common_places(sentence, other)}
    ]
    return {
        "rouge1": _f1(_shared(wanted, given), len(wanted), len(given)),
        "rouge2": _f1(_shared(pairwise(wanted), pairwise(given)), len(wanted) - 1, len(given) - 1),
        "rougeL": _f1(len(list(_common_places(wanted, given))), len(wanted), len(given)),
        "rougeLsum": _f1(_shared(in_step, given), len(wanted), len(given)),
    }


def _sentences(text: str) -> list[list[str]]:
    lines = (line for start, end in split_sentences(text) for line in text[start:end].lower().split("\n"))
    return [
        [stem(term) if len(term) > _LONGEST_UNSTEMMED else term for term in _TERM.findall(line)]
        for line in lines
    ]


def _shared(wanted: Iterable[Hashable], given: Iterable[Hashable]) -> int:
    return (Counter(wanted) & Counter(given)).total()


def _common_places(wanted: Sequence[str], given: Sequence[str]) -> Iterator[int]:
    """Where in `wanted` a longest common subsequence is, from its end."""
    lengths = [[0] * (len(given) + 1)]
    for term in wanted:
        above, row = lengths[-1], [0]
        for at, other in enumerate(given):
            row.append(above[at] + 1 if term == other else max(above[at + 1], row[at]))
        lengths.append(row)
    down, across = len(wanted), len(given)
    while down and across:
        if wanted[down - 1] == given[across - 1]:
            down, across = down - 1, across - 1
            yield down
        elif lengths[down][across - 1] > lengths[down - 1][across]:
            across -= 1
        else:
            down -= 1


def _f1(hits: int, wanted: int, given: int) -> float:
    if not hits:
        return 0.0
    precision, recall = hits / given, hits / wanted
    return 2 * precision * recall / (precision + recall)
