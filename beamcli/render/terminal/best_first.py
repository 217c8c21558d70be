"""How a best-first search's bound came down towards its best result."""

from collections.abc import Iterator

from rich.segment import Segment

from beamcli.events import Probe
from beamcli.render.beams import spelt
from beamcli.render.terminal.screen import FAINT, KEPT, PLAIN, STRONG, Line, Screen, number
from beamcli.render.wording import probe_verdict


def probe_lines(screen: Screen, probe: Probe, *, is_first: bool) -> Iterator[Line]:
    if is_first:
        yield screen.rule("Best-first search")
        yield [
            Segment(screen.head("prefixes     bound      best  the next to be extended", screen.width), FAINT)
        ]
    best = "-".rjust(9) if probe.best is None else number(probe.best, 9, 3)
    figures = f"{probe.expanded:>8,} {number(probe.bound, 9, 3)} {best}  "
    text, room = spelt("".join(probe.pieces)).strip(), screen.width - len(figures)
    if probe.proved is None:
        yield [Segment(figures), Segment(screen.tail(text, room), FAINT)]
        return
    yield [Segment(figures, STRONG), Segment(screen.ends(f"winner: {text}", room), KEPT)]
    yield from screen.sentence(probe_verdict(probe), PLAIN)
    yield []
