"""The part of a document that one search reads, as the model sees it and as its author wrote it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from beamcli.results import Span
from beamcli.summary.words.english import DATE_WORDS, FUNCTION_WORDS, MONTHS, NUMBER_WORDS
from beamcli.summary.words.vocabulary import Vocabulary

# A letter or digit, but not of a script that is written without spaces: there, each character stands alone.
LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
WORD = rf"{LETTER}+(?:(?<=\d)[.,:]\d{LETTER}*)*"
UNIT = re.compile(rf"{WORD}|\.{{2,}}|\S")
# Symbols that are part of the number beside them.
NUMBER_SIGNS = frozenset("$£€¥₹%°")
# Marks that leave a name or a number in one piece.
JOINERS = frozenset("-–/")
# A middle name or two may be left out.
_NAME_REACH = 3


class Unit(NamedTuple):
    """A word, a number or a mark of the source."""

    key: str  # as the model sees it, in lower case
    form: str  # as the document has it
    spaced: bool
    sentence: int
    opens: bool  # its capital may be owed only to its place: first in a sentence, or in a title


class Excerpt:
    def __init__(self, text: str, sentences: Sequence[Span], vocabulary: Vocabulary) -> None:
        self.sentences = sentences
        self.vocabulary = vocabulary
        self.units: list[Unit] = []
        # Each sentence with stand-ins for the characters that the model lacks.
        self.shown = [self._read(sentence, index) for index, sentence in enumerate(_closed(text, sentences))]
        # Where the source has no space between two sentences, neither has the model's input.
        gaps = [" " * (end < start) for (_, end), (start, _) in pairwise(sentences)]
        self.text = "".join(gap + shown for gap, shown in zip(["", *gaps], self.shown, strict=True))
        self.places: dict[str, list[int]] = {}
        for place, unit in enumerate(self.units):
            self.places.setdefault(unit.key, []).append(place)
        self._sorted_keys = sorted(self.places)

    def completions(self, prefix: str) -> Iterator[str]:
        """The source's words that begin with `prefix`."""
        keys = self._sorted_keys
        index = bisect_left(keys, prefix)
        while index < len(keys) and keys[index].startswith(prefix):
            yield keys[index]
            index += 1

    def has_completion(self, prefix: str) -> bool:
        keys = self._sorted_keys
        index = bisect_left(keys, prefix)
        return index < len(keys) and keys[index].startswith(prefix)

    def usual_form(self, key: str) -> str:
        """How the source writes a word in the middle of a sentence."""
        units = [self.units[place] for place in self.places[key]]
        forms = Counter(unit.form for unit in units if not unit.opens)
        if key in FUNCTION_WORDS and (key in forms or not forms):
            return key
        if forms:
            return forms.most_common(1)[0][0]
        form = min((unit.form for unit in units), key=str.isupper)
        return form if key in self.names else form.lower()

    def form_at(self, place: int) -> str:
        """How to write the word at `place` where it does not open a sentence."""
        unit = self.units[place]
        if not unit.opens:
            return unit.form
        following = self.units[place + 1 : place + 3]
        if [other.key for other in following[:1]] == ["-"] and following[-1].form.istitle():
            return unit.form
        for other in self.places[unit.key]:
            if not self.units[other].opens and self._key_at(other + 1) == self._key_at(place + 1):
                return self.units[other].form
        return self.usual_form(unit.key)

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that the source never writes in lower case, where more than their place explains it."""
        lower = {unit.key for unit in self.units if unit.form.islower()}
        capitalized = [
            (place, unit)
            for place, unit in enumerate(self.units)
            if unit.key not in lower and unit.key not in FUNCTION_WORDS and unit.form.lower() != unit.form
        ]
        names = {unit.key for _, unit in capitalized if not unit.opens}
        for place, unit in capitalized:
            if unit.key not in names and self._opens_with_name(place, names):
                names.add(unit.key)
        return frozenset(names)

    def is_fact(self, key: str) -> bool:
        """Whether a unit is a name, a number or a date, or part of one."""
        return key in self._facts

    def goes_with(self, first: str, second: str) -> bool:
        """Whether the source has two parts of a name, number or date together."""
        return (first, second) in self._pairs

    def rest_of_name(self, key: str) -> list[str]:
        """The words of a name that follow `key` wherever the source has it."""
        rest: list[str] = []
        while key in self.names:
            following = {self._key_at(place + len(rest) + 1) for place in self.places[key]}
            if len(following) > 1 or not following <= self.names:
                break
            rest += following
        return rest

    def ends_sentence(self, place: int) -> bool:
        return place + 1 == len(self.units) or self.units[place].sentence != self.units[place + 1].sentence

    def _key_at(self, place: int) -> str:
        return self.units[place].key if place < len(self.units) else ""

    def _opens_with_name(self, place: int, names: set[str]) -> bool:
        unit = self.units[place]
        if not self.vocabulary.is_ordinary(unit.key):
            return unit.key not in NUMBER_WORDS
        return self._key_at(place + 1) in names and self.vocabulary.is_often_capitalized(unit.key)

    @cached_property
    def _facts(self) -> frozenset[str]:
        counted = {key for key in self.places if not key.isalpha() and any(map(str.isdigit, key))}
        return self.names | counted | (self.places.keys() & (NUMBER_WORDS | DATE_WORDS | NUMBER_SIGNS))

    @cached_property
    def _pairs(self) -> frozenset[tuple[str, str]]:
        pairs: set[tuple[str, str]] = set()
        run: list[str] = []
        for unit in self.units:
            key = unit.key
            if key in self._facts or (key == "may" and unit.form != key):
                reach = _NAME_REACH if key in self.names else 1
                pairs.update((earlier, key) for earlier in run[-reach:])
                if run and not MONTHS.union(["may"]).isdisjoint((run[-1], key)):
                    pairs.add((key, run[-1]))
                run.append(key)
            elif key not in JOINERS and not (key == "." and run and len(run[-1]) <= 4):
                run.clear()
        return frozenset(pairs)

    def _read(self, sentence: str, index: int) -> str:
        stand_in = self.vocabulary.stand_in
        changed = {ord(character): stand_in(character) for character in set(sentence)}
        shown = sentence.translate(changed)
        origins: Sequence[int] = range(len(sentence) + 1)
        if any(len(replacement) != 1 for replacement in changed.values()):
            origins = [at for at, character in enumerate(sentence) for _ in changed[ord(character)]]
            origins.append(len(sentence))
        is_title = _is_title(shown)
        opens, end = True, -1
        for found in UNIT.finditer(shown):
            key = found[0].lower()
            form = sentence[origins[found.start()] : origins[found.end()]]
            self.units.append(Unit(key, form, found.start() != end, index, opens or is_title))
            opens = key in ':"' or (key == "'" and found.start() != end) or (opens and not key[0].isalnum())
            end = found.end()
        return shown


def _closed(text: str, sentences: Sequence[Span]) -> Iterator[str]:
    """The sentences, with a full stop on any that would otherwise run into the next."""
    for (start, end), (following, _) in pairwise([*sentences, (len(text), len(text))]):
        goes_on = following - end <= 1 and text[following : following + 1].islower()
        sentence = text[start:end]
        yield sentence + "." * (sentence.rstrip("'\"’”")[-1:].isalnum() and not goes_on)


def _is_title(sentence: str) -> bool:
    words = [word for word in sentence.split() if word[0].isalpha() and word.lower() not in FUNCTION_WORDS]
    return len(words) > 1 and not any(word[0].islower() for word in words)
