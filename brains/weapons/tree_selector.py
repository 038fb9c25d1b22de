"""Weapon selection after Champandard's Selector: a regression tree predicts each weapon's fitness."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from botclient import Character, Display, MapStarted, Memory, Player, ShotFired, ShotResolved, Vec3, World
from brains.game_time import is_recent
from brains.opponent_models import OpponentModels
from brains.parts import Aiming, WeaponSelector
from brains.weapons.fight_episodes import TOP_FITNESS, Episode
from brains.weapons.regression_tree import Features, Moments, RegressionTree
from brains.weapons.settings import TreeSettings

FEATURES = ("weapon", "distance", "health", "ammo", "travel", "constriction")
"""The names of what the tree may split on."""

_RAY_LENGTH = 400.0
_RAYS = [Vec3.from_angles(yaw_deg) * _RAY_LENGTH for yaw_deg in range(0, 360, 60)]
_RAY_INTERVAL_MS = 500
_CRAMPED_SHARE = 0.45  # of the rays' length that is free
_OPEN_SHARE = 0.7
_LOW_AMMO_DIVISOR = 3  # of what a weapon comes with
_PAUSE_MS = 700  # a longer pause in firing ends an episode
_BLEND_WEIGHT_S = 20.0  # for each weapon, the most that a new map or opponent inherits


class TreeSelector(WeaponSelector):
    """Rates weapons by how they have done in similar situations, and tries the untried."""

    settings: TreeSettings
    """Its own."""

    def __init__(self, settings: TreeSettings, character: Character, memory: Memory) -> None:
        self.settings = settings
        self.character = character
        topic = f"weapons.tree/{character.name}"
        self.models: OpponentModels[RegressionTree] = OpponentModels(
            memory, topic, blend=self._blend, read=self._read, write=_write, recall=settings.learn
        )
        """A tree for each map and opponent."""
        self._episodes: list[Episode] = []
        self._constriction = "medium"
        self._measured_ms = 0
        self.setup()

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        """Return the fitness to be expected of each weapon, from 0 to 100."""
        tree = self.models.model_for(world, aiming.enemy.id if aiming.enemy else None)
        optimism_s, me = self.settings.optimism_s, world.me
        preferences = {name: self.character.preference_for(world.weapons[name].role) for name in weapons}
        top_preference = max(preferences.values(), default=0.0) or 1.0
        ratings = {}
        for name, preference in preferences.items():
            known = tree.predict(self._features(world, name, aiming.distance, me.health, me.ammo[name]))
            # The optimistic start follows the character's taste, which so decides the order of trying, and ties.
            assumed_fitness = TOP_FITNESS * preference / top_preference
            ratings[name] = (known.total + assumed_fitness * optimism_s) / (known.weight + optimism_s)
        return ratings

    def observe(self, world: World) -> None:
        """Group shots into episodes, and learn from each that is over."""
        if not is_recent(world, self._measured_ms, _RAY_INTERVAL_MS):
            self._constriction = _constriction(world)
            self._measured_ms = world.time_ms
        if not self.settings.learn:
            return
        for event in world.events:
            if isinstance(event, ShotFired):
                self._note_shot(world, event)
            elif isinstance(event, ShotResolved):
                self._note_outcome(event)
            elif isinstance(event, MapStarted):
                self._episodes.clear()
        self._learn(world)
        self.models.save_if_due(world)

    def show(self, world: World, display: Display) -> None:
        """Publish the tree for each opponent."""
        for opponent, tree in self.models.on_map(world).items():
            display.tree(f"Weapon fitness against {opponent or 'anyone'}", tree.branches())

    def finish(self) -> None:
        """Store the trees."""
        self.models.save()

    def _note_shot(self, world: World, shot: ShotFired) -> None:
        target = shot.situation.target
        if target not in world.players_by_id:
            return
        if not self._continues_episode(shot):
            self._episodes.append(self._begin_episode(world, shot, world.players_by_id[target]))
        episode = self._episodes[-1]
        episode.last_shot_ms = shot.time_ms
        episode.in_flight.add(shot.shot)

    def _continues_episode(self, shot: ShotFired) -> bool:
        if not self._episodes:
            return False
        latest = self._episodes[-1]
        is_same_fight = latest.weapon == shot.weapon and latest.opponent == shot.situation.target
        return is_same_fight and not self._has_ended(latest, shot.time_ms)

    def _begin_episode(self, world: World, shot: ShotFired, enemy: Player) -> Episode:
        situation = shot.situation
        return Episode(
            features=self._features(world, shot.weapon, situation.distance, situation.health, situation.ammo),
            opponent=enemy.id,
            started_ms=shot.time_ms,
            refire_ms=world.weapons[shot.weapon].refire_ms,
            own_health=situation.health,
            enemy_health=situation.target_health,
            enemy_faces_away=Vec3.from_angles(enemy.yaw_deg).dot(world.me.position - enemy.position) < 0,
        )

    def _note_outcome(self, shot: ShotResolved) -> None:
        for episode in self._episodes:
            if shot.shot in episode.in_flight:
                episode.note(shot)

    def _learn(self, world: World) -> None:
        for episode in list(self._episodes):
            may_go_on = episode is self._episodes[-1] and not self._has_ended(episode, world.time_ms)
            if episode.in_flight or may_go_on:
                continue
            self._episodes.remove(episode)
            tree = self.models.model_to_train(world, episode.opponent)
            tree.learn(episode.features, episode.fitness(self.settings), episode.seconds)

    def _has_ended(self, episode: Episode, now_ms: int) -> bool:
        is_paused = now_ms - episode.last_shot_ms > episode.refire_ms + _PAUSE_MS
        return is_paused or now_ms - episode.started_ms >= self.settings.episode_ms

    def _features(self, world: World, weapon: str, distance: float, health: float, ammo: int) -> Features:
        return (
            weapon,
            self._distance_level(distance),
            "low" if health < self.settings.low_health else "high",
            _ammo_level(ammo, world.weapons[weapon].pickup_ammo),
            "backward" if world.me.velocity.dot(world.me.facing) < 0 else "forward",
            self._constriction,
        )

    def _distance_level(self, distance: float) -> str:
        if distance < self.settings.near:
            return "near"
        return "medium" if distance < self.settings.far else "far"

    def _new_tree(self) -> RegressionTree:
        return RegressionTree(FEATURES, self.settings.least_leaf_s, self.settings.least_gain)

    def _blend(self, known: Sequence[RegressionTree]) -> RegressionTree:
        cells = [cell for each in known for cell in each.cells.items()]
        seconds_by_weapon: defaultdict[str, float] = defaultdict(float)
        for (weapon, *_), moments in cells:
            seconds_by_weapon[weapon] += moments.weight
        tree = self._new_tree()
        for features, moments in cells:
            weapon = features[0]
            tree.absorb(features, moments, min(1.0, _BLEND_WEIGHT_S / seconds_by_weapon[weapon]))
        return tree

    def _read(self, value: dict[str, Any]) -> RegressionTree:
        tree = self._new_tree()
        for features, moments in value["cells"]:
            tree.absorb(tuple(map(str, features)), Moments(*map(float, moments)))
        return tree


def _constriction(world: World) -> str:
    """Tell how closely walls surround us."""
    eye = world.me.eye
    free_share = sum(world.terrain.trace(eye, eye + ray).fraction for ray in _RAYS) / len(_RAYS)
    if free_share < _CRAMPED_SHARE:
        return "high"
    return "medium" if free_share < _OPEN_SHARE else "low"


def _ammo_level(ammo: int, pickup_ammo: int) -> str:
    if ammo > pickup_ammo:
        return "high"
    return "medium" if ammo > pickup_ammo / _LOW_AMMO_DIVISOR else "low"


def _write(tree: RegressionTree) -> dict[str, Any]:
    cells = [[features, [each.weight, each.total, each.squares]] for features, each in tree.cells.items()]
    return {"features": FEATURES, "cells": cells, "summary": list(tree.lines())}
