"""What any code that writes a user's file needs."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from beamcli.errors import OutputError


def identity(file: str | Path | int) -> tuple[int, int] | None:
    """What every name, link and descriptor of a regular file shares. None for anything else."""
    try:
        status = os.stat(file)  # noqa: PTH116 (Path takes no descriptor)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def real_path(path: Path) -> Path:
    # Path.resolve raises on a loop of links, which opening the file reports better.
    return Path(os.path.realpath(path))


@contextmanager
def writing(name: object) -> Iterator[None]:
    """Turn the system's refusal to write into one line that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(
            f"cannot write {name} ({error.strerror or error}); check the path and the disk"
        ) from None
