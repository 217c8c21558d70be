"""Sets one sentence: its spaces, its brackets and quotation marks, and its opening capital."""

from collections.abc import Sequence
from typing import NamedTuple

from beamcli.summary.sentences import CLOSERS, STOPS

_CLOSING = {"(": ")", "[": "]", "{": "}", "“": "”", "‘": "’", "«": "»", '"': '"', "'": "'", "`": "`"}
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
    if kept[first].form.islower() and kept[first].form[0].isalpha():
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
    if not is_whole:
        return text.strip(" ,;:-") + CUT_MARK
    return text.strip() + "." * (not text.rstrip(CLOSERS).endswith(tuple(STOPS)))


def _paired(words: Sequence[Word]) -> list[Word]:
    """Drop the brackets and quotation marks that have no partner, and match the styles of those that have."""
    kept: list[Word | None] = list(words)
    open_marks: list[int] = []
    for index, word in enumerate(words):
        role = _role(words, index)
        if role == "opens":
            open_marks.append(index)
        elif role == "closes":
            partners = [at for at in open_marks if _CLOSING.get(words[at].key) == word.key]
            if partners:
                open_marks.remove(partners[-1])
                form = _CLOSING.get(words[partners[-1]].form, word.form)
                kept[index] = word._replace(form=form, spaced=False)
            elif not (word.key == "'" and words[index - 1].is_word):  # the players' bus, rock 'n' roll
                kept[index] = None
    for index in open_marks:
        kept[index] = None
    result, spaced = [], False
    for word, left in zip(words, kept, strict=True):
        spaced = spaced or (left or word).spaced
        if left:
            result.append(left._replace(spaced=spaced))
            spaced = False
    return result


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
