"""Follows a run's events, and tells each view of them."""

from collections.abc import Iterable, Sequence

from beamcli.events import Begin, End, Event, Probe, Step
from beamcli.render.beams import Trail, View
from beamcli.results import Failure, Summary


class Listener:
    _begin: Begin

    def __init__(self, views: Sequence[View]) -> None:
        self._views = views
        self._trail: Trail | None = None

    def follow(self, events: Iterable[Event]) -> Summary:
        """Tell the views of one document's whole run."""
        for event in events:
            self(event)
        assert isinstance(event, End)
        return event.summary

    def __call__(self, event: Event | Failure) -> None:
        match event:
            case Failure():
                for view in self._views:
                    view.fail(event)
            case Probe():
                self._end_passage()
                for view in self._views:
                    view.probe(event)
            case Begin():
                self._begin, self._trail = event, None
                for view in self._views:
                    view.begin(event)
            case Step():
                turn = self._trail_of(event.passage).follow(event)
                for view in self._views:
                    view.step(turn)
            case End():
                self._end_passage()
                for view in self._views:
                    view.end(event.summary)

    def _trail_of(self, passage: int) -> Trail:
        if self._trail is None or self._trail.passage != passage:
            self._end_passage()
            self._trail = Trail(passage)
            for view in self._views:
                view.begin_passage(self._begin, self._trail)
        return self._trail

    def _end_passage(self) -> None:
        if self._trail:
            for view in self._views:
                view.end_passage(self._trail)
        self._trail = None
