"""Reads the document that a command was given."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from beamcli.documents import Document, read_document
from beamcli.errors import InputError


def read_input(path: str | None, flags: Mapping[str, Any]) -> Document:
    """The document at `path`, or on stdin where there is none."""
    if path is None and sys.stdin.isatty():
        raise click.UsageError("no input; name a file, or pipe a document in")
    path = "-" if path is None else path
    with naming(path):
        return read_document(path, format=flags["format"], encoding=flags["encoding"], raw=flags["raw"])


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the document's name before what is said to be wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{display_name(path)}: {error}") from error


def display_name(path: str) -> str:
    return "stdin" if path == "-" else path
