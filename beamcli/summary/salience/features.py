"""What the fitted networks are told of each sentence. Nothing here is particular to one kind of document."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beamcli.summary.outline import Outline
from beamcli.summary.salience.counts import Counts, Numbers
from beamcli.summary.salience.structure import describe_places
from beamcli.text.english import word_set

_VOICE = frozenset({"i", "we", "you", "my", "our", "me", "us", "your"})
_DENYING = frozenset({"no", "not", "never", "none", "nor", "neither", "nobody", "nothing", "t", "instead"})
# A definition, a rule and a story differ in these, whatever their subject.
_GRAMMAR = [
    word_set(words)
    for words in (
        "is are est sont ist sind",
        "was were had était war wurde",
        "will should must shall doit doivent soll muss müssen",
        "it he she they him them her his",
        "i my me je ich",
    )
]
_KEYWORDS, _SUBJECT_TOKENS = 5, 5
_TINY = 1e-9


def describe_terms(
    outline: Outline, counts: Counts, clutter: Numbers, rarity: Numbers
) -> NDArray[np.float32]:
    """A row for each term. `rarity` is each one's in documents of all kinds."""
    before = _words_before(outline, counts, clutter)[counts.cell_rows]
    total = max(before.max(initial=0), 1)
    first = np.full(len(counts.holders), total)
    np.minimum.at(first, counts.cell_terms, before)
    uses = np.maximum(np.bincount(counts.token_terms, minlength=len(first)), 1)
    real = (1 - clutter)[counts.cell_rows]
    holders = counts.over_terms(real)
    central = standing(likeness(counts, 1 - clutter))[counts.cell_rows]

    def share(test: Callable[[str], bool]) -> Numbers:
        return np.bincount(counts.token_terms, counts.marked(test), len(first)) / uses

    columns = [
        np.log1p(first),
        first / total,
        holders,
        holders / counts.size,
        standing(holders * rarity),
        counts.over_terms(real * np.exp(-before / 100)),
        counts.over_terms(real * np.exp(-before / 500)),
        counts.over_terms(real * np.exp((before / total - 1) * 10)),
        counts.over_terms(central) / np.maximum(counts.holders, 1),
        rarity,
        share(lambda word: word[0].isupper()),
        share(lambda word: word[0].isdigit()),
        np.full(len(first), np.log(total)),
    ]
    return np.array(columns, np.float32).T


def describe(
    outline: Outline,
    counts: Counts,
    keywords: NDArray[np.intp],
    wording: Numbers,
    clutter: Numbers,
    points: Numbers,
    coverage: Numbers,
) -> NDArray[np.float32]:
    """A row for each sentence. The last four arguments are what the other models make of it."""
    lengths = np.maximum(counts.lengths, 1)
    share = partial(_share, counts)
    before = _words_before(outline, counts, clutter)
    progress = before / max(before[-1], 1)
    numbers, voice = share(lambda word: word[0].isdigit()), voice_of(counts)
    central = likeness(counts, 1 - clutter)
    early = likeness(counts, np.exp(-before / 300) * (1 - clutter))
    weight = np.log1p(counts.holders - 1.0 * (counts.holders > 0)) * np.sqrt(counts.rarity.clip(0))
    density = counts.over_cells(weight[counts.cell_terms]) / (lengths + 5)
    grammar = [counts.over_tokens(counts.among(words)) for words in _GRAMMAR]
    is_key, is_first_key = np.isin(counts.token_terms, keywords), np.isin(counts.token_terms, keywords[:2])
    is_first = np.zeros(len(counts.cell_terms), bool)
    is_first[np.unique(counts.cell_terms, return_index=True)[1]] = True
    columns = [
        np.log1p(before),
        progress,
        np.log(lengths),
        clutter,
        coverage,
        wording,
        standing(wording),
        points,
        standing(points),
        _scaled(smoothed(wording, 2)),
        standing(central),
        central / (central.max() + _TINY),
        early / (early.max() + _TINY),
        _scaled(smoothed(central, 4)),
        _scaled(likeness(counts, np.exp(-before / 30) * (1 - clutter))),
        _scaled(likeness(counts, np.exp((progress - 1) * 10))),
        _scaled(density),
        _scaled(counts.over_cells(weight[counts.cell_terms] * is_first) / (lengths + 5)),
        _scaled(_echoes(counts) / (lengths + 5)),
        counts.over_cells(counts.holders[counts.cell_terms] == 1) / lengths,
        counts.over_tokens(counts.token_terms > 0) / lengths,
        numbers,
        voice,
        share(lambda word: word[0].isupper()),
        share(lambda word: word in "$£€%"),
        share(lambda word: word in '"“?'),
        share(lambda word: len(word) == 1 and word not in "aAI" and not word.isdigit()),
        *grammar,
        counts.over_tokens(is_key),
        counts.over_tokens(is_first_key),
        counts.over_tokens(is_first_key & (counts.places < _SUBJECT_TOKENS)),
        points - np.maximum.accumulate(np.append(0, points[:-1])),
        *(np.full(counts.size, own.sum() / lengths.sum()) for own in grammar),
        *(np.full(counts.size, mean) for mean in (np.log(lengths.sum()), numbers.mean(), voice.mean())),
        *describe_places(outline, counts),
    ]
    return np.array(columns, np.float32).T


