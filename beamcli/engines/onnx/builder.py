"""Writes an ONNX graph as a series of calls."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Value = str  # a tensor's name in the graph
Tensors = dict[str, NDArray[Any]]

_OPSETS = {"": 23, "com.microsoft": 1}
_IR_VERSION = 11


class Graph:
    """Weights are inputs of the graph, not constants in it.

    ONNX Runtime then reads them straight from the mapped file: nothing is copied or repacked at load, and
    every session and process shares the same pages.
    """

    def __init__(self, weights: Tensors) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._inputs: dict[str, ValueInfoProto] = {}
        self._constants: dict[str, TensorProto] = {}

    def input(self, name: str, rank: int, dtype: DTypeLike = np.float32) -> Value:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs[name] = helper.make_tensor_value_info(name, kind, [None] * rank)
        return name

    def weight(self, name: str, array: NDArray[Any]) -> Value:
        self._weights[name] = array
        return self.input(name, array.ndim)

    def constant(self, value: ArrayLike) -> Value:
        array = np.asarray(value)
        name = f"{array.dtype}:{array.tolist()}"
        self._constants[name] = numpy_helper.from_array(array, name)
        return name

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> Value:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Value, **attributes: Any) -> list[Value]:
        """An operator with `count` outputs. One outside the standard set is named with its domain."""
        domain, _, kind = operator.rpartition(".")
        outputs = [f"{kind}{len(self._nodes)}.{index}" for index in range(count)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def split(self, value: Value, parts: int, axis: int) -> list[Value]:
        return self.several(parts, "Split", value, axis=axis, num_outputs=parts)

    def reshape(self, value: Value, *shape: int) -> Value:
        return self("Reshape", value, self.constant(shape))

    def serialize(self, outputs: Sequence[Value]) -> bytes:
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(
            self._nodes, "beamcli", list(self._inputs.values()), results, list(self._constants.values())
        )
        opsets = [helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString()
        )
