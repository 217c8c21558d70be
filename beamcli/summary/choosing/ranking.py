"""Orders a document's sentences so that any first few of them cover it well."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from beamcli.summary.choosing.coverage import Centroid, Cover, Numbers
from beamcli.summary.guards.repeats import runs_of
from beamcli.summary.words.english import FUNCTION_WORDS, LEADING_WORDS
from beamcli.summary.words.sentences import CLOSERS, STOPS

_SHORTEST_PROSE = 7
# Shorter sentences count as this long, or their gain for each word would favour scraps.
_SHORT_SENTENCE = 10
_SPEECH = re.compile(r"""["'‘“]|.*(?:["'’”]$|[,?!]["'’”] |\b(?:I|[Yy]ou)\b)""")
_OPERATOR = re.compile(r"[=<>|‖\u2200-\u22ff]|\b\w\(")
_SPEECH_WORTH = 0.35
_LEAD_WITHIN_WORDS = 250
_LEAD_PERCENTILE = 60


def find_lead(sentences: Sequence[str], centroid: Centroid) -> int | None:
    """The sentence of the opening that best says what the whole document is about."""
    lengths = centroid.own.lengths
    words_before = np.cumsum(lengths) - lengths
    gains = Cover(centroid, centroid.own).gains()
    # An opening may be all front matter, and then there is no lead.
    is_central = gains >= np.percentile(gains, _LEAD_PERCENTILE)
    opening = np.flatnonzero(is_central & (words_before < _LEAD_WITHIN_WORDS) & (lengths >= _SHORT_SENTENCE))
    statements = [
        at for at in map(int, opening) if _is_prose(sentences[at]) and not sentences[at].endswith("?")
    ]
    return max(
        statements, key=lambda at: gains[at] * np.exp(-words_before[at] / _LEAD_WITHIN_WORDS), default=None
    )


def rank_sentences(sentences: Sequence[str], centroid: Centroid) -> Iterator[int]:
    """Each index once, but for near copies. Headings, table rows and scraps come last."""
    lengths = centroid.own.lengths
    worth = np.fromiter(map(worth_of, sentences, lengths), float, len(sentences))
    cover = Cover(centroid, centroid.own)
    is_open = lengths >= _SHORTEST_PROSE
    passed_over = np.flatnonzero(~is_open).tolist()
    seen: set[tuple[str, ...]] = set()
    while is_open.any():
        for index in _best_first(np.where(is_open, cover.gains() * worth, -np.inf), int(is_open.sum())):
            is_open[index] = False
            runs = runs_of(sentences[index])
            if 2 * len(seen.intersection(runs)) > len(set(runs)):
                continue
            if _is_prose(sentences[index]):
                seen.update(runs)
                cover.add(index)
                yield index
                break
            passed_over.append(index)
    yield from {sentences[index]: index for index in sorted(passed_over)}.values()


def worth_of(sentence: str, words: int) -> float:
    """What a sentence's gain in coverage is multiplied by: less for a long one, and for quoted speech."""
    return float(max(words, _SHORT_SENTENCE) ** -0.5) * (_SPEECH_WORTH if _SPEECH.match(sentence) else 1)


def _best_first(values: Numbers, count: int) -> Iterator[int]:
    """The best nearly always serves, so the rest are sorted only if it does not."""
    best = int(values.argmax())
    yield best
    yield from (index for index in np.argsort(-values, kind="stable")[:count].tolist() if index != best)


def _is_prose(sentence: str) -> bool:
    """False for a heading, a table row, a formula, or the scrap of a sentence on either side of one."""
    if sentence.rstrip(CLOSERS).endswith((":", ",", ";")) or len(_OPERATOR.findall(sentence)) > 1:
        return False
    words = sentence.lower().split() if sentence.isupper() else sentence.split()
    if words[-1].rstrip(STOPS) in LEADING_WORDS:
        return False
    plain = sum(word.strip(STOPS + CLOSERS + ",;:(‘“").replace("-", "").isalpha() for word in words)
    lower = sum(len(word) > 2 and word == word.lower() and word not in FUNCTION_WORDS for word in words)
    return plain >= 0.7 * len(words) and lower >= 0.2 * len(words)
