"""Finds a model's files: in a folder, in the Hugging Face cache, or failing that on the hub."""

import io
import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from beamcli.errors import ModelError, message_lines
from beamcli.options import DEFAULT_MODEL

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_SMALL_FILES = ("*.json", "*.model", "*.spm", "merges.txt", "vocab.txt")
_LARGE_BYTES = 20e6


def find_model(name: str, note: Callable[[str], None]) -> Path:
    """The folder that holds the model. Only one that is not on this machine causes a network call."""
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        read_config(folder, name)
        return folder.resolve()
    return _cached(name) or _download(name, note)


def read_config(folder: Path, name: str) -> dict[str, Any]:
    """The model's config.json, provided that it describes an encoder-decoder."""
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        raise ModelError(
            f"{name} has no readable config.json; give --model a folder written by save_pretrained"
        ) from None
    # Some older T5 configs leave the flag to their class's default.
    if not config.get("is_encoder_decoder", config.get("model_type") == "t5"):
        raise ModelError(
            f"{name} is not an encoder-decoder model; try {DEFAULT_MODEL} or google/flan-t5-base"
        )
    return config


def _cached(name: str) -> Path | None:
    # The hub's client takes longer to import than a summary takes to make; its cache's layout is documented.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "models--" + name.replace("/", "--"))
    try:
        folder = repository / "snapshots" / (repository / "refs" / "main").read_text("ascii").strip()
        return folder if _is_whole(folder) else None
    except (OSError, ValueError):
        return None


def _is_whole(folder: Path) -> bool:
    """False after an interrupted download, or another program's download of only some files."""
    has_vocabulary = any(any(folder.glob(pattern)) for pattern in ("tokenizer.json", "vocab.*", "*.model"))
    return has_vocabulary and (folder / "config.json").exists() and _has_weights(folder)


def _has_weights(folder: Path) -> bool:
    for weights in _WEIGHTS:
        index = folder / f"{weights}.index.json"
        files = set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else {weights}
        if all((folder / file).exists() for file in files):
            return True
    return False


def _download(name: str, note: Callable[[str], None]) -> Path:
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url, snapshot_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        # A download would go on retrying for half a minute where there is no network; this asks once.
        get_hf_file_metadata(hf_hub_url(name, "config.json"))
        # The config comes first, so that a model we cannot use is refused before its weights are fetched.
        folder = Path(hf_hub_download(name, "config.json", tqdm_class=_progress_as_notes(name, note))).parent
        read_config(folder, name)
        note(f"downloading {name}; later runs need no network")
        # The weights come last, so that their presence shows that the rest is there.
        for patterns in (_SMALL_FILES, ("model*.safetensors",), ("pytorch_model*.bin",)):
            bar = _progress_as_notes(name, note)
            folder = Path(
                snapshot_download(
                    name, allow_patterns=list(patterns), ignore_patterns=["*/*"], tqdm_class=bar
                )
            )
            if patterns is not _SMALL_FILES and _has_weights(folder):
                break
        return folder
    except ModelError:
        raise
    except (errors.HFValidationError, errors.RepositoryNotFoundError, errors.RemoteEntryNotFoundError):
        raise ModelError(_unknown(name)) from None
    except Exception as error:
        # The client raises its own errors, its HTTP library's and the file system's.
        cause = error.__cause__ or error
        if getattr(getattr(cause, "response", None), "status_code", None) in (401, 403, 404):
            raise ModelError(_unknown(name)) from None
        reason = message_lines(cause)[0]
        raise ModelError(
            f"cannot download {name} ({reason}); its first use needs the network, or give --model a folder"
        ) from None


def _progress_as_notes(name: str, note: Callable[[str], None]) -> Any:
    """A progress bar for the hub's client that draws nothing, and notes each fifth of a large download."""
    from tqdm import tqdm

    fifths_noted = 0

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **settings: Any) -> None:
            super().__init__(*arguments, **settings | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            nonlocal fifths_noted
            if (
                self.unit == "B"
                and (self.total or 0) > _LARGE_BYTES
                and 5 * self.n // self.total > fifths_noted
            ):
                fifths_noted = 5 * self.n // self.total
                note(f"downloading {name}: {self.n / 1e6:,.0f} of {self.total / 1e6:,.0f} MB")

    return Bar


def _unknown(name: str) -> str:
    return f"{name!r} is neither a folder nor a model that the hub will serve; check --model's spelling"
