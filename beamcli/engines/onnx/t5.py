"""T5's arithmetic, as encoder and decoder graphs, from a model that transformers has loaded.

Shapes: S source tokens, R new nodes, N cached nodes, D model width, H heads of size E, V vocabulary.

Tokens are columns, so every product is `weights @ tokens`. ONNX Runtime streams a left operand as it lies and
repacks only the right one, of which 16 columns fill a vector register. The weights thus need no repacking,
and up to 16 nodes cost the decoder one read of them.
"""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamcli.engines.onnx.builder import Graph, Value, Weights
from beamcli.engines.onnx.store import MOST_SOURCES
from beamcli.search.logits import FIRST_FEW

_ACTIVATIONS: dict[str, Callable[[Graph, Value], Value]] = {
    "relu": lambda graph, x: graph("Relu", x),
    "gelu": lambda graph, x: graph("Gelu", x),
    "gelu_new": lambda graph, x: graph("Gelu", x, approximate="tanh"),
    "silu": lambda graph, x: graph("Mul", x, graph("Sigmoid", x)),
}


def convert(network: Any) -> tuple[dict[str, bytes], Weights]:
    """The graphs by name, and every array that they or the engine read."""
    weights: Weights = {
        "embedding": _array(network.shared),
        "encoder_positions": _position_table(network.encoder, network.config),
        "decoder_positions": _position_table(network.decoder, network.config),
    }
    graphs = {"encoder": _Encoder(network, weights).build()}
    for sources in range(1, MOST_SOURCES + 1):
        graphs[f"decoder{sources}"] = _Decoder(network, weights, sources).build()
    return graphs, weights


class _Normed(NamedTuple):
    """A layer norm's output, but for its gain, which is folded into the weights that come next."""

    unit: Value
    gain: NDArray[np.float32]


class _Stack:
    """What the encoder and the decoder have in common. The residual stream `x` is [D, tokens]."""

    def __init__(self, network: Any, weights: Weights) -> None:
        self.network = network
        self.config = network.config
        self.heads, self.head_size = self.config.num_heads, self.config.d_kv
        self.graph = Graph(weights)
        self._names = {module: name for name, module in network.named_modules()}

    def weight(self, module: Any, array: NDArray[np.float32]) -> Value:
        return self.graph.weight(self._names[module], array)

    def norm(self, x: Value, module: Any) -> _Normed:
        graph, width = self.graph, self.config.d_model
        squares = graph("ReduceSum", graph("Mul", x, x), graph.constant([0]))
        epsilon = graph.constant(np.float32(width * self.config.layer_norm_epsilon))
        unit = graph("Div", x, graph("Sqrt", graph("Add", squares, epsilon)))
        return _Normed(unit, _array(module) * np.float32(width**0.5))

    def project(self, normed: _Normed, *linears: Any) -> Value:
        return self.graph("MatMul", self.weight(linears[0], _array(*linears) * normed.gain), normed.unit)

    def add_projection(self, x: Value, hidden: Value, linear: Any, *, rows: bool = False) -> Value:
        """`x + linear(hidden)`. With `rows`, the tokens of `hidden` are its rows."""
        return self.graph("Gemm", self.weight(linear, _array(linear)), hidden, x, transB=int(rows))

    def feed_forward(self, x: Value, layer: Any) -> Value:
        dense, activate = layer.DenseReluDense, _ACTIVATIONS[self.config.dense_act_fn]
        normed = self.norm(x, layer.layer_norm)
        if self.config.feed_forward_proj == "relu":
            return self._relu_feed_forward(x, normed, dense)
        if self.config.is_gated_act:
            gate = activate(self.graph, self.project(normed, dense.wi_0))
            hidden = self.graph("Mul", gate, self.project(normed, dense.wi_1))
        else:
            hidden = activate(self.graph, self.project(normed, dense.wi))
        return self.add_projection(x, hidden, dense.wo)

    def _relu_feed_forward(self, x: Value, normed: _Normed, dense: Any) -> Value:
        """Leaves out the neurons that no token fires (four in five, in the decoder): they add exactly 0."""
        graph, hidden = self.graph, self.project(normed, dense.wi)
        peaks = graph("Relu", graph("ReduceMax", hidden, graph.constant([1]), keepdims=0))
        firing = graph.reshape(graph("NonZero", peaks), -1)
        activations = graph("Transpose", graph("Relu", graph("Gather", hidden, firing)))
        weights = graph("Gather", self.weight(dense.wo, _array(dense.wo).T), firing)
        return graph("Add", x, graph("Transpose", graph("MatMul", activations, weights)))


class _Encoder(_Stack):
    """From the source's embeddings to each decoder layer's keys [H, S, E] and values [H, E, S]."""

    def build(self) -> bytes:
        graph = self.graph
        x = graph("Transpose", graph.input("embeddings", 2))
        biases = [graph.input(f"bias{head}", 2) for head in range(self.heads)]  # [S, S]
        for block in self.network.encoder.block:
            x = self.feed_forward(self._attend(x, block.layer[0], biases), block.layer[1])
        encoded = self.norm(x, self.network.encoder.final_layer_norm)
        outputs = []
        for block in self.network.decoder.block:
            cross = block.layer[1].EncDecAttention
            keys, values = (
                graph.reshape(self.project(encoded, linear), self.heads, self.head_size, -1)
                for linear in (cross.k, cross.v)
            )
            outputs += [graph("Transpose", keys, perm=[0, 2, 1]), values]
        return graph.serialize(outputs)

    def _attend(self, x: Value, layer: Any, biases: list[Value]) -> Value:
        graph, attention = self.graph, layer.SelfAttention
        projected = self.project(self.norm(x, layer.layer_norm), attention.q, attention.k, attention.v)
        parts = graph.split(projected, 3 * self.heads, axis=0)
        mixed = []
        # A head at a time, so that its scores stay in the processor's cache.
        for head, bias in enumerate(biases):
            queries, keys, values = parts[head :: self.heads]  # [E, S]
            scores = graph("Gemm", graph("Transpose", queries), keys, bias)
            mixed.append(graph("Gemm", graph("Softmax", scores), values, transB=1))
        return self.add_projection(x, graph("Concat", *mixed, axis=1), attention.o, rows=True)


