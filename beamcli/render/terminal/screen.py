"""Lines of styled text in columns that hold, whatever the text and whatever stderr can encode."""

import errno
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from beamcli.events import SPACE_MARK
from beamcli.render.text import visible
from beamcli.text import figures

Line = list[Segment]

# The terminal's own palette, which its theme keeps readable. Yellow, white and black fail on one background.
PLAIN = Style()
STRONG = Style(bold=True)
FAINT = Style(dim=True)
KEPT = Style(color="green")
FINISHED = Style(color="cyan")
STRUCK = Style(color="red")
DECAYED = Style(color="magenta")
FATE_STYLES = {"kept": KEPT, "finished": FINISHED, "carried": FINISHED, "pruned": FAINT}

_NARROWEST = 40


class Glyphs(NamedTuple):
    space: str
    ellipsis: str
    bar: str
    half_bar: str
    dot: str
    finished: str
    struck: str
    times: str
    rule: str
    fork: str
    last_fork: str
    stem: str


_UNICODE = Glyphs(SPACE_MARK, "…", "━", "╸", "·", "✓", "✗", "×", "─", "├─", "└─", "│")
_ASCII = Glyphs("_", "~", "=", "-", ".", "$", "x", "*", "-", "|-", "`-", "|")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would redirect stdout and exit. That is for the program to decide."""
        raise BrokenPipeError(errno.EPIPE, "stderr was closed")


class Screen:
    def __init__(self) -> None:
        self._console = _Console(stderr=True, force_jupyter=False)
        self._encoding = self._console.encoding
        self.glyphs = _ASCII if self._console.options.ascii_only else _UNICODE
        self.width = max(self._console.width, _NARROWEST)
        # The same pieces come again and again.
        self.left = lru_cache(4096)(self._left)

    def draw(self, lines: Iterable[Line]) -> None:
        segments: Line = []
        for line in lines:
            while line and not line[-1].text.strip():
                line.pop()
            if line:
                line[-1] = Segment(line[-1].text.rstrip(), line[-1].style)
            segments += line
            segments.append(Segment.line())
        self._console.print(Segments(segments), end="", crop=False)

    def safe(self, text: str) -> str:
        """`text` as it will appear, so that it can be measured."""
        shown = visible(text).replace(SPACE_MARK, self.glyphs.space)
        return shown.encode(self._encoding, "backslashreplace").decode(self._encoding)

    def head(self, text: str, width: int) -> str:
        """As much of the start of `text` as fits."""
        text = self.safe(text)
        if cell_len(text) <= width:
            return text
        return set_cell_size(text, width - 1) + self.glyphs.ellipsis if width > 0 else ""

    def tail(self, text: str, width: int) -> str:
        """As much of the end of `text` as fits."""
        text = self.safe(text)
        if _cells(text) <= width:
            return text
        start = max(len(text) - width + 1, 0)
        while start < len(text) and _cells(text[start:]) >= width:
            start += 1
        return self.glyphs.ellipsis + text[start:]

    def ends(self, text: str, width: int) -> str:
        """As much of both ends of `text` as fits."""
        if cell_len(self.safe(text)) <= width:
            return self.safe(text)
        half = (width - 1) // 2
        start, end = self.head(text, half)[:-1], self.tail(text, width - 1 - half)[1:]
        # Cut between words, where there are any.
        return f"{start.rpartition(' ')[0] or start} {self.glyphs.ellipsis} {end.partition(' ')[2] or end}"

    def _left(self, text: str, width: int) -> str:
        return set_cell_size(self.head(text, width), width)

    def right(self, text: str, width: int) -> str:
        text = self.tail(text, width)
        return " " * (width - _cells(text)) + text

    def bar(self, p: float, width: int) -> str:
        whole, half = divmod(round(p * width * 2), 2)
        return (self.glyphs.bar * whole + self.glyphs.half_bar * half).ljust(width)

    def flow(self, phrases: Iterable[Line], gap: str) -> list[Line]:
        """Phrases side by side, on as many lines as they need."""
        lines: list[Line] = []
        for phrase in phrases:
            joined = [*lines[-1], Segment(gap, FAINT), *phrase] if lines else None
            if joined and Segment.get_line_length(joined) <= self.width:
                lines[-1] = joined
            else:
                lines.append(phrase)
        return lines

    def sentence(self, text: str, style: Style) -> list[Line]:
        return self.flow(([Segment(self.head(word, self.width), style)] for word in text.split(" ")), " ")

    def rule(self, heading: str) -> Line:
        heading = self.head(heading, self.width - 2) + " "
        return [Segment(heading, STRONG), Segment(self.glyphs.rule * (self.width - cell_len(heading)), FAINT)]


def percent(p: float) -> str:
    """Six cells wide."""
    return figures.percent(p).rjust(6)


def number(value: float, width: int, decimals: int) -> str:
    """`value` in `width` cells, with fewer decimals where it needs the room."""
    for places in range(decimals, -1, -1):
        if len(text := f"{value:{width}.{places}f}") <= width:
            return text
    return f"{value:.0e}".replace("+", "").rjust(width)


def _cells(text: str) -> int:
    """A beam's tail is seldom seen twice, so rich's cache is no help, and most are ASCII."""
    return len(text) if text.isascii() else cell_len(text)
