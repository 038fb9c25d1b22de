"""Tactical agent personalities: a weight for each action, or for each step from one action to the next."""

import itertools
import math
import random
from collections.abc import Mapping, Sequence
from typing import Self


class Personality:
    """Actions are drawn in proportion to their weights. Those in `fixed` keep theirs when the others are adapted."""

    def __init__(self, weights: Mapping[str, float], fixed: Sequence[str] = ()) -> None:
        if not weights or not all(0 <= weight < math.inf for weight in weights.values()) or set(fixed) - set(weights):
            raise ValueError("a personality needs actions with weights of 0 or more, and can fix only those")
        self.weights = dict(weights)
        self.fixed = tuple(fixed)

    @property
    def vector(self) -> list[float]:
        """The weights that an adapter reads and writes."""
        return [weight for action, weight in self.weights.items() if action not in self.fixed]

    def adapted(self, vector: Sequence[float]) -> Self:
        adaptable = (action for action in self.weights if action not in self.fixed)
        return type(self)(self.weights | dict(zip(adaptable, vector, strict=True)), self.fixed)

    def probabilities(self, previous: str | None = None) -> dict[str, float]:
        total = sum(self.weights.values())
        return {action: weight / total if total else 1 / len(self.weights) for action, weight in self.weights.items()}

    def draw(self, rng: random.Random, previous: str | None = None) -> str:
        chances = self.probabilities(previous)
        return rng.choices(list(chances), list(chances.values()))[0]

    def counted(self, history: Sequence[str]) -> Self:
        """Return the personality of a player that was seen to do these things. One of each is assumed beforehand."""
        shares = {action: (history.count(action) + 1) / (len(history) + len(self.weights)) for action in self.weights}
        return type(self)(shares, self.fixed)


class TemporalPersonality(Personality):
    """Weights are named "a>b", for doing b after a. The next action is drawn by a softmax over the outgoing ones."""

    temperature = 0.25

    @classmethod
    def even(cls, actions: Sequence[str]) -> Self:
        return cls({f"{first}>{second}": 0.5 for first in actions for second in actions})

    def probabilities(self, previous: str | None = None) -> dict[str, float]:
        """With no previous action, all the ways into an action count alike."""
        ways_in: dict[str, list[float]] = {}
        for step, weight in self.weights.items():
            first, _, second = step.partition(">")
            if previous in (None, first):
                ways_in.setdefault(second, []).append(weight)
        return softmax({action: sum(each) / len(each) for action, each in ways_in.items()}, self.temperature)

    def counted(self, history: Sequence[str]) -> Self:
        steps = [f"{first}>{second}" for first, second in itertools.pairwise(history)]
        counts = {step: steps.count(step) + 1 for step in self.weights}
        outgoing = dict.fromkeys((step.partition(">")[0] for step in counts), 0)
        for step, count in counts.items():
            outgoing[step.partition(">")[0]] += count
        return type(self)(
            {step: count / outgoing[step.partition(">")[0]] for step, count in counts.items()}, self.fixed
        )


def softmax(weights: Mapping[str, float], temperature: float) -> dict[str, float]:
    top = max(weights.values())
    powers = {name: math.exp((weight - top) / temperature) for name, weight in weights.items()}
    total = sum(powers.values())
    return {name: power / total for name, power in powers.items()}
