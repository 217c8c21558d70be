"""Runs several plans of one document on shared encodings."""

from collections.abc import Iterator, Sequence
from functools import cache
from time import perf_counter

from beamcli.engines.model import Model
from beamcli.lab.pieces import log_prob
from beamcli.lab.searches import FullSearch
from beamcli.search.driver import Job, run
from beamcli.search.events import Labels, Step
from beamcli.search.pool import Rows
from beamcli.search.settings import SearchSettings, Tokens
from beamcli.search.tree import Tree
from beamcli.summary.pipeline import Run
from beamcli.summary.plan import Plan

# Each beam holds a row of logits, so only so many are decoded side by side.
_BEAMS_AT_ONCE = 512


class MeasuredSearch(FullSearch):
    """A search that knows what it cost."""

    def __init__(self, settings: SearchSettings, labels: Labels | None = None) -> None:
        super().__init__(settings, labels)
        self.extended = 0
        self.seconds = 0.0
        self.log_probs: dict[Tokens, float] = {}  # has its results, at temperature 1 and with no decay

    def step(self, rows: Rows) -> Step | None:
        self.extended += len(self.live)
        return super().step(rows)


def run_together(plans: Sequence[Plan], model: Model) -> list[Run[MeasuredSearch]]:
    """A finished run of each plan. Passages with the same input are encoded once."""
    encode = cache(model.encode)
    runs = [Run(plan, model, MeasuredSearch, encode=encode) for plan in plans]
    readers: dict[Tree, list[MeasuredSearch]] = {}
    for own in runs:
        for tree, search in zip(own.trees, own.searches, strict=True):
            readers.setdefault(tree, []).append(search)
    for tree, sharing in readers.items():
        for wave in _waves(sharing):
            _run_timed(tree, wave)
        _score_plainly(tree, sharing)
    return runs


def _waves(searches: list[MeasuredSearch]) -> Iterator[list[MeasuredSearch]]:
    size = _BEAMS_AT_ONCE // max(search.settings.width for search in searches)
    return (searches[start : start + size] for start in range(0, len(searches), size))


def _run_timed(tree: Tree, searches: list[MeasuredSearch]) -> None:
    """The searches share each pass of the model, so the time is split by the beams that each extended."""
    began = perf_counter()
    run([Job(tree, search) for search in searches])
    seconds_a_beam = (perf_counter() - began) / sum(search.extended for search in searches)
    for search in searches:
        search.seconds = search.extended * seconds_a_beam


def _score_plainly(tree: Tree, searches: list[MeasuredSearch]) -> None:
    known = {
        beam.tokens: beam.score
        for search in searches
        if search.settings.temperature == 1 and not search.settings.decay
        for beam in search.results()
    }
    for search in searches:
        forced = search.settings.forced
        for beam in search.results():
            if beam.tokens not in known:
                known[beam.tokens] = log_prob(tree, forced, beam.tokens[len(forced) :])
                tree.keep_only_after([])
        search.log_probs = known
