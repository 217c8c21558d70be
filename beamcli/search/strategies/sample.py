"""Seeded sampling, with top-k, top-p and min-p."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from beamcli.search.events import Draw
from beamcli.search.logits import FIRST_FEW
from beamcli.search.pool import GUARD_REACH, PULL, Offer, Pool
from beamcli.search.strategies.strategy import Selection


@dataclass(frozen=True)
class Sampling:
    """Each beam is a group of its own, and draws its next token.

    A draw is a race: each token gets a random time, divided by its probability, and the first home wins.
    The times depend only on the seed, the beam's group and the step. So the small differences between
    engines matter only in a photo finish, and a token that a guard strikes gives way to the runner-up.
    """

    seed: tuple[int, ...]
    top_k: int | None = None
    top_p: float | None = None
    min_p: float | None = None

    def slots(self, width: int) -> int:
        return 1

    def choose(self, pool: Pool) -> Selection:
        offers = (
            pool.carry(index) if pool.beams[index].finished else self._draw(pool, index, group)
            for group in range(pool.settings.width)
            for index in pool.members(group)
        )
        return Selection([offer for offer in offers if offer], [])

    def _draw(self, pool: Pool, index: int, group: int) -> Offer | None:
        tokens, log_probs, leanings = self._field(pool, index)
        if not len(tokens) or (peak := leanings.max()) == -np.inf:
            return None
        weights = np.exp(leanings - peak)
        running = np.flatnonzero(weights >= self._floor(weights))
        luck = np.random.default_rng([*self.seed, group, pool.step]).random(tokens.max() + 1)
        with np.errstate(divide="ignore"):
            times = np.log(-np.log(luck[tokens[running]])) - (leanings[running] - peak)
        for at in map(running.__getitem__, _in_order(times)):
            token, logp = int(tokens[at]), float(log_probs[at])
            if pool.allows(index, token, logp):
                mass = float(np.exp(log_probs[running]).sum())
                place = 1 + int((weights > weights[at]).sum())
                chance = float(weights[at] / weights[running].sum())
                pool.draws.append(Draw(index, group, token, len(running), min(mass, 1.0), place, chance))
                return pool.offer(index, token, logp, group)
        return None

    def _field(
        self, pool: Pool, index: int
    ) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.float64]]:
        """The tokens to draw from, their log-probabilities, and those again as decay and guards bend them."""
        settings, row = pool.settings, pool.row(index)
        if (checked := pool.dictated(index, row)) is not None:
            tokens = np.array([token for token, _ in checked], dtype=np.intp)
            log_probs = np.array([logp for _, logp in checked], dtype=np.float64)
        else:
            log_probs = row.log_probs(settings.temperature)
            tokens = np.arange(len(log_probs))
            # A cut-off counts only allowed tokens. Asking the guards about every one would be slow.
            is_cut = (self.top_k or self.top_p or self.min_p) and settings.guards
            checked = row.likeliest(GUARD_REACH if is_cut else FIRST_FEW, settings.temperature)
        beam = pool.beams[index]
        leanings = log_probs * settings.decay_factors(beam.tokens, tokens)
        if sought := pool.sought(index):
            leanings[np.isin(tokens, sought)] += PULL * pool.step
        if struck := [token for token, logp in checked if not pool.allows(index, token, logp)]:
            leanings[np.isin(tokens, struck)] = -np.inf
        return tokens, log_probs, leanings

    def _floor(self, weights: NDArray[np.float64]) -> float:
        """The least weight that stays in the running. The greatest is 1, and ties stay together."""
        floor = max(self.min_p or 0.0, float(np.finfo(np.float64).tiny))
        if self.top_k or self.top_p:
            best = np.sort(weights)[::-1][: self.top_k]
            sums = best.cumsum()
            last = np.searchsorted(sums, self.top_p * sums[-1]) if self.top_p else -1
            floor = max(floor, float(best[last]))
        return floor


def _in_order(times: NDArray[np.float64]) -> Iterator[int]:
    """The winner is seldom struck, so the rest are sorted only then."""
    yield int(times.argmin())
    yield from times.argsort(kind="stable")[1:].tolist()
