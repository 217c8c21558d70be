"""What the loop asks of a strategy."""

from typing import NamedTuple, Protocol

from beamcli.search.pool import Offer, Pool


class Selection(NamedTuple):
    kept: list[Offer]
    pruned: list[Offer]


class Strategy(Protocol):
    """It has no state, so any number of searches can share one."""

    def slots(self, width: int) -> int:
        """How many of the search's `width` beams each group has."""

    def choose(self, pool: Pool) -> Selection: ...
