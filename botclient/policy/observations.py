"""The fair world as a vector of numbers from -1 to 1. Directions are relative to the view, positive to the left."""

import math
import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from botclient.world.events import DamageTaken, Event
from botclient.world.sight import Feelers, room_around
from botclient.world.state import World
from botclient.world.things import FlagState, ItemKind, Player
from botclient.world.vector import ZERO, Vec3, turn_deg
from characteristics.character import WEAPON_ROLES

ENEMIES, TEAMMATES, WALL_RAYS, FLOOR_RAYS = 3, 2, 16, 4
ITEM_KINDS = (ItemKind.HEALTH, ItemKind.ARMOR, ItemKind.WEAPON, ItemKind.AMMO)

# What counts as 1 in an observation.
FAR = 2000.0  # units
WALL_REACH = 1000.0  # units; also for heights
_FLOOR_REACH = 128.0  # units
_FAST = 640.0  # units a second
_FINE_DEG = 10.0
_STEEPEST_DEG = 90
_STALE_MS = 10_000
_LONGEST_RELOAD_MS = 1500
_FULL = 200  # health, armour or ammo
_HEAVY_DAMAGE = 100

_FEELERS = Feelers(WALL_RAYS, WALL_REACH, FLOOR_RAYS, _FLOOR_REACH)

PLACE = ("known", "ahead", "left", "distance", "height")
_PLAYER = (*PLACE, "visible", "age", "fine_yaw", "fine_pitch", "closing", "crossing", "health", "firing")
_FLAG = (*PLACE, "home", "carried_by_me")
_OWN = ("alive", "health", "armor", "speed_ahead", "speed_left", "speed_up", "pitch", "on_ground", "reload")
OBSERVATION_NAMES = (
    *_OWN,
    *(f"{what}.{role}" for what in ("holding", "ammo") for role in WEAPON_ROLES),
    *(f"enemy{number}.{name}" for number in range(ENEMIES) for name in _PLAYER),
    *(f"teammate{number}.{name}" for number in range(TEAMMATES) for name in _PLAYER),
    *(f"{what}.{name}" for what in (*(f"{kind}_item" for kind in ITEM_KINDS), "missile") for name in PLACE),
    *(f"{whose}_flag.{name}" for whose in ("our", "their") for name in _FLAG),
    "damage.amount", "damage.ahead", "damage.left",
    *(f"wall{number}" for number in range(WALL_RAYS)),
    *(f"floor{number}" for number in range(FLOOR_RAYS)),
)  # fmt: skip
"""The name of each number of an observation, in order."""

_NUMBERS = struct.Struct(f"{len(OBSERVATION_NAMES)}f")
_NONE_NEAR = dict.fromkeys(ItemKind, math.inf)
_NOWHERE = (0.0,) * len(PLACE)


def observe(world: World, events: Sequence[Event]) -> NDArray[np.float32]:
    """Return the numbers that `OBSERVATION_NAMES` names. `events` are those since the last observation."""
    view = View(world)
    values = view.own_state()
    values += view.players(world.enemies, ENEMIES)
    values += view.players(world.teammates if world.mode.has_teams else (), TEAMMATES)
    for position in (*_nearest_items(world), _nearest_missile(world)):
        values += view.place(position)
    values += view.flags()
    values += view.damage(events)
    values += room_around(world.terrain, world.me, _FEELERS).tolist()
    return np.minimum(np.maximum(np.frombuffer(_NUMBERS.pack(*values), np.float32), -1), 1)  # quicker than `clip`


