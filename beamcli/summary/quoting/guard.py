"""The guard under which a search can write nothing but a valid choice of quotations."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from beamcli.search.rules import Ways
from beamcli.search.settings import Tokens
from beamcli.summary.quoting.menu import Menu, Order
from beamcli.summary.quoting.quotes import Quote
from beamcli.summary.vocabulary import Vocabulary


class _Thread(NamedTuple):
    """A quotation that a beam may be in the middle of."""

    quote: int
    word: int
    rest: Tokens  # of one spelling of that word; never empty


@dataclass(eq=False, slots=True)
class QuotingState:
    order: Order  # the quotations that are finished
    is_between: bool
    threads: dict[int, list[_Thread]]  # by their next token
    ways: Ways
    after: dict[int, "QuotingState"] = field(default_factory=dict)


class SourceGuard:
    name = "source"

    def __init__(self, menu: Menu, vocabulary: Vocabulary, ends: Set[int]) -> None:
        self.menu = menu
        self._ends = ends
        self._vocabulary = vocabulary
        self._encode = cache(lambda text: tuple(vocabulary.tokenizer.encode(text)))
        self._words = [self.words_of(quote.text) for quote in menu.quotes]
        self.spellings = cache(self._spell)
        self._start = self._between(menu.empty)

    def start(self) -> QuotingState:
        return self._start

    def propose(self, state: QuotingState) -> Ways:
        return state.ways

    def advance(self, state: QuotingState, token: int) -> QuotingState:
        if token not in state.threads:
            return state  # an end token, or the model's forced first one
        if token not in state.after:
            state.after[token] = self._after(state.order, state.threads[token])
        return state.after[token]

    def strike(self, state: QuotingState, token: int) -> str | None:
        if token in self._ends:
            return self.menu.why_not_end(state.order) if state.is_between else "would end in mid-sentence"
        if token in state.threads:
            return None
        if not state.is_between:
            words = (
                self._words[thread.quote][thread.word] for some in state.threads.values() for thread in some
            )
            return "the source has " + " or ".join(f'"{word}"' for word in dict.fromkeys(words))
        begun = (
            index
            for index in range(len(self._words))
            if any(own.rest[0] == token for own in self._threads(index, 0, state.order))
        )
        return next(
            filter(None, (self.menu.why_not(state.order, index) for index in begun)),
            "starts none of the sentences that were read",
        )

    def quotes_in(self, tokens: Tokens) -> list[Quote]:
        """The quotations that `tokens` stand for."""
        state = self._start
        for token in tokens:
            state = self.advance(state, token)
        return self.menu.settle(state.order)

    def most_tokens(self) -> int:
        """More than any beam can write, since no spelling has more tokens than bytes."""
        longest = {
            quote.sentence: len(" ".join(words).encode()) + 3
            for quote, words in zip(self.menu.quotes, self._words, strict=True)
        }
        return 2 * sum(longest.values())

    def _after(self, order: Order, threads: Sequence[_Thread]) -> QuotingState:
        following: list[_Thread] = []
        for quote, word, rest in threads:
            if len(rest) > 1:
                following.append(_Thread(quote, word, rest[1:]))
            elif word + 1 < len(self._words[quote]):
                following += self._threads(quote, word + 1, order)
            else:
                return self._between(self.menu.add(order, quote))
        return self._state(order, following, is_between=False)

    def _between(self, order: Order) -> QuotingState:
        allowed = (index for index in range(len(self._words)) if not self.menu.why_not(order, index))
        return self._state(
            order, [thread for index in allowed for thread in self._threads(index, 0, order)], is_between=True
        )

    def _state(self, order: Order, threads: Sequence[_Thread], *, is_between: bool) -> QuotingState:
        by_token: dict[int, list[_Thread]] = {}
        by_word: dict[str, dict[int, None]] = {}
        for thread in threads:
            by_token.setdefault(thread.rest[0], []).append(thread)
            by_word.setdefault(self._words[thread.quote][thread.word], {})[thread.rest[0]] = None
        ways = list(dict.fromkeys(map(tuple, by_word.values())))
        if is_between and not self.menu.why_not_end(order):
            ways.append(tuple(self._ends))
        return QuotingState(order, is_between, by_token, ways)

    def _threads(self, quote: int, word: int, order: Order) -> Iterator[_Thread]:
        words = self._words[quote]
        spellings = self.spellings(
            words[word], word == 0, word == 0 and not order.quotes, word == len(words) - 1
        )
        return (_Thread(quote, word, tokens) for tokens in spellings)

    def _spell(self, word: str, is_first: bool, opens_text: bool, is_last: bool) -> tuple[Tokens, ...]:
        """A model may open a sentence in lower case, and put a space before a full stop."""
        forms = [word.lower(), word, word[0].upper() + word[1:]] if is_first else [word]
        if is_last and len(word) > 1 and word.endswith("."):
            forms = [f"{form[:-1]} ." for form in forms] + forms
        spellings = (self._encode(form if opens_text else f" {form}") for form in forms)
        return tuple(dict.fromkeys(filter(None, spellings)))

    def words_of(self, text: str) -> list[str]:
        words = self._vocabulary.shown(text).split()
        return [word for word in words if self._encode(f" {word}")] or ["*"]
