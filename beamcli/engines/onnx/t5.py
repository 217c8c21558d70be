"""T5's arithmetic, as an encoder graph and a decoder graph, from a model that transformers has loaded.

Shapes: S source tokens, R new nodes, N cached nodes, D model width, H heads of size E, V vocabulary.

The encoder is bound by arithmetic, and multiplies `tokens @ weights` as usual. The decoder is bound by memory,
and multiplies `weights @ nodes`: ONNX Runtime streams a left operand as it lies and repacks only the right
one, whose 16 columns fill one vector register. Up to 16 nodes thus cost one read of the weights.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamcli.engines.onnx.builder import Graph, Value, Weights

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
    graphs = {"encoder": _Encoder(network, weights).build(), "decoder": _Decoder(network, weights).build()}
    return graphs, weights


class _Stack:
    """What the encoder and the decoder have in common. The residual stream `x` is [tokens, D]."""

    def __init__(self, network: Any, weights: Weights) -> None:
        self.network = network
        self.config = network.config
        self.graph = Graph(weights)
        self._names = {module: name for name, module in network.named_modules()}

    def project(self, x: Value, *linears: Any) -> Value:
        """`x` through one or more of the model's linear layers, in this stack's own layout."""
        raise NotImplementedError

    def add_projection(self, x: Value, hidden: Value, linear: Any) -> Value:
        """`x` plus `hidden`, which is in this stack's own layout, through a linear layer."""
        raise NotImplementedError

    def weight(self, module: Any, array: NDArray[np.float32]) -> Value:
        return self.graph.weight(self._names[module], array)

    def norm(self, x: Value, module: Any, scale: float = 1.0) -> Value:
        gain = self.weight(module, _array(module) * np.float32(scale))
        return self.graph("RMSNormalization", x, gain, epsilon=self.config.layer_norm_epsilon)

    def feed_forward(self, x: Value, layer: Any) -> Value:
        dense, activate = layer.DenseReluDense, _ACTIVATIONS[self.config.dense_act_fn]
        normed = self.norm(x, layer.layer_norm)
        if self.config.is_gated_act:
            gate = activate(self.graph, self.project(normed, dense.wi_0))
            hidden = self.graph("Mul", gate, self.project(normed, dense.wi_1))
        else:
            hidden = activate(self.graph, self.project(normed, dense.wi))
        return self.add_projection(x, hidden, dense.wo)


class _Encoder(_Stack):
    """From the source's embeddings to each decoder layer's keys [H, S, E] and values [H, E, S]."""

    def project(self, x: Value, *linears: Any) -> Value:
        return self.graph("MatMul", x, self.weight(linears[0], _array(*linears).T))

    def add_projection(self, x: Value, hidden: Value, linear: Any) -> Value:
        return self.graph("Gemm", hidden, self.weight(linear, _array(linear).T), x)

    def build(self) -> bytes:
        graph, heads, size = self.graph, self.config.num_heads, self.config.d_kv
        x = graph.input("x", 2)
        biases = [graph.input(f"bias{head}", 2) for head in range(heads)]  # [S, S]
        for block in self.network.encoder.block:
            x = self.feed_forward(self._attend(x, block.layer[0], biases), block.layer[1])
        x = self.norm(x, self.network.encoder.final_layer_norm)
        outputs = []
        for block in self.network.decoder.block:
            cross = block.layer[1].EncDecAttention
            by_head = _array(cross.k).reshape(heads, size, -1).transpose(0, 2, 1)
            outputs.append(graph("MatMul", x, self.weight(cross.k, by_head)))
            values = graph("Gemm", self.weight(cross.v, _array(cross.v)), x, transB=1)
            outputs.append(graph.reshape(values, heads, size, -1))
        return graph.serialize(outputs)

    def _attend(self, x: Value, layer: Any, biases: list[Value]) -> Value:
        graph, attention, heads = self.graph, layer.SelfAttention, len(biases)
        projected = self.project(self.norm(x, layer.layer_norm), attention.q, attention.k, attention.v)
        parts = graph.split(projected, 3 * heads, axis=1)
        mixed = []
        # A head at a time, so that its scores stay in the processor's cache.
        for head, bias in enumerate(biases):
            queries, keys, values = parts[head::heads]  # [S, E]
            scores = graph("Gemm", queries, keys, bias, transB=1)
            mixed.append(graph("MatMul", graph("Softmax", scores), values))
        return self.add_projection(x, graph("Concat", *mixed, axis=1), attention.o)


