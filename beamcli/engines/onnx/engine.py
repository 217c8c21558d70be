"""Runs the prepared graphs."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beamcli.engines.onnx.store import Prepared
from beamcli.search.engine import Node, Source
from beamcli.search.logits import Logits

Floats = NDArray[np.float32]

_FREE_ROWS = 16
_MOST_ROWS = 64  # a pass; more would gain nothing, and its scores would leave the processor's cache
_LEAST_USED = 0.6
# An idle thread waits this long for the next operator, then sleeps. The default starves a busy machine.
_SPIN_MICROSECONDS = 200
_MOST_LANES = 8  # about as many as one interpreter can keep busy


class _Cache:
    """One source's keys and values, and those of its output's nodes.

    The nodes form a tree, with a row each. A mask shows a node only its ancestors, so no beam is ever copied.
    """

    def __init__(self, source: list[Floats], focus: Floats) -> None:
        self.source = {f"source{index}": array for index, array in enumerate(source)} | {"focus": focus}
        heads, _, size = source[0].shape
        self.past: list[Floats] = [np.empty((1, heads, 0, size), np.float32)] * len(source)
        self.rows = np.empty(0, np.intp)  # the serial number of each row's node, ascending
        self.paths: dict[
            Node, NDArray[np.intp]
        ] = {}  # of unreleased nodes: their ancestors' numbers, and own
        self._made = 0

    def add(self, nodes: list[Node]) -> None:
        """Number the nodes whose rows the next pass will append."""
        numbers = np.arange(self._made, self._made + len(nodes))
        self._made += len(nodes)
        for node, number in zip(nodes, numbers[:, None], strict=True):
            self.paths[node] = (
                np.concatenate((self.paths[node.parent], number)) if node.parent in self.paths else number
            )
        self.rows = np.concatenate((self.rows, numbers))

    def compact(self) -> None:
        """Drop the rows that no node can see any more, once they are worth a copy."""
        if len(self.paths) and len(self.rows) > _FREE_ROWS:
            seen = np.zeros(self._made, bool)
            seen[np.concatenate(list(self.paths.values()))] = True
            kept = seen[self.rows].nonzero()[0]
            if len(kept) < _LEAST_USED * len(self.rows):
                self.rows = self.rows[kept]
                self.past = [past.take(kept, axis=2) for past in self.past]


class _Session:
    def __init__(self, prepared: Prepared, name: str, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # The graphs are written as they should run, and their shapes differ from call to call.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.set_denormal_as_zero", "1")
        options.add_session_config_entry("session.intra_op.spin_duration_us", str(_SPIN_MICROSECONDS))
        self._session = onnxruntime.InferenceSession(prepared.graphs[name], options, ["CPUExecutionProvider"])
        names = [entry.name for entry in self._session.get_inputs()]
        self._weights = {name: prepared.weights[name] for name in names if name in prepared.weights}

    def run(self, feeds: dict[str, Any]) -> list[Floats]:
        outputs: list[Floats] = self._session.run(None, self._weights | feeds)
        return outputs


class OnnxEngine:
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
        encoded = self._encoder.run(feeds | {"embeddings": self._embed(source.tokens)})
        focus = np.zeros(length, np.float32) if source.focus is None else source.focus
        return Node(cache=_Cache(encoded, focus))

    def extend(self, nodes: Sequence[Node]) -> list[Logits]:
        groups: dict[_Cache, list[Node]] = {}
        for node in nodes:
            assert node.parent is not None
            node.cache = node.parent.cache
            groups.setdefault(node.cache, []).append(node)
        logits: dict[Node, Logits] = {}
        for cache, group in groups.items():
            cache.compact()
            for start in range(0, len(group), _MOST_ROWS):
                part = group[start : start + _MOST_ROWS]
                logits.update(zip(part, self._decode(cache, part), strict=True))
        return [logits[node] for node in nodes]

    def release(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            del node.cache.paths[node]

    def _decode(self, cache: _Cache, nodes: list[Node]) -> list[Logits]:
        cache.add(nodes)
        feeds = {f"past{index}": past for index, past in enumerate(cache.past)}
        feeds.update(
            cache.source,
            bias=self._bias(cache, nodes),
            embeddings=self._embed([node.token for node in nodes]),
        )
        logits, highest, tokens, *cache.past = self._decoder.run(feeds)
        return [
            Logits(row, zip(*ranked, strict=True))
            for row, *ranked in zip(logits, tokens.tolist(), highest.tolist(), strict=True)
        ]

    def _bias(self, cache: _Cache, nodes: list[Node]) -> Floats:
        """[1, heads, nodes, rows]: by distance for a node's ancestors and itself, else minus infinity."""
        paths = [cache.paths[node] for node in nodes]
        ancestors, lengths = np.concatenate(paths), np.array([len(path) for path in paths])
        offsets = np.arange(1, len(ancestors) + 1) - lengths.cumsum().repeat(lengths)
        places = (np.arange(len(nodes)) * len(cache.rows)).repeat(lengths) + cache.rows.searchsorted(
            ancestors
        )
        visible = self._positions("decoder_positions", offsets)
        bias = np.full((len(visible), len(nodes) * len(cache.rows)), -np.inf, np.float32)
        bias[:, places] = visible
        return bias.reshape(1, -1, len(nodes), len(cache.rows))

    def _embed(self, tokens: Sequence[int]) -> Floats:
        rows: Floats = self._prepared.weights["embedding"].take(tokens, axis=0)
        return rows

    def _positions(self, table: str, offsets: NDArray[np.intp]) -> Floats:
        """Each head's bias for keys at these offsets from their queries."""
        biases: Floats = self._prepared.weights[table]
        return biases.take(offsets + biases.shape[1] // 2, axis=1, mode="clip")
