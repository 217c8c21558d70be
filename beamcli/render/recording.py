"""A finished run's events, for the library's users to save or to see in a notebook."""

import os
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from beamcli.events import End, Event
from beamcli.render.listener import Listener
from beamcli.render.trace import open_trace
from beamcli.results import Summary


@dataclass(frozen=True)
class Trace:
    events: tuple[Event, ...] = field(repr=False)

    @property
    def summary(self) -> Summary:
        end = self.events[-1]
        assert isinstance(end, End)
        return end.summary

    def save(self, path: str | os.PathLike[str]) -> None:
        """As .log, .jsonl or .html, by the name's ending."""
        with open_trace(None, Path(path)) as listener:
            listener.follow(self.events)

    def show(self, style: str = "compact") -> None:
        """Draw it on stderr, as the command does."""
        with open_trace(style, None) as listener:
            listener.follow(self.events)

    def _repr_html_(self) -> str:
        from beamcli.render.notebook import framed
        from beamcli.render.page.view import PageView

        parts: list[str] = []
        with closing(PageView(parts.append)) as view:
            Listener([view]).follow(self.events)
        return framed("".join(parts))
