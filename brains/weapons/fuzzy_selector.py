"""Weapon selection after El Rhalibi and Merabti: fuzzy fitness x a perceptron that learns x preference."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from botclient import Character, Display, Memory, ShotResolved, World
from brains.opponent_models import OpponentModels
from brains.parts import Aiming, WeaponSelector
from brains.weapons.fuzzy import fuzzify, infer, load_table
from brains.weapons.perceptron import Perceptron
from brains.weapons.settings import FuzzySettings

INPUTS = (
    "close", "medium", "far", "very far", "no ammo", "some ammo", "enough ammo", "much ammo",
    "health", "visible", "hidden", "above", "below", "aggression",
)  # fmt: skip
"""The names of a perceptron's inputs, each from 0 to 1."""
_INPUT_GROUPS = 6  # distance, ammunition, health, visibility, height and aggression
_FULL_HEALTH = 100
_FIGHT_GAP_MS = 3000  # after a longer pause between impacts, it is a new fight
_DISTANCE_STEP = 16  # fuzzy results are remembered for distances this far apart
_STORED_DECIMALS = 5

_Perceptrons = dict[str, Perceptron]  # by weapon


class FuzzySelector(WeaponSelector):
    """Rates weapons by fuzzy rules on distance and ammunition, and learns from each shot how well they really do."""

    settings: FuzzySettings
    """Its own."""

    def __init__(self, settings: FuzzySettings, character: Character, memory: Memory) -> None:
        self.settings = settings
        self.character = character
        topic = f"weapons.fuzzy/{character.name}"
        self.models: OpponentModels[_Perceptrons] = OpponentModels(
            memory, topic, blend=_blend, read=_read, write=_write, recall=settings.learn
        )
        """A perceptron for each weapon, for each map and opponent."""
        self._untrained = Perceptron([settings.initial_weight] * len(INPUTS), _INPUT_GROUPS)
        self._last_shot: ShotResolved | None = None
        self.setup()

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        """Return for each weapon its fuzzy fitness, times what was learned, times the character's preference."""
        perceptrons = self.models.model_for(world, aiming.enemy.id if aiming.enemy else None)
        common_inputs = self._common_inputs(world.me.health, aiming.visible, aiming.height)
        distance_steps = round(aiming.distance / _DISTANCE_STEP)
        ratings = {}
        for name in weapons:
            role = world.weapons[name].role
            fitness, memberships = _assess(world.game, name, role, distance_steps, world.me.ammo[name])
            perceptron = perceptrons.get(name, self._untrained)
            learned = max(0.0, perceptron.output(memberships + common_inputs))
            ratings[name] = fitness * learned * self.character.preference_for(role)
        return ratings

    def observe(self, world: World) -> None:
        """Learn from each shot at an enemy that has hit or missed."""
        for shot in world.events_of(ShotResolved):
            if self.settings.learn and shot.situation.target is not None:
                self._learn(world, shot)
                self._last_shot = shot
        self.models.save_if_due(world)

    def show(self, world: World, display: Display) -> None:
        """Plot each weapon's weights."""
        for weapon, perceptron in _blend(list(self.models.on_map(world).values())).items():
            weights = dict(zip(INPUTS, perceptron.weights.tolist(), strict=True))
            display.series("Perceptron weights, mean over opponents", weights, panel=weapon)

    def finish(self) -> None:
        """Store the weights."""
        self.models.save()

    def _learn(self, world: World, shot: ShotResolved) -> None:
        situation = shot.situation
        gain = shot.damage - shot.self_damage + self.settings.kill_bonus * shot.killed
        gain_per_second = gain / (self._time_spent_ms(world, shot) / 1000)

        role, distance_steps = world.weapons[shot.weapon].role, round(situation.distance / _DISTANCE_STEP)
        _, memberships = _assess(world.game, shot.weapon, role, distance_steps, situation.ammo)
        inputs = memberships + self._common_inputs(situation.health, situation.target_visible, situation.height)
        perceptrons = self.models.model_to_train(world, situation.target)
        if shot.weapon not in perceptrons:
            perceptrons[shot.weapon] = Perceptron(self._untrained.weights, _INPUT_GROUPS)
        perceptrons[shot.weapon].train(inputs, load_table(world.game).normalise(gain_per_second), self.settings.rate)

    def _time_spent_ms(self, world: World, shot: ShotResolved) -> int:
        """Return the time since the last impact in the same fight, and at least the weapon's own between shots."""
        refire_ms, last = world.weapons[shot.weapon].refire_ms, self._last_shot
        if last is None or last.weapon != shot.weapon or last.situation.target != shot.situation.target:
            return refire_ms
        gap_ms = shot.time_ms - last.time_ms
        return max(gap_ms, refire_ms) if gap_ms < _FIGHT_GAP_MS else refire_ms

    def _common_inputs(self, health: float, visible: bool, height: float) -> tuple[float, ...]:
        """Return the inputs that are the same for every weapon: the last six."""
        health_share = min(max(health, 0) / _FULL_HEALTH, 1.0)
        above = float(height > 0)
        return health_share, float(visible), 1.0 - visible, above, 1 - above, self.character.aggression


@lru_cache(maxsize=4096)
def _assess(game: str, weapon: str, role: str, distance_steps: int, ammo: int) -> tuple[float, tuple[float, ...]]:
    """Return the fuzzy fitness, and the memberships that are also the perceptron's first eight inputs."""
    table = load_table(game)
    sets = table.weapons.get(weapon) or table.weapons[role]
    by_distance = fuzzify(sets.distance, distance_steps * _DISTANCE_STEP)
    by_ammo = fuzzify(sets.ammo, ammo)
    fitness = infer(table.outputs, (sets.distance, by_distance), (sets.ammo, by_ammo))
    return fitness, (*by_distance, *by_ammo)


def _blend(known: Sequence[_Perceptrons]) -> _Perceptrons:
    blended = {}
    for name in sorted(set[str]().union(*known)):
        weights = [perceptrons[name].weights for perceptrons in known if name in perceptrons]
        blended[name] = Perceptron(np.mean(weights, axis=0), _INPUT_GROUPS)
    return blended


def _read(value: dict[str, Any]) -> _Perceptrons:
    perceptrons = {name: Perceptron(weights, _INPUT_GROUPS) for name, weights in dict(value["weights"]).items()}
    for perceptron in perceptrons.values():
        if perceptron.weights.shape != (len(INPUTS),) or not np.isfinite(perceptron.weights).all():
            raise ValueError(f"a perceptron has {len(INPUTS)} finite weights")
    return perceptrons


def _write(perceptrons: _Perceptrons) -> dict[str, Any]:
    weights = {name: each.weights.round(_STORED_DECIMALS).tolist() for name, each in sorted(perceptrons.items())}
    summary = []
    for name, row in weights.items():
        labelled = (f"{label} {weight:.2f}" for label, weight in zip(INPUTS, row, strict=True))
        summary.append(f"{name}: {', '.join(labelled)}")
    return {"inputs": INPUTS, "weights": weights, "summary": summary}
