"""Where the decoder should look in a document that it reads whole."""

from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.excerpt import Excerpt

_FADE_FROM, _FADE_TO, _DEPTH = 150, 600, 1.0
_BOILERPLATE = -6.0


def favour_opening(excerpt: Excerpt, tokens: int, boilerplate: Set[int]) -> NDArray[np.float32]:
    """A bias on attention for each of the input's `tokens`: none at first, then slightly less."""
    is_body = np.ones(tokens, bool)
    if boilerplate:
        sizes = [len(excerpt.vocabulary.tokenizer.encode(" " + sentence)) for sentence in excerpt.shown]
        of_sentences = np.repeat([index not in boilerplate for index in range(len(sizes))], sizes)
        # The prompt comes before the sentences, and the end token after.
        is_body[-1 - len(of_sentences) : -1] = of_sentences[-(tokens - 1) :]
    fade = np.interp(np.cumsum(is_body), [_FADE_FROM, _FADE_TO], [0, -_DEPTH])
    focus = np.where(is_body, fade, _BOILERPLATE).astype(np.float32)
    # Heads with nothing to look at rest on the end token.
    focus[-1] = 0
    return focus
