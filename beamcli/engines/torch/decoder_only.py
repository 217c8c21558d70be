"""Runs GPT-2, Llama and their like. A source's prompt and all its nodes are one sequence, under a mask."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache
from transformers.cache_utils import get_layer_types_and_kwargs

from beamcli.engines.ancestry import Ancestry, by_source
from beamcli.search.engine import Node
from beamcli.search.logits import Logits

_FREE_ROWS = 1
_MOST_ROWS = 128  # a pass; its mask grows with their square


class _Cache:
    """The keys and values of one prompt, followed by those of its output's nodes."""

    def __init__(self, prompt_length: int) -> None:
        self.prompt_length = prompt_length
        self.tensors: Any = DynamicCache()
        self.ancestry = Ancestry()

    def compact(self) -> None:
        if (kept := self.ancestry.compact()) is not None:
            rows = np.concatenate((np.arange(self.prompt_length), self.prompt_length + kept))
            for layer in self.tensors.layers:
                layer.keys, layer.values = layer.keys[:, :, rows], layer.values[:, :, rows]

    def distances(self, nodes: list[Node], places: list[int]) -> torch.Tensor:
        """[nodes, rows]: how far back each row is from each node, or -1 where it is on another branch."""
        among_nodes = np.full((len(nodes), self.ancestry.rows), -1)
        visible, offsets = self.ancestry.visible_from(nodes)
        among_nodes.flat[visible] = -offsets
        to_prompt = np.array(places)[:, None] - np.arange(self.prompt_length)
        return torch.from_numpy(np.hstack((to_prompt, among_nodes)))


class DecoderOnlyEngine:
    name = "torch"
    documents_at_once = 1

    def __init__(self, network: Any) -> None:
        self._network = network
        self._reaches = _reaches(network)

    def free_rows(self, sources: int) -> int:
        return _FREE_ROWS

    def lanes(self) -> Sequence["DecoderOnlyEngine"]:
        return [self]

    @torch.inference_mode()
    def encode(self, source: Sequence[int]) -> Node:
        cache = _Cache(len(source))
        if source:
            self._network.base_model(input_ids=self._batch(source), cache=cache.tensors, use_cache=True)
        return Node(cache=cache)

    @torch.inference_mode()
    def extend(self, nodes: Sequence[Node]) -> list[Logits]:
        logits: dict[Node, Logits] = {}
        for cache, group in by_source(nodes).items():
            cache.compact()
            for start in range(0, len(group), _MOST_ROWS):
                logits.update(self._decode(cache, group[start : start + _MOST_ROWS]))
        return [logits[node] for node in nodes]

    def release(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            node.cache.ancestry.release(node)

    def _decode(self, cache: _Cache, nodes: list[Node]) -> Iterator[tuple[Node, Logits]]:
        places = [cache.prompt_length + place for place in cache.ancestry.add(nodes)]
        output = self._network(
            input_ids=self._batch([node.token for node in nodes]),
            position_ids=self._batch(places),
            attention_mask=self._masks(cache.distances(nodes, places)),
            cache=cache.tensors,
            use_cache=True,
        )
        return zip(nodes, map(Logits, output.logits[0].cpu().numpy()), strict=True)

    def _masks(self, distances: torch.Tensor) -> Any:
        """What to add to the attention scores. Where layers differ in reach, a mask for each kind."""
        masks = {
            kind: torch.where((distances >= 0) & (distances < reach), 0.0, -torch.inf)[None, None].to(
                self._network.device
            )
            for kind, reach in self._reaches.items()
        }
        return masks if len(masks) > 1 else masks.popitem()[1]

    def _batch(self, values: Sequence[int]) -> torch.Tensor:
        return torch.tensor([list(values)], device=self._network.device)


def _reaches(network: Any) -> dict[str, float]:
    """How far back each kind of layer attends."""
    config = network.config.get_text_config(decoder=True)
    kinds, _ = get_layer_types_and_kwargs(config)
    known = {"full_attention": math.inf, "sliding_attention": getattr(config, "sliding_window", None)}
    # Only a model on transformers' common attention code takes its positions and mask as it is given them.
    if not network.is_backend_compatible() or not set(kinds) <= known.keys():
        raise ValueError(f"beams cannot share a {config.model_type} model's cache; try a GPT-2 or Llama type")
    return {kind: known[kind] or math.inf for kind in kinds}
