"""Finds a model's files: in a folder, in the Hugging Face cache, or failing that on the hub."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from beamcli.engines.layout import is_whole
from beamcli.errors import ModelError


def find_model(name: str, note: Callable[[str], None]) -> Path:
    """The folder that holds the model. Only one that is not on this machine causes a network call."""
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        _check_config(folder, name)
        return folder.resolve()
    if cached := _cached(name):
        return cached
    from beamcli.engines.download import download

    return download(name, note)


def _check_config(folder: Path, name: str) -> None:
    try:
        dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        raise ModelError(
            f"{name} has no readable config.json; give --model a folder written by save_pretrained"
        ) from None


def _cached(name: str) -> Path | None:
    # The hub's client takes longer to import than a summary takes to make; its cache's layout is documented.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "models--" + name.replace("/", "--"))
    try:
        return next(filter(is_whole, _snapshots_of_main(repository)), None)
    except (OSError, ValueError, LookupError):
        return None


def _snapshots_of_main(repository: Path) -> Iterator[Path]:
    """The latest first. Another program moves `main` on by fetching even one file of a newer commit."""
    refs, snapshots = repository / "refs", repository / "snapshots"
    yield snapshots / (refs / "main").read_text("ascii").strip()
    # What a branch or tag names may be quite another model.
    named = {ref.read_text("ascii").strip() for ref in refs.rglob("*") if ref.is_file()}
    earlier = [folder for folder in snapshots.iterdir() if folder.name not in named]
    yield from sorted(earlier, key=lambda folder: folder.stat().st_mtime, reverse=True)
