"""A network with one hidden layer, in the layout that the kernels read."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_DECAYS = 0.9, 0.99


class Network:
    """Rectified units, trained by Adam (Kingma and Ba, 2015). A layer's first row is biases."""

    def __init__(self, inputs: int, hidden: int, outputs: int, rng: np.random.Generator) -> None:
        split = (inputs + 1) * hidden
        self.weights = np.zeros(split + (hidden + 1) * outputs, np.float32)
        self.first = self.weights[:split].reshape(-1, hidden)
        self.second = self.weights[split:].reshape(-1, outputs)
        self.first[1:] = rng.normal(0, inputs**-0.5, (inputs, hidden))
        self.second[1:] = rng.normal(0, 0.01, (hidden, outputs))
        self._moments = np.zeros((2, len(self.weights)), np.float32)
        self._steps = 0

    @classmethod
    def like(cls, record: np.dtype[Any], rng: np.random.Generator) -> Self:
        """Return a network of the same sizes as one of the master's."""
        inputs, hidden, outputs = (
            record[name].shape[0] for name in ("inputs", "hidden", "outputs")
        )
        return cls(inputs, hidden, outputs, rng)

    def __call__(self, inputs: Floats) -> Floats:
        self._inputs = inputs
        self._hidden = np.maximum(0, inputs @ self.first[1:] + self.first[0])
        return np.asarray(self._hidden @ self.second[1:] + self.second[0])

    def descend(self, slopes: Floats, rate: float) -> None:
        """Step against the loss whose slopes, by output of the last call, are given."""
        inner = slopes @ self.second[1:].T * (self._hidden > 0)
        parts = inner.sum(0), self._inputs.T @ inner, slopes.sum(0), self._hidden.T @ slopes
        gradient = np.concatenate([part.ravel() for part in parts]) / len(slopes)
        self._steps += 1
        corrected = []
        for moment, decay, power in zip(self._moments, _DECAYS, (1, 2), strict=True):
            moment += (1 - decay) * (gradient**power - moment)
            corrected.append(moment / (1 - decay**self._steps))
        self.weights -= rate * corrected[0] / (np.sqrt(corrected[1]) + 1e-8)
