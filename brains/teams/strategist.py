"""A strategic agent personality: one member of a chain of command, which learns its strategies and its tactics."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Choice(NamedTuple):
    """What a strategist has decided for one round."""

    strategy: str
    """The order for those below."""
    tactic: str
    """What it does itself."""


class Strategist:
    """One member of a chain of command. Call `decide` before a round, and `reinforce` after it.

    Pass a commander's `strategy` to its squad leaders as their order, and theirs to the members. `injection[order]`
    adds to the weights of the strategies and tactics that it names, for one decision only. `temperature` is that of the
    softmax over strategies, `epsilon` the chance of a random tactic, and the two steps are learning rates.
    """

    def __init__(
        self,
        strategies: Sequence[str],
        tactics: Sequence[str],
        injection: Mapping[str, Mapping[str, float]] | None = None,
        *,
        rng: random.Random | None = None,
        temperature: float = 0.25,
        epsilon: float = 0.1,
        strategy_step: float = 0.2,
        tactic_step: float = 0.05,
    ) -> None:
        self.strategies = dict.fromkeys(strategies, 0.0)
        """The learned weight of each strategy, in the unit of the reward."""
        self.tactics = dict.fromkeys(tactics, 0.0)
        """The learned weight of each tactic, in the unit of the reward."""
        self.rounds = 0
        """How many it has learned from."""
        self.reference = 0.0
        """The mean reward so far."""
        self.decision: Choice | None = None
        """The latest, until it is reinforced."""
        self._injection = injection or {}
        self._rng = rng or random.Random(0)
        self._temperature = temperature
        self._epsilon = epsilon
        self._strategy_step = strategy_step
        self._tactic_step = tactic_step

    def decide(self, order: str | None = None) -> Choice:
        """Draw a strategy by softmax, and a tactic epsilon-greedily."""
        biases = self._injection.get(order or "", {})
        strategy = self._draw_strategy(biases)
        self.decision = Choice(strategy, self._draw_tactic(biases))
        return self.decision

    def reinforce(self, reward: float) -> None:
        """Move the weights of what was used by how far the reward lies from the usual."""
        if self.decision is None:
            return
        self.strategies[self.decision.strategy] += self._strategy_step * (reward - self.reference)
        self.tactics[self.decision.tactic] += self._tactic_step * (reward - self.reference)
        self.decision = None
        self.rounds += 1
        self.reference += (reward - self.reference) / self.rounds

    def state(self) -> dict[str, Any]:
        """Return what has been learned, in a form that JSON holds."""
        return {
            "strategies": self.strategies,
            "tactics": self.tactics,
            "rounds": self.rounds,
            "reference": self.reference,
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a `state`. Raises KeyError if that lacks one of our strategies or tactics."""
        self.strategies = {name: float(state["strategies"][name]) for name in self.strategies}
        self.tactics = {name: float(state["tactics"][name]) for name in self.tactics}
        self.rounds, self.reference = int(state["rounds"]), float(state["reference"])

    def _draw_strategy(self, biases: Mapping[str, float]) -> str:
        weights = [weight + biases.get(name, 0.0) for name, weight in self.strategies.items()]
        top = max(weights)
        odds = [math.exp((weight - top) / self._temperature) for weight in weights]
        return self._rng.choices(list(self.strategies), odds)[0]

    def _draw_tactic(self, biases: Mapping[str, float]) -> str:
        if self._rng.random() < self._epsilon:
            return self._rng.choice(list(self.tactics))
        return max(self.tactics, key=lambda name: self.tactics[name] + biases.get(name, 0.0))
