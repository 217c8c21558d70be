"""T5's arithmetic, as graphs, from a model that transformers has loaded. Shapes are as in `attention`."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beamcli.engines.onnx.attention import DecoderAttention, attend_within_source, for_decoder
from beamcli.engines.onnx.builder import Graph, Tensors, Value
from beamcli.engines.onnx.stack import ACTIVATIONS, Stack, array

_RUN = 64


def suits(config: Any) -> bool:
    return config.dense_act_fn in ACTIVATIONS


def encoder(network: Any, weights: Tensors) -> bytes:
    stack = _T5(network, weights, network.encoder)
    graph, heads = stack.graph, network.config.num_heads
    biases = _biases_within_source(graph, _biases_by_offset(network.encoder))
    for own, feed_forward in (block.layer for block in network.encoder.block):
        mixed = attend_within_source(graph, stack.queries_keys_values(own), heads, biases)
        stack.add_projection(mixed, own.SelfAttention.o, rows=True)
        stack.feed_forward(feed_forward)
    encoded = stack.norm(network.encoder.final_layer_norm)
    outputs = []
    for cross in (block.layer[1].EncDecAttention for block in network.decoder.block):
        keys, values = stack.project(encoded, cross.k), stack.project(encoded, cross.v)
        outputs += for_decoder(graph, keys, values, heads, network.config.d_kv)
    return graph.serialize(outputs)


def decoder(network: Any, weights: Tensors, sources: int) -> bytes:
    stack, config = _T5(network, weights, network.decoder), network.config
    attention = DecoderAttention(stack.graph, config.num_heads, config.d_kv, sources)
    weights["decoder_biases"] = _biases_by_offset(network.decoder)
    for index, (own, cross, feed_forward) in enumerate(block.layer for block in network.decoder.block):
        mixed = attention.to_ancestors(stack.queries_keys_values(own), index)
        stack.add_projection(mixed, own.SelfAttention.o, rows=True)
        queries = stack.project(stack.norm(cross.layer_norm), cross.EncDecAttention.q)
        stack.add_projection(attention.to_source(queries, index), cross.EncDecAttention.o)
        stack.feed_forward(feed_forward)
    scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
    logits = stack.project(stack.norm(network.decoder.final_layer_norm, scale), network.lm_head)
    return stack.graph.serialize(attention.outputs(stack.graph("Transpose", logits)))


class _T5(Stack):
    """The residual stream is [tokens, D]. A layer's output joins it in the next layer's norm."""

    def __init__(self, network: Any, weights: Tensors, side: Any) -> None:
        super().__init__(network, weights)
        self._stream = self.look_up(side.embed_tokens, "tokens")
        self._output: Value | None = None

    def norm(self, module: Any, scale: float = 1.0) -> Value:
        gain, epsilon = self.weight(module.weight, array(module.weight * scale)), module.variance_epsilon
        if self._output is None:
            return self.graph("RMSNormalization", self._stream, gain, epsilon=epsilon)
        normed, _, _, self._stream = self.graph.several(
            4,
            "com.microsoft.SkipSimplifiedLayerNormalization",
            self._stream,
            self._output,
            gain,
            epsilon=epsilon,
        )
        return normed

    def project(self, normed: Value, *linears: Any) -> Value:
        stacked = array(*(linear.weight for linear in linears))
        return self.graph("Gemm", self.weight(linears[0].weight, stacked), normed, transB=1)

    def queries_keys_values(self, layer: Any) -> Value:
        attention = layer.SelfAttention
        return self.project(self.norm(layer.layer_norm), attention.q, attention.k, attention.v)

    def add_projection(self, hidden: Value, linear: Any, *, rows: bool = False) -> None:
        """With `rows`, the tokens of `hidden` are its rows."""
        product = self.graph("Gemm", self.weight(linear.weight), hidden, transB=int(rows))
        self._output = self.graph("Transpose", product)

    def feed_forward(self, layer: Any) -> None:
        dense, activate = layer.DenseReluDense, ACTIVATIONS[self.config.dense_act_fn]
        normed = self.norm(layer.layer_norm)
        if self.config.is_gated_act:
            gate = activate(self.graph, self.project(normed, dense.wi_0))
            hidden = self.graph("Mul", gate, self.project(normed, dense.wi_1))
        elif self.config.dense_act_fn == "relu":
            return self._add_relu_projection(self.project(normed, dense.wi), dense.wo)
        else:
            hidden = activate(self.graph, self.project(normed, dense.wi))
        self.add_projection(hidden, dense.wo)

    def _add_relu_projection(self, hidden: Value, linear: Any) -> None:
        """Leaves out the neurons that no token fires (four in five, in the decoder): they add exactly 0."""
        graph = self.graph
        peaks = graph("Relu", graph("ReduceMax", hidden, graph.constant([1]), keepdims=0))
        firing = graph.reshape(graph("NonZero", peaks), -1)
        activations = graph("Transpose", graph("Relu", graph("Gather", hidden, firing)))
        weights = graph("Gather", self.weight(linear.weight, array(linear.weight).T), firing)
        self._output = graph("MatMul", activations, weights)


def _biases_within_source(graph: Graph, by_offset: NDArray[np.float32]) -> list[Value]:
    """Each head's [S, S]. A row is gathered in runs, since a gather of single floats is slow."""
    places, constant = graph.input("places", 1, np.int64), graph.constant
    length = graph("Shape", places)
    runs = sliding_window_view(np.pad(by_offset, ((0, 0), (_RUN, _RUN)), mode="edge"), _RUN, axis=1)
    firsts = graph("Slice", places, constant([0]), length, constant([0]), constant([_RUN]))
    offsets = graph("Sub", firsts, graph.reshape(places, -1, 1))
    from_left = graph("Add", offsets, constant(_RUN + by_offset.shape[1] // 2))
    chosen = graph("Clip", from_left, constant(0), constant(runs.shape[1] - 1))
    rows = (graph("Gather", graph.weight(f"bias{head}", own), chosen) for head, own in enumerate(runs))
    return [graph("Slice", graph.reshape(own, 0, -1), constant([0]), length, constant([1])) for own in rows]


def _biases_by_offset(side: Any) -> NDArray[np.float32]:
    """[H, 2 * reach + 1]: the bias for a key that is -reach to +reach from its query. Beyond, it is flat."""
    reach = side.config.relative_attention_max_distance
    return array(side.block[0].layer[0].SelfAttention.compute_bias(reach + 1, 2 * reach + 1)[0, :, reach])
