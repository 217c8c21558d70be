"""What a model's vocabulary tells us: which characters it can write, and which words are ordinary."""

import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from beamcli.engines.tokenizer import Tokenizer
from beamcli.summary.words.english import DATE_WORDS, FUNCTION_WORDS, NUMBER_WORDS

# Models write plain quotation marks more readily, and the clean-up puts the source's back.
_PLAIN = {**dict.fromkeys("‘’`", "'"), **dict.fromkeys("“”", '"'), "…": "..."}
_PLAIN_TABLE = str.maketrans(_PLAIN)
# What stands in for a symbol that the vocabulary lacks, by its Unicode category.
_SYMBOLS = {"Sc": "$", "Sm": "=", "Ps": "(", "Pe": ")", "Pd": "-", "Pi": '"', "Pf": '"', "Mn": "", "Cf": ""}
_ANY_SYMBOL = "*"
_NOT_A_CHARACTER = "\ufffd"
_LETTERS = re.compile(r"[^\W\d_]+")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_COMMON_RUSSIAN_WORD = "на"
_SAMPLES, _SAMPLE_SIZE = 40, 400
# Vocabularies are sorted by frequency. Past these places, a short piece is likelier a fragment than a word.
_COMMON_PIECES = 3000
_SHORT_WORD_PIECES = 8000
# An inflection may come in several pieces: "jail", "e", "d".
SUFFIX_PIECES = ("s", "e", "es", "d", "ed", "ing")
_INFLECTED = re.compile(r"(.{3,}(?:[sxz]|[cs]h))es|(.{3,}[^sxzy])s|(.{3,}[^ey])ed|(.{3,}[^e])ing")
_CACHED = 1 << 16


class Vocabulary:
    """Shared by every document and thread that uses the tokenizer, so it holds nothing but caches."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.text = lru_cache(None)(self._text)
        self.stand_in = lru_cache(_CACHED)(self._stand_in)
        self.is_ordinary = lru_cache(_CACHED)(self._is_ordinary)
        self._place = lru_cache(_CACHED)(self._place_of)

    def lacks(self, character: str) -> bool:
        return character not in _PLAIN and self.stand_in(character) != character

    def share_unknown(self, text: str) -> float:
        """The share of the letters that are in words which the model cannot spell, over an even sample."""
        stride = max(_SAMPLE_SIZE, len(text) // _SAMPLES)
        sample = " ".join(text[start : start + _SAMPLE_SIZE] for start in range(0, len(text), stride))
        if sample.isascii():
            return 0.0
        words = _LETTERS.findall(sample)
        unknown = sum(len(word) for word in words if not word.isascii() and any(map(self.lacks, word)))
        return unknown / max(1, sum(map(len, words)))

    def is_common(self, word: str) -> bool:
        place = self._place(word)
        return word in FUNCTION_WORDS or (place is not None and place < _COMMON_PIECES)

    def is_often_capitalized(self, word: str) -> bool:
        """True of ordinary words that are names about as often, such as "bill" and "mark"."""
        lower, capitalized = self._place(word), self._place(word.capitalize())
        return lower is not None and capitalized is not None and capitalized < 2 * lower

    def _text(self, token: int) -> str | None:
        """What a token writes. None for a control token, or for some of the bytes of a character."""
        if self.tokenizer.is_control(token):
            return None
        surface = self.tokenizer.surface(token)
        return None if _NOT_A_CHARACTER in surface else surface.translate(_PLAIN_TABLE)

    def _stand_in(self, character: str) -> str:
        """What the model is shown for a character: itself, where the model can write it back."""
        if character in _PLAIN or character.isspace():
            return _PLAIN.get(character, character)
        pieces = [self.text(token) for token in self.tokenizer.encode(character)]
        # A few Cyrillic letters are in t5-small's vocabulary, but a word is better all in one alphabet.
        is_stray = _CYRILLIC.match(character) and self._place(_COMMON_RUSSIAN_WORD) is None
        if not is_stray and None not in pieces and "".join(filter(None, pieces)).strip() == character:
            return character
        if character.isalnum():
            from anyascii import anyascii

            return anyascii(character)
        return _SYMBOLS.get(unicodedata.category(character), _ANY_SYMBOL)

    def _is_ordinary(self, word: str) -> bool:
        """Whether a word, given in lower case, is one that a summary may add: no name, number or date.

        The vocabulary was learnt from cased text. It holds "says" as one piece in lower case, but "smith"
        only as "Smith", and it ranks "China" far above "china".
        """
        if word in FUNCTION_WORDS:
            return True
        if len(word) < 3 or not word.isalpha() or word in NUMBER_WORDS or word in DATE_WORDS:
            return False
        lower = self._place(word)
        if lower is None:
            return self._is_inflected(word) and self._place(word.capitalize()) is None
        capitalized = self._place(word.capitalize())
        return (capitalized is None or lower < capitalized) and (len(word) > 3 or lower < _SHORT_WORD_PIECES)

    def _is_inflected(self, word: str) -> bool:
        found = _INFLECTED.fullmatch(word)
        stems = [*(found.groups() if found else ()), word[:-1] if word.endswith("ed") else None]
        whole = [stem for stem in stems if stem and len(stem) > 3 and self._place(stem) is not None]
        return any(stem not in FUNCTION_WORDS and self.is_ordinary(stem) for stem in whole)

    def _place_of(self, word: str) -> int | None:
        """The id of the piece that is this whole word, if there is one."""
        tokens = self.tokenizer.encode(" " + word)
        return tokens[0] if len(tokens) == 1 else None


@lru_cache(maxsize=4)
def vocabulary_of(tokenizer: Tokenizer) -> Vocabulary:
    return Vocabulary(tokenizer)


@dataclass(frozen=True)
class OnlyText:
    """A guard that strikes sentinels, padding and the unknown token."""

    tokenizer: Tokenizer
    ends: Set[int]
    name = "text"

    def start(self) -> None:
        return None

    def advance(self, state: None, token: int) -> None:
        return None

    def strike(self, state: None, token: int) -> str | None:
        return "is not text" if self.tokenizer.is_control(token) and token not in self.ends else None
