"""Runs the prepared graphs. A source's self-attention cache is a tree: a slot a node, never reordered."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beamcli.engines.onnx.store import Prepared
from beamcli.search.engine import Node, Source

Floats = NDArray[np.float32]

_FREE_ROWS = 16
_MOST_ROWS = 64  # a pass; more would gain nothing, and its scores would leave the processor's cache
_MOST_LANES = 8  # about as many as one interpreter can keep busy


class _Cache:
    """One source's keys and values, and those of its output's nodes."""

    def __init__(self, source: list[Floats], focus: Floats) -> None:
        self.feeds = {f"source{index}": array for index, array in enumerate(source)} | {"focus": focus}
        heads, _, size = source[0].shape
        self.past: Floats = np.zeros((len(source), heads, _FREE_ROWS, size), np.float32)
        self.users = np.zeros(_FREE_ROWS, np.int32)  # for each slot, the unreleased nodes at or below it

    def claim(self, count: int) -> list[int]:
        """Free slots for `count` new nodes."""
        short = count - int(np.count_nonzero(self.users == 0))
        if short > 0:
            more = max(short, 2 * _FREE_ROWS, len(self.users) // 4)
            self.past = np.pad(self.past, ((0, 0), (0, 0), (0, more), (0, 0)))
            self.users = np.pad(self.users, (0, more))
        slots: list[int] = (self.users == 0).nonzero()[0][:count].tolist()
        return slots


class _Place(NamedTuple):
    cache: _Cache
    path: NDArray[np.intp]  # the slots of a node's ancestors, oldest first, and its own


class _Session:
    def __init__(self, prepared: Prepared, name: str, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # The graphs are written as they should run, and their shapes differ from call to call.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.set_denormal_as_zero", "1")
        if name == "encoder":
            # Its idle threads would otherwise spin on the cores that the decoder is about to need.
            options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(prepared.graphs[name], options, ["CPUExecutionProvider"])
        names = [entry.name for entry in self._session.get_inputs()]
        self._weights = {name: prepared.weights[name] for name in names if name in prepared.weights}

    def run(self, feeds: dict[str, Any]) -> list[Floats]:
        outputs: list[Floats] = self._session.run(None, self._weights | feeds)
        return outputs


class OnnxEngine:
    """All state is in the nodes, so threads may share an engine for separate sources."""

    name = "onnx"
    free_rows = _FREE_ROWS
    documents_at_once = 1  # guesses fill a pass as well as other documents would

    def __init__(self, prepared: Prepared, threads: int) -> None:
        onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores ORT_DISABLE_TELEMETRY
        self._prepared = prepared
        self._threads = threads
        self._encoder = _Session(prepared, "encoder", threads)
        self._decoder = _Session(prepared, "decoder", threads)
        self._lanes: list[OnnxEngine] = []

    def lanes(self) -> Sequence["OnnxEngine"]:
        if not self._lanes:
            count = min(self._threads, _MOST_LANES)
            self._lanes = [OnnxEngine(self._prepared, self._threads // count) for _ in range(count)]
        return self._lanes

    def encode(self, source: Source) -> Node:
        length = len(source.tokens)
        by_offset = self._positions("encoder_positions", np.arange(1 - length, length))
        biases = np.ascontiguousarray(sliding_window_view(by_offset, length, axis=1)[:, ::-1])
        feeds = {f"bias{head}": bias for head, bias in enumerate(biases)}
        encoded = self._encoder.run(feeds | {"x": self._embed(source.tokens)})
        focus = np.zeros(length, np.float32) if source.focus is None else source.focus
        return Node(cache=_Place(_Cache(encoded, focus), np.empty(0, np.intp)))

    def extend(self, nodes: Sequence[Node]) -> list[Floats]:
        caches: dict[Node, _Cache] = {}
        groups: dict[_Cache, list[Node]] = {}
        for node in nodes:
            caches[node] = caches[node.parent] if node.parent in caches else _parent(node).cache
            groups.setdefault(caches[node], []).append(node)
        logits: dict[Node, Floats] = {}
        for cache, group in groups.items():
            for start in range(0, len(group), _MOST_ROWS):
                part = group[start : start + _MOST_ROWS]
                logits.update(zip(part, self._decode(cache, part), strict=True))
        return [logits[node] for node in nodes]

    def release(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            cache, path = node.cache
            cache.users[path] -= 1
            node.cache = None

    def _decode(self, cache: _Cache, nodes: list[Node]) -> Floats:
        slots = cache.claim(len(nodes))
        size = len(cache.users)
        # In this pass the new nodes sit after the cached ones; they move to their slots afterwards.
        columns = np.arange(size)
        columns[slots] = np.arange(size, size + len(nodes))
        for node, slot in zip(nodes, slots, strict=True):
            node.cache = _Place(cache, np.append(_parent(node).path, slot))
        paths = [node.cache.path for node in nodes]
        ancestors = np.concatenate(paths)
        lengths = np.array([len(path) for path in paths])
        offsets = np.arange(1, len(ancestors) + 1) - lengths.cumsum().repeat(lengths)
        visible = self._positions("decoder_positions", offsets)
        bias = np.full((len(visible), len(nodes), size + len(nodes)), -np.inf, np.float32)
        bias[:, np.arange(len(nodes)).repeat(lengths), columns[ancestors]] = visible

        feeds = {f"past{index}": past for index, past in enumerate(cache.past)}
        feeds.update(cache.feeds, bias=bias, x=self._embed([node.token for node in nodes]))
        logits, new = self._decoder.run(feeds)
        cache.past[:, :, slots] = new.reshape(-1, *new.shape[2:])
        cache.users += np.bincount(ancestors, minlength=size).astype(np.int32)
        return logits

    def _embed(self, tokens: Sequence[int]) -> Floats:
        rows: Floats = self._prepared.weights["embedding"].take(tokens, axis=0)
        return rows

    def _positions(self, table: str, offsets: NDArray[np.intp]) -> Floats:
        """Each head's bias for keys at these offsets from their queries."""
        biases: Floats = self._prepared.weights[table]
        return biases.take(offsets + biases.shape[1] // 2, axis=1, mode="clip")


def _parent(node: Node) -> _Place:
    assert node.parent is not None
    place: _Place = node.parent.cache
    return place
