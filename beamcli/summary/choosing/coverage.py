"""Weighs a document's words, and picks the sentences that together cover it best."""

import re
from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.words.english import FUNCTION_WORDS
from beamcli.summary.words.excerpt import LETTER

_TERM = re.compile(rf"{LETTER}{{2,}}|[^\W\d_\x00-\u024f]")
# Words that agree this far count as one: a stemmer that suits any language.
_STEM = 7
_NO_TERM = -1
# The first words of a document count for this much more, fading over about `_OPENING_WORDS`.
_OPENING_BONUS = 5.0
_OPENING_WORDS = 400

Numbers = NDArray[np.float64]


class _TermIds(dict[str, int]):
    def __init__(self) -> None:
        super().__init__(dict.fromkeys(FUNCTION_WORDS, _NO_TERM))
        self.stems: dict[str, int] = {}
        self.is_open = True

    def __missing__(self, word: str) -> int:
        stem = word.removesuffix("s")[:_STEM]
        if self.is_open:
            self.stems.setdefault(stem, len(self.stems))
        term = self[word] = self.stems.get(stem, _NO_TERM)
        return term


class Counts:
    """How often each sentence holds each term: a sparse matrix, sorted by sentence."""

    def __init__(self, sentences: Iterable[str], ids: _TermIds) -> None:
        found, lengths = array("i"), array("i")
        for sentence in sentences:
            words = _TERM.findall(sentence.lower())
            found.extend(map(ids.__getitem__, words))
            lengths.append(len(words))
        self.lengths = np.asarray(lengths)
        terms = np.asarray(found)
        is_term = terms != _NO_TERM
        rows = np.repeat(np.arange(len(lengths), dtype=np.int32), self.lengths)[is_term]
        width = max(1, len(ids.stems))
        cells, self.counts = np.unique(rows.astype(np.int64) * width + terms[is_term], return_counts=True)
        self.rows, self.terms = (part.astype(np.int32) for part in np.divmod(cells, width))

    def sum_rows(self, values: NDArray[np.number]) -> Numbers:
        return np.bincount(self.rows, values, len(self.lengths)).astype(np.float64)


class Centroid:
    """What a document is about: the sum of its sentences' tf-idf vectors."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._ids = _TermIds()
        self.own = counts = Counts(sentences, self._ids)
        self._ids.is_open = False
        self.rarity = np.sqrt(1 + np.log(len(counts.lengths) / np.bincount(counts.terms)))
        words_before = np.cumsum(counts.lengths) - counts.lengths
        emphasis = 1 + _OPENING_BONUS * np.exp(-words_before / _OPENING_WORDS)
        self.vector = np.bincount(counts.terms, counts.counts * emphasis[counts.rows]) * self.rarity

    def count(self, sentences: Iterable[str]) -> Counts:
        """Other sentences, in this document's terms."""
        return Counts(sentences, self._ids)


class Cover:
    """A growing choice of sentences, and how near to the centroid each other sentence would bring it."""

    def __init__(self, centroid: Centroid, counts: Counts) -> None:
        self._counts = counts
        self._weights = counts.counts * centroid.rarity[counts.terms]
        self._towards = counts.sum_rows(self._weights * centroid.vector[counts.terms])
        self._squares = counts.sum_rows(self._weights**2)
        self._by_term = np.argsort(counts.terms, kind="stable")
        self._term_starts = np.searchsorted(counts.terms[self._by_term], np.arange(len(centroid.vector) + 1))
        self._overlaps = np.zeros(len(counts.lengths))
        self._chosen_towards = 0.0
        self._chosen_square = 1e-9

    def gains(self) -> Numbers:
        """For each sentence, the rise in the choice's cosine with the centroid, in arbitrary units."""
        squares = self._chosen_square + 2 * self._overlaps + self._squares
        now = self._chosen_towards / np.sqrt(self._chosen_square)
        gains: Numbers = (self._chosen_towards + self._towards) / np.sqrt(squares) - now
        return gains

    def add(self, index: int) -> None:
        counts = self._counts
        self._chosen_towards += self._towards[index]
        self._chosen_square += 2 * self._overlaps[index] + self._squares[index]
        for cell in range(*np.searchsorted(counts.rows, [index, index + 1])):
            term = counts.terms[cell]
            cells = self._by_term[self._term_starts[term] : self._term_starts[term + 1]]
            self._overlaps[counts.rows[cells]] += self._weights[cells] * self._weights[cell]
