"""Where a caption or heading that lost its line break runs into the next sentence, by a fitted model."""

import re
import sys
import zlib
from array import array
from collections.abc import Iterator
from functools import cache, lru_cache
from math import exp
from pathlib import Path

from beamcli.text.english import (
    CONJUNCTIONS,
    DATE_WORDS,
    FUNCTION_WORDS,
    LEADING_WORDS,
    REPORTING_VERBS,
    SUBORDINATORS,
    is_verb,
)

# A logistic regression's weights, as little-endian float32, from scripts/fit_run_ons.py.
FILE = Path(__file__).with_name("run_ons.bin")
BUCKETS = 1 << 14

_TOKEN = re.compile(r"\w[\w'’.-]*\w|\S")
# A capital, perhaps in quotation marks, with only a space between it and the word before.
_PLACE = re.compile(r"""(?<=[\w)'’"”] )['‘"“]?(?=[A-Z])""")
_JOINS = CONJUNCTIONS | SUBORDINATORS | REPORTING_VERBS | {"after", "before", "as", "since", "who", "which"}
_FEWEST_TOKENS, _MOST_TOKENS = 3, 30  # on either side
_NEAR, _OPENING = 3000, 400  # characters


def run_on_chances(text: str, start: int, end: int) -> Iterator[tuple[int, float]]:
    """For each place in `text[start:end]` at which another sentence might begin, the chance that one does."""
    for place, buckets in candidates(text, start, end):
        yield place, 1 / (1 + exp(-sum(map(_weights().__getitem__, buckets))))


def candidates(text: str, start: int, end: int) -> Iterator[tuple[int, list[int]]]:
    """Each such place, and the hashes of what is around it."""
    for found in _PLACE.finditer(text, start, end):
        before = _TOKEN.findall(text, start, found.start())[-_MOST_TOKENS:]
        if len(before) < _FEWEST_TOKENS or before[-1].lower() in LEADING_WORDS:
            continue
        after = _TOKEN.findall(text, found.end(), end)[:_MOST_TOKENS]
        if len(after) > _FEWEST_TOKENS:
            near = text[max(0, start - _NEAR) : start] + text[end : end + _NEAR]
            is_quoted = bool(found[0])
            facts = [
                *_facts(before, after, near, is_quoted=is_quoted),
                f"early {start < _OPENING} {is_quoted}",
            ]
            yield found.start(), list(map(_bucket, facts))


def _facts(before: list[str], after: list[str], near: str, *, is_quoted: bool) -> list[str]:
    """`near` is the text around the sentence, which shows the habits of the two words that meet."""
    previous, word, lower = before[-1], after[0], after[0].lower()
    own = (
        lower
        if lower in FUNCTION_WORDS
        else "ordinary"
        if f" {lower} " in near or lower in before + after
        else "name"
    )
    own = "date" if lower in DATE_WORDS else own
    own += f" {is_quoted} {lower.endswith(('ing', 'ed', 'ly'))}"
    name = next((at for at, token in enumerate(after[:-2]) if not token[0].isupper()), 1)
    last, following = _kind(previous), _kind(after[name])
    joins = [at for at, token in enumerate(before) if token == "," or token.lower() in _JOINS]
    joiner, clause = (before[joins[-1]].lower(), before[joins[-1] + 1 :]) if joins else ("", before)
    is_whole = any(_kind(token) in ("verb", "-s") or is_verb(token) for token in clause)
    has_verb = any(map(is_verb, before))
    verb_at = next((at for at, token in enumerate(after[name:]) if is_verb(token)), None)
    is_own_verb = verb_at is not None and _JOINS.isdisjoint(after[name : name + verb_at])
    goes_on = min(verb_at or 0, 4) if is_own_verb else "never" if verb_at is None else "later"
    is_name = last == "Name"
    ends, opens = f"{previous}." in near or f"{previous}," in near, f". {word} " in near
    return [
        "",
        f"last {previous.lower()}",
        f"last two {_kind(before[-2])} {last}",
        f"last three {_kind(before[-3])} {_kind(before[-2])} {last}",
        f"word {lower} {is_quoted}",
        f"own {own}",
        f"last, own {last} {own}",
        f"own, following {own} {min(name, 3)} {following}",
        f"following {after[name]} {_kind(after[name + 1])}",
        f"following kinds {following} {_kind(after[name + 1])}",
        f"rival {any(token.lower() in FUNCTION_WORDS for token in after[1:name])} {min(name, 4)}",
        f"clause {is_whole} {min(len(clause) // 3, 5)}",
        f"joiner {joiner} {is_whole}",
        f"verbs {is_whole} {has_verb} {goes_on} {is_name}",
        f"own, verb {own} {goes_on}",
        f"habits {ends} {opens} {is_name}",
        f"pair {f'{previous} {word}' in near} {f'{word} {after[1]}' in near} {is_name}",
        f"phrase {f'{before[-2]} {previous}' in near} {f'{previous} {word}' in near}",
        f"echo {word in before} {is_name}",
        f"shared {min(3, sum(len(token) > 3 for token in set(before) & set(after)))}",
        f"sizes {len(before) // 6} {len(after) // 6}",
        f"signs {':' in before[:6]} {'(' in before} {'pictured' in before} {':' in after[:5]}",
    ]


@lru_cache(1 << 14)
def _kind(token: str) -> str:
    lower = token.lower()
    if lower in FUNCTION_WORDS or not token[0].isalnum():
        return lower
    if token[0].isdigit() or token[0].isupper():
        return "0" if token[0].isdigit() else "day" if token.endswith("day") else "Name"
    endings = (f"-{ending}" for ending in ("ing", "ly", "s", "er") if token.endswith(ending))
    return "verb" if is_verb(token) else next(endings, "word")


def _bucket(fact: str) -> int:
    return zlib.crc32(fact.encode("utf-8", "replace")) % BUCKETS


@cache
def _weights() -> "array[float]":
    weights = array("f", FILE.read_bytes())
    if sys.byteorder == "big":
        weights.byteswap()
    return weights
