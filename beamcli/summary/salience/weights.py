"""The fitted models, as plain arrays. `scripts/fit_scorer.py` writes them, and credits their data."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.salience.counts import Numbers

FILE = Path(__file__).with_name("weights.npz")
DEPTH = 4
_ROWS_AT_ONCE = 512  # keeps each step's arrays in the processor's cache


@dataclass(frozen=True)
class Weights:
    wording: NDArray[np.float16]  # linear, over words and pairs: overlap with a reference summary
    clutter: NDArray[np.float16]  # the same, for the log-odds of a greeting, notice or caption
    point: NDArray[np.float16]  # and of a sentence that states a purpose, claim or decision
    turn_wording: NDArray[np.float16]  # of one that refutes, corrects, limits or settles what came before
    frame_wording: NDArray[np.float16]  # of one that makes what follows someone else's words, or supposed
    rarity: NDArray[np.float16]  # of each term, in documents of all kinds
    # Forests of full trees, [trees, nodes, (feature, threshold or leaf's value)], in the order of a heap.
    terms: NDArray[np.float32]  # the chance that a summary has a term
    salience: NDArray[np.float32]
    main: NDArray[np.float32]  # the log-odds that a sentence is the main point
    turn: NDArray[np.float32]  # that it is a turn, given its neighbours
    frame: NDArray[np.float32]  # and a frame


@cache
def shipped() -> Weights:
    with np.load(FILE, allow_pickle=False) as arrays:
        return Weights(**{name: arrays[name] for name in Weights.__annotations__})


def predict(forest: NDArray[np.float32], rows: NDArray[np.float32]) -> Numbers:
    """The sum of the leaves that each row reaches."""
    features, values = forest[..., 0].astype(np.intp).ravel(), forest[..., 1].ravel()
    roots = np.arange(len(forest)) * forest.shape[1]
    sums = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = np.ascontiguousarray(rows[start : start + _ROWS_AT_ONCE])
        firsts = np.arange(len(part))[:, None] * part.shape[1]
        nodes = np.broadcast_to(roots, (len(part), len(roots)))
        for _ in range(DEPTH):
            nodes = 2 * nodes - roots + 1 + (part.take(firsts + features.take(nodes)) > values.take(nodes))
        sums.append(values.take(nodes).sum(axis=1, dtype=np.float64))
    return np.concatenate(sums)
