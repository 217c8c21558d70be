"""The attention caches of one source."""

import numpy as np
from numpy.typing import NDArray

from beamcli.search.engine import Node

Floats = NDArray[np.float32]

# Dead rows are worth the copy that drops them once fewer than this share are in use.
_LEAST_USED = 0.6


class Cache:
    """One source's keys and values, and those of its output's nodes.

    The nodes form a tree, with a row each. A mask shows a node only its ancestors, so no beam is ever copied.
    """

    def __init__(self, source: list[Floats]) -> None:
        self.source = source
        heads, _, size = source[0].shape
        self.past: list[Floats] = [np.empty((1, heads, 0, size), np.float32)] * len(source)
        self.rows = np.empty(0, np.intp)  # the serial number of each row's node, ascending
        self.paths: dict[
            Node, NDArray[np.intp]
        ] = {}  # of unreleased nodes: their ancestors' numbers, and own
        self._made = 0

    def add(self, nodes: list[Node]) -> None:
        """Number the nodes whose rows the next pass will append."""
        numbers = np.arange(self._made, self._made + len(nodes))
        self._made += len(nodes)
        for node, number in zip(nodes, numbers[:, None], strict=True):
            self.paths[node] = (
                np.concatenate((self.paths[node.parent], number)) if node.parent in self.paths else number
            )
        self.rows = np.concatenate((self.rows, numbers))

    def compact(self) -> None:
        """Drop the rows that no node can see any more."""
        if self.paths:
            seen = np.zeros(self._made, bool)
            seen[np.concatenate(list(self.paths.values()))] = True
            kept = seen[self.rows].nonzero()[0]
            if len(kept) < _LEAST_USED * len(self.rows):
                self.rows = self.rows[kept]
                self.past = [past.take(kept, axis=2) for past in self.past]

    def visible_from(self, nodes: list[Node]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each node's ancestors and itself are in a flat [nodes, rows], and their offsets from it."""
        paths = [self.paths[node] for node in nodes]
        ancestors, lengths = np.concatenate(paths), np.array([len(path) for path in paths])
        places = (np.arange(len(nodes)) * len(self.rows)).repeat(lengths) + self.rows.searchsorted(ancestors)
        return places, np.arange(1, len(ancestors) + 1) - lengths.cumsum().repeat(lengths)
