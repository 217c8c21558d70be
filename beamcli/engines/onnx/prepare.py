"""Prepares a model for the onnx engine, once, safely beside other processes that are doing the same."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from beamcli.engines.onnx import store
from beamcli.errors import ModelError

if TYPE_CHECKING:
    from beamcli.engines.pretrained import Checkpoint

_ALIGNMENT = 64  # a cache line


def can_prepare(checkpoint: "Checkpoint") -> bool:
    graphs = checkpoint.family.graphs
    return bool(graphs and import_module(graphs).suits(checkpoint.config))


def prepare(checkpoint: "Checkpoint", note: Callable[[str], None]) -> store.Prepared:
    """Raises OSError where the cache cannot be written."""
    name, model = checkpoint.name, checkpoint.folder
    entry = store.entry_for(model)
    entry.parent.mkdir(parents=True, exist_ok=True)
    with _lock(note):
        # Another process may have done the work while this one waited.
        prepared = store.open_entry(model) or _build(entry, checkpoint, note)
    if prepared is None:
        raise ModelError(f"{name} changed while it was being prepared; try again once it is saved")
    return prepared


def clear(note: Callable[[str], None]) -> None:
    if store.cache_folder().is_dir():
        with _lock(note):
            for entry in store.entries():
                shutil.rmtree(entry)


def _lock(note: Callable[[str], None]) -> Any:
    # The system drops the lock when its holder dies, so a killed run blocks nobody.
    lock = FileLock(store.cache_folder() / "prepared.lock")
    try:
        return lock.acquire(timeout=0)
    except Timeout:
        note("waiting for another beamcli, which is preparing a model")
        return lock.acquire()


def _build(entry: Path, checkpoint: "Checkpoint", note: Callable[[str], None]) -> store.Prepared | None:
    name, model, _, family = checkpoint
    # The manifest is written last and in one move; until then, the folder counts as not there.
    shutil.rmtree(entry, ignore_errors=True)
    entry.mkdir()
    try:
        note(f"preparing {name} for the onnx engine, once: 1/2 reading the weights")
        from beamcli.engines.pretrained import load_pretrained

        sources = store.fingerprints(store.model_files(model))
        network, tokenizer, conventions, _ = load_pretrained(checkpoint)
        graphs, weights = _convert(network, import_module(str(family.graphs)))
        size = sum(array.nbytes for array in weights.values())
        note(
            f"preparing {name} for the onnx engine, once: 2/2 writing {size / 1e6:,.0f} MB to {entry.parent}"
        )
        layout = {
            "weights": _write_weights(entry / store.WEIGHTS, weights),
            "conventions": asdict(conventions),
            "habits": asdict(family.habits),
            "tokenizer": {name: value for name, value in asdict(tokenizer).items() if name != "model"},
        }
        (entry / store.LAYOUT).write_text(json.dumps(layout), "utf-8")
        (entry / store.TOKENIZER).write_bytes(tokenizer.model)
        for graph, content in graphs.items():
            (entry / f"{graph}.onnx").write_bytes(content)
        files = list(entry.iterdir())
        for path in files:
            _flush(path)
        store.write_manifest(
            entry, {"name": name, "model_files": sources, "files": store.fingerprints(files)}
        )
    except BaseException:
        shutil.rmtree(entry, ignore_errors=True)
        raise
    return store.open_entry(model)


def _convert(network: Any, writer: ModuleType) -> tuple[dict[str, bytes], dict[str, NDArray[Any]]]:
    """The graphs by name, and every array that they or the engine read."""
    weights: dict[str, NDArray[Any]] = {}
    graphs = {"encoder": writer.encoder(network, weights)}
    for sources in range(1, store.MOST_SOURCES + 1):
        graphs[f"decoder{sources}"] = writer.decoder(network, weights, sources)
    return graphs, weights


def _flush(path: Path) -> None:
    """After a power cut, a manifest must not vouch for bytes that never reached the disk."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _write_weights(path: Path, weights: dict[str, NDArray[Any]]) -> dict[str, Any]:
    places = {}
    with path.open("wb") as file:
        for name, array in weights.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            places[name] = {"offset": file.tell(), "shape": array.shape, "dtype": array.dtype.str}
            file.write(np.ascontiguousarray(array).data)
    return places
