"""Scores a given token sequence piece by piece, and sets two such sequences side by side."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from beamcli.engines.tokenizer import Tokenizer
from beamcli.lab.diffs import diff
from beamcli.search.events import SPACE_MARK
from beamcli.search.settings import SearchSettings, Tokens
from beamcli.search.tree import Tree


@dataclass(frozen=True, kw_only=True)
class Piece:
    """One token of a text, as the search would score it after the tokens before it."""

    step: int
    token_id: int
    piece: str
    p: float
    rank: int  # among all the tokens that could come here, from 1
    decay: float
    gain: float  # what it adds to the score: its log-probability times `decay`
    score: float  # the sum so far


@dataclass(frozen=True)
class Stretch:
    """Whole words that two texts share, or that stand in each other's place."""

    ours: tuple[Piece, ...]
    theirs: tuple[Piece, ...]
    same: bool

    def cost(self, credit: float) -> float:
        """How much more our text loses here than theirs does, if each token also earns `credit`."""
        ours, theirs = (sum(piece.gain + credit for piece in side) for side in (self.ours, self.theirs))
        return theirs - ours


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


def log_prob(tree: Tree, tokens: Tokens, more: Tokens) -> float:
    """Of `more` after `tokens`, at temperature 1."""
    at_hand = len(more) == 1 and tokens in tree.logits
    rows = [tree.logits[tokens]] if at_hand else tree.score(tokens + more)[len(tokens) :]
    return sum(logits.log_prob(token, 1.0) for logits, token in zip(rows, more, strict=True))


def align(ours: Sequence[Piece], theirs: Sequence[Piece]) -> list[Stretch]:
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
