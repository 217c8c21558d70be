"""Runs several plans of one document on shared encodings."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from time import perf_counter

from beamcli.engines.model import Model
from beamcli.lab.pieces import log_prob
from beamcli.search.driver import Job, run
from beamcli.search.engine import Source
from beamcli.search.events import Step
from beamcli.search.loop import Likeliest, Search, Settings, Tokens
from beamcli.search.tree import Tree
from beamcli.summary.plan import Plan

# Each beam holds a row of logits, so only so many are decoded side by side.
_BEAMS_AT_ONCE = 512


class MeasuredSearch(Search):
    """A search that takes every step that its trace would show, and knows what it cost."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(replace(settings, wanted=None))
        self.extended = 0
        self.seconds = 0.0
        self.log_prob = 0.0  # of its best result, at temperature 1 and with no decay

    def step(self, likeliest: Likeliest) -> Step | None:
        self.extended += len(self.live)
        return super().step(likeliest)


def run_together(plans: Sequence[Plan], model: Model) -> list[list[MeasuredSearch]]:
    """A finished search for each passage of each plan. Passages with the same input are encoded once."""
    searches = [[MeasuredSearch(passage.settings) for passage in plan.passages] for plan in plans]
    readers: dict[Hashable, tuple[Source, list[MeasuredSearch]]] = {}
    for plan, own in zip(plans, searches, strict=True):
        for passage, search in zip(plan.passages, own, strict=True):
            source = passage.source
            key = tuple(source.tokens), None if source.focus is None else source.focus.tobytes()
            readers.setdefault(key, (source, []))[1].append(search)
    for source, sharing in readers.values():
        tree = Tree(model.engine, source, model.conventions.start)
        for wave in _waves(sharing):
            _run_timed(tree, wave)
        _score_plainly(tree, sharing)
    return searches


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
    bests = [(search, search.results()[0]) for search in searches]
    known: dict[Tokens, float] = {
        best.tokens: best.score
        for search, best in bests
        if search.settings.temperature == 1 and not search.settings.decay
    }
    for search, best in bests:
        if best.tokens not in known:
            forced = search.settings.forced
            known[best.tokens] = log_prob(tree, forced, best.tokens[len(forced) :])
        search.log_prob = known[best.tokens]
