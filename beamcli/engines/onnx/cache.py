"""The attention caches of one source."""

import numpy as np
from numpy.typing import NDArray

from beamcli.engines.ancestry import Ancestry

Floats = NDArray[np.float32]


class Cache:
    """One source's keys and values, and those of its output's nodes."""

    def __init__(self, source: list[Floats]) -> None:
        self.source = source
        heads, _, size = source[0].shape
        self.past: list[Floats] = [np.empty((1, heads, 0, size), np.float32)] * len(source)
        self.ancestry = Ancestry()

    def compact(self) -> None:
        if (kept := self.ancestry.compact()) is not None:
            self.past = [past.take(kept, axis=2) for past in self.past]
