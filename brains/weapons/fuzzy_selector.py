"""Weapon selection after El Rhalibi and Merabti: fuzzy fitness x a perceptron that learns x preference."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from botclient import Display, ShotResolved, World
from brains.notebook import Notebook
from brains.parts import Aiming, WeaponSelector
from brains.weapons.fuzzy import fuzzify, infer, load_table
from brains.weapons.perceptron import Perceptron

INPUTS = (
    "close", "medium", "far", "very far", "no ammo", "some ammo", "enough ammo", "much ammo",
    "health", "visible", "hidden", "above", "below", "aggression",
)  # fmt: skip
INPUT_GROUPS = 6
_FIGHT_GAP_MS = 3000  # after a longer pause between impacts, it is a new fight
_DISTANCE_STEP = 16  # fuzzy results are remembered for distances this far apart

Perceptrons = dict[str, Perceptron]


@lru_cache(maxsize=4096)
def _assess(game: str, weapon: str, distance_steps: int, ammo: int) -> tuple[float, tuple[float, ...]]:
    """Return the fuzzy fitness, and the memberships that are also the perceptron's first eight inputs."""
    table = load_table(game)
    sets = table.weapons[weapon]
    by_distance, by_ammo = fuzzify(sets.distance, distance_steps * _DISTANCE_STEP), fuzzify(sets.ammo, ammo)
    return infer(table.outputs, (sets.distance, by_distance), (sets.ammo, by_ammo)), (*by_distance, *by_ammo)


class FuzzySelector(WeaponSelector):
    def setup(self) -> None:
        topic = f"weapons.fuzzy/{self.character.name}"
        self.notebook: Notebook[Perceptrons] = Notebook(self.memory, topic, _blend, _read, _write)
        self._untrained = Perceptron([self.settings.fuzzy.initial_weight] * len(INPUTS), INPUT_GROUPS)
        self._last_impact: tuple[int | None, str, int] = None, "", 0

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        perceptrons = self.notebook.page(world, aiming.enemy.id if aiming.enemy else None)
        common = self._common_inputs(world.me.health, aiming.visible, aiming.height)
        steps, ratings = round(aiming.distance / _DISTANCE_STEP), {}
        for name in weapons:
            fitness, memberships = _assess(world.game, name, steps, world.me.ammo[name])
            learned = max(0.0, perceptrons.get(name, self._untrained).output(memberships + common))
            ratings[name] = fitness * learned * self.character.preference_for(world.weapons[name].role)
        return ratings

    def observe(self, world: World) -> None:
        for shot in world.events_of(ShotResolved):
            if shot.situation.target is not None:
                self._learn(world, shot)
        self.notebook.save_if_due(world.time_ms)

    def show(self, world: World, display: Display) -> None:
        for weapon, perceptron in _blend(list(self.notebook.on_map(world).values())).items():
            weights = dict(zip(INPUTS, perceptron.weights.tolist(), strict=True))
            display.series("Perceptron weights, mean over opponents", weights, panel=weapon)

    def finish(self) -> None:
        self.notebook.save()

    def _learn(self, world: World, shot: ShotResolved) -> None:
        situation, settings = shot.situation, self.settings.fuzzy
        target, weapon, impact_ms = self._last_impact
        self._last_impact = situation.target, shot.weapon, shot.time_ms
        is_same_fight = (target, weapon) == (situation.target, shot.weapon) and shot.time_ms - impact_ms < _FIGHT_GAP_MS
        interval_ms = max(shot.time_ms - impact_ms if is_same_fight else 0, world.weapons[shot.weapon].refire_ms)
        feedback = (shot.damage - shot.self_damage + settings.kill_bonus * shot.killed) / (interval_ms / 1000)

        _, memberships = _assess(world.game, shot.weapon, round(situation.distance / _DISTANCE_STEP), situation.ammo)
        inputs = memberships + self._common_inputs(situation.health, situation.target_visible, situation.height)
        perceptrons = self.notebook.page_to_change(world, situation.target)
        if shot.weapon not in perceptrons:
            perceptrons[shot.weapon] = Perceptron(self._untrained.weights, INPUT_GROUPS)
        perceptrons[shot.weapon].train(inputs, load_table(world.game).normalise(feedback), settings.rate)

    def _common_inputs(self, health: float, visible: bool, height: float) -> tuple[float, ...]:
        above = float(height > 0)
        return (
            min(max(health, 0) / 100, 1.0),
            float(visible),
            1.0 - visible,
            above,
            1 - above,
            self.character.aggression,
        )


def _blend(known: Sequence[Perceptrons]) -> Perceptrons:
    names = {name for perceptrons in known for name in perceptrons}
    means = {name: np.mean([each[name].weights for each in known if name in each], axis=0) for name in sorted(names)}
    return {name: Perceptron(weights, INPUT_GROUPS) for name, weights in means.items()}


def _read(value: dict[str, Any]) -> Perceptrons:
    perceptrons = {name: Perceptron(weights, INPUT_GROUPS) for name, weights in dict(value["weights"]).items()}
    if any(
        each.weights.shape != (len(INPUTS),) or not np.isfinite(each.weights).all() for each in perceptrons.values()
    ):
        raise ValueError(f"a perceptron has {len(INPUTS)} finite weights")
    return perceptrons


def _write(perceptrons: Perceptrons) -> dict[str, Any]:
    weights = {name: each.weights.round(5).tolist() for name, each in sorted(perceptrons.items())}
    summary = [
        f"{name}: " + ", ".join(f"{label} {weight:.2f}" for label, weight in zip(INPUTS, row, strict=True))
        for name, row in weights.items()
    ]
    return {"inputs": INPUTS, "weights": weights, "summary": summary}
