"""An offline summarizer whose beam search you can see, question and trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from beamcli.errors import BeamcliError, InputError, ModelError, OptionError

if TYPE_CHECKING:
    from beamcli.documents import Document, read_document
    from beamcli.lab.compare.corpus import compare_corpus
    from beamcli.lab.compare.document import compare
    from beamcli.lab.compare.results import CorpusRow, Row
    from beamcli.lab.explain.document import explain
    from beamcli.lab.explain.results import Explanation
    from beamcli.options import Options
    from beamcli.render.digest import to_markdown
    from beamcli.render.recording import Trace
    from beamcli.results import Failure, Summary
    from beamcli.search.textbook import beam_search
    from beamcli.summarizer import Summarizer

__version__ = "0.2.0"

__all__ = [
    "BeamcliError",
    "CorpusRow",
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
    "Trace",
    "beam_search",
    "compare",
    "compare_corpus",
    "explain",
    "read_document",
    "to_markdown",
]

# Imported on first use, so that `beamcli --help` does not wait for NumPy.
_HOMES = {
    "Document": "documents",
    "Explanation": "lab.explain.results",
    "Failure": "results",
    "Options": "options",
    "Row": "lab.compare.results",
    "CorpusRow": "lab.compare.results",
    "Trace": "render.recording",
    "compare_corpus": "lab.compare.corpus",
    "Summarizer": "summarizer",
    "Summary": "results",
    "beam_search": "search.textbook",
    "compare": "lab.compare.document",
    "explain": "lab.explain.document",
    "read_document": "documents",
    "to_markdown": "render.digest",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'beamcli' has no attribute {name!r}")
    return getattr(import_module(f"beamcli.{_HOMES[name]}"), name)
