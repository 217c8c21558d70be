"""The fitted models, as plain arrays. `scripts/fit_scorer.py` writes them, and credits their data."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.salience.network import Network

FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Weights:
    wording: NDArray[np.float16]  # linear, over words and pairs: overlap with a reference summary
    clutter: NDArray[np.float16]  # the same, for the log-odds of a greeting, notice or caption
    point: NDArray[np.float16]  # and of a sentence that states a purpose, claim or decision
    turn_wording: NDArray[np.float16]  # of one that refutes, corrects, limits or settles what came before
    frame_wording: NDArray[np.float16]  # of one that makes what follows someone else's words, or supposed
    rarity: NDArray[np.float16]  # of each term, in documents of all kinds
    terms: Network  # the chance that a summary has a term
    # A sentence's score, and the log-odds that it is the main point, and that it is clear by itself.
    sentences: Network
    turns: Network  # the log-odds that it is a turn, and a frame

    def arrays(self) -> dict[str, NDArray[np.floating]]:
        arrays: dict[str, NDArray[np.floating]] = {}
        for name, own in vars(self).items():
            is_network = isinstance(own, Network)
            arrays |= (
                {f"{name}.{part}": getattr(own, part) for part in own._fields} if is_network else {name: own}
            )
        return arrays


@cache
def shipped() -> Weights:
    with np.load(FILE, allow_pickle=False) as arrays:

        def read(name: str, kind: type) -> Any:
            if kind is not Network:
                return arrays[name]
            return Network(*(arrays[f"{name}.{part}"].astype(np.float32) for part in Network._fields))

        return Weights(**{name: read(name, kind) for name, kind in Weights.__annotations__.items()})
