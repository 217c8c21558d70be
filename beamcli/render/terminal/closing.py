"""The end of a trace: where the final beams parted, the closest calls, and which passages were used."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.segment import Segment

from beamcli.events import SPACE_MARK
from beamcli.render.beams import Survivor, Trail, spelt
from beamcli.render.outcome import Limb, closest_calls, narrowest_escape, partings
from beamcli.render.terminal.screen import FAINT, KEPT, PLAIN, STRONG, Line, Screen, number, percent
from beamcli.results import PassageSummary

_MOST_FINALS = 8
_CALLS = 3
_CONTEXT = 48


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
    calls = closest_calls(winner, _CALLS)
    yield screen.rule(
        "The winner's closest calls" if any(node.rival for node in calls) else "The least likely pieces"
    )
    for node in calls:
        yield _call(screen, node, winner)
    if escape := narrowest_escape(winner):
        node, lead = escape
        where = f"Nearest to being pruned at step {node.step}, {lead:.2g} above the best pruned candidate."
        yield from screen.sentence(where, FAINT)
    yield []


def contributions(screen: Screen, passages: Sequence[PassageSummary]) -> Iterator[Line]:
    yield screen.rule("What each passage gave the summary")
    for place, passage in enumerate(passages, 1):
        text = screen.head(passage.summary or "not used", screen.width - 4)
        yield [Segment(f"{place:>3} ", STRONG), Segment(text, PLAIN if passage.summary else FAINT)]
    yield []


class _Tree:
    def __init__(self, screen: Screen, finals: list[Survivor]) -> None:
        self._screen = screen
        self._finals = finals
        self._ranked = any(node.candidate.rank_score != node.candidate.score for node in finals)

    def lines(self, limb: Limb, lead: str, stems: str) -> Iterator[Line]:
        screen, glyphs = self._screen, self._screen.glyphs
        winning = limb.best == 1
        if limb.nodes:
            line = [Segment(f"{limb.nodes[0].step:>3} ", STRONG), Segment(lead, FAINT)]
            verdict = "" if limb.limbs else self._verdict(limb.best)
            room = max(screen.width - Segment.get_line_length(line) - len(verdict), 5)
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


def _call(screen: Screen, node: Survivor, winner: Survivor) -> Line:
    assert node.parent
    width = 14 if screen.width >= 72 else 6
    piece = screen.head(node.piece, width)
    # A piece is often a bare space or half a word, which says little without what followed.
    following = "".join(later.piece for later in winner.path()[node.step :] if not later.finished)
    sequel = following.partition(SPACE_MARK)[0]
    choice = [
        Segment(f"  {piece}", KEPT + STRONG),
        Segment(screen.left(sequel, width - cell_len(piece)), FAINT),
        Segment(percent(node.candidate.p), KEPT + STRONG),
    ]
    if node.rival:
        rival = f"{screen.left(node.rival.piece or '', width - 2)}{percent(node.rival.p)}"
        choice += [Segment("  over  ", FAINT), Segment(rival)]
    room = min(screen.width - 2 * width - 24, _CONTEXT)
    return [
        Segment(f"{node.step:>3} ", STRONG),
        Segment(screen.right(node.parent.tail.lstrip(), room)),
        *choice,
    ]
