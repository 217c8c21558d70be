"""The further searches that an explanation needs: at other widths, and from a given start."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from beamcli.search.driver import Job, run
from beamcli.search.loop import Outcome, Search
from beamcli.search.settings import Beam, SearchSettings, Tokens
from beamcli.search.tree import Tree

MAX_TRIED_WIDTH = 32
# Widths in one wave share the model's passes; a find spares the wider waves.
_WAVES = (range(1, 5), range(5, 9), range(9, 17), range(17, MAX_TRIED_WIDTH + 1))


def smallest_width(
    tree: Tree,
    settings: SearchSettings,
    on_course: Callable[[Tokens], bool],
    found: Callable[[Outcome], bool],
) -> int | None:
    """Every width is tried in turn, since a wider search can lose what a narrower one finds."""

    def is_lost(beams: Sequence[Beam]) -> bool:
        return not any(on_course(beam.tokens) for beam in beams)

    for widths in _WAVES:
        searches = [Search(replace(settings, width=width), watch=is_lost) for width in widths]
        run([Job(tree, search) for search in searches])
        for search in searches:
            if not is_lost(search.beams) and found(search.outcome()):
                return search.settings.width
    return None


def continue_from(tree: Tree, settings: SearchSettings, beam: Beam) -> Beam:
    """The best result of a search that starts from `beam` alone."""
    search = Search(replace(settings, wanted=1), start=beam)
    tree.score(beam.tokens)
    run([Job(tree, search)])
    return search.results()[0]


class Blockage(NamedTuple):
    step: int
    guard: str
    reason: str


def pass_guards(tokens: Tokens, settings: SearchSettings) -> tuple[Any, ...] | Blockage:
    """The guards' states after `tokens`, or the first strike against one of them."""
    beam = settings.start()
    for step, token in enumerate(tokens, 1):
        if objection := settings.objection(beam, token):
            return Blockage(step, *objection)
        beam = settings.extend(beam, token, 0.0)
    return beam.states
