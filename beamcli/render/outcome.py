"""What a finished search says in hindsight: where its beams parted, and what was nearly otherwise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from beamcli.render.beams import Survivor


@dataclass(frozen=True)
class Limb:
    """A run of pieces that some final beams share, and the limbs into which they then part."""

    nodes: list[Survivor]
    best: int  # the place of the best final beam among them, from 1
    limbs: list["Limb"]


def partings(finals: Sequence[Survivor]) -> Limb:
    """The final beams, given best first, as a tree. The trunk is empty where they part at once."""
    return _limb({place: node.path() for place, node in enumerate(finals, 1)}, 0)


def _limb(paths: dict[int, list[Survivor]], start: int) -> Limb:
    best = min(paths)
    end = start
    while end < len(paths[best]) and all(path[end] is paths[best][end] for path in paths.values()):
        end += 1
    groups: dict[Survivor, dict[int, list[Survivor]]] = {}
    if len(paths) > 1:
        for place, path in paths.items():
            groups.setdefault(path[end], {})[place] = path
    return Limb(paths[best][start:end], best, [_limb(group, end) for group in groups.values()])


def closest_calls(winner: Survivor, count: int) -> list[Survivor]:
    """The winner's pieces that were nearest in likelihood to their rival, in the order written."""

    def gap(node: Survivor) -> float:
        return abs(node.candidate.logp - math.log(node.rival.p)) if node.rival and node.rival.p else math.inf

    nodes = sorted(winner.path(), key=lambda node: (gap(node), node.candidate.p))
    return sorted(nodes[:count], key=lambda node: node.step)


def narrowest_escape(winner: Survivor) -> tuple[Survivor, float] | None:
    """Where the winner came nearest to being pruned, and its lead there over the best pruned candidate."""
    leads = [(node, node.candidate.rank_score - node.cut) for node in winner.path() if node.cut is not None]
    return min(leads, key=lambda escape: escape[1], default=None)
