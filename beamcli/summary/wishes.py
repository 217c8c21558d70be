"""`--prefix`, `--require` and `--ban` where the summary quotes: they choose among the source's sentences."""

from collections.abc import Callable, Iterable, Sequence

from beamcli.errors import InputError
from beamcli.options import Options
from beamcli.summary.outline import Sentence
from beamcli.summary.quoting.quotes import Quote
from beamcli.text.folding import fold, has_phrase, phrase_pattern
from beamcli.text.sentences import split_at_stops

# How many of the sentences that have a phrase are tried, the best first.
_TRIES = 50


class Wishes:
    def __init__(self, options: Options) -> None:
        is_quoting = options.mode == "quote"
        prefix = options.prefix or "" if is_quoting else ""
        self._openings = [prefix[start:end] for start, end in split_at_stops(prefix)]
        self._required = options.require if is_quoting else ()
        self._banned = options.ban if is_quoting else ()
        self._tests: list[tuple[Sentence, Callable[[str], bool]]] = []

    def __bool__(self) -> bool:
        return bool(self._openings or self._required or self._banned)

    def bans(self, text: str) -> bool:
        return any(has_phrase(text, phrase) for phrase in self._banned)

    def allows(self, quote: Quote) -> bool:
        """Whether a form keeps the words for which its sentence was wished."""
        return all(test(quote.text) for sentence, test in self._tests if sentence is quote.sentence)

    def grant(
        self, ranked: Callable[[], Iterable[Sentence]], group: Callable[[Sentence], Sequence[Quote] | None]
    ) -> tuple[list[Sentence], int]:
        """The sentences that must come, and the place before which no other may."""
        granted: list[Sentence] = []
        start = 0

        def find(flag: str, phrase: str, test: Callable[[str], bool], *, opens: bool) -> Sentence:
            wanted = phrase_pattern(phrase)
            holders = [own for own in ranked() if wanted.search(fold(own.text))]
            for sentence in sorted(holders, key=lambda own: own not in granted)[:_TRIES]:
                quotes = group(sentence) or ()
                least = max(start, sentence.place) if opens else start
                is_placed = all(own.sentence in granted or own.sentence.place >= least for own in quotes)
                if quotes and is_placed and test(quotes[0].text):
                    self._tests.append((sentence, test))
                    return sentence
            lack = (
                f"no sentence with it can {'open' if opens else 'stand in'} this summary"
                if holders
                else "the text lacks it"
            )
            raise InputError(
                f'cannot be quoted with {flag} "{phrase}": {lack}; change it, or add --paraphrase'
            )

        for opening in self._openings:
            granted.append(find("--prefix", opening, _starts_with(opening), opens=True))
            start = granted[-1].place + 1
        for phrase in self._required:
            granted.append(find("--require", phrase, _contains(phrase), opens=False))
        return granted, start


def _starts_with(phrase: str) -> Callable[[str], bool]:
    return lambda text: fold(text).lstrip("\"'").startswith(fold(phrase).lstrip("\"'"))


def _contains(phrase: str) -> Callable[[str], bool]:
    return lambda text: has_phrase(text, phrase)