def keywords_of(counts: Counts, clutter: Numbers, rarity: Numbers) -> NDArray[np.intp]:
    """The terms that a document uses most, for how rare they are elsewhere."""
    weights = counts.over_terms((1 - clutter)[counts.cell_rows]) * rarity
    return np.argsort(-weights[1:], kind="stable")[:_KEYWORDS] + 1  # term 0 is no term


def describe_turns(counts: Counts, clutter: Numbers, turns: Numbers, frames: Numbers) -> NDArray[np.float32]:
    """A row for each sentence, from how far it and its neighbours are worded as turns and as frames.

    Nothing here tells a text's length or paragraphs, which are much the same in all the examples of turns.
    """
    columns = [
        turns,
        frames,
        clutter,
        counts.lengths,
        *(_most_before(values, reach) for values in (turns, frames) for reach in (1, 8)),
        _most_before(turns[::-1], 2)[::-1],
        *(values / (_most_before(values, 8) + _TINY) for values in (turns, frames)),
        counts.over_tokens(counts.among(_DENYING)),
        np.minimum(np.arange(counts.size), 7),
    ]
    return np.array(columns, np.float32).T


def _most_before(values: Numbers, reach: int) -> Numbers:
    most: Numbers = sliding_window_view(np.pad(values, (reach, 0)), reach)[:-1].max(axis=1)
    return most


def voice_of(counts: Counts) -> Numbers:
    """How much of each sentence is "I", "we" and "you"."""
    shares: Numbers = counts.over_tokens(counts.among(_VOICE)) / np.maximum(counts.lengths, 1)
    return shares


def _share(counts: Counts, test: Callable[[str], bool]) -> Numbers:
    shares: Numbers = counts.over_tokens(counts.marked(test)) / np.maximum(counts.lengths, 1)
    return shares


def _words_before(outline: Outline, counts: Counts, clutter: Numbers) -> Numbers:
    """Front matter does not push the real opening down."""
    substance = counts.lengths * (1 - clutter) * [not sentence.level for sentence in outline.sentences]
    before: Numbers = np.cumsum(substance) - substance
    return before


def likeness(counts: Counts, emphasis: Numbers) -> Numbers:
    """Each sentence's cosine with the tf-idf sum of all, each of those taken `emphasis` times."""
    cells = counts.cell_counts * np.sqrt(1 + counts.rarity[counts.cell_terms])
    whole = counts.over_terms(cells * emphasis[counts.cell_rows])
    norms = np.sqrt(counts.over_cells(cells**2) + 10) * (np.linalg.norm(whole) + _TINY)
    cosines: Numbers = counts.over_cells(cells * whole[counts.cell_terms]) / norms
    return cosines


def smoothed(values: Numbers, reach: int) -> Numbers:
    """The mean of each value's neighbourhood, the nearest counting most."""
    window = np.exp(-np.abs(np.arange(-3 * reach, 3 * reach + 1)) / reach)
    return np.convolve(values, window / window.sum())[3 * reach :][: len(values)]


def standing(values: Numbers) -> Numbers:
    """The share of the values that are lower."""
    return np.searchsorted(np.sort(values), values) / len(values)


def _scaled(values: Numbers) -> Numbers:
    scaled: Numbers = (values - values.mean()) / (values.std() + _TINY)
    return scaled


def _echoes(counts: Counts) -> Numbers:
    """How much of each sentence is pairs of terms that the document uses again."""
    terms = counts.token_terms.astype(np.int64)
    pairs = terms * len(counts.holders) + np.roll(terms, 1)
    _, places, uses = np.unique(pairs, return_inverse=True, return_counts=True)
    return counts.over_tokens(np.log(uses[places]) * (terms > 0) * (np.roll(terms, 1) > 0))
