"""Small networks with one hidden layer of rectified units.

Each layer's weights are a row of biases and then a row for each input. Only sums and products are
used, in a fixed order, so that every processor makes the same moves.
"""

from typing import Any

import numpy as np

from rummisim._core.compiler.jit import Record, kernel, unsigned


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
    """Fill in the outputs. A whole row of weights is one vector operation."""
    inputs, hidden, outputs = len(net.inputs), len(net.hidden), len(net.outputs)
    for unit in range(hidden):
        net.hidden[unit] = net.weights[unit]
    for index in range(inputs):
        signal = net.inputs[index]
        for unit in range(hidden):
            net.hidden[unit] += signal * net.weights[unsigned((index + 1) * hidden + unit)]
    second = (inputs + 1) * hidden
    for output in range(outputs):
        net.outputs[output] = net.weights[second + output]
    for unit in range(hidden):
        active = max(np.float32(0), net.hidden[unit])
        for output in range(outputs):
            net.outputs[output] += (
                active * net.weights[unsigned(second + (unit + 1) * outputs + output)]
            )
