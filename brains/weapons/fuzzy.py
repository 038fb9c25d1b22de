"""Fuzzy logic by the Combs method: each input's sets name an output directly, so rules grow linearly."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

_TABLE_OF_ROLES = "quake3.toml"
_TABLES = Path(__file__).with_name("tables")


class FuzzySet(NamedTuple):
    """A triangle over the values of one input, in that input's unit."""

    lower: float
    """The left foot."""
    peak: float
    """The value that belongs fully."""
    upper: float
    """The right foot."""
    rule: str
    """The name of the output that membership speaks for."""

    def membership(self, value: float) -> float:
        """Return how far a value belongs, from 0 to 1."""
        if value == self.peak:
            return 1.0
        if value <= self.lower or value >= self.upper:
            return 0.0
        foot = self.lower if value < self.peak else self.upper
        return (value - foot) / (self.peak - foot)


Variable = tuple[FuzzySet, ...]
"""The sets of one input, in the order of their peaks."""


def fuzzify(variable: Variable, value: float) -> list[float]:
    """Return the membership in each set. A value beyond the outer peaks counts as that peak."""
    value = min(max(value, variable[0].peak), variable[-1].peak)
    return [each.membership(value) for each in variable]


def infer(outputs: Mapping[str, float], *inputs: tuple[Variable, Sequence[float]]) -> float:
    """Compose by the maximum for each output, then take the mean of the outputs' peaks by membership."""
    strongest: dict[str, float] = {}
    for variable, memberships in inputs:
        for each, membership in zip(variable, memberships, strict=True):
            if membership > strongest.get(each.rule, 0.0):
                strongest[each.rule] = membership
    if not strongest:
        return 0.0
    return sum(outputs[rule] * membership for rule, membership in strongest.items()) / sum(strongest.values())


class WeaponSets(NamedTuple):
    """The fuzzy sets of one weapon."""

    distance: Variable
    """Over the distance to the enemy, in game units."""
    ammo: Variable
    """Over the rounds that are left."""


class FuzzyTable(NamedTuple):
    """The fuzzy sets of one game."""

    outputs: dict[str, float]
    """The fitness, from 0 to 100, that each rule's name stands for."""
    weapons: dict[str, WeaponSets]
    """By the weapon's name."""
    feedback: Variable
    """Over the points of damage a second that a shot did."""
    feedback_outputs: dict[str, float]
    """The perceptron's target, from 0 to 1, that each of those rules stands for."""

    def normalise(self, damage_per_second: float) -> float:
        """Map a shot's feedback to a perceptron's target, from 0 to 1."""
        return infer(self.feedback_outputs, (self.feedback, fuzzify(self.feedback, damage_per_second)))


@cache
def load_table(game: str) -> FuzzyTable:
    """Return a game's table; for a game that has none, the table of the game whose weapons name the roles."""
    path = _TABLES / f"{game}.toml"
    if not path.is_file():
        path = _TABLES / _TABLE_OF_ROLES
    table = tomllib.loads(path.read_text("utf-8"))
    weapons = {}
    for name, row in table["weapons"].items():
        distance = _variable(row.get("distance_peaks", table["distance_peaks"]), row["distance"])
        ammo = _variable(row["ammo_peaks"], row.get("ammo", table["ammo"]))
        weapons[name] = WeaponSets(distance, ammo)
    feedback = table["feedback"]
    names = [str(target) for target in feedback["targets"]]
    targets = dict(zip(names, feedback["targets"], strict=True))
    return FuzzyTable(table["outputs"], weapons, _variable(feedback["peaks"], names), targets)


def _variable(peaks: Sequence[float], rules: Iterable[str]) -> Variable:
    """Each triangle's feet stand at its neighbours' peaks, so memberships add up to 1."""
    feet = [peaks[0], *peaks, peaks[-1]]
    return tuple(FuzzySet(feet[index], feet[index + 1], feet[index + 2], rule) for index, rule in enumerate(rules))
