"""Runs searches side by side, so that each pass of the model serves them all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beamcli.search.events import Step
from beamcli.search.lookahead import Lookahead, is_led
from beamcli.search.loop import Search
from beamcli.search.settings import Tokens
from beamcli.search.tree import Tree, grow

# More would be no faster, and each holds logits and a growing cache.
_TREES_AT_ONCE = 12


class Job(NamedTuple):
    tree: Tree
    search: Search


def drive(jobs: Sequence[Job]) -> Iterator[Step]:
    """Run every search to its end. Events come as soon as they can while keeping the order of the jobs."""
    searches: dict[Tree, list[Search]] = {}
    for tree, search in jobs:
        searches.setdefault(tree, []).append(search)
    lookaheads = {tree: Lookahead(tree) for tree in searches}
    waiting: list[tuple[Job, list[Step]]] = [(job, []) for job in jobs]
    while waiting:
        for job, events in waiting:
            events += _advance(job)
        while waiting:
            job, events = waiting[0]
            yield from events
            events.clear()
            if job.search.live:
                break
            del waiting[0]
        unfinished = dict.fromkeys(job.tree for job, _ in waiting if job.search.live)
        for tree in lookaheads.keys() - unfinished:
            tree.keep_only_after([])
            del lookaheads[tree]
        active = list(unfinished)[:_TREES_AT_ONCE]
        wanted = [_next_prefixes(tree, searches[tree], lookaheads[tree], len(active)) for tree in active]
        grow([pair for pairs in wanted for pair in pairs])


def run(jobs: Sequence[Job]) -> None:
    """`drive`, for searches that nobody listens to."""
    for _ in drive(jobs):
        pass


def _advance(job: Job) -> Iterator[Step]:
    """Take every step for which the logits are at hand."""
    known, search = job.tree.logits, job.search
    while search.live and all(beam.tokens in known for beam in search.live):
        if event := search.step(lambda beam: known[beam.tokens]):
            yield event


def _next_prefixes(
    tree: Tree, searches: list[Search], lookahead: Lookahead, active: int
) -> list[tuple[Tree, Tokens]]:
    live = [beam.tokens for search in searches for beam in search.live]
    needed = list(dict.fromkeys(prefix for prefix in live if prefix not in tree.logits))
    rows = tree.engine.free_rows(active)
    if all(map(is_led, searches)):
        rows = max(rows, tree.engine.sure_rows)
    spare = -len(needed) % rows if needed else 0
    guessed = lookahead.guess(searches, spare) if spare else []
    tree.keep_only_after(live)
    return [(tree, prefix) for prefix in needed + guessed]