class _Decoder(_Stack):
    """From the embeddings of R new nodes, source after source, to their next tokens.

    The sources share the weights' products and attend apart. The outputs are logits [R, V], the highest of
    them, those tokens, and for each source each layer's keys and values [1, H, N + its nodes, E].
    """

    def __init__(self, network: Any, weights: Weights, sources: int) -> None:
        super().__init__(network, weights)
        self._sources = range(sources)
        self._present: list[list[Value]] = [[] for _ in self._sources]

    def build(self) -> bytes:
        graph = self.graph
        x = graph("Transpose", graph.input("embeddings", 2))
        for index, block in enumerate(self.network.decoder.block):
            x = self._attend_to_ancestors(x, block.layer[0], index)
            x = self._attend_to_source(x, block.layer[1], index)
            x = self.feed_forward(x, block.layer[2])
        logits = self._logits(x)
        ranked = graph.several(2, "TopK", logits, graph.constant([FIRST_FEW]))
        return graph.serialize([logits, *ranked, *chain.from_iterable(self._present)])

    def _by_source(self, nodes: Value, axis: int, attend: Callable[[int, Value], Value]) -> Value:
        graph = self.graph
        if len(self._sources) == 1:
            return attend(0, nodes)
        counts = graph.input("counts", 1, np.int64)
        parts = graph.several(len(self._sources), "Split", nodes, counts, axis=axis)
        return graph("Concat", *map(attend, self._sources, parts), axis=axis)

    def _cached(self, name: str, layer: int, rank: int) -> list[Value]:
        return [self.graph.input(f"{name}{2 * layer + part}", rank) for part in range(2)]

    def _attend_to_ancestors(self, x: Value, layer: Any, index: int) -> Value:
        graph, attention = self.graph, layer.SelfAttention

        def attend(source: int, parts: Value) -> Value:
            bias, past = graph.input(f"{source}.bias", 4), self._cached(f"{source}.past", index, 4)
            inputs = (*graph.split(parts, 3, axis=0), "", "", bias, *past)
            mixed, *present = graph.several(
                3, "com.microsoft.MultiHeadAttention", *inputs, num_heads=self.heads, scale=1.0
            )
            self._present[source] += present
            return mixed

        projected = self.project(self.norm(x, layer.layer_norm), attention.q, attention.k, attention.v)
        parts = graph("Transpose", graph.reshape(projected, 3, attention.inner_dim, -1), perm=[0, 2, 1])
        mixed = self._by_source(parts, 1, attend)  # [3, R, H * E] to [1, R, H * E]
        return self.add_projection(x, graph.reshape(mixed, -1, attention.inner_dim), attention.o, rows=True)

    def _attend_to_source(self, x: Value, layer: Any, index: int) -> Value:
        graph, attention = self.graph, layer.EncDecAttention

        def attend(source: int, queries: Value) -> Value:
            keys, values = self._cached(f"{source}.source", index, 3)
            scores = graph("Transpose", graph("MatMul", keys, queries), perm=[0, 2, 1])  # [H, R, S]
            shares = graph("Softmax", scores)
            return graph("com.microsoft.FusedMatMul", values, shares, transB=1)

        projected = self.project(self.norm(x, layer.layer_norm), attention.q)
        mixed = self._by_source(graph.reshape(projected, self.heads, self.head_size, -1), 2, attend)
        return self.add_projection(x, graph.reshape(mixed, attention.inner_dim, -1), attention.o)

    def _logits(self, x: Value) -> Value:
        network, graph = self.network, self.graph
        norm = network.decoder.final_layer_norm
        unit, gain = self.norm(x, norm)
        if self.config.scale_decoder_outputs:
            gain *= np.float32(self.config.d_model**-0.5)
        # The gain is not folded in here, since the head may be the embedding itself.
        tied = network.lm_head.weight is network.shared.weight
        head = graph.weight("embedding" if tied else "head", _array(network.lm_head))
        hidden = graph("Mul", unit, self.weight(norm, gain[:, None]))
        return graph("Transpose", graph("MatMul", head, hidden))


def _array(*modules: Any) -> NDArray[np.float32]:
    """The modules' weights, [outputs, inputs] for linear layers, one below the other."""
    arrays: list[NDArray[np.float32]] = [module.weight.detach().numpy() for module in modules]
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _position_table(stack: Any, config: Any) -> NDArray[np.float32]:
    """[H, 2 * reach + 1]: the bias for a key that is -reach to +reach from its query. Beyond, it is flat."""
    reach = config.relative_attention_max_distance
    bias = stack.block[0].layer[0].SelfAttention.compute_bias(reach + 1, 2 * reach + 1)
    table: NDArray[np.float32] = bias[0, :, reach].detach().numpy()
    return table
