"""A model's raw scores for the next token, read as probabilities."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Choice = tuple[int, float]  # a token and its log-probability

# How many of a row's likeliest tokens are ranked at first. The rest seldom matter.
FIRST_FEW = 8
# A tiny temperature sends log-probabilities towards minus infinity; this keeps their sums finite.
LOWEST_LOG_PROB = -1e30
_FLOAT32_RANGE = 1e30
_NO_CHANCE = np.float32(-60)


class Logits:
    """One row of logits. A search reads only its top, so that alone is sorted, and only when asked for."""

    __slots__ = ("_log_sums", "_ranked", "values")

    def __init__(
        self,
        values: NDArray[np.float32],
        ranked: Iterable[tuple[int, float]] = (),
        first_log_prob: float | None = None,
    ) -> None:
        """An engine may have worked out the top tokens with their values, and the first's log-probability."""
        self.values = values
        self._ranked = list(ranked)
        self._log_sums: dict[float, float] = {} if first_log_prob is None else {1.0: -first_log_prob}

    def likeliest(self, count: int, temperature: float) -> list[Choice]:
        """The top `count` of `log_softmax(logits / temperature)`, best first, ties to the lower id."""
        ranked = self._top(count)
        peak, log_sum = ranked[0][1], self._log_sum(temperature)
        return [
            (token, max((value - peak) / temperature - log_sum, LOWEST_LOG_PROB)) for token, value in ranked
        ]

    def log_prob(self, token: int, temperature: float) -> float:
        gap = float(self.values[token]) - self._top(1)[0][1]
        return max(gap / temperature - self._log_sum(temperature), LOWEST_LOG_PROB)

    def log_probs(self, temperature: float) -> NDArray[np.float64]:
        """`log_prob` of every token."""
        gaps = self.values.astype(np.float64) - self._top(1)[0][1]
        with np.errstate(over="ignore"):
            return np.maximum(gaps / temperature - self._log_sum(temperature), LOWEST_LOG_PROB)

    def entropy(self, temperature: float) -> float:
        """In bits: as much doubt as there is among 2 ** entropy equally likely tokens."""
        gaps = np.maximum(self._gaps(temperature), _NO_CHANCE)
        log_sum = self._log_sum(temperature)
        mean_gap = float(np.einsum("i,i", np.exp(gaps), gaps)) / math.exp(log_sum)
        return max(0.0, (log_sum - mean_gap) / math.log(2))

    def rank(self, token: int) -> int:
        """The token's place in the order of `likeliest`, from 1."""
        value = self.values[token]
        return 1 + int((self.values > value).sum() + (self.values[:token] == value).sum())

    def _top(self, count: int) -> list[tuple[int, float]]:
        values = self.values
        if len(self._ranked) < min(count, len(values)):
            below = max(0, len(values) - count)
            floor = np.partition(values, below)[below]
            tokens = (values >= floor).nonzero()[0]
            tokens = tokens[(-values[tokens]).argsort(kind="stable")[:count]]
            self._ranked = list(zip(tokens.tolist(), values[tokens].tolist(), strict=True))
        return self._ranked[:count]

    def _log_sum(self, temperature: float) -> float:
        if temperature not in self._log_sums:
            gaps = self._gaps(temperature)
            self._log_sums[temperature] = math.log(np.exp(gaps, out=gaps).sum())
        return self._log_sums[temperature]

    def _gaps(self, temperature: float) -> NDArray[np.float32]:
        gaps = self.values - np.float32(self._top(1)[0][1])
        if temperature != 1:
            gaps *= np.float32(min(max(1 / temperature, 1 / _FLOAT32_RANGE), _FLOAT32_RANGE))
        return gaps
