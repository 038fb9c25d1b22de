"""A linear unit that learns by the delta rule."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


class Perceptron:
    """Learns a weighted sum of its inputs.

    `groups` is how many inputs' worth can be active at once, which scales the output to about 0 to 1.
    """

    def __init__(self, weights: Sequence[float] | NDArray[np.float64], groups: int) -> None:
        self.weights = np.array(weights, np.float64)
        """One for each input."""
        self._groups = groups

    def output(self, inputs: Sequence[float]) -> float:
        """Return the scaled sum of the inputs, each times its weight."""
        return float(self.weights.dot(inputs)) / self._groups

    def train(self, inputs: Sequence[float], target: float, rate: float) -> None:
        """Move the weights toward giving `target` for these inputs."""
        self.weights += rate * (target - self.output(inputs)) * np.asarray(inputs)
