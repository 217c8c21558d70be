"""Sets one sentence: its spaces, its brackets and quotation marks, and its opening capital."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from beamcli.summary.words.sentences import CLOSERS, STOPS

_CLOSING = {"(": ")", "[": "]", "{": "}", "“": "”", "‘": "’", "«": "»", '"': '"', "'": "'", "`": "`"}
_OPENING = {closing: opening for opening, closing in _CLOSING.items()}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_QUOTES = ('"', "'")
_PAUSES = (",", ";", ":")
CUT_MARK = "…"


class Word(NamedTuple):
    """A word or a mark of a summary."""

    key: str
    form: str
    spaced: bool
    place: int | None  # among the source's units

    @property
    def is_word(self) -> bool:
        return self.key[:1].isalnum()

    def follows(self, other: "Word") -> bool:
        """Whether the two are neighbours in the source."""
        return other.place is not None and self.place == other.place + 1


def punctuate(words: Sequence[Word], is_whole: bool) -> str:
    kept = _paired(words)
    while kept[0].key in (*_PAUSES, *STOPS, "-", "–", "—") and kept[1].spaced:
        del kept[0]
    first = next(index for index, word in enumerate(kept) if word.is_word)
    if not _keeps_its_case(kept, first):
        kept[first] = kept[first]._replace(form=kept[first].form.capitalize())
    text, earlier = "", None
    for index, word in enumerate(kept):
        if word.key == "." and text.rstrip("\"'’”").endswith(tuple(STOPS)):
            continue
        hugs_next = index + 1 < len(kept) and kept[index + 1].is_word and not kept[index + 1].spaced
        is_pause = word.key in (*_PAUSES, *STOPS) and not hugs_next
        hugs = (
            is_pause or word.key in _BRACKETS.values() or (earlier is not None and earlier.key in _BRACKETS)
        )
        text += " " * (word.spaced and not hugs) + word.form
        earlier = word
    # Part of a character's stand-in, such as the "1" of "½", has no form of its own.
    text = " ".join(text.split())
    if not is_whole:
        return text.rstrip(" ,;:-") + CUT_MARK
    return text + "." * (not text.rstrip(CLOSERS).endswith(tuple(STOPS)))


def _keeps_its_case(words: Sequence[Word], index: int) -> bool:
    """True of "iPhone", and of what is plainly code: `sort`, merge_sort, len(xs)."""
    form = words[index].form
    is_call = any(word.key in "_(" and not word.spaced for word in words[index + 1 : index + 2])
    return (
        is_call or (index > 0 and words[index - 1].form == "`") or not (form.islower() and form[0].isalpha())
    )


def _paired(words: Sequence[Word]) -> list[Word]:
    """Give each bracket and quotation mark a partner of its own style, or else drop it.

    A partner is added only around words that were copied unbroken, so that nobody is misquoted.
    """
    # What takes each word's place: itself, nothing, or itself with a new mark.
    slots = [[word] for word in words]
    open_marks: list[int] = []
    for index, word in enumerate(words):
        role = _role(words, index)
        partners = [at for at in open_marks if _CLOSING[words[at].key] == word.key]
        if role == "opens":
            open_marks.append(index)
        elif role == "closes" and partners:
            open_marks.remove(partners[-1])
            slots[index] = [_partner(words[partners[-1]], _CLOSING)]
        elif role == "closes" and not (word.key == "'" and words[index - 1].is_word):  # the players' bus
            if (
                word.key in _QUOTES
                and index
                and not words[index - 1].is_word
                and _is_copied(words[: index + 1])
            ):
                slots[0] = [_partner(word, _OPENING), *(first._replace(spaced=False) for first in slots[0])]
                slots[index] = [word._replace(spaced=False)]
            else:
                slots[index] = []
    for index in reversed(open_marks):
        if len(words) - index > 2 and _is_copied(words[index:-1]):
            slots[-1].insert(
                0 if words[index].key in _BRACKETS else len(slots[-1]), _partner(words[index], _CLOSING)
            )
        else:
            slots[index] = []
    paired, dropped_space = [], False
    for word, slot in zip(words, slots, strict=True):
        if slot and dropped_space:
            slot[0] = slot[0]._replace(spaced=True)
        dropped_space = not slot and (dropped_space or word.spaced)
        paired += slot
    return paired


def _partner(mark: Word, forms: Mapping[str, str]) -> Word:
    key = forms[mark.key]
    return Word(key, forms.get(mark.form, key), False, None)


def _is_copied(words: Sequence[Word]) -> bool:
    return all(word.follows(earlier) for earlier, word in pairwise(words))


def _role(words: Sequence[Word], index: int) -> str:
    word = words[index]
    if word.key not in _QUOTES:
        return "opens" if word.key in _BRACKETS else "closes" if word.key in _BRACKETS.values() else ""
    hugs_earlier = index > 0 and not word.spaced and words[index - 1].key not in (*_BRACKETS, ":", "—")
    hugs_next = index + 1 < len(words) and not words[index + 1].spaced
    if hugs_earlier and hugs_next and words[index + 1].is_word:
        return "" if words[index - 1].is_word or words[index - 1].key == "." else "opens"
    if word.key == '"' and hugs_earlier and words[index - 1].key[-1].isdigit():
        return "closes" if any(other.key == '"' for other in words[:index]) else ""  # inches
    return "opens" if hugs_next and not hugs_earlier else "closes"
