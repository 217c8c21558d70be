"""The token sequences that spell a text as a person typed it.

Letter case, the shape of quotes and dashes, and spaces beside punctuation are left to the model.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from beamcli.engines.tokenizer import Tokenizer
from beamcli.search.loop import Tokens
from beamcli.search.tree import Tree, grow

_PLAIN_MARKS = str.maketrans(
    {**dict.fromkeys("‘’‚`´", "'"), **dict.fromkeys("“”„", '"'), **dict.fromkeys("‐‑‒–—−", "-")}
)
_SPACE_BESIDE_A_MARK = re.compile(r"(?<![^\W_]) | (?![^\W_])")
# The spellings kept for each place in the text, and how far behind one that has got further they may be.
_KEPT, _HOPELESS = 3, 4.0


def fold(text: str) -> str:
    """What all the spellings of `text` have in common."""
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS)).lower()
    return _SPACE_BESIDE_A_MARK.sub("", " ".join(plain.split()))


class Place(NamedTuple):
    """How much of the folded text is written, and whether a lone space came last."""

    offset: int
    spaced: bool


_START = Place(0, False)


class Speller:
    def __init__(self, text: str, tokenizer: Tokenizer) -> None:
        self._text = text
        self._goal = fold(text)
        self._tokenizer = tokenizer
        self._places: dict[Tokens, Place | None] = {(): _START}

    def fits(self, tokens: Tokens) -> bool:
        """Whether `tokens` write the start of the text, or begin with all of it."""
        return self._place(tokens) is not None

    def covers(self, tokens: Tokens) -> bool:
        return (self._place(tokens) or _START).offset >= len(self._goal)

    def is_spelt_by(self, tokens: Tokens) -> bool:
        return (self._place(tokens) or _START).offset == len(self._goal)

    def is_same(self, text: str) -> bool:
        return fold(text) == self._goal

    def unspellable(self) -> str | None:
        """The first character of the text that no sequence of tokens can write."""
        reached = max(place.offset for place in self._moves)
        if reached == len(self._goal):
            return None
        lacking = self._goal[reached:].lstrip()[0]
        return next((character for character in self._text if lacking in fold(character)), lacking)

    def likeliest(self, tree: Tree, start: Tokens, visited: Iterable[Tokens]) -> tuple[Tokens, Tokens]:
        """Two spellings after `start`: the one that the search was on its way to, and the model's likeliest.

        The first goes on from the first of `visited` that fits. Where that is far less likely than the
        second, the fit was a coincidence, and the second stands in for it.
        """
        fitting = next((tokens for tokens in visited if self._place(tokens) in self._viable), start)
        # A lone space or an end token commits the search to no letter.
        while len(fitting) > len(start) and not self._tokenizer.surface(fitting[-1]).strip():
            fitting = fitting[:-1]
        followed = self._complete(tree, start, fitting[len(start) :])
        best = max(followed, self._complete(tree, start, ()))
        return (followed if followed[0] > best[0] - _HOPELESS else best)[1], best[1]

    def _complete(self, tree: Tree, start: Tokens, head: Tokens) -> tuple[float, Tokens]:
        """A beam search whose rivals have written the same characters, not the same number of tokens."""
        first = self._place(start + head)
        assert first is not None
        waiting = {first: [(_log_prob(tree, start, head), start + head)]}
        while (place := min(waiting)).offset < len(self._goal):
            rivals = sorted(waiting.pop(place), reverse=True)[:_KEPT]
            best = max(score for others in (rivals, *waiting.values()) for score, _ in others)
            rivals = [(score, tokens) for score, tokens in rivals if score > best - _HOPELESS]
            grow([(tree, tokens) for _, tokens in rivals if tokens not in tree.logits])
            for score, tokens in rivals:
                for move, after in self._moves[place]:
                    if after in self._viable:
                        gain = _log_prob(tree, tokens, move)
                        waiting.setdefault(after, []).append((score + gain, tokens + move))
        return max(waiting[place])

    def _place(self, tokens: Tokens) -> Place | None:
        known = len(tokens)
        while tokens[:known] not in self._places:
            known -= 1
        place = self._places[tokens[:known]]
        for token in tokens[known:]:
            place = place and self._after(place, self._tokenizer.surface(token))
        self._places[tokens] = place
        return place

    def _after(self, place: Place, surface: str) -> Place | None:
        goal, offset, letters = self._goal, place.offset, fold(surface)
        spaced = place.spaced or surface[:1].isspace()
        if not letters:
            return Place(offset, spaced)
        if goal.startswith(" ", offset):
            if not spaced:
                return None
            offset += 1
        elif spaced and 0 < offset < len(goal) and goal[offset - 1 : offset + 1].isalnum():
            return None
        fits = letters.startswith(goal[offset : offset + len(letters)])
        return Place(offset + len(letters), False) if fits else None

    @cached_property
    def _moves(self) -> dict[Place, list[tuple[Tokens, Place]]]:
        """For each place that can be reached, what can be written there and where that leads."""
        moves: dict[Place, list[tuple[Tokens, Place]]] = {}
        reached = [_START]
        while reached:
            place = reached.pop()
            if place not in moves:
                options = ((move, self._after(place, surface)) for move, surface in self._pieces(place))
                moves[place] = [(move, after) for move, after in options if after and after > place]
                reached += [after for _, after in moves[place]]
        return moves

    def _pieces(self, place: Place) -> Iterator[tuple[Tokens, str]]:
        """The tokens whose letters come next in the text, each with what it writes."""
        tokenizer, vocabulary = self._tokenizer, _vocabulary(self._tokenizer)
        rest = self._goal[place.offset :].lstrip()[: vocabulary.longest]
        for length in range(len(rest) + 1):
            for token in vocabulary.tokens.get(rest[:length], ()):
                if not (place.spaced and tokenizer.surface(token).startswith(" ")):
                    yield (token,), tokenizer.surface(token)
        if rest and rest[0] not in vocabulary.tokens:
            # A byte-level vocabulary takes several tokens over a rare character.
            parts = tuple(tokenizer.encode(rest[0]))
            if tokenizer.decode(parts) == rest[0]:
                yield parts, rest[0]

    @cached_property
    def _viable(self) -> set[Place]:
        viable = set()
        for place in sorted(self._moves, reverse=True):
            if place.offset == len(self._goal) or any(after in viable for _, after in self._moves[place]):
                viable.add(place)
        return viable


def _log_prob(tree: Tree, tokens: Tokens, move: Tokens) -> float:
    at_hand = len(move) == 1 and tokens in tree.logits
    rows = [tree.logits[tokens]] if at_hand else tree.score(tokens + move)[len(tokens) :]
    return sum(logits.log_prob(token, 1.0) for logits, token in zip(rows, move, strict=True))


class _Vocabulary(NamedTuple):
    tokens: dict[str, list[int]]  # by their folded text
    longest: int


@lru_cache(maxsize=1)
def _vocabulary(tokenizer: Tokenizer) -> _Vocabulary:
    tokens = defaultdict(list)
    for token in range(tokenizer.size):
        surface = tokenizer.surface(token)
        # Of the blank pieces only the plain space is wanted, and of the broken characters none.
        if (surface == " " or surface.strip()) and "\ufffd" not in surface:
            tokens[fold(surface)].append(token)
    return _Vocabulary(dict(tokens), max(map(len, tokens)))
