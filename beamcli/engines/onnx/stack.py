"""What every family's encoder and decoder are built from: a graph, and the weights of a loaded network."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamcli.engines.onnx.builder import Graph, Tensors, Value

# By their names in transformers.
ACTIVATIONS: dict[str, Callable[[Graph, Value], Value]] = {
    "relu": lambda graph, x: graph("Relu", x),
    "gelu": lambda graph, x: graph("Gelu", x),
    "gelu_new": lambda graph, x: graph("Gelu", x, approximate="tanh"),
    "silu": lambda graph, x: graph("Mul", x, graph("Sigmoid", x)),
}


class Stack:
    def __init__(self, network: Any, weights: Tensors) -> None:
        self.network = network
        self.config = network.config
        self.graph = Graph(weights)
        # Tied parameters are one object with one name, and so are stored once.
        self._names = {id(tensor): name for name, tensor in network.state_dict(keep_vars=True).items()}

    def weight(self, parameter: Any, reworked: NDArray[np.float32] | None = None) -> Value:
        """A parameter of the network, or what takes its place."""
        return self.graph.weight(
            self._names[id(parameter)], array(parameter) if reworked is None else reworked
        )

    def look_up(self, embedding: Any, indices: str, skipping: int = 0) -> Value:
        """An embedding's rows for the input `indices`: "tokens", or their "places", which count from 0."""
        table = self.weight(embedding.weight, array(embedding.weight)[skipping:])
        return self.graph("Gather", table, self.graph.input(indices, 1, np.int64))


def array(*parameters: Any) -> NDArray[np.float32]:
    """The parameters one below the other. A linear layer's weight is [outputs, inputs]."""
    arrays: list[NDArray[np.float32]] = [parameter.detach().numpy() for parameter in parameters]
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
