"""What the reports of `compare`, `explain` and `reproduce` share. They are results, for stdout."""

from collections.abc import Callable, Iterable

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from beamcli.lab.diffs import diff
from beamcli.render.terminal.screen import FAINT, PLAIN, STRONG
from beamcli.render.text import visible

CHANGED = Style(color="magenta", bold=True)
# Longer lines are hard to read.
_WIDEST = 120


def report(parts: Callable[[int], Iterable[RenderableType]]) -> str:
    """The text for stdout, styled if that is a terminal. `parts` is told the width."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST)
    with console.capture() as captured:
        for part in parts(console.width):
            # A command must stay on one line to be pasted.
            console.print(part, soft_wrap=isinstance(part, Text) and bool(part.no_wrap))
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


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
