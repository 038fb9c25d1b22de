"""Tactical agent personalities: a weight for each action, or for each step from one action to the next."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Self

EVEN_WEIGHT = 0.5
"""The weight of every action in a personality that has no leaning."""


class Personality:
    """How often a player does each of its actions: they are drawn in proportion to their weights.

    Raises ValueError if there are no weights, one is negative, or `fixed` names an unknown action.
    """

    def __init__(self, weights: Mapping[str, float], fixed: Sequence[str] = ()) -> None:
        are_valid = all(0 <= weight < math.inf for weight in weights.values())
        if not weights or not are_valid or not set(fixed).issubset(weights):
            raise ValueError("a personality needs actions with weights of 0 or more, and can fix only those")
        self.weights = dict(weights)
        """By action; each is 0 or more."""
        self.fixed = tuple(fixed)
        """The actions that keep their weights when the others are adapted."""

    @property
    def vector(self) -> list[float]:
        """The weights that an adapter reads and writes."""
        return [weight for action, weight in self.weights.items() if action not in self.fixed]

    def adapted(self, vector: Sequence[float]) -> Self:
        """Return a personality with this `vector` in place of our own."""
        adaptable = (action for action in self.weights if action not in self.fixed)
        return type(self)(self.weights | dict(zip(adaptable, vector, strict=True)), self.fixed)

    def probabilities(self, previous: str | None = None) -> dict[str, float]:
        """Return the chance of each action. Here the `previous` one makes no difference."""
        total = sum(self.weights.values())
        if not total:
            return dict.fromkeys(self.weights, 1 / len(self.weights))
        return {action: weight / total for action, weight in self.weights.items()}

    def draw(self, rng: random.Random, previous: str | None = None) -> str:
        """Draw the action that follows `previous`."""
        chances = self.probabilities(previous)
        return rng.choices(list(chances), list(chances.values()))[0]

    def counted(self, history: Sequence[str]) -> Self:
        """Return the personality of a player that was seen to do these things. One of each is assumed beforehand."""
        shares = {action: (history.count(action) + 1) / (len(history) + len(self.weights)) for action in self.weights}
        return type(self)(shares, self.fixed)


class TemporalPersonality(Personality):
    """A personality in which each action depends on the one before.

    Weights are named "a>b", for doing b after a. The next action is drawn by a softmax over the outgoing ones.
    """

    temperature = 0.25
    """Of the softmax. The higher, the more even the draw."""

    @classmethod
    def even(cls, actions: Sequence[str]) -> Self:
        """Return a personality in which every step between these actions is as likely as any other."""
        return cls({f"{first}>{second}": EVEN_WEIGHT for first in actions for second in actions})

    def probabilities(self, previous: str | None = None) -> dict[str, float]:
        """Return the chance of each action after `previous`. With None, all the ways into an action count alike."""
        ways_in: dict[str, list[float]] = {}
        for step, weight in self.weights.items():
            first, _, second = step.partition(">")
            if previous in (None, first):
                ways_in.setdefault(second, []).append(weight)
        return _softmax({action: sum(each) / len(each) for action, each in ways_in.items()}, self.temperature)

    def counted(self, history: Sequence[str]) -> Self:
        """Return the personality of a player that was seen to do these things, in this order."""
        steps = [f"{first}>{second}" for first, second in itertools.pairwise(history)]
        counts = {step: steps.count(step) + 1 for step in self.weights}
        outgoing: Counter[str] = Counter()
        for step, count in counts.items():
            outgoing[_first_action(step)] += count
        shares = {step: count / outgoing[_first_action(step)] for step, count in counts.items()}
        return type(self)(shares, self.fixed)


def _first_action(step: str) -> str:
    return step.partition(">")[0]


def _softmax(weights: Mapping[str, float], temperature: float) -> dict[str, float]:
    top = max(weights.values())
    powers = {name: math.exp((weight - top) / temperature) for name, weight in weights.items()}
    total = sum(powers.values())
    return {name: power / total for name, power in powers.items()}
