"""The cache of prepared models: a folder for each, which is used only while its manifest vouches for it."""

import json
import mmap
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamcli.engines.families.conventions import Conventions
from beamcli.engines.families.family import Habits
from beamcli.engines.tokenizer import Definition

# Raise this whenever the graphs or the files' layout change.
GRAPH_VERSION = 7
# There is a decoder graph for each number of sources in a pass, up to this.
MOST_SOURCES = 4

MANIFEST = "manifest.json"
WEIGHTS = "weights.bin"
TOKENIZER = "tokenizer.bin"
LAYOUT = "layout.json"

# What transformers reads from a model's folder; a trainer's optimizer state and logs are not among them.
_MODEL_FILES = ("*.json", "*.model", "merges.txt", "*.safetensors", "pytorch_model*.bin")


@dataclass(frozen=True)
class Prepared:
    graphs: dict[str, bytes]
    weights: dict[str, NDArray[Any]]
    tokenizer: Definition
    conventions: Conventions
    habits: Habits


def cache_folder() -> Path:
    if override := os.environ.get("BEAMCLI_CACHE"):
        return Path(override).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("beamcli", appauthor=False)


def entry_for(model: Path) -> Path:
    """Where a model's prepared form belongs. Should two models' names collide, the manifest tells."""
    return cache_folder() / f"prepared-{zlib.crc32(os.fsencode(model)):08x}-v{GRAPH_VERSION}"


def entries() -> Iterator[Path]:
    """Every folder that we have made in the cache, whole or not, and nothing else that is there."""
    yield from sorted(path for path in cache_folder().glob("prepared-????????-v*") if path.is_dir())


def describe(entry: Path) -> tuple[str, int]:
    """The name of an entry's model, and its bytes on disk."""
    try:
        name = json.loads((entry / MANIFEST).read_bytes())["name"]
    except (OSError, ValueError, LookupError, TypeError):
        name = "an unfinished or damaged preparation"
    if not entry.name.endswith(f"-v{GRAPH_VERSION}"):
        name += ", for another version of beamcli"
    return name, sum(path.stat().st_size for path in entry.iterdir())


def open_entry(model: Path) -> Prepared | None:
    """The prepared model, or None where it is missing, damaged or made from other weights."""
    entry = entry_for(model)
    try:
        return _read(entry) if _is_current(entry, model) else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def model_files(model: Path) -> list[Path]:
    return sorted(path for pattern in _MODEL_FILES for path in model.glob(pattern))


def fingerprints(files: list[Path]) -> dict[str, Any]:
    return {path.name: {"stamp": _stamp(path), "checksum": _checksum(path)} for path in files}


def write_manifest(entry: Path, manifest: dict[str, Any]) -> None:
    draft = entry / f"{MANIFEST}.{os.getpid()}"
    draft.write_text(json.dumps(manifest), "utf-8")
    draft.replace(entry / MANIFEST)


def _is_current(entry: Path, model: Path) -> bool:
    """Whether both folders hold what they held. A file is read only if it was touched since."""
    manifest = json.loads((entry / MANIFEST).read_bytes())
    if manifest["model_files"].keys() != {path.name for path in model_files(model)}:
        return False
    touched = False
    for folder, files in ((model, manifest["model_files"]), (entry, manifest["files"])):
        for name, known in files.items():
            stamp = _stamp(folder / name)
            if stamp != known["stamp"]:
                if _checksum(folder / name) != known["checksum"]:
                    return False
                known["stamp"], touched = stamp, True
    if touched:
        with suppress(OSError):  # a read-only cache still works
            write_manifest(entry, manifest)
    return True


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    # A copy can keep the modification time, but not the time of the last change of status.
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _checksum(path: Path) -> str:
    import hashlib

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(entry: Path) -> Prepared:
    layout = json.loads((entry / LAYOUT).read_bytes())
    with (entry / WEIGHTS).open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return Prepared(
        graphs={path.stem: path.read_bytes() for path in entry.glob("*.onnx")},
        weights={name: np.ndarray(buffer=mapped, **place) for name, place in layout["weights"].items()},
        tokenizer=Definition(model=(entry / TOKENIZER).read_bytes(), **layout["tokenizer"]),
        conventions=Conventions(**layout["conventions"]),
        habits=Habits(**layout["habits"]),
    )
