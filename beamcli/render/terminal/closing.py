"""The end of a search's trace: where the final beams parted, and the winner's closest calls."""

from collections.abc import Iterator

from rich.segment import Segment

from beamcli.render.beams import Node, Trail, spelt
from beamcli.render.outcome import Limb, closest_calls, narrowest_escape, partings
from beamcli.render.terminal.screen import FAINT, KEPT, PLAIN, STRONG, Line, Screen, number, percent

_MOST_FINALS = 8
_CALLS = 3
_WIDEST = 120


def closing(screen: Screen, trail: Trail, width: int) -> Iterator[Line]:
    """`width` is the search's, in beams."""
    finals, winner = trail.beams[:_MOST_FINALS], trail.beams[0]
    if not winner.step:
        return
    if width == 1:
        yield []
    if len(finals) > 1:
        which = "final beams" if finals == trail.beams else f"best {len(finals)} of {len(trail.beams)} beams"
        yield screen.rule(f"Where the {which} parted")
        yield from _Tree(screen, finals).lines(partings(finals), "", "")
        yield []
    yield screen.rule("The winner's closest calls" if width > 1 else "The least likely pieces")
    for node in closest_calls(winner, _CALLS):
        yield _call(screen, node)
    if escape := narrowest_escape(winner):
        node, lead = escape
        where = (
            f"Nearest to being pruned at step {node.step}: place {node.place} of {width}, {lead:.3f} clear."
        )
        yield from screen.sentence(where, FAINT)
    yield []


class _Tree:
    def __init__(self, screen: Screen, finals: list[Node]) -> None:
        self._screen = screen
        self._finals = finals
        self._ranked = any(node.candidate.rank_score != node.candidate.score for node in finals)

    def lines(self, limb: Limb, lead: str, stems: str) -> Iterator[Line]:
        screen, glyphs = self._screen, self._screen.glyphs
        winning = limb.best == 1
        if limb.nodes:
            line = [Segment(f"{limb.nodes[0].step:>3} ", STRONG), Segment(lead, FAINT)]
            verdict = "" if limb.limbs else self._verdict(limb.best)
            room = max(min(screen.width, _WIDEST) - Segment.get_line_length(line) - len(verdict), 3)
            text = spelt("".join(node.piece for node in limb.nodes)).strip() or glyphs.space
            line.append(Segment(screen.left(screen.ends(text, room), room), KEPT if winning else PLAIN))
            yield [*line, Segment(verdict, KEPT + STRONG if winning else PLAIN)]
        for fork in limb.limbs:
            if fork is limb.limbs[-1]:
                yield from self.lines(fork, f"{stems}{glyphs.last_fork} ", f"{stems}   ")
            else:
                yield from self.lines(fork, f"{stems}{glyphs.fork} ", f"{stems}{glyphs.stem}  ")

    def _verdict(self, place: int) -> str:
        candidate = self._finals[place - 1].candidate
        rank = f"  rank {number(candidate.rank_score, 6, 3)}" if self._ranked else ""
        return f"  #{place} {number(candidate.score, 7, 3)}{rank}"


def _call(screen: Screen, node: Node) -> Line:
    assert node.parent
    piece = 12 if screen.width >= 60 else 6
    choice = [Segment(f"  {screen.left(node.piece, piece)}{percent(node.candidate.p)}", KEPT + STRONG)]
    if node.rival:
        rival = f"{screen.left(node.rival.piece or '', piece)}{percent(node.rival.p)}"
        choice += [Segment("  over  ", FAINT), Segment(rival)]
    room = min(screen.width, _WIDEST) - 4 - 2 * (piece + 4) - 10
    context = screen.right(node.parent.tail.lstrip(), room) if room > 0 else ""
    return [Segment(f"{node.step:>3} ", STRONG), Segment(context), *choice]
