"""The guards of --prefix, --require and --ban, where the model writes its own words."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from beamcli.engines.tokenizer import Tokenizer
from beamcli.errors import OptionError
from beamcli.options import Options
from beamcli.search.rules import Guard, Ways
from beamcli.search.settings import Tokens
from beamcli.summary.plan import Passage
from beamcli.text.folding import fold, has_phrase, is_in_word, phrase_pattern

_NOT_A_CHARACTER = "\ufffd"
_SPACES = re.compile(r"\s+")


def with_phrases(
    passages: Sequence[Passage], text: str, options: Options, tokenizer: Tokenizer
) -> tuple[Passage, ...]:
    """The first passage takes the prefix, and a required phrase goes to the first that reads it."""

    def reader_of(phrase: str) -> int:
        reads = (any(has_phrase(text[slice(*span)], phrase) for span in own.spans) for own in passages)
        return next((index for index, found in enumerate(reads) if found), 0)

    def guarded(index: int, passage: Passage) -> Passage:
        settings = passage.settings
        guards: list[Guard[Any]] = []
        opening: Tokens = ()
        if options.prefix and index == 0:
            is_new_word = options.complete and options.prefix[0].isalnum() and not text[-1].isspace()
            opening = _spelling("--prefix", " " * is_new_word + options.prefix.rstrip(" "), tokenizer)
            guards.append(Prefix(opening, len(settings.forced), tokenizer))
        if options.ban:
            guards.append(Ban(options.ban, tokenizer))
        if required := [phrase for phrase in options.require if reader_of(phrase) == index]:
            guards.append(require := Require(required, tokenizer, settings.ends, settings.max_length))
            state = require.start()
            for token in opening:
                state = require.advance(state, token)
            opening += (0,) * require.owed(state)
        if (needed := len(settings.forced) + len(opening)) > settings.max_length:
            raise OptionError(f"--prefix and --require need {needed} tokens here; raise --max-length")
        return replace(passage, settings=replace(settings, guards=(*guards, *settings.guards)))

    return tuple(guarded(index, passage) for index, passage in enumerate(passages))


def broken_promises(text: str, options: Options) -> Iterator[str]:
    """Other guards can leave a phrase no way in, and a summary may lose its unfinished last sentence."""
    if options.prefix and not fold(text).startswith(fold(options.prefix)):
        yield f'the result does not start with --prefix "{options.prefix}"'
    for phrase in options.require:
        if not has_phrase(text, phrase):
            yield f'the result lacks --require "{phrase}"'
    for phrase in options.ban:
        if has_phrase(text, phrase):
            yield f'the result still has --ban "{phrase}"'


def _spelling(flag: str, text: str, tokenizer: Tokenizer) -> Tokens:
    tokens = tuple(tokenizer.encode(text))
    if fold(tokenizer.decode(tokens)) != fold(text):
        raise OptionError(f'the model cannot spell {flag} "{text.strip()}"; reword it, or change --model')
    return tokens


@dataclass(frozen=True)
class Prefix:
    tokens: Tokens
    forced: int  # how many tokens the checkpoint puts first
    tokenizer: Tokenizer
    name = "prefix"

    def start(self) -> int:
        return -self.forced

    def advance(self, length: int, token: int) -> int:
        return length + 1

    def propose(self, length: int) -> Ways | None:
        return [[self.tokens[length]]] if 0 <= length < len(self.tokens) else None

    def strike(self, length: int, token: int) -> str | None:
        if length < len(self.tokens) and token != self.tokens[length]:
            return f'the prefix goes on with "{self.tokenizer.piece(self.tokens[length])}"'
        return None


class _Tail(NamedTuple):
    """The end of what a beam has written. Its first character is only there to show where words start."""

    text: str = "."
    unfinished: Tokens = ()  # tokens after `text` that end in some of the bytes of a character


class _Reader:
    """Spots phrases by the characters that tokens write, so that no other choice of tokens slips past."""

    def __init__(self, phrases: Sequence[str], tokenizer: Tokenizer) -> None:
        self.phrases = phrases
        self._patterns = [phrase_pattern(phrase) for phrase in phrases]
        self._tokenizer = tokenizer
        # Room for a space beside every mark.
        self._reach = 2 * max(len(fold(phrase)) for phrase in phrases) + 2

    def after(self, tail: _Tail, token: int) -> _Tail:
        written = self._tokenizer.surface(token)
        if tail.unfinished or _NOT_A_CHARACTER in written:
            written = self._tokenizer.decode(unfinished := (*tail.unfinished, token))
            if written.endswith(_NOT_A_CHARACTER):
                return _Tail(tail.text, unfinished)
        return _Tail(_SPACES.sub(" ", tail.text[-self._reach :] + written))

    def found_in(self, tail: _Tail) -> list[int]:
        text = fold(tail.text + self._tokenizer.decode(tail.unfinished) if tail.unfinished else tail.text)
        return [number for number, pattern in enumerate(self._patterns) if pattern.search(text, 1)]


class Ban:
    """Strikes the token that would complete a phrase, even if a later one might have made it another word."""

    name = "ban"

    def __init__(self, phrases: Sequence[str], tokenizer: Tokenizer) -> None:
        self._reader = _Reader(phrases, tokenizer)
        self.advance = self._reader.after

    def start(self) -> _Tail:
        return _Tail()

    def strike(self, tail: _Tail, token: int) -> str | None:
        found = self._reader.found_in(self._reader.after(tail, token))
        return f'would write "{self._reader.phrases[found[0]]}"' if found else None


class _Debt(NamedTuple):
    length: int
    tail: _Tail
    written: dict[int, int]  # for each phrase that is still missing, how many of its tokens end the beam
    is_fresh: bool = False  # a phrase has just been completed, and must not grow into another word


class Require:
    """Any spelling of a phrase will do. The search is drawn to the one typed, and made to take it at last."""

    name = "require"

    def __init__(self, phrases: Sequence[str], tokenizer: Tokenizer, ends: Set[int], max_length: int) -> None:
        self._reader = _Reader(phrases, tokenizer)
        self._spellings = [_spelling("--require", f" {phrase.strip()}", tokenizer) for phrase in phrases]
        self._tokenizer, self._ends, self._max_length = tokenizer, ends, max_length

    def start(self) -> _Debt:
        return _Debt(0, _Tail(), dict.fromkeys(range(len(self._spellings)), 0))

    def advance(self, debt: _Debt, token: int) -> _Debt:
        is_still_fresh = debt.is_fresh and not self._tokenizer.surface(token)
        if not debt.written:
            return debt._replace(is_fresh=is_still_fresh)
        tail = self._reader.after(debt.tail, token)
        found = debt.written.keys() & self._reader.found_in(tail)
        written = {
            number: _overlap((*self._spellings[number][:count], token), self._spellings[number])
            for number, count in debt.written.items()
            if number not in found
        }
        return _Debt(
            debt.length + 1, tail, written, is_still_fresh or (bool(found) and is_in_word(tail.text[-1]))
        )

    def owed(self, debt: _Debt) -> int:
        """Only one phrase can be under way."""
        whole = sum(len(self._spellings[number]) for number in debt.written)
        return whole - max(debt.written.values(), default=0)

    def seek(self, debt: _Debt) -> list[int]:
        furthest = max(debt.written.values(), default=0)
        return [self._spellings[number][count] for number, count in debt.written.items() if count == furthest]

    def propose(self, debt: _Debt) -> Ways | None:
        """Once there is no room left to start the phrases afresh."""
        whole = sum(len(self._spellings[number]) for number in debt.written)
        is_due = whole and debt.length + whole >= self._max_length
        return [[token] for token in self.seek(debt)] if is_due else None

    def strike(self, debt: _Debt, token: int) -> str | None:
        first = self._tokenizer.surface(token)[:1]
        if debt.is_fresh and first and (is_in_word(first) or first == _NOT_A_CHARACTER):
            return "would run on from a required word"
        if not debt.written:
            return None
        missing = self._reader.phrases[next(iter(debt.written))]
        if token in self._ends:
            return f'would end without "{missing}"'
        if self.propose(debt) and token not in self.seek(debt):
            return f'would leave no room for "{missing}"'
        return None


def _overlap(written: Tokens, spelling: Tokens) -> int:
    """The most of the start of `spelling`, short of all of it, that ends `written`."""
    counts = range(min(len(written), len(spelling) - 1), 0, -1)
    return next((count for count in counts if written[-count:] == spelling[:count]), 0)