class View:
    """Turns the parts of a world into numbers, as seen from where the agent stands and faces."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._me = world.me
        yaw_rad = math.radians(world.me.yaw_deg)
        self._cosine, self._sine = math.cos(yaw_rad), math.sin(yaw_rad)

    def relative(self, direction: Vec3) -> tuple[float, float, float]:
        """Return its parts ahead, to the left and up."""
        x, y, z = direction
        return x * self._cosine + y * self._sine, y * self._cosine - x * self._sine, z

    def own_state(self) -> list[float]:
        me = self._me
        ahead, left, up = self.relative(me.velocity)
        return [
            me.alive,
            me.health / _FULL,
            me.armor / _FULL,
            ahead / _FAST,
            left / _FAST,
            up / _FAST,
            me.pitch_deg / _STEEPEST_DEG,
            me.on_ground,
            me.weapon_ready_in_ms / _LONGEST_RELOAD_MS,
            *_arms(me.weapon, *map(me.ammo.get, WEAPON_ROLES)),
        ]

    def place(self, position: Vec3 | None) -> Sequence[float]:
        if position is None:
            return _NOWHERE
        here = self._me.position
        x, y, z = position[0] - here[0], position[1] - here[1], position[2] - here[2]
        level = math.hypot(x, y)
        ahead, left = x * self._cosine + y * self._sine, y * self._cosine - x * self._sine
        return 1.0, ahead / (level or 1.0), left / (level or 1.0), math.hypot(level, z) / FAR, z / WALL_REACH

    def ranked(self, players: Iterable[Player]) -> list[Player]:
        """Return those whose place is known: the visible first, and then the nearest."""
        located = [player for player in players if player.located]
        if len(located) > 1:
            eye = self._me.eye
            located.sort(key=lambda player: (not player.visible, math.dist(player.position, eye)))
        return located

    def players(self, players: Sequence[Player], count: int) -> list[float]:
        values: list[float] = []
        for player in self.ranked(players)[:count] if players else ():
            values += self._player(player)
        return padded(values, count * len(_PLAYER))

    def flags(self) -> list[float]:
        values: list[float] = []
        if flags := self._world.flags:
            for flag in sorted(flags.values(), key=lambda flag: flag.team is not self._me.team):
                values += (*self.place(flag.position), flag.state is FlagState.HOME, flag.carrier == self._me.id)
        return padded(values, 2 * len(_FLAG))

    def damage(self, events: Sequence[Event]) -> tuple[float, float, float]:
        amount, source = 0, None
        for event in events:
            if isinstance(event, DamageTaken):
                amount, source = amount + event.amount, event.direction
        ahead, left, _ = self.relative(source) if source else ZERO
        return amount / _HEAVY_DAMAGE, ahead, left

    def _player(self, player: Player) -> list[float]:
        me, (speed_x, speed_y, speed_z) = self._me, player.velocity
        x, y, z = player.position - me.eye
        distance = math.hypot(x, y, z) or 1.0
        return [
            *self.place(player.position),
            player.visible,
            (self._world.time_ms - player.last_sensed_ms) / _STALE_MS,
            turn_deg(me.yaw_deg, math.degrees(math.atan2(y, x))) / _FINE_DEG,
            (math.degrees(math.atan2(z, math.hypot(x, y))) - me.pitch_deg) / _FINE_DEG,
            -(speed_x * x + speed_y * y + speed_z * z) / distance / _FAST,
            (speed_y * x - speed_x * y) / distance / _FAST,
            (player.health + player.armor) / (2 * _FULL),
            player.visible and player.firing,
        ]


@lru_cache(maxsize=256)
def _arms(weapon: str, *ammo: int | None) -> tuple[float, ...]:
    return *[role == weapon for role in WEAPON_ROLES], *[(rounds or 0) / _FULL for rounds in ammo]


def padded(values: list[float], length: int) -> list[float]:
    return values + [0.0] * (length - len(values))


def _nearest_items(world: World) -> Iterable[Vec3 | None]:
    """Return where the nearest available item of each of ITEM_KINDS is."""
    here, least_distances = world.me.position, _NONE_NEAR.copy()
    nearest: dict[ItemKind, Vec3] = {}
    for item in world.items_by_id.values():
        if item.available and (distance := math.dist(item.position, here)) < least_distances[item.kind]:
            nearest[item.kind], least_distances[item.kind] = item.position, distance
    return map(nearest.get, ITEM_KINDS)


def _nearest_missile(world: World) -> Vec3 | None:
    if not world.projectiles_by_id:
        return None
    missile = world.projectiles.where(lambda each: each.owner != world.me.id).nearest()
    return missile.position if missile else None
