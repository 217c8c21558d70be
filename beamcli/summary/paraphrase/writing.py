"""Prints the model's own words as whole sentences, in the source's spelling, each with its nearest source."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beamcli.summary.outline import Sentence
from beamcli.summary.paraphrase.endings import ends_sentence
from beamcli.summary.vocabulary import Vocabulary, close_spaces
from beamcli.text.english import FUNCTION_WORDS
from beamcli.text.sentences import has_stop, split_at_stops
from beamcli.text.words import PLAIN_WORD, runs_of, terms_of

_UNIT = re.compile(rf"{PLAIN_WORD.pattern}|\S")
_QUOTATION_MARKS = "'\""  # the source's own have a direction, which the model's lack
_SET_APART = re.compile(r"(?<= \.) ")  # a stop with a space before it ends a sentence, whatever follows


class Written(NamedTuple):
    text: str
    source: Sentence | None
    is_whole: bool


def write(text: str, sources: Sequence[Sentence], vocabulary: Vocabulary) -> Iterator[Written]:
    spellings = _Spellings(sources, vocabulary)
    parts = [close_spaces(part) for part in _SET_APART.split(text)]
    sentences = [part[start:end] for part in parts for start, end in split_at_stops(part)]
    sentences = [sentence for sentence in sentences if PLAIN_WORD.search(sentence)]
    for number, sentence in enumerate(sentences, 1):
        is_whole = number < len(sentences) or ends_sentence(sentence)
        spelt = spellings.restore(sentence)
        closed = spelt if has_stop(spelt) else f"{spelt}." if is_whole else f"{spelt.rstrip(' ,;:-')}…"
        yield Written(closed, _nearest(spelt, sources), is_whole)


def _nearest(text: str, sources: Sequence[Sentence]) -> Sentence | None:
    terms, pairs = terms_of(text), runs_of(text, 2)
    sharing = [source for source in sources if terms & source.terms]
    return max(
        sharing, key=lambda own: len(terms & own.terms) + len(pairs & runs_of(own.text, 2)), default=None
    )


class _Spellings:
    """How the source writes each word and mark that the model saw, or wrote, in another form."""

    def __init__(self, sources: Sequence[Sentence], vocabulary: Vocabulary) -> None:
        self._forms: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for source in sources:
            units = _UNIT.findall(source.text)
            keys = ["", *(vocabulary.shown(unit).lower() for unit in units), ""]
            for at, unit in enumerate(units):
                # A capital that may be owed to a word's place counts only where there is no other evidence.
                is_placed = at == 0 or source.level > 0
                if is_placed and keys[at + 1] in FUNCTION_WORDS:
                    continue
                if (
                    is_placed
                    and vocabulary.is_ordinary(unit)
                    and not "".join(units[at + 1 : at + 2]).istitle()
                ):
                    unit = unit.lower()
                for context in _contexts(keys, at):
                    self._forms[context][unit] += 1 if is_placed else 100

    def restore(self, sentence: str) -> str:
        keys = ["", *map(str.lower, _UNIT.findall(sentence)), ""]
        first = next(at for at, key in enumerate(keys[1:]) if key.isalnum())
        places = iter(range(len(keys)))

        def spell(found: re.Match[str]) -> str:
            at = next(places)
            alone, *beside = (self._forms.get(context, Counter()) for context in _contexts(keys, at))
            forms = sum(beside, Counter[str]()) or alone
            if found[0] in _QUOTATION_MARKS or not forms:
                unit = "I" if found[0] == "i" else found[0]
            else:
                unit = forms.most_common(1)[0][0]
            return unit.capitalize() if at == first and unit.islower() else unit

        return _UNIT.sub(spell, sentence)


def _contexts(keys: Sequence[str], at: int) -> tuple[tuple[str, ...], ...]:
    """A unit alone, and with each of its neighbours. `keys` has a blank at either end."""
    before, key, after = keys[at : at + 3]
    return (key,), (key, "<", before), (key, ">", after)
