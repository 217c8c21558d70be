"""The `full` style: each step's whole pool in order of rank, with the sum that gave each score."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.segment import Segment

from beamcli.events import Candidate, PassedOver, Strike
from beamcli.options import Options
from beamcli.render import wording
from beamcli.render.beams import BeamTurn, Survivor
from beamcli.render.terminal.screen import (
    DECAYED,
    FAINT,
    FATE_STYLES,
    PLAIN,
    STRONG,
    STRUCK,
    Line,
    Screen,
    number,
    percent,
)
from beamcli.text.figures import scientific

_FATE, _SCORE, _FACTOR = 8, 7, 4
_MOST_TAIL = 72
_STRIKES = 3  # for each beam; in the middle of a name a guard strikes dozens of hopeless pieces


class Full:
    def __init__(self, screen: Screen, options: Options) -> None:
        self._screen = screen
        self._options = options
        self._place = len(str(options.width**2))
        self._margin = Segment(" " * (self._place + 1 + _FATE))
        self._beam = len(str(options.width))
        self._has_tolls = options.group_count > 1 or bool(options.require)
        roomy = screen.width >= 110
        self._bar = 8 if roomy else 0
        self._piece = 14 if roomy else 10
        gutter = self._place + 1 + _FATE + 1 + self._beam + 1
        room = screen.width - gutter - 1 - self._piece - len(self._headings())
        # The arithmetic is what this style is for, so in a narrow terminal the beam's text gives way first.
        self._tail = max(0, min(room, _MOST_TAIL))

    def legend(self) -> list[Line]:
        penalty = self._options.penalty
        if not penalty:
            return [[]]
        return [*self._screen.sentence(f"rank = score / length ** {penalty:g}", FAINT), []]

    def step(self, turn: BeamTurn) -> Iterator[Line]:
        screen = self._screen
        before = f"step {turn.step.step}".ljust(self._place + 1 + _FATE + 1)
        text = screen.left("beam", self._beam + 1 + self._tail).replace(screen.glyphs.ellipsis, " ")
        yield [Segment(before, STRONG), Segment(f"{text} {'piece':<{self._piece}}{self._headings()}", FAINT)]
        for place, candidate in enumerate(turn.step.candidates, 1):
            yield self._candidate(place, candidate, turn.beams[candidate.parent].node)
        for beam in turn.beams:
            yield from (self._passed_over(passed, beam.node) for passed in beam.passed_over)
            for strike in beam.struck[:_STRIKES]:
                yield from self._strike(strike, beam.node)
            if rest := beam.struck[_STRIKES:]:
                together = percent(sum(strike.p for strike in rest)).strip()
                words = f"+ {len(rest)} more struck from beam {beam.number}, {together} in all"
                yield [self._margin, Segment(f" {words}", FAINT)]
        for remark in _remarks(turn):
            yield from screen.sentence(remark, FAINT)
        yield []

    def finish(self) -> list[Line]:
        return []

    def _headings(self) -> str:
        decay = f" {self._screen.glyphs.times}decay" if self._options.decay else ""
        rank = f" {'rank':>{_SCORE}}" if self._options.penalty else ""
        bar = " " * (self._bar + 1) if self._bar else ""
        toll = f" {'toll':>5}" if self._has_tolls else ""
        return f" {'p':>6}{bar} {'before':>{_SCORE}} + {'ln p':>6}{decay} = {'score':>{_SCORE}}{rank}{toll}"

    def _candidate(self, place: int, candidate: Candidate, parent: Survivor) -> Line:
        screen, options = self._screen, self._options
        style = FATE_STYLES[candidate.fate]
        body = FAINT if candidate.fate == "pruned" else PLAIN
        accent = style if candidate.fate == "pruned" else style + STRONG
        line = [
            Segment(f"{place:>{self._place}} {candidate.fate:<{_FATE}} ", style),
            *self._source(candidate.parent, parent, body is FAINT),
            Segment(screen.left(candidate.piece or "", self._piece), accent),
        ]
        if candidate.piece is None:
            line.append(Segment(" " * (self._headings().index("=") + 1)))
        else:
            line += [
                Segment(self._chance(candidate.p), style),
                Segment(
                    f" {number(parent.candidate.score, _SCORE, 3)} + {number(candidate.logp, 6, 3)}", body
                ),
            ]
            if options.decay:
                factor = f" {screen.glyphs.times} {candidate.decay:{_FACTOR}.2f}"
                line.append(Segment(factor, FAINT if candidate.decay == 1 else DECAYED + body))
            line.append(Segment(" =", body))
        line.append(Segment(f" {number(candidate.score, _SCORE, 3)}", body if options.penalty else accent))
        if options.penalty:
            line.append(Segment(f" {number(candidate.rank_score, _SCORE, 4)}", accent))
        if candidate.toll:
            line.append(Segment(f" {number(candidate.toll, 5, 1)}", DECAYED + body))
        return line

    def _passed_over(self, passed: PassedOver, parent: Survivor) -> Line:
        return [
            Segment(f"{'':>{self._place}} {'passed':<{_FATE}} ", FAINT),
            *self._source(passed.parent, parent, True),
            Segment(self._screen.left(passed.piece, self._piece) + self._chance(passed.p), FAINT),
        ]

    def _strike(self, strike: Strike, parent: Survivor) -> Iterator[Line]:
        screen = self._screen
        line = [
            Segment(f"{screen.glyphs.struck:>{self._place}} {'struck':<{_FATE}} ", STRUCK),
            *self._source(strike.parent, parent, True),
            Segment(screen.left(strike.piece, self._piece) + self._chance(strike.p), STRUCK),
        ]
        why = f" {strike.guard}: {strike.reason}"
        if cell_len(screen.safe(why)) > screen.width - Segment.get_line_length(line):
            yield line
            line = [self._margin]
        yield [*line, Segment(screen.head(why, screen.width - Segment.get_line_length(line)), FAINT)]

    def _source(self, index: int, parent: Survivor, faint: bool) -> Line:
        tail = self._screen.right(parent.tail.lstrip(), self._tail) if self._tail else ""
        return [Segment(f"{index + 1:>{self._beam}} ", FAINT), Segment(f"{tail} ", FAINT if faint else PLAIN)]

    def _chance(self, p: float) -> str:
        shown = f"{p:6.4f}" if p >= 0.001 or not p else scientific(p).rjust(6)
        return f" {shown} {self._screen.bar(p, self._bar)}" if self._bar else f" {shown}"


def _remarks(turn: BeamTurn) -> Iterator[str]:
    yield from map(wording.knocked_out, turn.knocked_out())
    yield from (f"beam {beam.number} {wording.drawn(*draw)}" for beam in turn.beams for draw in beam.draws)
    if not turn.step.draws and any(node.candidate.group for node in turn.survivors):
        yield f"groups of those kept: {', '.join(str(node.candidate.group + 1) for node in turn.survivors)}"
    if entropies := ", ".join("-" if bits is None else f"{bits:.2f}" for bits in turn.step.entropy):
        yield f"entropy in bits, by beam: {entropies}"
