"""T5's arithmetic, as graphs, from a model that transformers has loaded. Shapes are as in `attention`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamcli.engines.onnx.attention import DecoderAttention, attend_within_source, for_decoder
from beamcli.engines.onnx.builder import Value, Weights
from beamcli.engines.onnx.stack import ACTIVATIONS, Stack, array


def suits(config: Any) -> bool:
    return config.dense_act_fn in ACTIVATIONS


def encoder(network: Any, weights: Weights) -> bytes:
    stack, blocks = _T5(network, weights), network.encoder.block
    graph, heads = stack.graph, network.config.num_heads
    weights["encoder_biases"] = _biases_by_offset(network.encoder)
    biases = [graph.input(f"bias{head}", 2) for head in range(heads)]
    x = stack.embed(network.encoder)
    for own, feed_forward in (block.layer for block in blocks):
        mixed = attend_within_source(graph, stack.queries_keys_values(x, own), heads, biases)
        x = stack.feed_forward(stack.add_projection(x, mixed, own.SelfAttention.o, rows=True), feed_forward)
    encoded = stack.norm(x, network.encoder.final_layer_norm)
    outputs = []
    for cross in (block.layer[1].EncDecAttention for block in network.decoder.block):
        keys, values = stack.project(encoded, cross.k), stack.project(encoded, cross.v)
        outputs += for_decoder(graph, keys, values, heads, network.config.d_kv)
    return graph.serialize(outputs)


def decoder(network: Any, weights: Weights, sources: int) -> bytes:
    stack = _T5(network, weights)
    attention = DecoderAttention(stack.graph, network.config.num_heads, network.config.d_kv, sources)
    weights["decoder_biases"] = _biases_by_offset(network.decoder)
    x = stack.embed(network.decoder)
    for index, (own, cross, feed_forward) in enumerate(block.layer for block in network.decoder.block):
        mixed = attention.to_ancestors(stack.queries_keys_values(x, own), index)
        x = stack.add_projection(x, mixed, own.SelfAttention.o, rows=True)
        queries = stack.project(stack.norm(x, cross.layer_norm), cross.EncDecAttention.q)
        x = stack.add_projection(x, attention.to_source(queries, index), cross.EncDecAttention.o)
        x = stack.feed_forward(x, feed_forward)
    return stack.graph.serialize(attention.outputs(stack.logits(x)))


class _Normed(NamedTuple):
    """A layer norm's output, but for its gain, which is folded into the weights that come next."""

    unit: Value
    gain: NDArray[np.float32]


class _T5(Stack):
    """The residual stream `x` is [D, tokens], and is normed on its way into each layer."""

    def embed(self, side: Any) -> Value:
        return self.graph("Transpose", self.look_up(side.embed_tokens, "tokens"))

    def norm(self, x: Value, module: Any) -> _Normed:
        graph, width = self.graph, self.config.d_model
        squares = graph("ReduceSum", graph("Mul", x, x), graph.constant([0]))
        epsilon = graph.constant(np.float32(width * self.config.layer_norm_epsilon))
        unit = graph("Div", x, graph("Sqrt", graph("Add", squares, epsilon)))
        return _Normed(unit, array(module.weight) * np.float32(width**0.5))

    def project(self, normed: _Normed, *linears: Any) -> Value:
        folded = array(*(linear.weight for linear in linears)) * normed.gain
        return self.graph("MatMul", self.weight(linears[0].weight, folded), normed.unit)

    def queries_keys_values(self, x: Value, layer: Any) -> Value:
        attention = layer.SelfAttention
        return self.project(self.norm(x, layer.layer_norm), attention.q, attention.k, attention.v)

    def add_projection(self, x: Value, hidden: Value, linear: Any, *, rows: bool = False) -> Value:
        """`x + linear(hidden)`. With `rows`, the tokens of `hidden` are its rows."""
        return self.graph("Gemm", self.weight(linear.weight), hidden, x, transB=int(rows))

    def feed_forward(self, x: Value, layer: Any) -> Value:
        dense, activate = layer.DenseReluDense, ACTIVATIONS[self.config.dense_act_fn]
        normed = self.norm(x, layer.layer_norm)
        if self.config.is_gated_act:
            gate = activate(self.graph, self.project(normed, dense.wi_0))
            hidden = self.graph("Mul", gate, self.project(normed, dense.wi_1))
        elif self.config.dense_act_fn == "relu":
            return self._relu_feed_forward(x, normed, dense)
        else:
            hidden = activate(self.graph, self.project(normed, dense.wi))
        return self.add_projection(x, hidden, dense.wo)

    def _relu_feed_forward(self, x: Value, normed: _Normed, dense: Any) -> Value:
        """Leaves out the neurons that no token fires (four in five, in the decoder): they add exactly 0."""
        graph, hidden = self.graph, self.project(normed, dense.wi)
        peaks = graph("Relu", graph("ReduceMax", hidden, graph.constant([1]), keepdims=0))
        firing = graph.reshape(graph("NonZero", peaks), -1)
        activations = graph("Transpose", graph("Relu", graph("Gather", hidden, firing)))
        weights = graph("Gather", self.weight(dense.wo.weight, array(dense.wo.weight).T), firing)
        return graph("Add", x, graph("Transpose", graph("MatMul", activations, weights)))

    def logits(self, x: Value) -> Value:
        graph, norm = self.graph, self.network.decoder.final_layer_norm
        unit, gain = self.norm(x, norm)
        if self.config.scale_decoder_outputs:
            gain *= np.float32(self.config.d_model**-0.5)
        # The gain is not folded in here, since the head may be the embedding itself.
        hidden = graph("Mul", unit, self.weight(norm.weight, gain[:, None]))
        return graph("Transpose", graph("MatMul", self.weight(self.network.lm_head.weight), hidden))


def _biases_by_offset(side: Any) -> NDArray[np.float32]:
    """[H, 2 * reach + 1]: the bias for a key that is -reach to +reach from its query. Beyond, it is flat."""
    reach = side.config.relative_attention_max_distance
    return array(side.block[0].layer[0].SelfAttention.compute_bias(reach + 1, 2 * reach + 1)[0, :, reach])
