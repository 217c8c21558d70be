"""Beam search, plain or diverse (Vijayakumar et al., 2016, with the Hamming penalty)."""

from dataclasses import dataclass

from beamcli.search.pool import Offer, Pool
from beamcli.search.strategies.strategy import Selection


@dataclass(frozen=True)
class KeepBest:
    """Each group in turn keeps its best, paying `diversity` for each earlier group that took the token."""

    groups: int = 1
    diversity: float = 0.0

    def slots(self, width: int) -> int:
        return width // self.groups

    def choose(self, pool: Pool) -> Selection:
        slots = self.slots(pool.settings.width)
        kept: list[Offer] = []
        pruned: list[Offer] = []
        tolls: dict[int, float] = {}
        for group in range(self.groups):
            offers = pool.contest(group, slots, tolls)
            kept += offers[:slots]
            pruned += offers[slots:]
            if self.diversity:
                for token in {offer.token for offer in offers[:slots] if offer.token is not None}:
                    tolls[token] = tolls.get(token, 0.0) + self.diversity
        return Selection(kept, pruned)
