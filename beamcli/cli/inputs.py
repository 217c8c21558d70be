"""Reads the documents that a command was given."""

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import chain
from typing import Any, cast

import click

from beamcli.cli.messages import note
from beamcli.documents import Document, read_document
from beamcli.errors import InputError
from beamcli.results import Failure, Summary


def read_input(path: str | None, flags: Mapping[str, Any]) -> Document:
    """The document at `path`, or on stdin where there is none."""
    (path,) = named_or_stdin([] if path is None else [path])
    with naming(path):
        return _read(path, flags)


def read_each(paths: Iterable[str], flags: Mapping[str, Any]) -> Iterator[Document | Failure]:
    for path in paths:
        try:
            yield _read(path, flags)
        except InputError as error:
            yield Failure(id=path, error=str(error))


def read_while_importing(paths: Sequence[str], flags: Mapping[str, Any]) -> Iterator[Document | Failure]:
    """As `read_each`, but a first PDF is read on another core while the model's libraries are imported."""
    # Forking is safe only on Linux and with one thread. A named pipe could not be read a second time.
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    is_pdf = paths[0].lower().endswith(".pdf") and os.path.isfile(paths[0])  # noqa: PTH113 (never raises)
    if may_fork and is_pdf and (document := _read_in_child(paths[0], flags)):
        yield document
        paths = paths[1:]
    yield from read_each(paths, flags)


def _read_in_child(path: str, flags: Mapping[str, Any]) -> Document | None:
    """None where there is an error or OCR to tell of, which is left to this process."""
    import pickle

    reading, writing = os.pipe()
    with (
        os.fdopen(reading, "rb") as incoming,
        os.fdopen(writing, "wb") as outgoing,
        suppress(OSError, EOFError, pickle.UnpicklingError),
    ):
        if not (child := os.fork()):
            try:
                incoming.close()
                pickle.dump(_read(path, flags, lambda *_: os._exit(0)), outgoing)
                outgoing.close()
            finally:
                os._exit(0)
        outgoing.close()
        import_module("beamcli.summarizer")
        pickled = incoming.read()
        os.waitpid(child, 0)
        return cast(Document, pickle.loads(pickled))
    return None


def _read(path: str, flags: Mapping[str, Any], on_scan: Callable[[str], None] = note) -> Document:
    def progress(page: int, pages: int) -> None:
        on_scan(f"{display_name(path)}: reading scanned page {page} of {pages} by OCR")

    return read_document(
        path, format=flags["format"], encoding=flags["encoding"], raw=flags["raw"], progress=progress
    )


def named_or_stdin(paths: Sequence[str]) -> Sequence[str]:
    if not paths and is_terminal(sys.stdin):
        raise click.UsageError("no input; name a file, or pipe a document in")
    if paths.count("-") > 1:
        raise click.UsageError("stdin can be read only once; give - once")
    return paths or ["-"]


def is_terminal(stream: Any) -> bool:
    """A standard stream that the process was started without is None."""
    return stream is not None and bool(stream.isatty())


def from_first_document(
    items: Iterator[Document | Failure],
    start: Callable[[Iterator[Document | Failure]], Iterator[Summary | Failure]],
) -> Generator[Summary | Failure, None, None]:
    """The results of `start`, which is called only once there is a document worth loading a model for."""
    for item in items:
        if isinstance(item, Failure):
            yield item
        else:
            yield from start(chain([item], items))
            return


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the document's name before what is said to be wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{display_name(path)}: {error}") from error


def display_name(path: str) -> str:
    return "stdin" if path == "-" else path or "''"
