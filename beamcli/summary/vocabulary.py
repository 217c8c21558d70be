"""Which characters a model can write, and what it is shown in place of the others."""

import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from beamcli.engines.tokenizer import Tokenizer

# Models write plain quotation marks more readily.
_PLAIN = {**dict.fromkeys("‘’`", "'"), **dict.fromkeys("“”", '"'), "…": "..."}
_PLAIN_TABLE = str.maketrans(_PLAIN)
# What stands in for a symbol that the vocabulary lacks, by its Unicode category.
_SYMBOLS = {"Sc": "$", "Sm": "=", "Ps": "(", "Pe": ")", "Pd": "-", "Pi": '"', "Pf": '"', "Mn": "", "Cf": ""}
_ANY_SYMBOL = "*"
_NOT_A_CHARACTER = "\ufffd"
_LETTERS = re.compile(r"[^\W\d_]+")
_SPACE_BEFORE_PUNCTUATION = re.compile(r" +(?=[.,!?;:](?!\w))")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_COMMON_RUSSIAN_WORD = " на"
_SAMPLES, _SAMPLE_SIZE = 40, 400
_CACHED = 1 << 16


class Vocabulary:
    """Shared by every document and thread that uses the tokenizer, so it holds nothing but caches."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.text = lru_cache(None)(self._text)
        self.stand_in = lru_cache(_CACHED)(self._stand_in)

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

    def shown(self, text: str) -> str:
        return text.translate({ord(character): self.stand_in(character) for character in set(text)})

    def is_ordinary(self, word: str) -> bool:
        """Whether a word is no name. A vocabulary has "police" whole, and "smith" only as "Smith"."""
        lower, own = (self.tokenizer.encode(f" {form}") for form in (word.lower(), word))
        return word.istitle() and (len(lower), lower) < (len(own), own) and len(lower) == 1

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
        is_stray = _CYRILLIC.match(character) and len(self.tokenizer.encode(_COMMON_RUSSIAN_WORD)) > 1
        if not is_stray and None not in pieces and "".join(filter(None, pieces)).strip() == character:
            return character
        if character.isalnum():
            from anyascii import anyascii

            return anyascii(character)
        return _SYMBOLS.get(unicodedata.category(character), _ANY_SYMBOL)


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


def close_spaces(text: str) -> str:
    return _SPACE_BEFORE_PUNCTUATION.sub("", text).strip()
