"""Beam search as textbooks give it, for any model."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from beamcli.errors import OptionError
from beamcli.search.logits import Choice
from beamcli.search.loop import Beam, Search, Settings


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

    @lru_cache(beam_width)
    def ranked(beam: Beam) -> list[Choice]:
        log_probs = np.asarray(next_log_probs([bos, *beam.tokens]), dtype=np.float64)
        if log_probs.ndim != 1 or not log_probs.size or not (log_probs < np.inf).all():
            raise ValueError("next_log_probs must return one number for each token, and no NaN or +inf")
        # Ordered by the sum, which can tie where the tokens do not: a beam at minus infinity stays there.
        tokens = np.argsort(-(beam.score + log_probs), kind="stable")[:beam_width]
        return list(zip(tokens.tolist(), log_probs[tokens].tolist(), strict=True))

    search = Search(Settings(width=beam_width, max_length=max_len, ends={eos}, retire=True))
    while search.live:
        search.step(lambda beam, count: ranked(beam)[:count])
    best = search.results()[0]
    return list(best.tokens), best.score
