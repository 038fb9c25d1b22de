"""Weapon selection after Champandard's Selector: a regression tree predicts each weapon's fitness."""

from collections.abc import Collection, Sequence
from typing import Any

from botclient import Display, MapStarted, ShotFired, ShotResolved, Vec3, World
from brains.notebook import Notebook
from brains.parts import Aiming, WeaponSelector
from brains.weapons.episodes import Episode
from brains.weapons.regression_tree import Features, Moments, RegressionTree

FEATURES = ("weapon", "distance", "health", "ammo", "travel", "constriction")
_LEVELS = ("low", "medium", "high")
_FEELERS = [Vec3.from_angles(yaw_deg) * 400.0 for yaw_deg in range(0, 360, 60)]
_FEEL_INTERVAL_MS = 500
_PAUSE_MS = 700  # a longer pause in firing ends an episode
_BLEND_WEIGHT_S = 20.0  # for each weapon, the most that a new map or opponent inherits


class TreeSelector(WeaponSelector):
    def setup(self) -> None:
        topic = f"weapons.tree/{self.character.name}"
        self.notebook: Notebook[RegressionTree] = Notebook(self.memory, topic, self._blend, self._read, _write)
        self._episodes: list[Episode] = []
        self._constriction, self._felt_ms = "medium", 0

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        tree = self.notebook.page(world, aiming.enemy.id if aiming.enemy else None)
        optimism_s, me = self.settings.tree.optimism_s, world.me
        likings = {name: self.character.preference_for(world.weapons[name].role) for name in weapons}
        favourite = max(likings.values(), default=0.0) or 1.0
        ratings = {}
        for name, liking in likings.items():
            known = tree.predict(self._features(world, name, aiming.distance, me.health, me.ammo[name]))
            # The optimistic start follows the character's taste, which so decides the order of trying, and ties.
            ratings[name] = (known.total + 100 * liking / favourite * optimism_s) / (known.weight + optimism_s)
        return ratings

    def observe(self, world: World) -> None:
        now = world.time_ms
        if not 0 <= now - self._felt_ms < _FEEL_INTERVAL_MS:
            eye = world.me.eye
            room = sum(world.terrain.trace(eye, eye + feeler).fraction for feeler in _FEELERS) / len(_FEELERS)
            self._constriction, self._felt_ms = _LEVELS[(room < 0.7) + (room < 0.45)], now
        for event in world.events:
            if isinstance(event, ShotFired):
                self._note_shot(world, event)
            elif isinstance(event, ShotResolved):
                for episode in self._episodes:
                    if event.shot in episode.in_flight:
                        episode.note(event)
            elif isinstance(event, MapStarted):
                self._episodes.clear()
        for episode in list(self._episodes):
            if not episode.in_flight and (episode is not self._episodes[-1] or self._has_ended(episode, now)):
                self._episodes.remove(episode)
                tree = self.notebook.page_to_change(world, episode.opponent)
                tree.learn(episode.features, episode.fitness(self.settings.tree), episode.seconds)
        self.notebook.save_if_due(now)

    def show(self, world: World, display: Display) -> None:
        for opponent, tree in self.notebook.on_map(world).items():
            display.tree(f"Weapon fitness against {opponent or 'anyone'}", tree.branches())

    def finish(self) -> None:
        self.notebook.save()

    def _note_shot(self, world: World, shot: ShotFired) -> None:
        situation = shot.situation
        enemy = world.players_by_id.get(-1 if situation.target is None else situation.target)
        if enemy is None:
            return
        latest = self._episodes[-1] if self._episodes else None
        goes_on = latest and (latest.features[0], latest.opponent) == (shot.weapon, enemy.id)
        if not latest or not goes_on or self._has_ended(latest, shot.time_ms):
            faces_away = Vec3.from_angles(enemy.yaw_deg).dot(world.me.position - enemy.position) < 0
            features = self._features(world, shot.weapon, situation.distance, situation.health, situation.ammo)
            refire_ms = world.weapons[shot.weapon].refire_ms
            latest = Episode(
                features, enemy.id, shot.time_ms, refire_ms, situation.health, situation.target_health, faces_away
            )
            self._episodes.append(latest)
        latest.last_shot_ms = shot.time_ms
        latest.in_flight.add(shot.shot)

    def _has_ended(self, episode: Episode, now_ms: int) -> bool:
        is_paused = now_ms - episode.last_shot_ms > episode.refire_ms + _PAUSE_MS
        return is_paused or now_ms - episode.started_ms >= self.settings.tree.episode_ms

    def _features(self, world: World, weapon: str, distance: float, health: float, ammo: int) -> Features:
        settings, me, usual = self.settings.tree, world.me, world.weapons[weapon].pickup_ammo
        return (
            weapon,
            "near" if distance < settings.near else "medium" if distance < settings.far else "far",
            "low" if health < settings.low_health else "high",
            _LEVELS[(ammo > usual / 3) + (ammo > usual)],
            "backward" if me.velocity.dot(me.facing) < 0 else "forward",
            self._constriction,
        )

    def _new_tree(self) -> RegressionTree:
        return RegressionTree(FEATURES, self.settings.tree.least_leaf_s, self.settings.tree.least_gain)

    def _blend(self, known: Sequence[RegressionTree]) -> RegressionTree:
        tree, cells = self._new_tree(), [cell for each in known for cell in each.cells.items()]
        seconds: dict[str, float] = {}
        for features, moments in cells:
            seconds[features[0]] = seconds.get(features[0], 0.0) + moments.weight
        for features, moments in cells:
            tree.absorb(features, moments, min(1.0, _BLEND_WEIGHT_S / seconds[features[0]]))
        return tree

    def _read(self, value: dict[str, Any]) -> RegressionTree:
        tree = self._new_tree()
        for features, moments in value["cells"]:
            tree.absorb(tuple(map(str, features)), Moments(*map(float, moments)))
        return tree


def _write(tree: RegressionTree) -> dict[str, Any]:
    cells = [[features, [each.weight, each.total, each.squares]] for features, each in tree.cells.items()]
    return {"features": FEATURES, "cells": cells, "summary": list(tree.lines())}
