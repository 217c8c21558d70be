"""Beam search as textbooks give it, for any model."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from beamcli.errors import OptionError
from beamcli.search.logits import Choice, Logits
from beamcli.search.loop import Search
from beamcli.search.settings import Beam, SearchSettings


class _Given(Logits):
    """Log-probabilities that are used as they are."""

    def __init__(self, log_probs: NDArray[np.float64], score: float) -> None:
        super().__init__(np.empty(0, np.float32))
        self._log_probs = log_probs
        # Ordered by the sum, which can tie where the tokens do not: a beam at minus infinity stays there.
        self._order = np.argsort(-(score + log_probs), kind="stable")

    def likeliest(self, count: int, temperature: float) -> list[Choice]:
        return [(token, self.log_prob(token, temperature)) for token in self._order[:count].tolist()]

    def log_prob(self, token: int, temperature: float) -> float:
        return float(self._log_probs[token])


def beam_search(
    next_log_probs: Callable[[list[int]], ArrayLike], bos: int, eos: int, beam_width: int, max_len: int
) -> tuple[list[int], float]:
    """The best sequence found, without `bos`, and the sum of its log-probabilities.

    `next_log_probs(ids)` gives every next token's log-probability, used as it is. A beam that ends in `eos`
    retires to a list; after `max_len` steps the unfinished ones join it.
    """
    if beam_width < 1 or max_len < 0:
        raise OptionError(
            f"beam_width must be 1 or more and max_len 0 or more, not {beam_width} and {max_len}"
        )

    def row_after(beam: Beam) -> _Given:
        log_probs = np.asarray(next_log_probs([bos, *beam.tokens]), dtype=np.float64)
        if log_probs.ndim != 1 or not log_probs.size or not (log_probs < np.inf).all():
            raise ValueError("next_log_probs must return one number for each token, and no NaN or +inf")
        return _Given(log_probs, beam.score)

    search = Search(SearchSettings(width=beam_width, max_length=max_len, ends={eos}, retire=True))
    while search.live:
        search.step(row_after)
    best = search.results()[0]
    return list(best.tokens), best.score
