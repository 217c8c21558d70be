"""The prefixes of one source's output that the model has been run on."""

from collections.abc import Iterable, Sequence

from beamcli.search.engine import Engine, Node
from beamcli.search.logits import Logits
from beamcli.search.settings import Tokens


class Tree:
    """One encoding, shared by any number of searches. Prefixes are named by their tokens, start left out."""

    def __init__(
        self, engine: Engine, source: Sequence[int], start: int, paraphrase: Sequence[int] = ()
    ) -> None:
        """`paraphrase` is the source as the model might write it, which helps in guessing ahead."""
        self.engine = engine
        self.copyable = [*source, *paraphrase]
        self.logits: dict[Tokens, Logits] = {}
        self._root = engine.encode(source)
        self._start = start
        self._nodes: dict[Tokens, Node] = {}

    def keep_only_after(self, prefixes: Iterable[Tokens]) -> None:
        """Forget every prefix but these and their descendants."""
        roots = set(prefixes)
        lengths = {len(prefix) for prefix in roots}
        kept = {known for length in lengths for known in self._nodes if known[:length] in roots}
        # A prefix that the model has yet to see will be extended from its parent.
        kept.update(prefix[:-1] for prefix in roots if prefix not in self._nodes)
        self._keep_only(kept)

    def keep_only_before(self, prefixes: Iterable[Tokens], most: int) -> None:
        """Forget every prefix but these and their ancestors, or as many of the first as `most` allows."""
        kept: set[Tokens] = set()
        for prefix in prefixes:
            if len(kept) < most:
                kept.update(prefix[:length] for length in range(len(prefix) + 1))
        self._keep_only(kept)

    @property
    def held(self) -> int:
        return len(self._nodes)

    def read(self, prefixes: Sequence[Tokens]) -> list[Logits]:
        """The logits after each of any prefixes. What was forgotten on the way to them is computed again."""
        wanted: dict[Tokens, None] = {}
        for prefix in prefixes:
            if prefix not in self.logits:
                known = len(prefix) - 1
                while known >= 0 and prefix[:known] not in self._nodes:
                    known -= 1
                wanted.update(dict.fromkeys(prefix[:length] for length in range(known + 1, len(prefix) + 1)))
        self.engine.release([self._nodes.pop(prefix) for prefix in wanted if prefix in self._nodes])
        grow([(self, prefix) for prefix in sorted(wanted, key=len)])
        return [self.logits[prefix] for prefix in prefixes]

    def score(self, tokens: Tokens) -> list[Logits]:
        """The logits from which each of `tokens` is chosen, given those before it."""
        return self.read([tokens[:length] for length in range(len(tokens))])

    def log_prob(self, tokens: Tokens, more: Tokens) -> float:
        """Of `more` after `tokens`, at temperature 1."""
        rows = self.read([tokens + more[:length] for length in range(len(more))])
        return sum(logits.log_prob(token, 1.0) for logits, token in zip(rows, more, strict=True))

    def _keep_only(self, kept: set[Tokens]) -> None:
        dead = [known for known in self._nodes if known not in kept]
        self.engine.release([self._nodes.pop(known) for known in dead])
        for known in dead:
            self.logits.pop(known, None)

    def _add(self, prefix: Tokens) -> Node:
        node = Node(self._nodes[prefix[:-1]], prefix[-1]) if prefix else Node(self._root, self._start)
        self._nodes[prefix] = node
        return node


def grow(wanted: Sequence[tuple[Tree, Tokens]]) -> None:
    """Run the model once, on new prefixes of trees that share an engine. Parents come before children."""
    if wanted:
        rows = wanted[0][0].engine.extend([tree._add(prefix) for tree, prefix in wanted])
        for (tree, prefix), row in zip(wanted, rows, strict=True):
            tree.logits[prefix] = row
