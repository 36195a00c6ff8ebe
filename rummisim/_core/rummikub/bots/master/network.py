"""Small networks with one hidden layer of rectified units.

Each layer's weights are a row of biases and then a row for each input. Only sums and products are
used, in a fixed order, so that every processor makes the same moves.
"""

from typing import Any

import numpy as np

from rummisim._core.compiler.dense_layer import dense_layer
from rummisim._core.compiler.jit import Record, kernel


def network(inputs: int, hidden: int, outputs: int) -> np.dtype[Any]:
    """Return the record of a network with so many units in each layer."""
    sizes = {
        "weights": (inputs + 1) * hidden + (hidden + 1) * outputs,
        "inputs": inputs,
        "hidden": hidden,
        "outputs": outputs,
    }
    return np.dtype([(name, np.float32, (count,)) for name, count in sizes.items()], align=True)


@kernel
def evaluate(net: Record) -> None:
    """Fill in the outputs."""
    dense_layer(net.hidden, net.weights, net.inputs)
    for unit in range(len(net.hidden)):
        net.hidden[unit] = max(np.float32(0), net.hidden[unit])
    dense_layer(net.outputs, net.weights[(len(net.inputs) + 1) * len(net.hidden) :], net.hidden)
