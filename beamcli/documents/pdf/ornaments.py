"""Takes line numbers out of a PDF's margins, and puts drop capitals and fractions on their lines."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from statistics import median

from beamcli.documents.pdf.runs import GlyphRun

_FEWEST_LINE_NUMBERS = 4
_YEARS = range(1900, 2100)
_MOST_YEARS = 20
_DROP_CAPITAL_SIZE = 1.7
_MOST_DROP_CAPITALS = 20
_WORDS_OF_ONE_LETTER = "AIOÀÉEY"


def without_line_numbers(runs: list[GlyphRun]) -> list[GlyphRun]:
    """Drop numbers that count evenly down the page, outside the text on either side."""
    words = [run for run in runs if not run.text.isdigit()]
    numbers = [run for run in runs if run.text.isdecimal() and len(run.text) < 6]
    if not words or len(numbers) < _FEWEST_LINE_NUMBERS:
        return runs
    # A running head may reach further out than the text.
    left = sorted(run.left for run in words)[len(words) // 40]
    right = sorted(run.right for run in words)[-1 - len(words) // 100]
    dropped: set[GlyphRun] = set()
    for margin in (
        [run for run in numbers if run.right + 0.4 * run.size < left],
        [run for run in numbers if run.left - 0.4 * run.size > right],
    ):
        values = [int(run.text) for run in sorted(margin, key=lambda run: run.baseline)]
        steps = Counter(below - above for above, below in pairwise(values))
        counts_evenly = max(steps[1], steps[5]) >= max(_FEWEST_LINE_NUMBERS - 1, 0.75 * steps.total())
        if counts_evenly and (values[0] not in _YEARS or len(values) > _MOST_YEARS):
            dropped.update(margin)
    return [run for run in runs if run not in dropped] if dropped else runs


def with_fractions_joined(runs: list[GlyphRun]) -> list[GlyphRun]:
    """Make "3/4" of two numbers that stand one above and one below the line of the word before them."""
    joined: list[GlyphRun] = []
    for run in runs:
        joined.append(run)
        if len(joined) < 3 or not (run.text.isdigit() and joined[-2].text.isdigit()):
            continue
        word, above, below = joined[-3:]
        em = word.size
        is_centred = abs(above.left + above.right - below.left - below.right) < 0.4 * em
        straddles = (
            0.15 * em < word.baseline - above.baseline < em and 0.1 * em < below.baseline - word.baseline < em
        )
        # A letter's index and power stand like this too, but hard against it.
        is_apart = above.left - word.right > 0.15 * em or word.text.isdigit()
        if is_centred and straddles and is_apart and above.left - word.right < 1.5 * em:
            right = max(above.right, below.right)
            joined[-2:] = [
                replace(
                    above,
                    text=f"{above.text}/{below.text}",
                    follows_space=True,
                    right=right,
                    baseline=word.baseline,
                    size=em,
                )
            ]
    return joined


def with_drop_capitals_joined(
    runs: list[GlyphRun], is_followed_by_space: Callable[[GlyphRun], bool]
) -> list[GlyphRun]:
    if not runs:
        return runs
    usual = median(run.size for run in runs)
    large = [run for run in runs if run.size > _DROP_CAPITAL_SIZE * usual]
    capitals = [run for run in large if len(letter := run.text.lstrip("“\"‘'")) == 1 and letter.isupper()]
    uses = Counter(run.text.lower().strip(".,;:") for run in runs if capitals)
    replaced: dict[GlyphRun, GlyphRun | None] = {}
    for capital in capitals[:_MOST_DROP_CAPITALS]:
        beside = [
            run
            for run in runs
            if -0.2 * capital.size < run.left - capital.right < 1.5 * run.size < capital.size
            and -0.3 * run.size < capital.baseline - run.baseline < 0.8 * capital.size
        ]
        first = min(beside, key=lambda run: (round(run.baseline), run.left), default=None)
        if first is None or not first.text[0].isalpha() or first.text.istitle():
            continue
        rest = first.text.lower().strip(".,;:")
        is_apart = is_followed_by_space(capital) or (uses[rest] > 1 and not uses[capital.text.lower() + rest])
        space = " " * (capital.text[-1] in _WORDS_OF_ONE_LETTER and is_apart)
        replaced[capital] = None
        replaced[first] = replace(first, text=capital.text + space + first.text, left=capital.left)
    return [kept for run in runs if (kept := replaced.get(run, run))] if replaced else runs
