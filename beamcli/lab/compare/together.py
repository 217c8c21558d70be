"""Runs several plans of one document on shared encodings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from time import perf_counter

from beamcli.engines.model import Model
from beamcli.search.driver import run
from beamcli.search.tree import Tree
from beamcli.summary.pipeline import Run
from beamcli.summary.plan import Plan

# Each beam holds a row of logits, so only so many are decoded side by side.
_BEAMS_AT_ONCE = 512


@dataclass
class TimedRun:
    run: Run
    seconds: float = 0.0


_Reader = tuple[TimedRun, int]  # a run, and which of its passages


def run_together(plans: Sequence[Plan], model: Model) -> list[TimedRun]:
    """A finished run of each plan. Passages with the same input are encoded once."""
    encode = cache(model.encode)
    runs = [TimedRun(Run(plan, model, recorded=True, encode=encode)) for plan in plans]
    readers: dict[Tree, list[_Reader]] = {}
    for timed in runs:
        for passage, job in enumerate(timed.run.jobs):
            readers.setdefault(job.tree, []).append((timed, passage))
    size = _BEAMS_AT_ONCE // max(plan.options.width for plan in plans)
    for sharing in readers.values():
        for start in range(0, len(sharing), size):
            _run_timed(sharing[start : start + size])
    return runs


def _run_timed(readers: Sequence[_Reader]) -> None:
    """The searches share each pass of the model, so the time is split by the beams that each extended."""
    began = perf_counter()
    run([timed.run.jobs[passage] for timed, passage in readers])
    seconds = perf_counter() - began
    extended = [
        sum(not beam.finished for beams in timed.run.histories[passage][:-1] for beam in beams)
        for timed, passage in readers
    ]
    for (timed, passage), own in zip(readers, extended, strict=True):
        began = perf_counter()
        timed.run.outcome(passage)  # a best-first search runs now, and shares nothing
        timed.seconds += perf_counter() - began + seconds * own / sum(extended)
