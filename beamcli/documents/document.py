"""A document's text, and the way back from a place in it to the user's file."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

_NOT_A_LETTER = re.compile(r"[\W_]+")
# Letters are tallied once for each stretch of this many characters, so that a look-up counts few.
_STRIDE = 4096


@dataclass(frozen=True)
class Origin:
    """A document's words as its file laid them out: each line of `words` is from one line or page.

    Clean-up moves only spaces and punctuation, so the nth letter or digit of the clean text is the
    nth here. That is all the bookkeeping that a citation needs.
    """

    unit: str
    words: str
    # The page or line that each line of `words` is from. Without them, its lines are the file's own.
    numbers: tuple[int, ...] = ()
    # Where letters of `words` are not in the text: how many it has before, and how many it lacks so far.
    gaps: tuple[tuple[int, int], ...] = ()


class Heading(NamedTuple):
    """`text[start:end]` is a heading, on a line of its own. Level 1 is the outermost."""

    start: int
    end: int
    level: int


class Turn(NamedTuple):
    """`text[start:end]` is what one person said or wrote, and `text[slice(*speaker)]` is their name."""

    speaker: tuple[int, int]
    start: int
    end: int


@dataclass(frozen=True)
class Document:
    """`text` is what the model is given; `id` is the path, "-" for stdin, or a record's id."""

    id: str
    text: str
    origin: Origin | None = field(default=None, repr=False, compare=False)
    title: str | None = None
    headings: tuple[Heading, ...] = field(default=(), repr=False)
    turns: tuple[Turn, ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = ()  # what the reader had to leave out
    raw_text: str | None = field(default=None, repr=False, compare=False)  # of plain text that was cleaned

    def as_written(self) -> "Document":
        """What reading it with `raw` would have given."""
        return self if self.raw_text is None else Document(self.id, self.raw_text, warnings=self.warnings)

    def locate(self, offset: int) -> tuple[str, int]:
        """Return ("page", n) or ("line", n), counted from 1, for the word at or after `text[offset]`."""
        offset = max(0, min(offset, len(self.text)))
        if self.origin is None:
            return "line", self.text.count("\n", 0, offset) + 1
        stretch = offset // _STRIDE
        letter = self._letters_before_stretch[stretch] + count_letters(self.text[stretch * _STRIDE : offset])
        if gap := bisect_right(self.origin.gaps, letter, key=lambda gap: gap[0]):
            letter += self.origin.gaps[gap - 1][1]
        totals = self._letters_through_place
        index = bisect_right(totals, min(letter, totals[-1] - 1))
        return self.origin.unit, self.origin.numbers[index] if self.origin.numbers else index + 1

    @cached_property
    def _letters_before_stretch(self) -> list[int]:
        stretches = (self.text[start : start + _STRIDE] for start in range(0, len(self.text), _STRIDE))
        return list(accumulate(map(count_letters, stretches), initial=0))

    @cached_property
    def _letters_through_place(self) -> list[int]:
        assert self.origin is not None
        return list(accumulate(map(count_letters, self.origin.words.split("\n"))))


def count_letters(text: str) -> int:
    return len(_NOT_A_LETTER.sub("", text))
