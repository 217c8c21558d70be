"""`explain`'s table and verdict. The verdict comes last, where a terminal leaves it in view."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from rich.console import RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from beamcli.lab.explain.results import Explanation, Piece
from beamcli.render.report import CHANGED, Report, heading, indented, marked, plain
from beamcli.render.terminal.screen import FAINT, PLAIN, STRONG, STRUCK, number
from beamcli.text.figures import chance

_MOST_RIVALS = 8
# Rows for the winner's pieces where the text has none to set beside them.
_MOST_UNMATCHED = 6


def explanation_report(found: Explanation) -> Report:
    return Report(partial(_parts, found))


def _parts(found: Explanation, width: int) -> Iterator[RenderableType]:
    for scored in found.passages or [found]:
        if scored.pieces:
            title = "Piece by piece" if scored.passage is None else f"Passage {scored.passage + 1}"
            yield from (heading(title, width), _pieces(scored), "")
    if found.rivals:
        yield from (heading(f"The beams kept at step {found.pruned_at}", width), _rivals(found, width), "")
    if found.continuation:
        yield from (heading("Its best continuation", width), indented(plain(found.continuation.text), 2), "")
    if found.text != " ".join(found.winner.split()):
        winner = (
            marked(found.winner, found.text) if found.verdict == "finished_lower" else plain(found.winner)
        )
        yield from (heading("The winner", width), indented(winner, 2), "")
    yield heading("Verdict", width)
    for index, line in enumerate(found.message.split("\n")):
        yield indented(plain(line, PLAIN if index else STRONG), 2)


def _pieces(found: Explanation) -> Table:
    beside = found.verdict not in ("winner", "winner_prefix")
    table = Table(box=None, padding=(0, 1, 0, 0), header_style=FAINT)
    table.add_column("step", justify="right", no_wrap=True)
    for name in ("this text", "the winner")[: 1 + beside]:
        table.add_column(no_wrap=True)
        table.add_column(name, overflow="fold")
        for figure in ("p", "rank", "score"):
            table.add_column(figure, justify="right", no_wrap=True)
    lost_at = {found.blocked_at: "blocked", found.pruned_at: "pruned"}
    for stretch in found.stretches:
        style = PLAIN if stretch.same else CHANGED
        mark = Text(" " if stretch.same else "≠", style)
        shown = stretch.theirs[: len(stretch.ours) + _MOST_UNMATCHED]
        for ours, theirs in zip_longest(stretch.ours, shown):
            step = Text(str(ours.step) if ours else "", FAINT)
            winners = [Text(" "), *_cells(theirs, PLAIN)] if beside else []
            table.add_row(step, mark, *_cells(ours, style), *winners)
            if ours and ours.step in lost_at:
                table.add_row("", "✗", lost_at[ours.step], style=STRUCK + STRONG)
        if hidden := stretch.theirs[len(shown) :]:
            more, score = Text(f"{len(hidden)} more", FAINT), Text(number(hidden[-1].score, 8, 3))
            table.add_row("", mark, *_cells(None, style), "", more, "", "", score)
    return table


def _cells(piece: Piece | None, style: Style) -> list[Text]:
    if piece is None:
        return [Text()] * 4
    return [
        plain(piece.piece, style),
        Text(chance(piece.p).rjust(6)),
        Text(f"{piece.rank:,}".rjust(4), FAINT if piece.rank == 1 else STRONG),
        Text(number(piece.score, 8, 3)),
    ]


def _rivals(found: Explanation, width: int) -> Table:
    """The best, and the last, which is the one that the text had to beat."""
    table = Table(box=None, padding=(0, 0, 0, 2), header_style=FAINT)
    table.add_column(justify="right")
    table.add_column(
        "score" if found.winner_rank_score == found.winner_score else "rank score", justify="right"
    )
    table.add_column("ends with", no_wrap=True)
    table.add_column("last piece", no_wrap=True)
    room = max(width - 38, 10)
    for place, rival in enumerate(found.rivals, 1):
        if place < _MOST_RIVALS or place == len(found.rivals):
            tail = rival.text if len(rival.text) <= room else f"…{rival.text[1 - room :]}"
            score = number(rival.rank_score, 8, 3)
            table.add_row(Text(str(place), FAINT), score, plain(tail), plain(rival.last_piece, STRONG))
    return table
