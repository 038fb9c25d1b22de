"""What an observation can hold besides its usual numbers. Each sense adds its own after those."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.policy import depth, ways
from botclient.policy.observations import FAR, PLACE, View, padded
from botclient.world.objectives import Objective, ObjectiveKind, opposite
from botclient.world.sight import compass
from botclient.world.state import World
from botclient.world.terrain import RUN_SPEED
from botclient.world.things import Item, ItemKind
from botclient.world.vector import Vec3
from characteristics.character import WEAPON_ROLES

CHOSEN_ITEMS = ("red_armor", "yellow_armor", "mega_health", "quad", "rocket", "lightning", "railgun")
POWERUPS = ("quad", "battle_suit", "haste", "invisibility", "regeneration", "flight")
OBJECTIVES = 4
FOOTING_MOVES = 8

# What counts as 1.
_MAP_REACH = 4096.0  # units from the map's origin
_LONG_WAIT_MS = 35_000
_HIGH_SCORE = 50
_ARMFUL = 5
_MANY_LABELS = 10
_WIDE_MISS = 300.0
_LONG_FLIGHT_S = 2.0

_FOOTING_MS = 200
_FOOTING_AHEAD_AND_LEFT = compass(FOOTING_MOVES)
_THREAT = ("known", "away_ahead", "away_left", "miss", "seconds")
_OBJECTIVE = (*PLACE, *ObjectiveKind, "scores_for_us", "ours", "theirs", "active", "health", "carried")


class Sense(NamedTuple):
    names: Sequence[str]
    read: Callable[[World, View], list[float] | NDArray[np.float32]]


def _position(world: World, view: View) -> list[float]:
    yaw_rad = math.radians(world.me.yaw_deg)
    return [*(world.me.position / _MAP_REACH), math.cos(yaw_rad), math.sin(yaw_rad)]


def _timers(world: World, view: View) -> list[float]:
    values: list[float] = []
    for items in _chosen_items(world):
        item = min(items, key=lambda each: (not each.available, each.returns_at_ms), default=None)
        wait_ms = 0 if item is None or item.available else item.returns_at_ms - world.time_ms
        values += [item is not None, bool(item and item.available), bool(item and item.timed), wait_ms / _LONG_WAIT_MS]
    return values


def _score(world: World, view: View) -> list[float]:
    me = world.me
    if world.mode.has_teams:
        ours, theirs = (world.team_scores.get(team, 0) for team in (me.team, opposite(me.team)))
    else:
        ours, theirs = me.score, max((enemy.score for enemy in world.enemies), default=0)
    return [ours / _HIGH_SCORE, theirs / _HIGH_SCORE, (ours - theirs) / _HIGH_SCORE]


def _powerups(world: World, view: View) -> list[float]:
    theirs = next((enemy.powerups for enemy in view.ranked(world.enemies)), frozenset())
    return [*(name in held for held in (world.me.powerups, theirs) for name in POWERUPS), bool(world.me.holdable)]


def _enemy_weapon(world: World, view: View) -> list[float]:
    weapon = next((world.weapons.get(enemy.weapon) for enemy in view.ranked(world.enemies)), None)
    return [weapon is not None and weapon.role == role for role in WEAPON_ROLES]


def _ways(world: World, view: View) -> list[float]:
    health = [item for item in world.items_by_id.values() if item.kind is ItemKind.HEALTH]
    goals = [[item.position for item in items if item.available] for items in (*_chosen_items(world), health)]
    goals.append([enemy.position for enemy in view.ranked(world.enemies)[:1]])
    return [value for places in goals for value in ways.way_to_nearest(world, view, places)]


def _footing(world: World, view: View) -> list[float]:
    motion = world.motion
    ahead = Vec3.from_angles(world.me.yaw_deg)
    moves = _FOOTING_AHEAD_AND_LEFT @ (ahead, ahead.left())
    tracks, hazards = world.terrain.simulate_many(motion, moves, _FOOTING_MS)
    progress = ((tracks[:, -1] - motion.position) * moves).sum(axis=1) / (RUN_SPEED * _FOOTING_MS / 1000)
    return [*progress.tolist(), *hazards.tolist()]


def _threat(world: World, view: View) -> list[float]:
    me = world.me
    passes = []
    for missile in world.projectiles_by_id.values():
        offset, velocity = me.position - missile.position, missile.velocity
        if missile.owner != me.id and offset.dot(velocity) > 0:
            seconds = offset.dot(velocity) / velocity.dot(velocity)
            miss = offset - velocity * seconds
            if miss.length < _WIDE_MISS:
                passes.append((seconds, miss, velocity.flat().unit().left()))
    if not passes:
        return [0.0] * len(_THREAT)
    seconds, miss, across = min(passes)
    away = across if across.dot(miss) >= 0 else -across
    return [1.0, *view.relative(away)[:2], miss.length / _WIDE_MISS, seconds / _LONG_FLIGHT_S]


def _depth(world: World, view: View) -> NDArray[np.float32]:
    image = depth.depth_image(world)
    return np.concatenate([image.depth / FAR, image.labels / np.float32(_MANY_LABELS)], axis=None)


def _objectives(world: World, view: View) -> list[float]:
    def describe(objective: Objective) -> list[float]:
        team = world.me.team
        return [
            *view.place(objective.position),
            *(objective.kind is kind for kind in ObjectiveKind),
            team in objective.scores_for,
            objective.team is team,
            objective.team is opposite(team),
            objective.active,
            objective.health,
            objective.carrier is not None,
        ]

    nearest = sorted(world.objectives, key=lambda each: math.dist(each.position, world.me.position))[:OBJECTIVES]
    values = padded([value for each in nearest for value in describe(each)], OBJECTIVES * len(_OBJECTIVE))
    return [*values, world.me.carrying / _ARMFUL, world.is_warm_up]


def _chosen_items(world: World) -> list[list[Item]]:
    by_name: dict[str, list[Item]] = {name: [] for name in CHOSEN_ITEMS}
    for item in world.items_by_id.values():
        if item.name in by_name:
            by_name[item.name].append(item)
    return list(by_name.values())


def _names(things: Sequence[str], fields: Sequence[str]) -> list[str]:
    return [f"{thing}.{field}" for thing in things for field in fields]


SENSES = {
    "position": Sense(_names(["position"], ("x", "y", "z", "facing_x", "facing_y")), _position),
    "timers": Sense(_names(CHOSEN_ITEMS, ("on_map", "available", "timed", "wait")), _timers),
    "score": Sense(_names(["score"], ("ours", "theirs", "lead")), _score),
    "powerups": Sense([*_names(("powerup", "enemy0.powerup"), POWERUPS), "holdable"], _powerups),
    "enemy_weapon": Sense(_names(["enemy0.holding"], WEAPON_ROLES), _enemy_weapon),
    "ways": Sense(_names([f"way_to.{name}" for name in (*CHOSEN_ITEMS, "health", "enemy0")], ways.WAY), _ways),
    "prizes": Sense(_names([f"prize{number}" for number in range(ways.PRIZES)], ways.PRIZE), ways.prizes),
    "chase": Sense(_names(["chase"], ways.ROUTE), ways.chase),
    "footing": Sense([f"{what}{move}" for what in ("progress", "hazard") for move in range(FOOTING_MOVES)], _footing),
    "threat": Sense(_names(["threat"], _THREAT), _threat),
    "objectives": Sense(
        [*_names([f"objective{number}" for number in range(OBJECTIVES)], _OBJECTIVE), "carrying", "warm_up"],
        _objectives,
    ),
    "depth": Sense(
        [f"{what}{pixel}" for what in ("depth", "label") for pixel in range(depth.WIDTH * depth.HEIGHT)], _depth
    ),
}
