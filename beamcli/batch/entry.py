"""One thing in a corpus that gets a line in the output."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NoReturn

from beamcli.documents import Document
from beamcli.errors import InputError

Id = str | int | float
# A "line" is a line of JSON Lines that gave no id of its own, so it is named by its place.
Kind = Literal["file", "record", "line"]


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: Id
    kind: Kind
    input: str  # the file that it is, or is in
    line: int | None = None
    digest: str | None = None  # changes when the text does; None where there was nothing to read
    # Called only if there is no summary yet, since reading a PDF takes as long as summarizing it.
    load: Callable[[], Document]

    @property
    def key(self) -> str:
        return key_of(self.kind, self.id)


def key_of(kind: str, id: Id) -> str:
    """Equal for two entries that are the same document. `docs/a.txt` and `./docs/a.txt` are."""
    if kind != "record":
        id = os.path.normcase(os.path.abspath(str(id)))  # noqa: PTH100 (Path.resolve would merge links)
    return json.dumps([kind, id])


def failing(cause: str) -> Callable[[], NoReturn]:
    def load() -> NoReturn:
        raise InputError(cause)

    return load


def bad_line(input: str, line: int, cause: str) -> Entry:
    return Entry(id=f"{input}:{line}", kind="line", input=input, line=line, load=failing(cause))
