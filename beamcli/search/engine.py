"""What the search asks of a model."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from beamcli.search.logits import Logits


class Node:
    """A prefix of one source's output: `parent`'s tokens and one more. A root has neither.

    Making a node costs nothing. `Engine.extend` runs the model on it, and keeps what it needs in `cache`.
    """

    __slots__ = ("cache", "parent", "token")

    def __init__(self, parent: "Node | None" = None, token: int = -1, cache: Any = None) -> None:
        self.parent = parent
        self.token = token
        self.cache = cache


class Engine(Protocol):
    """A model and its caches. All state is in the nodes, so threads may share it for separate sources."""

    name: str
    # How many documents are worth decoding in the same calls.
    documents_at_once: int
    # A guess ahead is worth a free row only if its chance of being used is above this.
    least_chance: float
    # How many nodes a call is best filled to where nearly all of them will be needed.
    sure_rows: int

    def free_rows(self, sources: int) -> int:
        """How many nodes each of a call's sources can take, at little more than the cost of one."""

    def encode(self, source: Sequence[int]) -> Node:
        """The root of a source's output, from which the decoder's start token is the first extension."""

    def extend(self, nodes: Sequence[Node]) -> Sequence[Logits]:
        """Each node's logits for the token after it. Sources may be mixed; a parent may precede its child."""

    def release(self, nodes: Iterable[Node]) -> None:
        """Nothing more will be extended from these nodes. Their descendants stay usable."""

    def lanes(self) -> Sequence["Engine"]:
        """Engines that share this one's weights and threads, to run in parallel on separate documents."""
