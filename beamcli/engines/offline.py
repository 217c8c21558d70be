"""Calls transformers' loaders so that they keep quiet, stay off the network and run no model's own code."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from logging import CRITICAL
from pathlib import Path
from typing import Any

import transformers
from transformers.utils import logging

from beamcli.errors import ModelError, message_lines


def load(loader: str, folder: Path, **settings: Any) -> Any:
    """`loader` names one of transformers' Auto classes."""
    with _quiet():
        return getattr(transformers, loader).from_pretrained(
            folder, local_files_only=True, trust_remote_code=False, **settings
        )


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn a failure into one line that names the model. Each file format's reader has errors of its own."""
    try:
        yield
    except (ModelError, MemoryError):
        raise
    except Exception as error:
        raise ModelError(f"cannot load {name}: {message_lines(error)[0]}") from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence transformers, and leave it as it was for a program that uses it too."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(CRITICAL)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
