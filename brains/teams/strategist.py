"""A strategic agent personality: one member of a chain of command, which learns its strategies and its tactics."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

_NO_BEND: Mapping[str, float] = {}


class Decision(NamedTuple):
    strategy: str  # the order for those below
    tactic: str  # what it does itself


class Strategist:
    """`injection[order]` adds to the weights of the strategies and tactics that it names, for one decision only.

    Pass a commander's `strategy` to its squad leaders as their order, and theirs to the members.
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
        self.tactics = dict.fromkeys(tactics, 0.0)
        self.rounds = 0
        self.reference = 0.0
        """The mean reward so far."""
        self.decision: Decision | None = None
        self._injection = injection or {}
        self._rng = rng or random.Random(0)
        self._temperature, self._epsilon = temperature, epsilon
        self._strategy_step, self._tactic_step = strategy_step, tactic_step

    def decide(self, order: str | None = None) -> Decision:
        """Draw a strategy by softmax, and a tactic epsilon-greedily."""
        bend, rng = self._injection.get(order or "", _NO_BEND).get, self._rng
        weights = [weight + bend(name, 0.0) for name, weight in self.strategies.items()]
        top = max(weights)
        strategy = rng.choices(list(self.strategies), [math.exp((each - top) / self._temperature) for each in weights])[
            0
        ]
        if rng.random() < self._epsilon:
            tactic = rng.choice(list(self.tactics))
        else:
            tactic = max(self.tactics, key=lambda name: self.tactics[name] + bend(name, 0.0))
        self.decision = Decision(strategy, tactic)
        return self.decision

    def reinforce(self, reward: float) -> None:
        """Move the weights of what was used by how far the reward lies from the usual."""
        if self.decision is None:
            return
        self.strategies[self.decision.strategy] += self._strategy_step * (reward - self.reference)
        self.tactics[self.decision.tactic] += self._tactic_step * (reward - self.reference)
        self.decision, self.rounds = None, self.rounds + 1
        self.reference += (reward - self.reference) / self.rounds

    def state(self) -> dict[str, Any]:
        return {
            "strategies": self.strategies,
            "tactics": self.tactics,
            "rounds": self.rounds,
            "reference": self.reference,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.strategies = {name: float(state["strategies"][name]) for name in self.strategies}
        self.tactics = {name: float(state["tactics"][name]) for name in self.tactics}
        self.rounds, self.reference = int(state["rounds"]), float(state["reference"])
