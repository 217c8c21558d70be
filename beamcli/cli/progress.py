"""A line on the terminal that counts documents as they are done."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress


class Progress:
    """Does nothing, and imports nothing, unless `shown`."""

    def __init__(self, *, shown: bool, total: int | None = None) -> None:
        self._bar = _make_bar(total) if shown else None

    def __enter__(self) -> "Progress":
        if self._bar and self._bar.console.is_interactive:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar and self._bar.console.is_interactive:
            self._bar.stop()

    def advance(self) -> None:
        if self._bar:
            self._bar.advance(self._bar.task_ids[0])

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Take the line away while something else is printed."""
        self.__exit__()
        yield
        self.__enter__()


def _make_bar(total: int | None) -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    count = "{task.completed:,}" if total is None else "{task.completed:,}/{task.total:,}"
    bar = progress.Progress(
        progress.BarColumn(),
        f"{count} documents",
        progress.TimeElapsedColumn() if total is None else progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=total)
    return bar
