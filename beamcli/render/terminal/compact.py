"""The `compact` style: a line for each beam, with what it proposed and what became of that."""

import math
from collections import Counter
from collections.abc import Iterator

from rich.segment import Segment
from rich.style import Style

from beamcli.events import Candidate, PassedOver, Strike
from beamcli.options import Options
from beamcli.render.beams import BeamTurn, Branching, spelt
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
from beamcli.render.wording import counted, drawn, knocked_out

_MOST_BEAMS = 8
_NOTABLE_STRIKE = 0.01  # a guard mostly strikes pieces that stood no chance anyway
_CLOSE_CALL = 0.25  # a piece that was passed over with this share of the taken one's probability
_SCORE, _BITS, _PERCENT = 6, 4, 7
_PIECES_FOR_ONE = 3  # shown of a beam that takes one piece a step
_GAP = "  "
_LEAST_TAIL, _AMPLE_TAIL, _MOST_TAIL = 6, 18, 72


class Compact:
    def __init__(self, screen: Screen, options: Options) -> None:
        self._screen = screen
        self._options = options
        self._folded: list[BeamTurn] = []
        self._has_tolls = options.group_count > 1 or bool(options.require)
        has_factors, roomy = options.decay or self._has_tolls, screen.width >= 140
        self._piece, self._bar = (12, 6 if has_factors else 8) if roomy else (9, 4 if has_factors else 3)
        # Where there is no room for both, a decay factor or a toll takes the place of the bar.
        self._factor = 5 if has_factors and roomy else 0
        self._step = max(len(str(options.steps)), 3)
        self._mark = len(str(options.width))
        self._group = len(f" g{options.groups}") if options.group_count > 1 else 0
        gutter = self._step + 1 + self._mark + self._group + 1 + _SCORE + 1 + _BITS + 1
        cell = len(_GAP) + self._mark + 1 + self._piece + _PERCENT + 1 + self._bar + self._factor
        most = _PIECES_FOR_ONE if options.width == 1 or options.sample else options.width
        ample, tight = ((screen.width - gutter - tail) // cell for tail in (_AMPLE_TAIL, _LEAST_TAIL))
        self._columns = min(most, max(1, ample, min(tight, 2)))
        self._tail = max(1, min(screen.width - gutter - self._columns * cell, _MOST_TAIL))
        self._indent = Segment(" " * (gutter + self._tail))
        self._margin = Segment(" " * (self._step + 1))

    def legend(self) -> list[Line]:
        glyphs, options = self._screen.glyphs, self._options
        keys = [("2" if options.width > 1 else "1", KEPT, "kept as that beam")]
        keys += [
            (glyphs.dot, FAINT, "pruned" if options.width > 1 and not options.sample else "passed over"),
            (glyphs.finished, FINISHED, "finished"),
        ]
        keys += [(glyphs.struck, STRUCK, "struck out")] * bool(
            not options.raw
            or options.prefix
            or options.require
            or options.ban
            or options.rules
            or options.min_length
        )
        keys += [(glyphs.times, DECAYED, "decay")] * options.decay
        keys += [("-2.0", DECAYED, "toll")] * self._has_tolls
        keys += [(glyphs.space, PLAIN, "space"), ("bits", PLAIN, "entropy")]
        phrases = (
            [Segment(mark, style + STRONG), Segment(f" {meaning}", FAINT)] for mark, style, meaning in keys
        )
        shown = "next pieces"
        if self._columns < options.width and not options.sample:
            shown += f" (best {self._columns} of {options.width}, and any kept)"
        before = "step".ljust(self._step + self._mark + self._group + 2)
        before += (
            "score".rjust(_SCORE)
            + " bits "
            + self._screen.right("beam so far" if self._tail > 10 else "beam", self._tail)
        )
        heading = self._screen.head(before + _GAP + shown, self._screen.width)
        return [*self._screen.flow(phrases, "   "), [], [Segment(heading, FAINT)]]

    def step(self, turn: BeamTurn) -> Iterator[Line]:
        if not _decides_anything(turn):
            self._folded.append(turn)
            return
        yield from self.finish()
        for beam in turn.beams[:_MOST_BEAMS]:
            yield from self._beam(beam, str(turn.step.step) if beam.number == 1 else "", turn.entropy(beam))
            yield from (
                self._aside(drawn(own, draw)) for own, draw in beam.draws[:_MOST_BEAMS] if draw.among > 1
            )
        if rest := turn.beams[_MOST_BEAMS:]:
            fates = Counter(candidate.fate for beam in rest for _, candidate in beam.candidates)
            survivors = fates.total() - fates["pruned"]
            yield self._aside(f"+ {counted(len(rest), 'more beam')}, which took {counted(survivors, 'slot')}")
        yield from self._strikes(turn.step.struck)
        for lost in turn.knocked_out()[:_MOST_BEAMS]:
            yield self._aside(knocked_out(lost), DECAYED)
        if not turn.survivors:
            yield self._aside("no beam is left, so the best so far wins")
        if self._options.width > 1:
            yield []

    def finish(self) -> Iterator[Line]:
        """One line for the steps that were folded away, with what the best live beam wrote in them."""
        folded, self._folded = self._folded, []
        if folded:
            first, last = folded[0].step.step, folded[-1].step.step
            leader = next(node for node in folded[-1].survivors if node.step == last)
            text = spelt("".join(node.piece for node in leader.path()[first - 1 :])).strip()
            label = f"{first}-{last}" if last > first else str(first)
            label = f"{label:>{self._step}} no contest: "
            shown = self._screen.ends(text or self._screen.glyphs.space, self._screen.width - len(label))
            yield [Segment(label + shown, FAINT)]
            if self._options.width > 1:
                yield []

    def _beam(self, beam: Branching, step: str, entropy: float | None) -> Iterator[Line]:
        node = beam.node
        group = f" g{node.candidate.group + 1}" if self._group and node.step else ""
        name = f"{beam.number:>{self._mark}}{group:<{self._group}}"
        survives = bool(beam.candidates) and beam.candidates[0][1].fate != "pruned"
        line = [
            Segment(step.rjust(self._step), STRONG),
            Segment(
                f" {name} {number(node.candidate.score, _SCORE, 2)} ",
                FAINT,
            ),
            Segment(f"{'' if entropy is None else f'{entropy:.1f}':>{_BITS}} ", FAINT),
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
            # What the model wanted and did not get fills the columns that are left.
            others: list[Strike | PassedOver] = [*beam.struck, *beam.passed_over]
            others.sort(key=lambda other: -other.p)
            for other in others[: max(0, (row + 1) * self._columns - len(beam.candidates))]:
                line += self._other_cell(other)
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
        label = f"{_GAP}{mark:>{self._mark}} {screen.left(piece, self._piece)} "
        cell = [Segment(label, style if pruned else style + STRONG)]
        chance, bar = percent(candidate.p), screen.bar(candidate.p, self._bar)
        if candidate.decay == 1 and not candidate.toll:
            return [*cell, Segment(f"{chance}{' ' * self._factor} {bar}", style)]
        charge = (
            f"{screen.glyphs.times}{candidate.decay:.1f}"
            if candidate.decay != 1
            else number(-candidate.toll, 4, 1)
        )
        factor = Segment(f" {charge}", DECAYED + FAINT if pruned else DECAYED)
        return [*cell, Segment(chance, style), factor, Segment(f" {bar}" if self._factor else "", style)]

    def _other_cell(self, other: Strike | PassedOver) -> Line:
        screen, is_struck = self._screen, isinstance(other, Strike)
        mark = screen.glyphs.struck if is_struck else screen.glyphs.dot
        label = f"{_GAP}{mark:>{self._mark}} {screen.left(other.piece, self._piece)} "
        chance = f"{percent(other.p)}{' ' * self._factor} {screen.bar(other.p, self._bar)}"
        return [Segment(label + chance, STRUCK if is_struck and other.p >= _NOTABLE_STRIKE else FAINT)]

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

    def _aside(self, text: str, style: Style = FAINT) -> Line:
        room = self._screen.width - len(self._margin.text)
        return [self._margin, Segment(self._screen.head(text, room), style)]


def _decides_anything(turn: BeamTurn) -> bool:
    """False where no beam forked, fell, ended, took the lead, was overruled or wavered."""
    if turn.step.step == 1 or not turn.survivors or turn.step.candidates[0].parent or turn.knocked_out():
        return True
    for beam in turn.beams:
        kept = [candidate for _, candidate in beam.candidates if candidate.fate != "pruned"]
        if len(kept) != 1 or kept[0].fate == "finished":
            return True
        overruled = beam.number == 1 and any(strike.p > kept[0].p for strike in beam.struck)
        if overruled or any(passed.p >= _CLOSE_CALL * kept[0].p for passed in beam.passed_over):
            return True
    return False
