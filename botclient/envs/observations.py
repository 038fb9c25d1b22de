"""The fair world as a vector of numbers from -1 to 1. Directions are relative to the view, positive to the left."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from botclient.world.events import DamageTaken, Event
from botclient.world.state import World
from botclient.world.things import FlagState, ItemKind, Player
from botclient.world.vector import Vec3, turn_deg
from characteristics.character import WEAPON_ROLES

ENEMIES, TEAMMATES, WALL_RAYS, FLOOR_RAYS = 3, 2, 16, 4
ITEM_KINDS = (ItemKind.HEALTH, ItemKind.ARMOR, ItemKind.WEAPON, ItemKind.AMMO)
_FAR, _WALL_REACH, _FLOOR_REACH, _FAST, _FINE_DEG, _STALE_MS = 2000.0, 1000.0, 128.0, 640.0, 10.0, 10_000

_PLACE = ("known", "ahead", "left", "distance", "height")
_PLAYER = (*_PLACE, "visible", "age", "fine_yaw", "fine_pitch", "closing", "crossing", "health", "firing")
_OWN = ("alive", "health", "armor", "speed_ahead", "speed_left", "speed_up", "pitch", "on_ground", "reload")
OBSERVATION_NAMES = (
    *_OWN,
    *(f"{what}.{role}" for what in ("holding", "ammo") for role in WEAPON_ROLES),
    *(f"enemy{number}.{name}" for number in range(ENEMIES) for name in _PLAYER),
    *(f"teammate{number}.{name}" for number in range(TEAMMATES) for name in _PLAYER),
    *(f"{what}.{name}" for what in (*(f"{kind}_item" for kind in ITEM_KINDS), "missile") for name in _PLACE),
    *(f"{whose}_flag.{name}" for whose in ("our", "their") for name in (*_PLACE, "home", "carried_by_me")),
    "damage.amount", "damage.ahead", "damage.left",
    *(f"wall{number}" for number in range(WALL_RAYS)),
    *(f"floor{number}" for number in range(FLOOR_RAYS)),
)  # fmt: skip


def observe(world: World, events: Sequence[Event]) -> NDArray[np.float32]:
    me, terrain = world.me, world.terrain
    ahead, eye = Vec3.from_angles(me.yaw_deg), me.eye
    left = ahead.left()

    def place(position: Vec3 | None) -> tuple[float, ...]:
        if position is None:
            return (0.0,) * len(_PLACE)
        offset = position - me.position
        direction = offset.flat().unit()
        return 1.0, direction.dot(ahead), direction.dot(left), offset.length / _FAR, offset.z / _WALL_REACH

    def players(known: Sequence[Player], count: int) -> list[float]:
        values: list[float] = []
        for player in sorted(known, key=lambda each: (not each.visible, math.dist(each.position, eye)))[:count]:
            offset = player.position - eye
            toward = offset.unit()
            values += (
                *place(player.position),
                player.visible,
                (world.time_ms - player.last_sensed_ms) / _STALE_MS,
                turn_deg(me.yaw_deg, offset.yaw_deg) / _FINE_DEG,
                (offset.pitch_deg - me.pitch_deg) / _FINE_DEG,
                -player.velocity.dot(toward) / _FAST,
                player.velocity.dot(toward.left()) / _FAST,
                (player.health + player.armor) / 400,
                player.visible and player.firing,
            )
        return values + [0.0] * (count * len(_PLAYER) - len(values))

    values: list[float] = [me.alive, me.health / 200, me.armor / 200]
    values += (me.velocity.dot(ahead) / _FAST, me.velocity.dot(left) / _FAST, me.velocity.z / _FAST)
    values += (me.pitch_deg / 90, me.on_ground, me.weapon_ready_in_ms / 1500)
    values += [role == me.weapon for role in WEAPON_ROLES]
    values += [me.ammo.get(role, 0) / 200 for role in WEAPON_ROLES]
    values += players([enemy for enemy in world.enemies if enemy.located], ENEMIES)
    values += players([mate for mate in world.teammates if mate.located] if world.mode.has_teams else (), TEAMMATES)
    for position in (*_nearest_items(world), _nearest_missile(world)):
        values += place(position)
    for flag in sorted(world.flags.values(), key=lambda flag: flag.team is not me.team):
        values += (*place(flag.position), flag.state is FlagState.HOME, flag.carrier == me.id)
    values += [0.0] * ((2 - len(world.flags)) * (len(_PLACE) + 2))
    hurts = [event for event in events if isinstance(event, DamageTaken)]
    source = (hurts and hurts[-1].direction) or Vec3(0.0, 0.0, 0.0)
    values += (sum(hurt.amount for hurt in hurts) / 100, source.dot(ahead), source.dot(left))
    for ray in range(WALL_RAYS):
        values.append(terrain.trace(eye, eye + Vec3.from_angles(me.yaw_deg + ray * 360 / WALL_RAYS) * _WALL_REACH)[0])
    for direction in (ahead, left, -ahead, -left):
        values.append(terrain.clearance(me.position, direction, _FLOOR_REACH) / _FLOOR_REACH)
    return np.array(values, np.float32).clip(-1, 1)


def _nearest_items(world: World) -> list[Vec3 | None]:
    here = world.me.position
    found: dict[ItemKind, tuple[float, Vec3 | None]] = dict.fromkeys(ITEM_KINDS, (math.inf, None))
    for item in world.items_by_id.values():
        if item.available and item.kind in found and (distance := math.dist(item.position, here)) < found[item.kind][0]:
            found[item.kind] = distance, item.position
    return [position for _, position in found.values()]


def _nearest_missile(world: World) -> Vec3 | None:
    missile = world.projectiles.where(lambda each: each.owner != world.me.id).nearest()
    return missile.position if missile else None
