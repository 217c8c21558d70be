"""Reads the documents that a command was given."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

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


def _read(path: str, flags: Mapping[str, Any]) -> Document:
    def progress(page: int, pages: int) -> None:
        note(f"{display_name(path)}: reading scanned page {page} of {pages} by OCR")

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
