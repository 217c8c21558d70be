"""The token sequences that spell a text as a person typed it.

Letter case, the shape of quotes and dashes, and spaces beside punctuation are left to the model.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

from beamcli.engines.tokenizer import Tokenizer
from beamcli.search.settings import Tokens
from beamcli.search.tree import Tree
from beamcli.text.folding import fold

_NO_QUOTES = str.maketrans("", "", "'\"")
_SPELLINGS_A_PLACE = 3
# A spelling whose log-probability is this far below another's is not what anyone means.
HOPELESS = 4.0


class _Place(NamedTuple):
    """How much of the folded text is written, and what has been written since that the text does not show."""

    offset: int
    spaced: bool = False
    quoted: bool = False


_START = _Place(0)


class Speller:
    def __init__(self, text: str, tokenizer: Tokenizer, *, cleaned: bool) -> None:
        """A `cleaned` text may have lost the model's quotation marks, and gained a stop after the last."""
        self._text = text
        self._goal = fold(text)
        self._tokenizer = tokenizer
        self._cleaned = cleaned
        self._places: dict[Tokens, _Place | None] = {(): _START}

    def fits(self, tokens: Tokens) -> bool:
        """Whether `tokens` write the start of the text, or begin with all of it."""
        return self._place(tokens) is not None

    def covers(self, tokens: Tokens) -> bool:
        return (self._place(tokens) or _START).offset >= len(self._goal)

    def is_spelt_by(self, tokens: Tokens) -> bool:
        return self._is_end(self._place(tokens) or _START)

    def is_same(self, text: str) -> bool:
        return fold(text) == self._goal

    def unspellable(self) -> str | None:
        """The first character of the text that no sequence of tokens can write."""
        reached = max(place.offset for place in self._moves)
        if reached == len(self._goal):
            return None
        lacking = self._goal[reached:].lstrip()[0]
        return next((character for character in self._text if lacking in fold(character)), lacking)

    def likeliest(
        self, tree: Tree, start: Tokens, ends: Set[int], visited: Iterable[Tokens]
    ) -> tuple[Tokens, Tokens]:
        """The spelling that the search was on its way to, and the model's likeliest.

        Both run from `start` to one of `ends`, if there are any. The first goes on from the first of
        `visited` that fits. Where that is hopeless, the fit was a coincidence, and the second stands in.
        """
        fitting = next((tokens for tokens in visited if self._place(tokens) in self._viable), start)
        # A lone space, a stray quotation mark or an end token commits the search to no letter.
        while len(fitting) > len(start) and self._offset(fitting[:-1]) == self._offset(fitting):
            fitting = fitting[:-1]
        followed = self._complete(tree, start, fitting[len(start) :], ends)
        best = max(followed, self._complete(tree, start, (), ends))
        return (followed if followed[0] > best[0] - HOPELESS else best)[1], best[1]

    def _complete(self, tree: Tree, start: Tokens, head: Tokens, ends: Set[int]) -> tuple[float, Tokens]:
        """A beam search whose rivals have written the same characters, not the same number of tokens."""
        waiting = {self._place(start + head) or _START: [(tree.log_prob(start, head), start + head)]}
        complete = []
        while waiting:
            place = min(waiting)
            best = max(score for others in waiting.values() for score, _ in others)
            rivals = sorted(waiting.pop(place), reverse=True)[:_SPELLINGS_A_PLACE]
            rivals = [(score, tokens) for score, tokens in rivals if score > best - HOPELESS]
            tree.read([tokens for _, tokens in rivals])
            for score, tokens in rivals:
                if self._is_end(place):
                    endings: list[Tokens] = [(end,) for end in ends] or [()]
                    complete += [(score + tree.log_prob(tokens, end), tokens + end) for end in endings]
                for move, after in self._moves[place]:
                    if after in self._viable:
                        # Or the model would put quotes round every word that it finds strange.
                        fine = HOPELESS * self._quotes_added(place, move, after)
                        gain = tree.log_prob(tokens, move) - fine
                        waiting.setdefault(after, []).append((score + gain, tokens + move))
        return max(complete)

    def _quotes_added(self, place: _Place, move: Tokens, after: _Place) -> bool:
        written = fold("".join(map(self._tokenizer.surface, move)))
        return len(move) == 1 and len(written) > len(self._goal[place.offset : after.offset].strip())

    def _is_end(self, place: _Place) -> bool:
        rest = len(self._goal) - place.offset
        if rest == 1 and self._cleaned and self._goal.endswith("."):
            return place.quoted or self._goal[:-1].endswith(("'", '"'))
        return rest == 0

    def _offset(self, tokens: Tokens) -> int:
        return (self._place(tokens) or _START).offset

    def _place(self, tokens: Tokens) -> _Place | None:
        known = len(tokens)
        while tokens[:known] not in self._places:
            known -= 1
        place = self._places[tokens[:known]]
        for token in tokens[known:]:
            place = place and self._after(place, self._tokenizer.surface(token))
        self._places[tokens] = place
        return place

    def _after(self, place: _Place, surface: str) -> _Place | None:
        goal, offset, letters = self._goal, place.offset, fold(surface)
        spaced, quoted = place.spaced or surface[:1].isspace(), False
        in_word = 0 < offset < len(goal) and goal[offset - 1 : offset + 1].isalnum()
        if self._cleaned and not in_word and not goal.startswith(letters, offset):
            quoted, letters = letters.endswith(("'", '"')), letters.translate(_NO_QUOTES)
        if not letters:
            return _Place(offset, spaced, quoted or place.quoted)
        if spaced and in_word:
            return None
        offset += spaced and goal.startswith(" ", offset)
        fits = letters.startswith(goal[offset : offset + len(letters)])
        return _Place(offset + len(letters), False, quoted) if fits else None

    @cached_property
    def _moves(self) -> dict[_Place, list[tuple[Tokens, _Place]]]:
        """For each place that can be reached, what can be written there and where that leads."""
        moves: dict[_Place, list[tuple[Tokens, _Place]]] = {}
        reached = [_START]
        while reached:
            place = reached.pop()
            if place not in moves and place.offset <= len(self._goal):
                options = ((move, self._after(place, surface)) for move, surface in self._pieces(place))
                moves[place] = [(move, after) for move, after in options if after and after > place]
                reached += [after for _, after in moves[place]]
        return moves

    def _pieces(self, place: _Place) -> Iterator[tuple[Tokens, str]]:
        """The tokens whose letters come next in the text, each with what it writes."""
        tokenizer, vocabulary = self._tokenizer, _vocabulary(self._tokenizer)
        rest = self._goal[place.offset :].lstrip()[: vocabulary.longest]
        letters = rest.translate(_NO_QUOTES)
        for length in range(len(letters) + 1):
            for token in vocabulary.tokens.get(letters[:length], ()):
                if not (place.spaced and tokenizer.surface(token).startswith(" ")):
                    yield (token,), tokenizer.surface(token)
        if not rest[:1].isascii() and rest[0] not in vocabulary.tokens:
            # A byte-level vocabulary takes several tokens over a rare character.
            parts = tuple(tokenizer.encode(rest[0]))
            if tokenizer.decode(parts) == rest[0]:
                yield parts, rest[0]

    @cached_property
    def _viable(self) -> set[_Place]:
        """The places from which the text can be finished."""
        viable = set()
        for place in sorted(self._moves, reverse=True):
            if self._is_end(place) or any(after in viable for _, after in self._moves[place]):
                viable.add(place)
        return viable


class _Vocabulary(NamedTuple):
    tokens: dict[str, list[int]]  # by their folded text, less quotation marks
    longest: int


@lru_cache(maxsize=1)
def _vocabulary(tokenizer: Tokenizer) -> _Vocabulary:
    tokens = defaultdict(list)
    for token in range(tokenizer.size):
        surface = tokenizer.surface(token)
        # Of the blank pieces only the plain space is wanted, and of the broken characters none.
        if (surface == " " or surface.strip()) and "\ufffd" not in surface:
            tokens[fold(surface).translate(_NO_QUOTES)].append(token)
    return _Vocabulary(dict(tokens), max(map(len, tokens)))
