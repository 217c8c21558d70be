"""Guesses at the prefixes that a search will ask for next, to fill the free rows of a model pass.

A guess only decides what is computed early. The search reads the model's own logits either way.
"""

from beamcli.search.loop import Search, Tokens
from beamcli.search.tree import Tree


class Lookahead:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def guess(self, searches: list[Search], count: int) -> list[Tokens]:
        return []