class _Decoder(_Stack):
    """From the embeddings of R new nodes to their logits [R, V], keys and values [layers, 2, H, R, E]."""

    def project(self, x: Value, *linears: Any) -> Value:
        return self.graph("Gemm", self.weight(linears[0], _array(*linears)), x, transB=1)

    def add_projection(self, x: Value, hidden: Value, linear: Any) -> Value:
        product = self.graph("MatMul", self.weight(linear, _array(linear)), hidden)
        return self.graph("Add", x, self.graph("Transpose", product))

    def build(self) -> bytes:
        graph = self.graph
        x = graph.input("x", 2)
        bias = graph.input("bias", 3)  # [H, R, N + R]: positions, and minus infinity for all but ancestors
        focus = graph.input("focus", 1)  # [S]
        new: list[Value] = []
        for index, block in enumerate(self.network.decoder.block):
            x = self._attend_to_ancestors(x, block.layer[0], index, bias, new)
            x = self._attend_to_source(x, block.layer[1], index, focus)
            x = self.feed_forward(x, block.layer[2])
        cached = graph.reshape(
            graph("Concat", *new, axis=0), len(new) // 2, 2, *self._by_head(-1, self.config.d_kv)
        )
        return graph.serialize([self._head(x), cached])

    def _by_head(self, *shape: int) -> tuple[int, ...]:
        return (self.config.num_heads, *shape)

    def _attention(self, keys: Value, queries: Value, bias: Value) -> Value:
        """[H, positions, E] and [H, E, R] give weights [H, R, positions]."""
        scores = self.graph("Transpose", self.graph("MatMul", keys, queries), perm=[0, 2, 1])
        return self.graph("Softmax", self.graph("Add", scores, bias))

    def _attend_to_ancestors(self, x: Value, layer: Any, index: int, bias: Value, new: list[Value]) -> Value:
        graph, attention, size = self.graph, layer.SelfAttention, self.config.d_kv
        projected = self.project(self.norm(x, layer.layer_norm), attention.q, attention.k, attention.v)
        queries, *parts = graph.split(
            graph.reshape(projected, 3 * self.config.num_heads, size, -1), 3, axis=0
        )
        new += [graph("Transpose", part, perm=[0, 2, 1]) for part in parts]  # [H, R, E]
        keys = graph("Concat", graph.input(f"past{2 * index}", 3), new[-2], axis=1)
        values = graph("Concat", graph.input(f"past{2 * index + 1}", 3), new[-1], axis=1)
        mixed = graph(
            "Transpose", graph("MatMul", self._attention(keys, queries, bias), values), perm=[0, 2, 1]
        )
        return self._add_heads(x, mixed, attention)

    def _attend_to_source(self, x: Value, layer: Any, index: int, focus: Value) -> Value:
        graph, attention = self.graph, layer.EncDecAttention
        projected = self.project(self.norm(x, layer.layer_norm), attention.q)
        queries = graph.reshape(projected, *self._by_head(self.config.d_kv, -1))
        keys, values = graph.input(f"source{2 * index}", 3), graph.input(f"source{2 * index + 1}", 3)
        mixed = graph("com.microsoft.FusedMatMul", values, self._attention(keys, queries, focus), transB=1)
        return self._add_heads(x, mixed, attention)

    def _add_heads(self, x: Value, mixed: Value, attention: Any) -> Value:
        return self.add_projection(x, self.graph.reshape(mixed, attention.inner_dim, -1), attention.o)

    def _head(self, x: Value) -> Value:
        network, graph = self.network, self.graph
        scale = self.config.d_model**-0.5 if self.config.scale_decoder_outputs else 1.0
        x = self.norm(x, network.decoder.final_layer_norm, scale)
        tied = network.lm_head.weight is network.shared.weight
        head = graph.weight("embedding" if tied else "head", _array(network.lm_head))
        return graph("Transpose", graph("Gemm", head, x, transB=1))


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
