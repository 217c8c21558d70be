"""Runs GPT-2, Llama and their like. A source's prompt and all its nodes are one sequence, under a mask."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache

from beamcli.engines.ancestry import Ancestry, by_source
from beamcli.search.engine import Node
from beamcli.search.logits import Logits

_FREE_ROWS = 8  # on a CPU they cost under twice what one does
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
    least_chance = 0.3
    sure_rows = 32

    def __init__(self, network: Any, reaches: Mapping[str, float]) -> None:
        self._network = network
        self._reaches = reaches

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
        distances = distances.to(self._network.device)
        masks = {kind: _mask((distances >= 0) & (distances < reach)) for kind, reach in self._reaches.items()}
        return masks if len(masks) > 1 else masks.popitem()[1]

    def _batch(self, values: Sequence[int]) -> torch.Tensor:
        return torch.tensor([list(values)], device=self._network.device)


def _mask(visible: torch.Tensor) -> torch.Tensor | None:
    # Given a mask, transformers copies the keys and values of heads that share them.
    return None if visible.all() else torch.where(visible, 0.0, -torch.inf)[None, None]
