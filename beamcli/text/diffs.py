"""Where two sequences of words differ."""

from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# Between two differences, fewer shared words than this are a coincidence.
_FEWEST_SHARED = 3


class Hunk(NamedTuple):
    ours: slice
    theirs: slice
    same: bool


def diff(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[Hunk]:
    """Hunks that cover both sequences, in order, alternately the same and different."""
    opcodes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    hunks: list[Hunk] = []
    for index, (kind, start, end, their_start, their_end) in enumerate(opcodes):
        same = kind == "equal" and (end - start >= _FEWEST_SHARED or index in (0, len(opcodes) - 1))
        if hunks and not same and not hunks[-1].same:
            earlier = hunks.pop()
            start, their_start = earlier.ours.start, earlier.theirs.start
        hunks.append(Hunk(slice(start, end), slice(their_start, their_end), same))
    return hunks
