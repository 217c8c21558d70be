"""An offline summarizer whose beam search you can see, question and trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from beamcli.errors import BeamcliError, InputError, ModelError, OptionError

if TYPE_CHECKING:
    from beamcli.documents import Document, read_document
    from beamcli.lab.comparison import Row, compare
    from beamcli.lab.explaining import explain
    from beamcli.lab.explanation import Explanation
    from beamcli.options import Options
    from beamcli.render.digest import to_markdown
    from beamcli.results import Failure, Summary
    from beamcli.search.textbook import beam_search
    from beamcli.summarizer import Summarizer

__version__ = "0.1.0"

__all__ = [
    "BeamcliError",
    "Document",
    "Explanation",
    "Failure",
    "InputError",
    "ModelError",
    "OptionError",
    "Options",
    "Row",
    "Summarizer",
    "Summary",
    "beam_search",
    "compare",
    "explain",
    "read_document",
    "to_markdown",
]

# Imported on first use, so that `beamcli --help` does not wait for NumPy.
_HOMES = {
    "Document": "documents",
    "Explanation": "lab.explanation",
    "Failure": "results",
    "Options": "options",
    "Row": "lab.comparison",
    "Summarizer": "summarizer",
    "Summary": "results",
    "beam_search": "search.textbook",
    "compare": "lab.comparison",
    "explain": "lab.explaining",
    "read_document": "documents",
    "to_markdown": "render.digest",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'beamcli' has no attribute {name!r}")
    return getattr(import_module(f"beamcli.{_HOMES[name]}"), name)
