"""Attention, as every family's graphs do it, and so the inputs and outputs that the engine deals in.

Shapes: S source tokens, R new nodes, N cached nodes, D model width, H heads of size E, V vocabulary.

Tokens are columns, so every product is `weights @ tokens`. ONNX Runtime streams a left operand as it lies and
repacks only the right one, whose columns fill a vector register. The weights thus need no repacking, and a
register's worth of nodes costs the decoder one read of them.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from beamcli.engines.onnx.builder import Graph, Value
from beamcli.search.logits import FIRST_FEW


def attend_within_source(graph: Graph, projected: Value, heads: int, biases: Sequence[Value] = ()) -> Value:
    """From queries, keys and values [3 * H * E, S], and any bias [S, S] for each head, to [S, H * E]."""
    parts = graph.split(projected, 3 * heads, axis=0)
    mixed = []
    # A head at a time, so that its scores stay in the processor's cache.
    for head in range(heads):
        queries, keys, values = parts[head::heads]  # [E, S]
        scores = graph("Gemm", graph("Transpose", queries), keys, *biases[head : head + 1])
        mixed.append(graph("Gemm", graph("Softmax", scores), values, transB=1))
    return graph("Concat", *mixed, axis=1)


def for_decoder(graph: Graph, keys: Value, values: Value, heads: int, head_size: int) -> list[Value]:
    """What the encoder gives each decoder layer: keys [H, S, E] and values [H, E, S], from [H * E, S]."""
    keys, values = (graph.reshape(part, heads, head_size, -1) for part in (keys, values))
    return [graph("Transpose", keys, perm=[0, 2, 1]), values]


class DecoderAttention:
    """For R new nodes, source after source. The sources share the weights' products and attend apart."""

    def __init__(self, graph: Graph, heads: int, head_size: int, sources: int) -> None:
        self._graph = graph
        self._heads, self._head_size, self._width = heads, head_size, heads * head_size
        self._sources = range(sources)
        self._present: list[list[Value]] = [[] for _ in self._sources]

    def to_ancestors(self, projected: Value, layer: int) -> Value:
        """From queries, keys and values [3 * H * E, R] to [R, H * E]."""
        graph = self._graph

        def attend(source: int, parts: Value) -> Value:
            bias, past = graph.input(f"{source}.bias", 4), self._cached(f"{source}.past", layer, 4)
            inputs = (*graph.split(parts, 3, axis=0), "", "", bias, *past)
            mixed, *present = graph.several(
                3, "com.microsoft.MultiHeadAttention", *inputs, num_heads=self._heads, scale=1.0
            )
            self._present[source] += present
            return mixed

        parts = graph("Transpose", graph.reshape(projected, 3, self._width, -1), perm=[0, 2, 1])
        return graph.reshape(self._by_source(parts, 1, attend), -1, self._width)

    def to_source(self, projected: Value, layer: int) -> Value:
        """From queries [H * E, R] to the same shape."""
        graph = self._graph

        def attend(source: int, queries: Value) -> Value:
            keys, values = self._cached(f"{source}.source", layer, 3)
            scores = graph("Transpose", graph("MatMul", keys, queries), perm=[0, 2, 1])  # [H, R, S]
            return graph("com.microsoft.FusedMatMul", values, graph("Softmax", scores), transB=1)

        queries = graph.reshape(projected, self._heads, self._head_size, -1)
        return graph.reshape(self._by_source(queries, 2, attend), self._width, -1)

    def outputs(self, logits: Value) -> list[Value]:
        """Logits [R, V], the highest, their tokens, and their log-probabilities.

        Then each source's keys and values [1, H, N + new, E].
        """
        graph = self._graph
        highest, tokens = graph.several(2, "TopK", logits, graph.constant([FIRST_FEW]))
        log_probs = graph("GatherElements", graph("LogSoftmax", logits), tokens, axis=1)
        return [logits, highest, tokens, log_probs, *chain.from_iterable(self._present)]

    def _by_source(self, nodes: Value, axis: int, attend: Callable[[int, Value], Value]) -> Value:
        graph = self._graph
        if len(self._sources) == 1:
            return attend(0, nodes)
        counts = graph.input("counts", 1, np.int64)
        parts = graph.several(len(self._sources), "Split", nodes, counts, axis=axis)
        return graph("Concat", *map(attend, self._sources, parts), axis=axis)

    def _cached(self, name: str, layer: int, rank: int) -> list[Value]:
        return [self._graph.input(f"{name}{2 * layer + part}", rank) for part in range(2)]
