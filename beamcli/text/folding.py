"""Finds a phrase in a text however either is spelt: in any case, with any quotes, dashes and spacing."""

import re
import unicodedata

_PLAIN_MARKS = str.maketrans(
    {**dict.fromkeys("‘’‚`´", "'"), **dict.fromkeys("“”„", '"'), **dict.fromkeys("‐‑‒–—−", "-")}
)
_SPACE_BESIDE_A_MARK = re.compile(r"(?<![^\W_]) | (?![^\W_])")


def fold(text: str) -> str:
    """What all the spellings of `text` have in common."""
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS)).lower()
    return _SPACE_BESIDE_A_MARK.sub("", " ".join(plain.split()))


def is_in_word(character: str) -> bool:
    """Scripts with wide characters put no spaces between words, so each character stands alone."""
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """Matches `phrase`, as whole words, in folded text."""
    folded = fold(phrase)
    before, after = r"(?<![^\W_])" * is_in_word(folded[:1]), r"(?![^\W_])" * is_in_word(folded[-1:])
    return re.compile(before + re.escape(folded) + after)


def has_phrase(text: str, phrase: str) -> bool:
    return phrase_pattern(phrase).search(fold(text)) is not None
