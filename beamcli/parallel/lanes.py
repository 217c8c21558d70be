"""Keeps each of an engine's lanes busy, on a thread of its own."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Condition, current_thread
from typing import Any, Generic, TypeVar

from beamcli.search.engine import Engine

Item = TypeVar("Item")
Result = TypeVar("Result")

# How long an item waits for a second one before it is given every thread.
_COMPANY_SECONDS = 0.02


class _Stopped(BaseException):
    """Unwinds work that is no longer wanted, past any handler of its faults."""


class Lanes(Generic[Item, Result]):
    """Runs `work` on whichever lane is free, with as many waiting items as the lane takes together."""

    def __init__(self, engine: Engine, work: Callable[[Sequence[Item], Engine], Sequence[Result]]) -> None:
        self._engine = engine
        self._work = work
        self._free = list(engine.lanes())
        self.capacity = sum(lane.documents_at_once for lane in self._free)
        self._closed = False
        self._threads = ThreadPoolExecutor(len(self._free), "beamcli-lane")
        self._waiting: deque[tuple[Item, Future[Result]]] = deque()
        self._running = 0
        self._changed = Condition()

    def submit(self, item: Item) -> Future[Result]:
        """Blocks while a full round is waiting, so that few documents are held in memory."""
        future: Future[Result] = Future()
        with self._changed:
            self._changed.wait_for(lambda: len(self._waiting) < self.capacity or self._closed)
            if self._closed:
                raise _Stopped
            self._waiting.append((item, future))
            self._changed.notify_all()
            self._threads.submit(self._run_next)
        return future

    def close(self) -> None:
        """Drop what is waiting, and stop what is running at its next call of the model."""
        with self._changed:
            self._closed = True
            self._waiting.clear()
            self._changed.notify_all()
        # The garbage collector may close an abandoned stream from one of the stream's own threads.
        self._threads.shutdown(wait=not current_thread().name.startswith("beamcli-"))

    def _run_next(self) -> None:
        with self._changed:
            alone = not self._changed.wait_for(
                lambda: self._running or len(self._waiting) != 1, _COMPANY_SECONDS if self.capacity > 1 else 0
            )
            if not self._waiting:
                return
            lane = self._free.pop()
            # Only its share of what is waiting, so that the lanes run out of work together.
            share = math.ceil(len(self._waiting) * lane.documents_at_once / self.capacity)
            group = [self._waiting.popleft() for _ in range(share)]
            self._running += 1
            self._changed.notify_all()
        try:
            engine: Any = _Stoppable(self._engine if alone else lane, lambda: self._closed)
            outcome: Sequence[Result] | BaseException = self._work([item for item, _ in group], engine)
        except BaseException as error:
            outcome = error
        with self._changed:
            self._free.append(lane)
            self._running -= 1
        for index, (_, future) in enumerate(group):
            if isinstance(outcome, BaseException):
                future.set_exception(outcome)
            else:
                future.set_result(outcome[index])


class _Stoppable:
    """An engine whose calls fail once the work is no longer wanted."""

    def __init__(self, engine: Engine, stopped: Callable[[], bool]) -> None:
        self._engine = engine
        self._stopped = stopped

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)

    def encode(self, *arguments: Any) -> Any:
        return self._call(self._engine.encode, arguments)

    def extend(self, *arguments: Any) -> Any:
        return self._call(self._engine.extend, arguments)

    def _call(self, method: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        if self._stopped():
            raise _Stopped
        return method(*arguments)
