"""A loaded model, whichever engine runs it."""

from collections.abc import Sequence
from dataclasses import dataclass

from beamcli.engines.tokenizer import Tokenizer
from beamcli.search.engine import Engine
from beamcli.search.tree import Tree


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

    def encode(self, source: Sequence[int]) -> Tree:
        """Run the encoder. Any number of searches can share the result."""
        # t5-small learnt to summarize from text in lower case, with a space before each full stop.
        restyled = self.tokenizer.decode(source).lower().replace(". ", " . ")
        return Tree(self.engine, source, self.conventions.start, self.tokenizer.encode(restyled))
