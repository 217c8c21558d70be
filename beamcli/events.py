"""What a run tells a listener. Each document gives `Begin`, then `Step`s passage by passage, then `End`.

Under `exact`, each passage's steps are followed by its `Probe`s.
"""

from dataclasses import dataclass

from beamcli.documents import Document
from beamcli.options import Options
from beamcli.results import Span, Summary
from beamcli.search.events import SPACE_MARK, Candidate, Draw, PassedOver, Probe, Step, Strike

__all__ = [
    "SPACE_MARK",
    "Begin",
    "Candidate",
    "Draw",
    "End",
    "Event",
    "PassedOver",
    "Probe",
    "Reading",
    "Step",
    "Strike",
]


@dataclass(frozen=True)
class Reading:
    """What one search reads: parts of the document's text, and the tokens they make with the prompt."""

    spans: tuple[Span, ...]
    tokens: int


@dataclass(frozen=True)
class Begin:
    document: Document
    model: str
    engine: str
    options: Options
    passages: tuple[Reading, ...]  # indexed by `Step.passage`; empty where no search runs


@dataclass(frozen=True)
class End:
    summary: Summary


Event = Begin | Step | Probe | End
