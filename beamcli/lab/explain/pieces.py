"""Scores a given token sequence piece by piece, and sets two such sequences side by side."""

import math
from collections.abc import Iterator, Sequence

from beamcli.engines.tokenizer import Tokenizer
from beamcli.lab.explain.results import Piece, Stretch
from beamcli.search.events import SPACE_MARK
from beamcli.search.settings import SearchSettings, Tokens
from beamcli.search.tree import Tree
from beamcli.text.diffs import diff


def score_pieces(
    tree: Tree, tokens: Tokens, settings: SearchSettings, tokenizer: Tokenizer
) -> tuple[Piece, ...]:
    """Runs the model along `tokens`. No number comes from a search."""
    pieces, score = [], 0.0
    for index, (token, logits) in enumerate(zip(tokens, tree.score(tokens), strict=True)):
        forced = index < len(settings.forced)
        logp = 0.0 if forced else logits.log_prob(token, settings.temperature)
        decay = settings.decay_factor(tokens[:index], token)
        score += logp * decay
        pieces.append(
            Piece(
                step=index + 1,
                token_id=token,
                piece=tokenizer.piece(token),
                p=math.exp(logp),
                rank=1 if forced else logits.rank(token),
                decay=decay,
                gain=logp * decay,
                score=score,
            )
        )
    return tuple(pieces)


def side_by_side(ours: Sequence[Piece], theirs: Sequence[Piece]) -> list[Stretch]:
    left, right = list(_words(ours)), list(_words(theirs))
    keys = ([tuple(piece.token_id for piece in word) for word in side] for side in (left, right))
    return [Stretch(sum(left[run.ours], ()), sum(right[run.theirs], ()), run.same) for run in diff(*keys)]


def _words(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, ...]]:
    """Each word or mark, with the lone space before it."""
    word: list[Piece] = []
    for piece in pieces:
        last = word[-1].piece if word else SPACE_MARK
        if last != SPACE_MARK and not (last[-1:] + piece.piece[:1]).isalnum():
            yield tuple(word)
            word = []
        word.append(piece)
    if word:
        yield tuple(word)
