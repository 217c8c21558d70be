"""A loaded model, whichever engine runs it."""

from dataclasses import dataclass

from beamcli.engines.tokenizer import Tokenizer
from beamcli.search.engine import Engine


@dataclass(frozen=True, kw_only=True)
class Conventions:
    """How a model's output begins and ends, and how much it can take in and give out."""

    start: int
    forced: list[int]
    ends: list[int]
    window: int | None  # the most tokens that it has positions for; None where they are relative


@dataclass(frozen=True)
class Model:
    name: str
    engine: Engine
    tokenizer: Tokenizer
    conventions: Conventions
