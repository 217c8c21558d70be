"""Hands out a stream's items as they arrive, and gives their results back in the same order."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# On Windows, Ctrl-C is noticed only between waits.
_WAIT_SECONDS = 0.2


def in_order(
    items: Iterable[Item], submit: Callable[[Item], Future[Result]], *, ahead: int
) -> Generator[Result, None, None]:
    """At most `ahead` items are taken whose results the caller has not yet had.

    `items` is read on a thread of its own, so a finished result never waits for a slow source.
    What it raises is raised here, after the results of the items before.
    """
    futures: SimpleQueue[Future[Result] | BaseException | None] = SimpleQueue()
    room = Semaphore(ahead - 1)
    abandoned = Event()

    def feed() -> None:
        try:
            for item in items:
                futures.put(submit(item))
                room.acquire()
                if abandoned.is_set():
                    break
            futures.put(None)
        except BaseException as error:
            futures.put(error)

    def next_future() -> Future[Result] | BaseException | None:
        while True:
            with suppress(Empty):
                return futures.get(timeout=_WAIT_SECONDS)

    # A daemon, since nothing can call it back from a read that never returns.
    Thread(target=feed, name="beamcli-reader", daemon=True).start()
    try:
        while (future := next_future()) is not None:
            if isinstance(future, BaseException):
                raise future
            while not future.done():
                wait([future], _WAIT_SECONDS)
            yield future.result()
            room.release()
    finally:
        abandoned.set()
        room.release()
