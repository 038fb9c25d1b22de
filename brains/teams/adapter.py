"""The adapter: a small network from the others' personalities to one's own, trained on explorations that went well."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_KEPT_ERRORS = 50
_LEAST_ERRORS = 5


class Network:
    """One hidden layer of sigmoids, and back-propagation with momentum. Each layer's last column is its bias."""

    def __init__(self, layers: Sequence[Floats], rate: float, momentum: float) -> None:
        self.layers = [np.array(layer, np.float64) for layer in layers]
        self._changes = [np.zeros_like(layer) for layer in self.layers]
        self._rate, self._momentum = rate, momentum

    def predict(self, inputs: Sequence[float]) -> Floats:
        return self._activations(inputs)[-1][:-1]

    def train(self, inputs: Sequence[float], target: Sequence[float]) -> None:
        given, hidden, output = self._activations(inputs)
        output_error = (np.array(target) - output[:-1]) * (output * (1 - output))[:-1]
        hidden_error = (output_error @ self.layers[1] * hidden * (1 - hidden))[:-1]
        for layer, change, error, source in zip(
            self.layers, self._changes, (hidden_error, output_error), (given, hidden), strict=True
        ):
            change *= self._momentum
            change += self._rate * np.outer(error, source)
            layer += change

    def _activations(self, inputs: Sequence[float]) -> list[Floats]:
        activations = [np.append(inputs, 1.0)]
        for layer in self.layers:
            activations.append(np.append(0.5 + 0.5 * np.tanh(layer @ activations[-1] / 2), 1.0))
        return activations


class Adapter:
    """Call `propose` before a round and `reinforce` after it.

    An explored personality is trained on if the round's error is under `threshold`, or else among the best
    `quantile` of recent rounds, since a threshold that is never reached would teach nothing.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        *,
        seed: int = 0,
        rate: float = 0.7,
        momentum: float = 0.9,
        epsilon: float = 0.5,
        epsilon_decay: float = 0.99,
        threshold: float = 0.2,
        quantile: float = 0.25,
    ) -> None:
        self._rng = np.random.default_rng(seed)
        hidden = (inputs + outputs + 1) // 2
        shapes = ((hidden, inputs + 1), (outputs, hidden + 1))
        self.network = Network([self._rng.uniform(-0.5, 0.5, shape) for shape in shapes], rate, momentum)
        self.epsilon = epsilon
        self._epsilon_decay, self._threshold, self._quantile = epsilon_decay, threshold, quantile
        self._errors: deque[float] = deque(maxlen=_KEPT_ERRORS)
        self._trial: tuple[Sequence[float], list[float]] | None = None

    def propose(self, others: Sequence[float]) -> list[float]:
        best: list[float] = self.network.predict(others).tolist()
        self._trial = (others, self._rng.random(len(best)).tolist()) if self._rng.random() < self.epsilon else None
        return self._trial[1] if self._trial else best

    def reinforce(self, error: float) -> bool:
        """Tell whether the round was learned from."""
        usual = float(np.quantile(self._errors, self._quantile)) if len(self._errors) >= _LEAST_ERRORS else 0.0
        trial, self._trial = self._trial, None
        self._errors.append(error)
        self.epsilon *= self._epsilon_decay
        if trial is None or error >= max(self._threshold, usual):
            return False
        self.network.train(*trial)
        return True

    def state(self) -> dict[str, Any]:
        layers = [layer.tolist() for layer in self.network.layers]
        return {"layers": layers, "epsilon": self.epsilon, "errors": list(self._errors)}

    def restore(self, state: dict[str, Any]) -> None:
        layers = [np.array(layer, np.float64) for layer in state["layers"]]
        if [layer.shape for layer in layers] != [layer.shape for layer in self.network.layers]:
            raise ValueError("the stored network has another shape")
        self.network.layers, self.epsilon = layers, float(state["epsilon"])
        self._errors = deque(map(float, state["errors"]), _KEPT_ERRORS)
