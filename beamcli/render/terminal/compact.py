"""The `compact` style: a line for each beam, with what it proposed and what became of that."""

import math
from collections import Counter
from collections.abc import Iterator

from rich.segment import Segment

from beamcli.events import Candidate, Strike
from beamcli.options import Options
from beamcli.render.beams import Branching, Turn
from beamcli.render.terminal.screen import (
    DECAYED,
    FAINT,
    FATE_STYLES,
    FINISHED,
    KEPT,
    PLAIN,
    STRONG,
    STRUCK,
    Line,
    Screen,
    number,
    percent,
)
from beamcli.render.wording import counted

_MOST_BEAMS = 8
_NOTABLE_STRIKE = 0.01  # a guard mostly strikes pieces that stood no chance anyway
_SCORE = 6
_GAP = "  "
_LEAST_TAIL, _MOST_TAIL = 18, 72


class Compact:
    def __init__(self, screen: Screen, options: Options) -> None:
        self._screen = screen
        self._options = options
        roomy = screen.width >= 140 or (options.width == 1 and screen.width >= 80)
        self._piece, self._bar = (12, 6 if options.decay else 8) if roomy else (10, 4)
        # Where there is no room for both, a decay factor takes the place of the bar.
        self._factor = 5 if options.decay and roomy else 0
        self._step = max(len(str(options.steps)), 3)
        self._mark = len(str(options.width))
        gutter = self._step + 1 + self._mark + 1 + _SCORE + 1
        cell = len(_GAP) + self._mark + 1 + self._piece + 5 + self._bar + self._factor
        self._columns = max(1, min(options.width, (screen.width - gutter - _LEAST_TAIL) // cell))
        self._tail = max(1, min(screen.width - gutter - self._columns * cell, _MOST_TAIL))
        self._indent = Segment(" " * (gutter + self._tail))
        self._margin = Segment(" " * (self._step + 1))

    def legend(self) -> list[Line]:
        glyphs, options = self._screen.glyphs, self._options
        keys = [("2" if options.width > 1 else "1", KEPT, "kept as that beam")]
        keys += [(glyphs.dot, FAINT, "pruned"), (glyphs.finished, FINISHED, "finished")]
        keys += [(glyphs.struck, STRUCK, "struck out")] * (not options.raw)
        keys += [(glyphs.times, DECAYED, "decay")] * options.decay
        keys += [(glyphs.space, PLAIN, "space")]
        phrases = (
            [Segment(mark, style + STRONG), Segment(f" {meaning}", FAINT)] for mark, style, meaning in keys
        )
        shown = "next pieces"
        if self._columns < options.width:
            shown += f" (best {self._columns} of {options.width}, and any kept)"
        before = "step".ljust(self._step + self._mark + 2)
        before += "score".rjust(_SCORE) + " " + "beam so far".rjust(self._tail)
        heading = self._screen.head(before + _GAP + shown, self._screen.width)
        return [*self._screen.flow(phrases, "   "), [], [Segment(heading, FAINT)]]

    def step(self, turn: Turn) -> Iterator[Line]:
        for beam in turn.beams[:_MOST_BEAMS]:
            yield from self._beam(beam, str(turn.step.step) if beam.number == 1 else "")
        if rest := turn.beams[_MOST_BEAMS:]:
            fates = Counter(candidate.fate for beam in rest for _, candidate in beam.candidates)
            survivors = fates.total() - fates["pruned"]
            yield self._aside(f"+ {counted(len(rest), 'more beam')}, which took {counted(survivors, 'slot')}")
        yield from self._strikes(turn.step.struck)
        if not turn.survivors:
            yield self._aside("no beam is left, so the best so far wins")
        if self._options.width > 1:
            yield []

    def _beam(self, beam: Branching, step: str) -> Iterator[Line]:
        node = beam.node
        survives = bool(beam.candidates) and beam.candidates[0][1].fate != "pruned"
        line = [
            Segment(step.rjust(self._step), STRONG),
            Segment(f" {beam.number:>{self._mark}} {number(node.candidate.score, _SCORE, 2)} ", FAINT),
            Segment(self._screen.right(node.tail.lstrip(), self._tail), PLAIN if survives else FAINT),
        ]
        if node.finished:
            place, candidate = beam.candidates[0]
            style = FATE_STYLES[candidate.fate]
            mark = str(place) if survives else self._screen.glyphs.dot
            words = f"{self._screen.glyphs.finished} finished" if survives else "finished, now pruned"
            yield [*line, Segment(f"{_GAP}{mark:>{self._mark}} ", style + STRONG), Segment(words, style)]
            return
        if not beam.candidates:
            yield [*line, Segment(f"{_GAP}{self._screen.glyphs.struck:>{self._mark}} all struck out", STRUCK)]
            return
        kept = sum(candidate.fate != "pruned" for _, candidate in beam.candidates)
        rows = max(1, math.ceil(min(kept, _MOST_BEAMS) / self._columns))
        for row in range(rows):
            for place, candidate in beam.candidates[row * self._columns : (row + 1) * self._columns]:
                line += self._cell(place, candidate)
            # What the model wanted and could not have fills the columns that are left.
            for strike in beam.struck[: max(0, (row + 1) * self._columns - len(beam.candidates))]:
                line += self._struck_cell(strike)
            yield line
            line = [self._indent]
        if (unseen := kept - rows * self._columns) > 0:
            yield [self._indent, Segment(f"{_GAP}+ {unseen} more kept", FAINT)]

    def _cell(self, place: int, candidate: Candidate) -> Line:
        screen = self._screen
        pruned = candidate.fate == "pruned"
        style = FATE_STYLES[candidate.fate]
        piece = candidate.piece or ""
        if candidate.fate == "finished":
            piece += f" {screen.glyphs.finished}"
        mark = screen.glyphs.dot if pruned else str(place)
        label = f"{_GAP}{mark:>{self._mark}} {screen.left(piece, self._piece)}"
        cell = [Segment(label, style if pruned else style + STRONG)]
        chance, bar = percent(candidate.p), screen.bar(candidate.p, self._bar)
        if candidate.decay == 1:
            return [*cell, Segment(f"{chance}{' ' * self._factor} {bar}", style)]
        factor = Segment(
            f" {screen.glyphs.times}{candidate.decay:.1f}", DECAYED + FAINT if pruned else DECAYED
        )
        return [*cell, Segment(chance, style), factor, Segment(f" {bar}" if self._factor else "", style)]

    def _struck_cell(self, strike: Strike) -> Line:
        screen = self._screen
        label = f"{_GAP}{screen.glyphs.struck:>{self._mark}} {screen.left(strike.piece, self._piece)}"
        chance = f"{percent(strike.p)}{' ' * self._factor} {screen.bar(strike.p, self._bar)}"
        return [Segment(label + chance, STRUCK if strike.p >= _NOTABLE_STRIKE else FAINT)]

    def _strikes(self, struck: tuple[Strike, ...]) -> Iterator[Line]:
        """A line for each guard that acted, naming the likeliest piece that it struck."""
        by_guard: dict[str, list[Strike]] = {}
        for strike in struck:
            by_guard.setdefault(strike.guard, []).append(strike)
        screen = self._screen
        for guard, strikes in by_guard.items():
            strike = max(strikes, key=lambda strike: strike.p)
            more = f" (+{len(strikes) - 1})" if len(strikes) > 1 else ""
            where = f" in beam {strike.parent + 1}" if self._options.width > 1 else ""
            words = f"{strike.piece} {percent(strike.p).strip()}{where}, {guard}: {strike.reason}"
            shown = screen.head(words, screen.width - len(self._margin.text) - 2 - len(more))
            style = STRUCK if strike.p >= _NOTABLE_STRIKE else FAINT
            yield [self._margin, Segment(f"{screen.glyphs.struck} ", STRUCK), Segment(shown + more, style)]

    def _aside(self, text: str) -> Line:
        room = self._screen.width - len(self._margin.text)
        return [self._margin, Segment(self._screen.head(text, room), FAINT)]
