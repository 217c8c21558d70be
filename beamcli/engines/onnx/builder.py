"""Writes an ONNX graph as a series of calls."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Value = str  # a tensor's name in the graph
Weights = dict[str, NDArray[Any]]

_OPSETS = {"": 23, "com.microsoft": 1}
_IR_VERSION = 11


class Graph:
    """Weights are inputs of the graph, not constants in it.

    ONNX Runtime then reads them straight from the mapped file: nothing is copied or repacked at load, and
    every session and process shares the same pages.
    """

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._inputs: dict[str, ValueInfoProto] = {}
        self._constants: dict[tuple[int, ...], TensorProto] = {}

    def input(self, name: str, rank: int, kind: int = TensorProto.FLOAT) -> Value:
        self._inputs[name] = helper.make_tensor_value_info(name, kind, [None] * rank)
        return name

    def weight(self, name: str, array: NDArray[Any]) -> Value:
        self._weights[name] = array
        return self.input(name, array.ndim, helper.np_dtype_to_tensor_dtype(array.dtype))

    def integers(self, *values: int) -> Value:
        name = f"constant{values}"
        self._constants[values] = numpy_helper.from_array(np.array(values, dtype=np.int64), name)
        return name

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> Value:
        return self._add(operator, inputs, 1, attributes)[0]

    def split(self, value: Value, parts: int, axis: int) -> list[Value]:
        return self._add("Split", [value], parts, {"axis": axis, "num_outputs": parts})

    def reshape(self, value: Value, *shape: int) -> Value:
        return self("Reshape", value, self.integers(*shape))

    def serialize(self, outputs: Sequence[Value]) -> bytes:
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(
            self._nodes, "t5", list(self._inputs.values()), results, list(self._constants.values())
        )
        opsets = [helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString()
        )

    def _add(
        self, operator: str, inputs: Sequence[Value], count: int, attributes: Mapping[str, Any]
    ) -> list[Value]:
        domain, _, kind = operator.rpartition(".")
        outputs = [f"{kind}{len(self._nodes)}.{index}" for index in range(count)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs
