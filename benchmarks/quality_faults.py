"""Counts a summary's faults. It imports nothing from beamcli, and tells names from words by a dictionary."""

import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache

from quality_peers import sentences

LOOP_WORDS = 4
_WORD = re.compile(r"[^\W\d_]+")
_CONTRACTION = re.compile(r"n['’]t\b|['’](?:s|d|m|re|ve|ll)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_SPELT_NUMBER = re.compile(
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion)\b"
)
_DATE = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august"
    r"|(?:septem|octo|novem|decem)ber)\b"
)


@cache
def _dictionary():
    from spylls.hunspell import Dictionary

    return Dictionary.from_files("en_US")


@cache
def _is_common_word(word: str) -> bool:
    """Hunspell accepts a proper noun only with its capital. British spellings are tried the American way."""
    american = re.sub(r"is(?=e|ing|ation)", "iz", word.replace("our", "or"))
    return any(map(_dictionary().lookup, (word, american)))


def _words(text: str) -> list[str]:
    return _WORD.findall(_CONTRACTION.sub("", unicodedata.normalize("NFC", text)))


def _unknown_words(summary: str, source: str) -> dict[str, bool]:
    """The words that are in neither the source nor the dictionary, and whether each is near a source word."""
    known = {word.lower() for word in _words(source) + _WORD.findall(source)}
    added = {word.lower() for word in _words(summary)} - known - {"i", "wo", "ca"}
    return {
        word: bool(get_close_matches(word, known, 1, 0.75))
        for word in sorted(added)
        if not _is_common_word(word)
    }


def _added(pattern: re.Pattern[str]) -> Callable[[str, str], list[str]]:
    return lambda summary, source: sorted(
        set(pattern.findall(summary.lower())) - set(pattern.findall(source.lower()))
    )


def loops(summary: str, source: str) -> list[str]:
    words = [bare for word in summary.lower().split() if (bare := re.sub(r"^\W+|\W+$", "", word))]
    runs = [" ".join(words[at : at + LOOP_WORDS]) for at in range(len(words) - LOOP_WORDS + 1)]
    return [run for at, run in enumerate(runs) if run in runs[:at]]


def unfinished(summary: str, source: str) -> list[str]:
    return [] if re.search(r"""[.!?]["'’”)\]]*\s*$""", summary) else [summary[-30:]]


def invented_names(summary: str, source: str) -> list[str]:
    return [
        word for word, near in _unknown_words(summary, source).items() if not near and not _DATE.match(word)
    ]


def misspellings(summary: str, source: str) -> list[str]:
    return [word for word, near in _unknown_words(summary, source).items() if near and not _DATE.match(word)]


def invented_numbers(summary: str, source: str) -> list[str]:
    return _added(_NUMBER)(summary, source) + _added(_SPELT_NUMBER)(summary, source)


def lower_case_starts(summary: str, source: str) -> list[str]:
    """A word such as "iPhone" may start a sentence, and a quoted question may be followed by "she said"."""
    found, after_quotation = [], False
    for sentence in sentences(summary):
        first = re.search(r"\w+", sentence)
        if first and first[0][0].islower() and first[0].islower() and not after_quotation:
            found.append(sentence[:30])
        after_quotation = bool(re.search(r"""(?:[!?]["'’”)]+|\.\.\.)$""", sentence))
    return found


def lower_case_names(summary: str, source: str) -> list[str]:
    """Words that neither the source nor the dictionary writes in lower case."""
    written = set(_words(source))
    known = {word.lower() for word in written} - written
    return [word for word in _words(summary) if word in known and not _is_common_word(word)]


def control_tokens(summary: str, source: str) -> list[str]:
    return [
        token
        for token in re.findall(r"<(?:unk|pad|/?s|extra_id_\d+)>|⁇|\ufffd", summary)
        if token not in source
    ]


# Each takes a summary and its source, and lists the instances that it finds.
FAULTS: dict[str, Callable[[str, str], list[str]]] = {
    "loop": loops,
    "unfinished": unfinished,
    "name": invented_names,
    "misspelt": misspellings,
    "number": invented_numbers,
    "date": _added(_DATE),
    "lower start": lower_case_starts,
    "lower name": lower_case_names,
    "control": control_tokens,
}
