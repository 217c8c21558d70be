"""What the reports of `compare`, `explain` and `reproduce` share. They are results, for stdout."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from beamcli.render.notebook import cell
from beamcli.render.terminal.screen import FAINT, PLAIN, STRONG
from beamcli.render.text import visible
from beamcli.text.diffs import diff

CHANGED = Style(color="magenta", bold=True)
# Longer lines are hard to read.
_WIDEST = 120
_NOTEBOOK_WIDTH = 100
_PRE = '<pre style="font-family: monospace; line-height: 1.3; white-space: pre">{code}</pre>'


@dataclass(frozen=True)
class Report:
    parts: Callable[[int], Iterable[RenderableType]]  # is told the width

    def text(self) -> str:
        """For stdout, styled if that is a terminal."""
        console = Console(markup=False, emoji=False, highlight=False)
        console.width = min(console.width, _WIDEST)
        with console.capture() as captured:
            self._print(console)
        return "\n".join(line.rstrip() for line in captured.get().splitlines())

    def html(self) -> str:
        console = Console(
            markup=False,
            emoji=False,
            highlight=False,
            file=io.StringIO(),
            width=_NOTEBOOK_WIDTH,
            record=True,
            force_jupyter=False,
        )
        self._print(console)
        return cell(console.export_html(code_format=_PRE, inline_styles=True))

    def _print(self, console: Console) -> None:
        for part in self.parts(console.width):
            # A command must stay on one line to be pasted.
            console.print(part, soft_wrap=isinstance(part, Text) and bool(part.no_wrap))


def plain(text: str, style: Style = PLAIN) -> Text:
    return Text(visible(text), style)


def heading(title: str, width: int) -> Text:
    line = plain(f"{title} ")
    line.stylize(STRONG)
    return line.append("─" * max(width - line.cell_len, 0), FAINT)


def indented(part: RenderableType, by: int) -> Padding:
    return Padding(part, (0, 0, 0, by), expand=False)


def marked(text: str, other: str) -> Text:
    """`text`, with [brackets] round the words that `other` lacks, and [] where only `other` has words."""
    words = text.split()
    runs = diff(words, other.split())
    phrases = ((" ".join(words[run.ours]), run.same) for run in runs)
    return Text(" ").join(
        plain(phrase) if same else plain(f"[{phrase}]", CHANGED) for phrase, same in phrases
    )
