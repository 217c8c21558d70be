"""An offline summarizer whose beam search you can see, question and trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from beamcli.errors import BeamcliError, InputError, ModelError, OptionError

if TYPE_CHECKING:
    from beamcli.documents import Document, read_document
    from beamcli.options import Options
    from beamcli.results import Failure, Summary
    from beamcli.search.textbook import beam_search
    from beamcli.summarizer import Summarizer

__version__ = "0.1.0"

__all__ = [
    "BeamcliError",
    "Document",
    "Failure",
    "InputError",
    "ModelError",
    "OptionError",
    "Options",
    "Summarizer",
    "Summary",
    "beam_search",
    "read_document",
]

# Imported on first use, so that `beamcli --help` does not wait for NumPy.
_HOMES = {
    "Document": "documents",
    "Failure": "results",
    "Options": "options",
    "Summarizer": "summarizer",
    "Summary": "results",
    "beam_search": "search.textbook",
    "read_document": "documents",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'beamcli' has no attribute {name!r}")
    return getattr(import_module(f"beamcli.{_HOMES[name]}"), name)
