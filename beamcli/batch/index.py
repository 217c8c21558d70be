"""Where each document's line is, and whether this run has met it. Kept on disk, so that memory stays flat."""

import json
import sqlite3
from collections.abc import Iterator
from threading import Lock
from typing import Any, NamedTuple

from beamcli.batch.entry import Entry, Place
from beamcli.batch.lines import Stamp
from beamcli.errors import OutputError

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA temp_store = FILE;
-- The output's lines, in its order.
CREATE TABLE lines (slot INTEGER PRIMARY KEY, key TEXT, redone, start, size, stamp);
CREATE INDEX lines_by_key ON lines (key);
-- This run's entries, in input order.
CREATE TABLE met (turn INTEGER PRIMARY KEY, key TEXT UNIQUE, place);
"""
# Files joined by hand may hold a key twice. Its first line is the one that a run keeps up to date.
_FIRST = "(SELECT min(slot) FROM lines WHERE key = {})"
_COLUMNS = "slot, redone, start, size, stamp"


class StoredLine(NamedTuple):
    slot: int
    redone: bool  # its latest version is in the side file, not in the output
    start: int
    size: int
    stamp: Stamp


class Index:
    """The thread that reads the corpus and the one that writes results may both call it."""

    def __init__(self) -> None:
        # A database with no name is a temporary file that leaves nothing behind, even after a kill.
        self._database = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._database.executescript(_SCHEMA)
        self._turn = Lock()

    def close(self) -> None:
        with self._turn:
            self._database.close()

    def add(self, stamp: Stamp, start: int, size: int) -> None:
        self._first("INSERT INTO lines VALUES (NULL, ?, 0, ?, ?, ?)", stamp.key, start, size, _packed(stamp))

    def redo(self, stamp: Stamp, start: int, size: int) -> None:
        self._first(
            f"UPDATE lines SET redone = 1, start = ?, size = ?, stamp = ? WHERE slot = {_FIRST.format('?')}",
            *(start, size, _packed(stamp), stamp.key),
        )

    def line(self, key: str) -> StoredLine | None:
        row = self._first(f"SELECT {_COLUMNS} FROM lines WHERE slot = {_FIRST.format('?')}", key)
        return _line(row) if row else None

    def meet(self, entry: Entry) -> tuple[str, Place | None] | None:
        """Count `entry` as part of this run. If its key already is, return where it was met first."""
        if row := self._first("SELECT place FROM met WHERE key = ?", entry.key):
            input, place = json.loads(row[0])
            return input, Place(*place) if place else None
        self._first("INSERT INTO met VALUES (NULL, ?, ?)", entry.key, json.dumps([entry.input, entry.place]))
        return None

    def arranged(self) -> Iterator[tuple[StoredLine, bool]]:
        """Each line, and whether this run met it. Those come in input order; the rest keep their slots."""
        met = self._all(
            f"SELECT {_COLUMNS} FROM met JOIN lines ON slot = {_FIRST.format('met.key')} ORDER BY turn"
        )
        was_met = f"key IN (SELECT key FROM met) AND slot = {_FIRST.format('line.key')}"
        for *row, is_met in self._all(f"SELECT {_COLUMNS}, {was_met} FROM lines AS line ORDER BY slot"):
            yield _line(next(met) if is_met else row), bool(is_met)

    def _first(self, statement: str, *values: object) -> Any:
        with self._turn:
            return next(self._all(statement, *values), None)

    def _all(self, statement: str, *values: object) -> Iterator[Any]:
        try:
            yield from self._database.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise OutputError(f"cannot write to the temporary folder ({error}); free some space") from None


def _packed(stamp: Stamp) -> str:
    # As JSON, because SQLite refuses the stand-ins for a file name's undecodable bytes.
    return json.dumps(vars(stamp))


def _line(row: Any) -> StoredLine:
    slot, redone, start, size, stamp = row
    return StoredLine(slot, bool(redone), start, size, Stamp(**json.loads(stamp)))
