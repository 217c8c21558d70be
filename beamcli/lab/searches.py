"""The searches that the lab runs: each is the ordinary one, watched or started in its own way."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from beamcli.search.driver import Job, run
from beamcli.search.events import Labels, Step
from beamcli.search.loop import Search
from beamcli.search.pool import Rows
from beamcli.search.settings import Beam, SearchSettings, Tokens
from beamcli.search.tree import Tree

MAX_TRIED_WIDTH = 32
# Widths in one wave share the model's passes; a find spares the wider waves.
_WAVES = (range(1, 5), range(5, 9), range(9, 17), range(17, MAX_TRIED_WIDTH + 1))


class FullSearch(Search):
    """Takes every step that its trace would show, and gives the results that `summarize` would read."""

    def __init__(self, settings: SearchSettings, labels: Labels | None = None) -> None:
        super().__init__(replace(settings, wanted=None), labels)
        self.wanted = settings.wanted

    def results(self) -> list[Beam]:
        return super().results()[: self.wanted]

    def with_every_result(self) -> Search:
        other = copy(self)
        other.wanted = None
        return other


class RecordedSearch(FullSearch):
    """Remembers the beams that each step kept."""

    def __init__(self, settings: SearchSettings, labels: Labels | None = None) -> None:
        super().__init__(settings, labels)
        self.kept = [list(self.beams)]  # indexed by step

    def step(self, rows: Rows) -> Step | None:
        event = super().step(rows)
        self.kept.append(list(self.beams))
        return event


class _HuntingSearch(Search):
    """Gives up once none of its beams can become the text that is hunted."""

    def __init__(self, settings: SearchSettings, on_course: Callable[[Tokens], bool]) -> None:
        super().__init__(settings)
        self._on_course = on_course
        self.lost = False

    def step(self, rows: Rows) -> Step | None:
        event = super().step(rows)
        self.lost = not any(self._on_course(beam.tokens) for beam in self.beams)
        if self.lost:
            self.live = []
        return event


def smallest_width(
    tree: Tree, settings: SearchSettings, on_course: Callable[[Tokens], bool], found: Callable[[Search], bool]
) -> int | None:
    """Every width is tried in turn, since a wider search can lose what a narrower one finds."""
    for widths in _WAVES:
        searches = [_HuntingSearch(replace(settings, width=width), on_course) for width in widths]
        run([Job(tree, search) for search in searches])
        for search in searches:
            if not search.lost and found(search):
                return search.settings.width
    return None


def continue_from(tree: Tree, settings: SearchSettings, beam: Beam) -> Beam:
    """The best result of a search that starts from `beam` alone."""
    if beam.finished or len(beam.tokens) >= settings.max_length:
        return beam
    search = Search(replace(settings, wanted=1), start=beam)
    tree.score(beam.tokens)
    run([Job(tree, search)])
    return search.results()[0]


class Block(NamedTuple):
    step: int
    guard: str
    reason: str


def pass_guards(tokens: Tokens, settings: SearchSettings) -> tuple[Any, ...] | Block:
    """The guards' states after `tokens`, or the first strike against one of them."""
    states = tuple(guard.start() for guard in settings.guards)
    for step, token in enumerate(tokens, 1):
        guarded = list(zip(settings.guards, states, strict=True))
        if step > len(settings.forced):
            for guard, state in guarded:
                if reason := guard.strike(state, token):
                    return Block(step, guard.name, reason)
        states = tuple(guard.advance(state, token) for guard, state in guarded)
    return states
