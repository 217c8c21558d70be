"""Where the decoder should look in a document that it reads whole.

The encoder still reads every word, and the decoder can still look anywhere: a focus only tilts its attention.
"""

import re
from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

from beamcli.summary.choosing.coverage import Centroid, Cover, Numbers
from beamcli.summary.words.excerpt import Excerpt

_STRENGTH = 2.0
# The sentence at this rank gets no bias, so the prompt and the end token keep their usual share.
_NEUTRAL_PERCENTILE = 85
_VOICED = re.compile(r"""^["']|["']$|\b(?:I|[Ww]e|[Yy]ou|[Mm]y|[Oo]ur)\b""")
_BOILERPLATE = -6.0
# News leads with its point, which a note or an essay may not. It shows in attributions and recent dates.
_REPORTING = re.compile(
    r"\b(?:said|says|told|according to|announced|revealed|reportedly|spokes\w+|yesterday|today|tonight"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:last|this|next) (?:night|week|month|year))\b"
)
_FEWEST_REPORTS, _MOST_CHARACTERS_A_REPORT = 2, 3000


def choose_focus(
    excerpt: Excerpt, tokens: int, boilerplate: Set[int], is_news: bool
) -> NDArray[np.float32] | None:
    """A bias on attention for each of the input's `tokens`: off boilerplate, and in news to the lead."""
    if not (is_news or boilerplate):
        return None
    body = [index for index in range(len(excerpt.shown)) if index not in boilerplate]
    bias = np.full(len(excerpt.shown), _BOILERPLATE)
    bias[body] = _favour_lead([excerpt.shown[index] for index in body]) if is_news else 0
    sizes = [len(excerpt.vocabulary.tokenizer.encode(" " + sentence)) for sentence in excerpt.shown]
    # The prompt comes before the sentences, and the end token after.
    of_sentences = np.repeat(bias, sizes)[-(tokens - 1) :]
    focus = np.zeros(tokens, np.float32)
    focus[-1 - len(of_sentences) : -1] = of_sentences
    return focus


def reads_as_news(text: str) -> bool:
    return len(_REPORTING.findall(text.lower())) >= max(
        _FEWEST_REPORTS, len(text) / _MOST_CHARACTERS_A_REPORT
    )


def _favour_lead(sentences: Sequence[str]) -> Numbers:
    """A bias for each sentence. One from further down is favoured too if it is central to the story."""
    centroid = Centroid(sentences)
    lengths = centroid.own.lengths
    words_before = np.cumsum(lengths) - lengths
    centrality = Cover(centroid, centroid.own).gains()
    # The weights are from a regression of each sentence's overlap with its article's highlights.
    worth: Numbers = (
        centrality / max(centrality.max(), 1e-9)
        + 0.2 * np.exp(-words_before / 60)
        + 0.1 * np.exp(-words_before / 250)
        - 0.16 * np.log(np.maximum(lengths, 8))
        - 0.1 * np.array([bool(_VOICED.search(sentence)) for sentence in sentences])
    )
    return _STRENGTH * (worth - float(np.percentile(worth, _NEUTRAL_PERCENTILE)))
