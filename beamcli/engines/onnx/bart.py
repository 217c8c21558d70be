"""BART's arithmetic, as graphs, from a model that transformers has loaded. Shapes are as in `attention`."""

from typing import Any

import numpy as np

from beamcli.engines.onnx.attention import DecoderAttention, attend_within_source, for_decoder
from beamcli.engines.onnx.builder import Tensors, Value
from beamcli.engines.onnx.stack import ACTIVATIONS, Stack, array


def suits(config: Any) -> bool:
    return config.activation_function in ACTIVATIONS


def encoder(network: Any, weights: Tensors) -> bytes:
    stack = _Bart(network, weights)
    graph = stack.graph
    x = stack.embed(network.model.encoder)
    for layer in network.model.encoder.layers:
        own = layer.self_attn
        mixed = attend_within_source(graph, stack.queries(x, own, own.k_proj, own.v_proj), own.num_heads)
        x = stack.add_and_norm(x, mixed, own.out_proj, layer.self_attn_layer_norm, rows=True)
        x = stack.feed_forward(x, layer)
    outputs = []
    for cross in (layer.encoder_attn for layer in network.model.decoder.layers):
        keys, values = stack.project(x, cross.k_proj), stack.project(x, cross.v_proj)
        outputs += for_decoder(graph, keys, values, cross.num_heads, cross.head_dim)
    return graph.serialize(outputs)


def decoder(network: Any, weights: Tensors, sources: int) -> bytes:
    stack, heads = _Bart(network, weights), network.config.decoder_attention_heads
    attention = DecoderAttention(stack.graph, heads, network.config.d_model // heads, sources)
    # Positions are in the embeddings, so no head favours any offset.
    weights["decoder_biases"] = np.zeros((1, 1), np.float32)
    x = stack.embed(network.model.decoder)
    for index, layer in enumerate(network.model.decoder.layers):
        own, cross = layer.self_attn, layer.encoder_attn
        mixed = attention.to_ancestors(stack.queries(x, own, own.k_proj, own.v_proj), index)
        x = stack.add_and_norm(x, mixed, own.out_proj, layer.self_attn_layer_norm, rows=True)
        mixed = attention.to_source(stack.queries(x, cross), index)
        x = stack.add_and_norm(x, mixed, cross.out_proj, layer.encoder_attn_layer_norm)
        x = stack.feed_forward(x, layer)
    return stack.graph.serialize(attention.outputs(stack.logits(x)))


class _Bart(Stack):
    """The residual stream `x` is normed after each layer. It is [tokens, D], as that operator wants it."""

    def embed(self, side: Any) -> Value:
        graph, table = self.graph, side.embed_positions
        scale = graph.constant(np.float32(side.embed_tokens.embed_scale))
        tokens = graph("Mul", self.look_up(side.embed_tokens, "tokens"), scale)
        places = self.look_up(table, "places", skipping=table.offset)
        return self._norm_of_sum(tokens, places, side.layernorm_embedding)

    def project(self, x: Value, linear: Any) -> Value:
        bias = self.weight(linear.bias, array(linear.bias)[:, None])
        return self.graph("Gemm", self.weight(linear.weight), x, bias, transB=1)

    def queries(self, x: Value, attention: Any, *others: Any) -> Value:
        """The scaled queries, and below them any other projections of `x`, from one product."""
        query, scale = attention.q_proj, attention.scaling
        matrix = array(query.weight * scale, *(linear.weight for linear in others))
        bias = array(query.bias * scale, *(linear.bias for linear in others))[:, None]
        return self.graph(
            "Gemm", self.weight(query.weight, matrix), x, self.weight(query.bias, bias), transB=1
        )

    def add_and_norm(self, x: Value, hidden: Value, linear: Any, norm: Any, *, rows: bool = False) -> Value:
        """`norm(x + linear(hidden))`. With `rows`, the tokens of `hidden` are its rows."""
        product = self.graph("Gemm", self.weight(linear.weight), hidden, transB=int(rows))
        return self._norm_of_sum(x, self.graph("Transpose", product), norm, self.weight(linear.bias))

    def feed_forward(self, x: Value, layer: Any) -> Value:
        hidden = ACTIVATIONS[self.config.activation_function](self.graph, self.project(x, layer.fc1))
        return self.add_and_norm(x, hidden, layer.fc2, layer.final_layer_norm)

    def logits(self, x: Value) -> Value:
        graph = self.graph
        product = graph("Gemm", self.weight(self.network.lm_head.weight), x, transB=1)
        return graph("Add", graph("Transpose", product), self.weight(self.network.final_logits_bias))

    def _norm_of_sum(self, x: Value, other: Value, norm: Any, *bias: Value) -> Value:
        inputs = (x, other, self.weight(norm.weight), self.weight(norm.bias), *bias)
        return self.graph("com.microsoft.SkipLayerNormalization", *inputs, epsilon=norm.eps)
