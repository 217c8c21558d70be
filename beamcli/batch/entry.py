"""One thing in a corpus that gets a line in the output."""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

from beamcli.documents import Document
from beamcli.documents.sources import is_url
from beamcli.errors import InputError
from beamcli.filesystem import identity, real_path

Id = str | int | float
# A "line" is a line of JSON Lines, or a table's row, that gave no id of its own, so it is named by its place.
EntryKind = Literal["file", "record", "line"]
# The source of all that is piped in. Nothing tells one pipe from another.
PIPE = "-"


class Place(NamedTuple):
    unit: Literal["line", "row"]
    number: int

    def __str__(self) -> str:
        return f"{self.unit} {self.number}"


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: Id
    kind: EntryKind
    input: str  # the file that it is, or is in
    place: Place | None = None
    digest: str | None = None  # changes when the text does; None where there was nothing to read
    # Called only if there is no summary yet, since reading a PDF takes as long as summarizing it.
    load: Callable[[], Document]

    @property
    def key(self) -> str:
        return key_of(self.kind, self.id)


def key_of(kind: str, id: Id) -> str:
    """Equal for two entries that are the same document. `docs/a.txt` and `./docs/a.txt` are."""
    if kind != "record" and not is_url(str(id)):
        id = os.path.normcase(os.path.abspath(str(id)))  # noqa: PTH100 (Path.resolve would merge links)
    return json.dumps([kind, id])


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def source_of(input: str, output: Path) -> str:
    """An input's name from the output's folder, which holds wherever batch is run and when both are moved."""
    if is_url(input):
        return input
    if input == "-" or identity(input) is None:
        return PIPE
    path = real_path(Path(input))
    try:
        return Path(os.path.relpath(path, real_path(output).parent)).as_posix()
    except ValueError:
        # Windows has no way from one drive to another.
        return path.as_posix()


def failing(cause: str) -> Callable[[], NoReturn]:
    def load() -> NoReturn:
        raise InputError(cause)

    return load


def bad_line(input: str, place: Place, cause: str) -> Entry:
    return Entry(id=f"{input}:{place.number}", kind="line", input=input, place=place, load=failing(cause))
