"""The adapter: a small network from the others' personalities to one's own, trained on explorations that went well."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]

_KEPT_ERRORS = 50
_LEAST_ERRORS = 5  # with fewer rounds behind it, a quantile means nothing
_LARGEST_INITIAL_WEIGHT = 0.5
_PRIOR_DRAWS = 15.0  # of each action, at the mean gain of all
_DECISIVE_GAIN = 6.0  # an action that brings this much less than the best gets 1/e of its weight
_LEAST_WEIGHT, _MOST_WEIGHT = 0.08, 0.92  # so that no action is given up, and no sigmoid saturates
_KEPT_SHARE = 0.98  # of the judged draws, in each round
_LESSONS = 10  # steps of training in each round


class Network:
    """A neural network with one hidden layer of sigmoids, trained by back-propagation with momentum."""

    def __init__(self, layers: Sequence[_Floats], rate: float, momentum: float) -> None:
        self.layers = [np.array(layer, np.float64) for layer in layers]
        """The weights into the hidden and the output layer. The last column of each is its bias."""
        self._changes = [np.zeros_like(layer) for layer in self.layers]
        self._rate = rate
        self._momentum = momentum

    def predict(self, inputs: Sequence[float]) -> _Floats:
        """Return the outputs, each from 0 to 1."""
        return self._activations(inputs)[-1][:-1]

    def train(self, inputs: Sequence[float], target: Sequence[float]) -> None:
        """Take one step toward giving `target` for these inputs."""
        given, hidden, output = self._activations(inputs)
        output_error = (np.array(target) - output[:-1]) * (output * (1 - output))[:-1]
        hidden_error = (output_error @ self.layers[1] * hidden * (1 - hidden))[:-1]
        self._adjust(0, hidden_error, given)
        self._adjust(1, output_error, hidden)

    def _adjust(self, layer: int, error: _Floats, source: _Floats) -> None:
        self._changes[layer] *= self._momentum
        self._changes[layer] += self._rate * np.outer(error, source)
        self.layers[layer] += self._changes[layer]

    def _activations(self, inputs: Sequence[float]) -> list[_Floats]:
        """Return the inputs and each layer's outputs, each with a 1 appended for the next layer's bias."""
        activations = [np.append(inputs, 1.0)]
        for layer in self.layers:
            activations.append(np.append(_sigmoid(layer @ activations[-1]), 1.0))
        return activations


def _sigmoid(values: _Floats) -> _Floats:
    """Return the logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(values / 2)


class Adapter:
    """Learns which personality goes well with those of others. Call `propose` before a round, `reinforce` after.

    `inputs` is the length of the others' vectors together, and `outputs` that of one's own. With the chance `epsilon`,
    which is multiplied by `epsilon_decay` after each round and each judged action, it explores a random personality.
    The network is trained on that, with `rate` and `momentum`, if the round's error is under `threshold`, or else among
    the best `quantile` of recent rounds, since a threshold that is never reached would teach nothing.

    A round's error is little to learn from. Call `judge` for single actions too, and after each round the network is
    also trained toward those that have brought most.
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
        layers = [self._rng.uniform(-_LARGEST_INITIAL_WEIGHT, _LARGEST_INITIAL_WEIGHT, shape) for shape in shapes]
        self.network = Network(layers, rate, momentum)
        """From the others' vectors to one's own."""
        self.epsilon = epsilon
        """The chance, from 0 to 1, that the next round explores."""
        self._epsilon_decay = epsilon_decay
        self._threshold = threshold
        self._quantile = quantile
        self._errors: deque[float] = deque(maxlen=_KEPT_ERRORS)
        self._trial: tuple[Sequence[float], list[float]] | None = None
        self._others: Sequence[float] = [0.0] * inputs
        self._gains, self._draws = np.zeros(outputs), np.zeros(outputs)

    def propose(self, others: Sequence[float]) -> list[float]:
        """Return the vector for `Personality.adapted` to play the next round with, given the others' vectors."""
        self._others = others
        best: list[float] = self.network.predict(others).tolist()
        if self._rng.random() >= self.epsilon:
            self._trial = None
            return best
        explored: list[float] = self._rng.random(len(best)).tolist()
        self._trial = others, explored
        return explored

    def judge(self, action: int, gain: float) -> None:
        """Note what an action brought once, in points of health. `action` is its place in the vector."""
        self._gains[action] += gain
        self._draws[action] += 1
        self.epsilon *= self._epsilon_decay

    @property
    def mean_gains(self) -> _Floats:
        """What each action has brought, drawn toward the mean of all while it has few draws."""
        overall = self._gains.sum() / max(1.0, self._draws.sum())
        means: _Floats = (self._gains + overall * _PRIOR_DRAWS) / (self._draws + _PRIOR_DRAWS)
        return means

    def reinforce(self, error: float) -> bool:
        """Take the round's error, where 0 is the best, and tell whether an explored personality was learned."""
        good_error = self._threshold
        if len(self._errors) >= _LEAST_ERRORS:
            good_error = max(good_error, float(np.quantile(self._errors, self._quantile)))
        trial, self._trial = self._trial, None
        self._errors.append(error)
        self.epsilon *= self._epsilon_decay
        was_good = trial is not None and error < good_error
        if trial and was_good:
            self.network.train(*trial)
        if self._draws.sum() >= _PRIOR_DRAWS:
            self._train_toward_gains()
        return was_good

    def _train_toward_gains(self) -> None:
        gains = self.mean_gains
        target = np.exp((gains - gains.max()) / _DECISIVE_GAIN).clip(_LEAST_WEIGHT, _MOST_WEIGHT)
        for _ in range(_LESSONS):
            self.network.train(self._others, target.tolist())
        self._gains *= _KEPT_SHARE
        self._draws *= _KEPT_SHARE

    def state(self) -> dict[str, Any]:
        """Return what has been learned, in a form that JSON holds."""
        layers = [layer.tolist() for layer in self.network.layers]
        judged = {"gains": self._gains.tolist(), "draws": self._draws.tolist()}
        return {"layers": layers, "epsilon": self.epsilon, "errors": list(self._errors), **judged}

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a `state`. Raises ValueError if its network has another shape."""
        layers = [np.array(layer, np.float64) for layer in state["layers"]]
        if [layer.shape for layer in layers] != [layer.shape for layer in self.network.layers]:
            raise ValueError("the stored network has another shape")
        none_judged = np.zeros_like(self._gains)
        gains, draws = (np.array(state.get(key, none_judged), np.float64) for key in ("gains", "draws"))
        if gains.shape != none_judged.shape or draws.shape != none_judged.shape:
            raise ValueError("the stored gains are of other actions")
        self._gains, self._draws = gains, draws
        self.epsilon = float(state["epsilon"])
        self.network.layers = layers
        self._errors = deque(map(float, state["errors"]), _KEPT_ERRORS)
