"""From the files and folders that the user named to the documents in them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from beamcli.documents.sources import is_url


def find_documents(paths: Iterable[str]) -> Iterator[str]:
    """Yield files and web addresses as given, and the files under each folder in the order of their names.

    A named folder with nothing to read, or any folder that cannot be listed, is yielded itself,
    so that reading it reports the cause.
    """
    for path in paths:
        if path == "-" or is_url(path) or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on some errors)
            yield path
            continue
        found = _walk(path)
        yield next(found, path)
        yield from found


def _walk(root: str) -> Iterator[str]:
    visited: set[Path] = set()
    pending = [(root, True)]
    while pending:
        path, is_folder = pending.pop()
        if not is_folder:
            yield path
        elif (real := Path(path).resolve()) not in visited:
            visited.add(real)
            try:
                pending += sorted(_children(path), reverse=True)
            except OSError:
                yield path


def _children(folder: str) -> Iterator[tuple[str, bool]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(_HIDDEN_PREFIXES) or entry.name.lower() in _SYSTEM_NAMES:
                continue
            try:
                is_folder = entry.is_dir()
                # A pipe or a device that nobody named would block the whole run.
                if is_folder or entry.is_file() or not Path(entry.path).exists():
                    yield entry.path, is_folder
            except OSError:
                yield entry.path, False


# "~$" marks the lock file that Word keeps beside an open document.
_HIDDEN_PREFIXES = (".", "~$")
_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})
