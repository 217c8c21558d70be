"""The output file, kept so that a kill at any instant loses no line and doubles none.

A new document's line is appended to it. A line that replaces another is appended to a hidden side file
instead, and at the end the two are merged into a draft that takes the output's place in one step.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from beamcli.batch.entry import Entry, source_of
from beamcli.batch.index import Index, StoredLine
from beamcli.batch.lines import NotOurs, Stamp, is_torn, read_line, write_line
from beamcli.batch.settings import BatchSettings
from beamcli.errors import OutputError
from beamcli.filesystem import real_path, writing
from beamcli.results import Failure, Summary

# Far above any line of ours. It keeps a foreign file with no line ends out of memory.
_LONGEST_LINE = 200_000_000


class Leftovers(NamedTuple):
    """What became of earlier runs' lines."""

    kept: int = 0  # though this run's input did not name them
    dropped: int = 0
    own_words: int = 0


@contextmanager
def open_output_file(path: Path, settings: BatchSettings) -> Iterator["OutputFile"]:
    """Take the file for this process alone, check that it is ours, and mend a torn last line."""
    lock = _beside(path, "lock")
    with ExitStack() as stack:
        with writing(path):
            try:
                stack.enter_context(FileLock(lock, blocking=False))
            except Timeout:
                raise OutputError(
                    f"another batch is writing {path}; wait for it, or name another --output"
                ) from None
            # Safe while it is held, since filelock retries a lock whose file has gone.
            stack.callback(_remove, lock)
            results = OutputFile(path, settings, stack.enter_context(closing(Index())))
        yield results


class OutputFile:
    def __init__(self, path: Path, settings: BatchSettings, index: Index) -> None:
        self.path = path
        self.index = index
        self.replaced = 0  # summaries, counting those that a stopped run left in the side file
        self._settings = settings
        self._redone = _beside(path, "redo")
        self._draft = _beside(path, "tmp")
        if self._scan(path, index.add):
            self._scan(self._redone, self._redo)
        else:
            # The user has deleted the output to start afresh.
            self._redone.unlink(missing_ok=True)
        self._draft.unlink(missing_ok=True)
        self._size = _size(path)

    def summary_of(self, entry: Entry) -> Stamp | None:
        """The summary that has the entry's id, of whichever text."""
        return self._summary(entry.key)

    def source_of(self, entry: Entry) -> str:
        return source_of(entry.input, self.path)

    def put(self, entry: Entry, result: Summary | Failure) -> None:
        line = write_line(entry, result, self._settings, self.source_of(entry))
        stamp = read_line(line, self._settings, self.path)
        earlier = self.index.line(entry.key)
        with writing(self.path):
            self._check_untouched()
            if earlier is None:
                self.index.add(stamp, _append(self.path, line), len(line))
                self._size += len(line)
            elif self._may_replace(stamp) and line != self._read(earlier):
                self._redo(stamp, self._append_redone(line), len(line))

    def finish(self, is_stale: Callable[[str], bool]) -> Leftovers:
        """Put the lines in input order. An error that was not met again goes if its input `is_stale`."""

        def is_dropped(line: StoredLine, met: bool) -> bool:
            return not met and line.stamp.failed_in is not None and is_stale(line.stamp.failed_in)

        kept = dropped = own_words = 0
        changed = False
        for slot, (line, met) in enumerate(self.index.arranged(), 1):
            changed |= line.redone or line.slot != slot
            own_words += line.stamp.own_words
            if is_dropped(line, met):
                dropped += 1
            elif not met:
                kept += 1
        with writing(self.path):
            self._check_untouched()
            if changed or dropped:
                self._rewrite(line for line, met in self.index.arranged() if not is_dropped(line, met))
            else:
                with self.path.open("ab") as file:
                    os.fsync(file.fileno())
            self._redone.unlink(missing_ok=True)
        return Leftovers(kept, dropped, own_words)

    def _summary(self, key: str) -> Stamp | None:
        line = self.index.line(key)
        return line.stamp if line and line.stamp.failed_in is None else None

    def _may_replace(self, stamp: Stamp) -> bool:
        """An error never replaces a summary: its cause may pass, and the text may be gone for good."""
        return stamp.failed_in is None or self._summary(stamp.key) is None

    def _redo(self, stamp: Stamp, start: int, size: int) -> None:
        if self._may_replace(stamp):
            self.replaced += self._summary(stamp.key) is not None
            self.index.redo(stamp, start, size)

    def _scan(self, path: Path, remember: Callable[[Stamp, int, int], None]) -> bool:
        """Index a file's lines, and return whether it has any. One that is refused is left untouched."""
        if not path.exists():
            return False
        start, found = 0, False
        with path.open("r+b") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                whole = line.endswith(b"\n")
                if line.strip():
                    try:
                        stamp = read_line(line, self._settings, path)
                    except NotOurs:
                        if whole or file.read(1) or not is_torn(line, after_ours=found):
                            raise OutputError(_foreign(path, number if found else None)) from None
                        file.truncate(start)
                        break
                    remember(stamp, start, len(line) + (not whole))
                    found = True
                if not whole:
                    file.write(b"\n")
                    break
                start += len(line)
        return found

    def _check_untouched(self) -> None:
        """The index holds offsets, which mean nothing once the file is moved or edited."""
        if _size(self.path) != self._size:
            raise OutputError(f"{self.path} was changed by something else during the run; run batch again")

    def _append_redone(self, line: bytes) -> int:
        if not self._redone.exists():
            self._create_like_output(self._redone)
        return _append(self._redone, line)

    def _read(self, line: StoredLine) -> bytes:
        with (self._redone if line.redone else self.path).open("rb") as file:
            file.seek(line.start)
            return file.read(line.size)

    def _rewrite(self, lines: Iterator[StoredLine]) -> None:
        try:
            self._create_like_output(self._draft)
            with self._draft.open("ab") as draft:
                draft.writelines(map(self._read, lines))
                draft.flush()
                os.fsync(draft.fileno())
            self._draft.replace(real_path(self.path))
        finally:
            _remove(self._draft)

    def _create_like_output(self, path: Path) -> None:
        """Summaries that the user keeps private stay so in the files beside them."""
        path.touch(0o600, exist_ok=False)
        shutil.copymode(self.path, path)


def _beside(path: Path, suffix: str) -> Path:
    """Hidden, so that reading the folder passes it over."""
    real = real_path(path)
    return real.with_name(f".{real.name}.{suffix}")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _append(path: Path, line: bytes) -> int:
    """Return where the line starts. If the disk fills, the part that was written is taken back."""
    with path.open("ab", buffering=0) as file:
        start = file.tell()
        try:
            rest = memoryview(line)
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            with suppress(OSError):
                file.truncate(start)
            raise
    return start


def _foreign(path: Path, number: int | None) -> str:
    if number is None:
        return f"{path} is not a file that batch wrote; name another --output, or delete it"
    return f"{path}: line {number} is not a batch result; delete that line, or name another --output"
