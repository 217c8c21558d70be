"""Fetches a model from the hub: just the files that transformers will read."""

import io
import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url, snapshot_download
from tqdm import tqdm

from beamcli.engines.layout import SMALL_FILES, WEIGHTS, has_weights, weight_files
from beamcli.errors import ModelError, message_lines

_LARGE_BYTES = 20e6
_LOG_IN = "log in with `hf auth login` or set HF_TOKEN"


def download(name: str, note: Callable[[str], None]) -> Path:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return _download(name, note)
    except ModelError:
        raise
    except Exception as error:
        # The client raises its own errors, its HTTP library's and the file system's.
        raise ModelError(_explain(name, error)) from None


def _download(name: str, note: Callable[[str], None]) -> Path:
    def fetch(patterns: Iterable[str]) -> None:
        bar = _progress_as_notes(name, note)
        # All from the config's commit, even if the model is updated meanwhile.
        snapshot_download(
            name, revision=folder.name, allow_patterns=list(patterns), ignore_patterns=["*/*"], tqdm_class=bar
        )

    # A download would go on retrying for half a minute where there is no network; this asks once.
    get_hf_file_metadata(hf_hub_url(name, "config.json"))
    # The config comes first, so that a model we cannot use is refused before its weights are fetched.
    folder = Path(hf_hub_download(name, "config.json", tqdm_class=_progress_as_notes(name, note))).parent
    from beamcli.engines.pretrained import open_checkpoint

    open_checkpoint(folder, name)
    note(f"downloading {name}; later runs need no network")
    fetch(SMALL_FILES)
    # The weights come last, so that their presence shows that the rest is there.
    for weights in WEIGHTS:
        fetch(weight_files(folder, weights))
        if has_weights(folder):
            break
    return folder


def _explain(name: str, error: BaseException) -> str:
    # The client wraps the hub's refusal in its own failure to find a cached copy.
    cause = error if isinstance(error, errors.HfHubHTTPError) else error.__cause__ or error
    status = cause.response.status_code if isinstance(cause, errors.HfHubHTTPError) else None
    if isinstance(cause, errors.GatedRepoError):
        return f"{name} is gated; accept its terms on its page at huggingface.co, then {_LOG_IN}"
    if isinstance(error, errors.HFValidationError) or status in (401, 404):
        # The hub answers alike for a model that is missing and one that is someone else's.
        return (
            f"{name!r} is neither a folder nor a model that the hub will serve;"
            f" check --model's spelling, or if it is private, {_LOG_IN}"
        )
    if status == 403:
        return f"the hub refuses access to {name} (HTTP 403); check that your token may read it"
    if status == 429:
        return f"cannot download {name}: the hub is limiting requests (HTTP 429); wait, or {_LOG_IN}"
    if status:
        return f"cannot download {name}: the hub answered HTTP {status}; try again later"
    reason = message_lines(cause)[0]
    return f"cannot download {name} ({reason}); its first use needs the network, or give --model a folder"


def _progress_as_notes(name: str, note: Callable[[str], None]) -> Any:
    """A progress bar for the hub's client that draws nothing, and notes each fifth of a large download."""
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
