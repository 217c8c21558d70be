"""Runs the prepared graphs."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import onnxruntime

from beamcli.engines.ancestry import Ancestry, by_source
from beamcli.engines.machine import register_floats
from beamcli.engines.onnx.cache import Cache, Floats
from beamcli.engines.onnx.store import MOST_SOURCES, Prepared
from beamcli.search.engine import Node
from beamcli.search.logits import Logits

_ROWS_WORTH_GUESSING = 16  # for one source; guesses beyond these are seldom right
# Whole strips on any machine. With more, ONNX Runtime reads the weights' rows in pieces, which is slower.
_PASS_ROWS = 32
# One source's nodes go together all the same, since each pass copies its cache.
_MOST_ROWS = 128
# An idle thread waits this long for the next operator, then sleeps. The default starves a busy machine.
_SPIN_MICROSECONDS = 200
_MOST_LANES = 8  # about as many as one interpreter can keep busy


@functools.cache
def _share_memory() -> None:
    """One arena for all sessions. With one each, every graph of every lane would keep its own peak."""
    kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, onnxruntime.OrtMemType.DEFAULT)
    # By default a block may be twice the size asked for.
    arena = onnxruntime.OrtArenaCfg({"max_dead_bytes_per_chunk": 1 << 16})
    onnxruntime.create_and_register_allocator(memory, arena)


class _Session:
    def __init__(self, prepared: Prepared, name: str, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # The graphs are written as they should run, and their shapes differ from call to call.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.spin_duration_us", str(_SPIN_MICROSECONDS))
        _share_memory()
        options.add_session_config_entry("session.use_env_allocators", "1")
        self._session = onnxruntime.InferenceSession(prepared.graphs[name], options, ["CPUExecutionProvider"])
        names = [entry.name for entry in self._session.get_inputs()]
        self._weights = {name: prepared.weights[name] for name in names if name in prepared.weights}
        self._others = [name for name in names if name not in prepared.weights]

    def run(self, feeds: dict[str, Any]) -> list[Floats]:
        """Each family's graph takes what it needs of `feeds`."""
        inputs = self._weights | {name: feeds[name] for name in self._others}
        outputs: list[Floats] = self._session.run(None, inputs)
        return outputs


class OnnxEngine:
    name = "onnx"
    documents_at_once = MOST_SOURCES
    least_chance = 0.0
    sure_rows = _PASS_ROWS

    def __init__(self, prepared: Prepared, threads: int) -> None:
        onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores ORT_DISABLE_TELEMETRY
        self._prepared = prepared
        self._threads = threads
        self._sessions = {graph: _Session(prepared, graph, threads) for graph in ("encoder", "decoder1")}
        self._lanes: list[OnnxEngine] = []
        # A product is computed two vector registers at a time, however few rows are in them.
        self._strip = 2 * register_floats()

    def free_rows(self, sources: int) -> int:
        return min(_ROWS_WORTH_GUESSING, self._strip // min(sources, MOST_SOURCES))

    def lanes(self) -> Sequence["OnnxEngine"]:
        if not self._lanes:
            count = min(self._threads, _MOST_LANES)
            self._lanes = [OnnxEngine(self._prepared, self._threads // count) for _ in range(count)]
        return self._lanes

    def encode(self, source: Sequence[int]) -> Node:
        return Node(cache=Cache(self._run("encoder", _tokens_at(source, range(len(source))))))

    def extend(self, nodes: Sequence[Node]) -> list[Logits]:
        groups = by_source(nodes)
        for cache in groups:
            cache.compact()
        logits: dict[Node, Logits] = {}
        for parts in _passes(groups):
            logits.update(self._decode(parts))
        return [logits[node] for node in nodes]

    def release(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            node.cache.ancestry.release(node)

    def _decode(self, parts: dict[Cache, list[Node]]) -> Iterator[tuple[Node, Logits]]:
        nodes = [node for part in parts.values() for node in part]
        places = [place for cache, part in parts.items() for place in cache.ancestry.add(part)]
        feeds = _tokens_at([node.token for node in nodes], places)
        feeds["counts"] = np.array([len(part) for part in parts.values()], np.int64)
        for source, (cache, part) in enumerate(parts.items()):
            feeds[f"{source}.bias"] = self._mask(cache.ancestry, part)
            feeds |= {f"{source}.past{index}": array for index, array in enumerate(cache.past)}
            feeds |= {f"{source}.source{index}": array for index, array in enumerate(cache.source)}
        logits, highest, tokens, log_probs, *present = self._run(f"decoder{len(parts)}", feeds)
        for cache in parts:
            cache.past, present = present[: len(cache.past)], present[len(cache.past) :]
        rows = zip(nodes, logits, log_probs[:, 0].tolist(), tokens.tolist(), highest.tolist(), strict=True)
        for node, row, first_log_prob, *ranked in rows:
            yield node, Logits(row, zip(*ranked, strict=True), first_log_prob)

    def _run(self, graph: str, feeds: dict[str, Any]) -> list[Floats]:
        if graph not in self._sessions:
            self._sessions[graph] = _Session(self._prepared, graph, self._threads)
        return self._sessions[graph].run(feeds)

    def _mask(self, ancestry: Ancestry, nodes: list[Node]) -> Floats:
        """[1, heads, nodes, rows]: by distance for a node's ancestors and itself, else minus infinity."""
        places, offsets = ancestry.visible_from(nodes)
        by_offset = self._prepared.weights["decoder_biases"]
        visible = by_offset.take(offsets + by_offset.shape[1] // 2, axis=1, mode="clip")
        bias: Floats = np.full((len(visible), len(nodes) * ancestry.rows), -np.inf, np.float32)
        bias[:, places] = visible
        return bias.reshape(1, -1, len(nodes), ancestry.rows)


def _tokens_at(tokens: Sequence[int], places: Sequence[int]) -> dict[str, Any]:
    return {"tokens": np.array(tokens, np.int64), "places": np.array(places, np.int64)}


def _passes(groups: dict[Cache, list[Node]]) -> Iterator[dict[Cache, list[Node]]]:
    """The nodes in order, as many at a time as a graph takes."""
    parts: dict[Cache, list[Node]] = {}
    for cache, group in groups.items():
        for start in range(0, len(group), _MOST_ROWS):
            part = group[start : start + _MOST_ROWS]
            rows = sum(map(len, parts.values())) + len(part)
            if parts and (len(parts) == MOST_SOURCES or rows > _PASS_ROWS):
                yield parts
                parts = {}
            parts[cache] = part
    if parts:
        yield parts
