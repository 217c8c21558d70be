"""Files that a command writes: never one of its inputs, and never left half written."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from beamcli.cli.inputs import display_name
from beamcli.errors import OptionError, OutputError
from beamcli.filesystem import identity, real_path, writing

STDIN, STDOUT = 0, 1


def check_output(flag: str, path: Path, inputs: Iterable[str]) -> None:
    """Refuse a file that is one of `inputs` ("-" is stdin), or that could not be written."""
    own = identity(path)
    for name in inputs if own else ():
        if identity(STDIN if name == "-" else name) == own:
            raise OptionError(
                f"{flag} {path} would overwrite the input {display_name(name)}; name another file"
            )
    with writing(path):
        folder = real_path(path).parent
        if path.is_dir():
            raise OutputError(f"{flag} {path} is a folder; name a file")
        if not (path.exists() or folder.is_dir()):
            raise OutputError(f"{flag} {path} is in a folder that does not exist; create it first")
        if not os.access(path if path.exists() else folder, os.W_OK):
            raise OutputError(f"{flag} {path} is not writable; name another file")


@contextmanager
def open_output(path: Path | None, worth_keeping: Callable[[], bool]) -> Iterator[Callable[[str], None]]:
    """A function that prints a line to `path`, or to stdout.

    A file is replaced in one step at the end, and only if the block ran through and is `worth_keeping`.
    """
    if path is None or (identity(path) and identity(path) == identity(STDOUT)):
        yield _print
    elif path.exists() and not path.is_file():
        with _line_writer(path, "w", path) as write:
            yield write
    else:
        target = real_path(path)
        draft = target.with_name(f".beamcli-{os.urandom(6).hex()}.tmp")
        try:
            with _line_writer(draft, "x", path) as write:
                with writing(path), suppress(FileNotFoundError):
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                yield write
            if worth_keeping():
                with writing(path):
                    draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def _print(line: str) -> None:
    with writing("stdout"):
        click.echo(line)


@contextmanager
def _line_writer(path: Path, mode: str, name: Path) -> Iterator[Callable[[str], None]]:
    def write(line: str) -> None:
        with writing(name):
            print(line, file=file, flush=True)

    with writing(name):
        file = path.open(mode, encoding="utf-8", errors="backslashreplace")
    try:
        yield write
    finally:
        with writing(name):
            file.close()
