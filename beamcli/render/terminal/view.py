"""What the styles share: a heading for each document and passage, and the close of each search."""

from rich.segment import Segment

from beamcli.events import Begin, Probe
from beamcli.render import wording
from beamcli.render.beams import BeamTurn, Trail, View
from beamcli.render.terminal.best_first import probe_lines
from beamcli.render.terminal.closing import closing, contributions
from beamcli.render.terminal.compact import Compact
from beamcli.render.terminal.full import Full
from beamcli.render.terminal.screen import FAINT, Line, Screen
from beamcli.results import Summary


class TerminalView(View):
    def __init__(self, style: str) -> None:
        self._screen = Screen()
        self._style = Full if style == "full" else Compact

    def begin(self, begin: Begin) -> None:
        screen = self._screen
        self._width = begin.options.width
        self._steps = self._style(screen, begin.options)
        facts = wording.settings(begin)
        match begin.passages:
            case []:
                facts.append("no search was needed")
            case [_]:
                facts += wording.reading(begin, 0)
            case several:
                facts.append(f"{len(several)} passages")
        after = [] if len(begin.passages) == 1 else [Line()]
        screen.draw([screen.rule(wording.title(begin.document)), *self._facts(facts), *after])

    def begin_passage(self, begin: Begin, trail: Trail) -> None:
        screen, passage = self._screen, trail.passage
        if len(begin.passages) > 1:
            start, end = begin.passages[passage].spans[0]
            opening = " ".join(begin.document.text[start : min(end, start + 2 * screen.width)].split())
            heading = screen.rule(f"Passage {passage + 1} of {len(begin.passages)}")
            facts = self._facts(wording.reading(begin, passage))
            screen.draw([heading, *facts, [Segment(screen.head(opening, screen.width))]])
        screen.draw(self._steps.legend())

    def step(self, turn: BeamTurn) -> None:
        self._screen.draw(self._steps.step(turn))

    def end_passage(self, trail: Trail) -> None:
        self._screen.draw([*self._steps.finish(), *closing(self._screen, trail, self._width)])
        self._has_probed = False

    def probe(self, probe: Probe) -> None:
        self._screen.draw(probe_lines(self._screen, probe, is_first=not self._has_probed))
        self._has_probed = True

    def end(self, summary: Summary) -> None:
        if summary.passages and len(summary.passages) > 1:
            self._screen.draw(contributions(self._screen, summary.passages))

    def _facts(self, facts: list[str]) -> list[Line]:
        screen = self._screen
        phrases = ([Segment(screen.head(fact, screen.width), FAINT)] for fact in facts)
        return screen.flow(phrases, f" {screen.glyphs.dot} ")
