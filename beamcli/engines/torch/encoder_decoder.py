"""Runs any encoder-decoder. Each node is a row of a batch, with its own copy of the cache."""

import copy
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad
from transformers import DynamicCache, EncoderDecoderCache

from beamcli.search.engine import Node
from beamcli.search.logits import Logits

KeysAndValues = list[tuple[Tensor, Tensor]]  # for each layer, [rows, heads, positions, head size] twice

# In a mixed pass every row needs its own copy of its source's keys; past this many, sources go one by one.
_MIXED_POSITIONS = 32_768


@dataclass(eq=False)
class _Encoding:
    output: Any  # the encoder's, for a batch of one
    cross: KeysAndValues | None = None  # made by the first pass of the decoder
    mixed: tuple[object, KeysAndValues] | None = None

    @property
    def length(self) -> int:
        return int(self.output.last_hidden_state.shape[1])


class _Row(NamedTuple):
    """A node's place in the self-attention cache of the pass that made it."""

    encoding: _Encoding
    length: int
    past: KeysAndValues
    place: int


class EncoderDecoderEngine:
    name = "torch"
    least_chance = 0.0
    sure_rows = 1

    def __init__(self, network: Any) -> None:
        self._network = network
        self._device = network.device
        self.documents_at_once = 4 if self._device.type == "cpu" else 8

    def free_rows(self, sources: int) -> int:
        return 1

    def lanes(self) -> Sequence["EncoderDecoderEngine"]:
        return [self]

    @torch.inference_mode()
    def encode(self, source: Sequence[int]) -> Node:
        tokens = torch.tensor([list(source)], device=self._device)
        output = self._network.get_encoder()(input_ids=tokens)
        return Node(cache=_Row(_Encoding(output), 0, [], 0))

    @torch.inference_mode()
    def extend(self, nodes: Sequence[Node]) -> list[Logits]:
        logits: dict[Node, Logits] = {}
        while ready := [node for node in nodes if node not in logits and _parent(node) is not None]:
            for group in _passes(ready):
                logits.update(zip(group, self._decode(group), strict=True))
        return [logits[node] for node in nodes]

    def release(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            node.cache = None

    def _decode(self, nodes: list[Node]) -> list[Logits]:
        parents = [_parent(node) for node in nodes]
        encodings = [parent.encoding for parent in parents]
        first = parents[0].length == 0
        longest = max(encoding.length for encoding in encodings)
        encoded = copy.copy(encodings[0].output)
        # Once its keys and values are cached, only the shape of the encoder's output is read.
        states = [encoding.output.last_hidden_state for encoding in (encodings if first else encodings[:1])]
        encoded.last_hidden_state = _stack(states, longest).expand(len(nodes), -1, -1)
        cache = (
            None if first else EncoderDecoderCache(_cache(_gather(parents)), _cache(self._cross(encodings)))
        )
        output = self._network(
            encoder_outputs=encoded,
            attention_mask=self._attention_mask(encodings, longest),
            decoder_input_ids=torch.tensor([[node.token] for node in nodes], device=self._device),
            cache=cache,
            use_cache=True,
        )
        past = _tensors(output.cache.self_attention_cache)
        for index, (node, parent) in enumerate(zip(nodes, parents, strict=True)):
            node.cache = _Row(parent.encoding, parent.length + 1, past, index)
            if first:
                own = (slice(index, index + 1), slice(None), slice(parent.encoding.length))
                cross = _tensors(output.cache.cross_attention_cache)
                parent.encoding.cross = [(keys[own], values[own]) for keys, values in cross]
        return [Logits(row) for row in output.logits[:, -1].cpu().numpy()]

    def _cross(self, encodings: list[_Encoding]) -> KeysAndValues:
        """The sources' keys and values, a row for each of `encodings`."""
        caches = [encoding.cross or [] for encoding in encodings]
        if len(set(encodings)) == 1:
            shape = (len(encodings), -1, -1, -1)
            return [(keys.expand(shape), values.expand(shape)) for keys, values in caches[0]]
        # The first source keeps the copies for the next pass, so that they go when it does.
        holder, layout = encodings[0], [weakref.ref(encoding) for encoding in encodings]
        if holder.mixed is None or holder.mixed[0] != layout:
            longest = max(encoding.length for encoding in encodings)
            layers = [zip(*layer, strict=True) for layer in zip(*caches, strict=True)]
            holder.mixed = layout, [(_stack(k, longest), _stack(v, longest)) for k, v in layers]
        return holder.mixed[1]

    def _attention_mask(self, encodings: list[_Encoding], longest: int) -> Tensor:
        lengths = torch.tensor([[encoding.length] for encoding in encodings], device=self._device)
        return (torch.arange(longest, device=self._device) < lengths).long()


def _parent(node: Node) -> _Row:
    assert node.parent is not None
    row: _Row = node.parent.cache
    return row


def _passes(nodes: list[Node]) -> Iterable[list[Node]]:
    """Nodes that can share a pass: transformers' cache holds rows of one length."""
    positions = len(nodes) * max(_parent(node).encoding.length for node in nodes)
    groups: dict[object, list[Node]] = {}
    for node in nodes:
        parent = _parent(node)
        groups.setdefault((parent.length, positions > _MIXED_POSITIONS and parent.encoding), []).append(node)
    return groups.values()


def _gather(rows: list[_Row]) -> KeysAndValues:
    def pick(layer: int, part: int) -> Tensor:
        return torch.stack([row.past[layer][part][row.place] for row in rows])

    return [(pick(layer, 0), pick(layer, 1)) for layer in range(len(rows[0].past))]


def _stack(tensors: Sequence[Tensor], positions: int) -> Tensor:
    """Batches of one as one batch, padded to the same number of positions."""
    return torch.cat([pad(tensor, (0, 0, 0, positions - tensor.shape[-2])) for tensor in tensors])


def _tensors(cache: Any) -> KeysAndValues:
    return [(layer.keys, layer.values) for layer in cache.layers if layer.is_initialized]


def _cache(tensors: KeysAndValues) -> DynamicCache:
    # Given the tensors themselves, the constructor would copy them.
    cache: Any = DynamicCache([(keys[:, :, :0], values[:, :, :0]) for keys, values in tensors])
    for layer, (keys, values) in zip(cache.layers, tensors, strict=True):
        layer.keys, layer.values = keys, values
    return cache  # type: ignore[no-any-return]
