"""Opens the views of a run that its user asked for. Importing this loads none of them."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from beamcli.errors import OptionError, OutputError

if TYPE_CHECKING:
    from beamcli.render.beams import View
    from beamcli.render.listener import Listener

STYLES = ("compact", "full", "log")
FILE_SUFFIXES = (".log", ".jsonl", ".html")


@contextmanager
def open_trace(style: str | None, file: Path | None) -> Iterator["Listener"]:
    """Give a listener that draws events on stderr in `style`, and saves them as `file`'s suffix says.

    What was traced before an error or an interrupt is still saved.
    """
    from beamcli.render.listener import Listener

    with ExitStack() as stack:
        views = []
        if file is not None:
            output = stack.enter_context(closing(_TraceFile(file)))
            views.append(stack.enter_context(closing(_file_view(file, output.write))))
        if style is not None and sys.stderr is not None:
            views.append(_terminal_view(style))
        yield Listener(views)


def _terminal_view(style: str) -> "View":
    if style not in STYLES:
        raise OptionError(f"--trace-style must be one of {', '.join(STYLES)}, not {style!r}")
    if style == "log":
        from beamcli.render.log import LogView

        return LogView(sys.stderr.write)
    from beamcli.render.terminal.view import TerminalView

    return TerminalView(style)


def _file_view(file: Path, write: Callable[[str], None]) -> "View":
    match file.suffix.lower():
        case ".log":
            from beamcli.render.log import LogView

            return LogView(write)
        case ".jsonl":
            from beamcli.render.jsonl import JsonLinesView

            return JsonLinesView(write)
        case ".html":
            from beamcli.render.page.view import PageView

            return PageView(write)
    raise OptionError(f"--trace-file must end in one of {', '.join(FILE_SUFFIXES)}, not {file.name!r}")


class _TraceFile:
    """Checked at once but replaced only by the first write, so a run that never starts costs no old trace."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stream: TextIO | None = None
        with self._failing_clearly():
            existed = os.path.lexists(path)
            path.open("ab").close()
            if not existed:
                path.unlink()

    def write(self, text: str) -> None:
        with self._failing_clearly():
            self._stream = self._stream or self._path.open("w", encoding="utf-8", newline="\n")
            self._stream.write(text)
            self._stream.flush()

    def close(self) -> None:
        if self._stream:
            with self._failing_clearly():
                self._stream.close()

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"cannot write the trace to {self._path}: {error.strerror}") from error
