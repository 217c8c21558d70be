"""Which rows of a shared attention cache each node may see."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamcli.search.engine import Node

Indices = NDArray[np.intp]

# Dead rows are worth the copy that drops them once fewer than this share are in use.
_LEAST_USED = 0.6


class Ancestry:
    """One source's nodes form a tree, with a row each. A mask hides other branches: no beam is copied."""

    def __init__(self) -> None:
        self._rows: Indices = np.empty(0, np.intp)  # the serial number of each row's node, ascending
        self._paths: dict[Node, Indices] = {}  # of unreleased nodes: their ancestors' numbers, and their own
        self._made = 0

    @property
    def rows(self) -> int:
        return len(self._rows)

    def add(self, nodes: list[Node]) -> list[int]:
        """Number the nodes whose rows the next pass will append. Gives each one's place in its own output."""
        numbers = np.arange(self._made, self._made + len(nodes))
        self._made += len(nodes)
        paths = self._paths
        for node, number in zip(nodes, numbers[:, None], strict=True):
            paths[node] = np.concatenate((paths[node.parent], number)) if node.parent in paths else number
        self._rows = np.concatenate((self._rows, numbers))
        return [len(paths[node]) - 1 for node in nodes]

    def release(self, node: Node) -> None:
        del self._paths[node]

    def compact(self) -> Indices | None:
        """The rows to keep, if it is time to drop those that no node can see any more."""
        seen = np.zeros(self._made, bool)
        if self._paths:
            seen[np.concatenate(list(self._paths.values()))] = True
        kept = seen[self._rows].nonzero()[0]
        if len(kept) >= _LEAST_USED * self.rows:
            return None
        self._rows = self._rows[kept]
        return kept

    def visible_from(self, nodes: list[Node]) -> tuple[Indices, Indices]:
        """Where each node's ancestors and itself are in a flat [nodes, rows], and their offsets from it."""
        paths = [self._paths[node] for node in nodes]
        ancestors, lengths = np.concatenate(paths), np.array([len(path) for path in paths])
        places = (np.arange(len(nodes)) * self.rows).repeat(lengths) + self._rows.searchsorted(ancestors)
        return places, np.arange(1, len(ancestors) + 1) - lengths.cumsum().repeat(lengths)


def by_source(nodes: Sequence[Node]) -> dict[Any, list[Node]]:
    """Give each new node its parent's cache, which is its source's, and group them by that."""
    groups: dict[Any, list[Node]] = {}
    for node in nodes:
        assert node.parent is not None
        node.cache = node.parent.cache
        groups.setdefault(node.cache, []).append(node)
    return groups
