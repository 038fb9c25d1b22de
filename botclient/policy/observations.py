"""The fair world as a vector of numbers from -1 to 1. Directions are relative to the view, positive to the left."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from botclient.world.events import DamageTaken, Event
from botclient.world.sight import compass, fractions_seen
from botclient.world.state import World
from botclient.world.things import FlagState, ItemKind, Player
from botclient.world.vector import Vec3, turn_deg
from characteristics.character import WEAPON_ROLES

ENEMIES, TEAMMATES, WALL_RAYS, FLOOR_RAYS = 3, 2, 16, 4
ITEM_KINDS = (ItemKind.HEALTH, ItemKind.ARMOR, ItemKind.WEAPON, ItemKind.AMMO)

# What counts as 1 in an observation.
_FAR = 2000.0  # units
_WALL_REACH = 1000.0  # units; also for heights
_FLOOR_REACH = 128.0  # units
_FAST = 640.0  # units a second
_FINE_DEG = 10.0
_STEEPEST_DEG = 90
_STALE_MS = 10_000
_LONGEST_RELOAD_MS = 1500
_FULL = 200  # health, armour or ammo
_HEAVY_DAMAGE = 100

_WALL_RAYS_AHEAD_AND_LEFT = compass(WALL_RAYS) * _WALL_REACH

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


def observe(world: World, events: Sequence[Event]) -> NDArray[np.float32]:
    """Return the numbers that `OBSERVATION_NAMES` names. `events` are those since the last observation."""
    view = View(world)
    teammates = world.teammates if world.mode.has_teams else ()
    values = view.own_state()
    values += view.players(world.enemies, ENEMIES)
    values += view.players(teammates, TEAMMATES)
    for position in (*_nearest_items(world), _nearest_missile(world)):
        values += view.place(position)
    values += view.flags()
    values += view.damage(events)
    values += view.walls_and_floors()
    return np.array(values, np.float32).clip(-1, 1)


class View:
    """Turns the parts of a world into numbers, as seen from where the agent stands and faces."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._me = world.me
        self._eye = world.me.eye
        self._ahead = Vec3.from_angles(world.me.yaw_deg)
        self._left = self._ahead.left()

    def relative(self, direction: Vec3) -> tuple[float, float, float]:
        """Return its parts ahead, to the left and up."""
        return direction.dot(self._ahead), direction.dot(self._left), direction.z

    def own_state(self) -> list[float]:
        me = self._me
        return [
            me.alive,
            me.health / _FULL,
            me.armor / _FULL,
            me.velocity.dot(self._ahead) / _FAST,
            me.velocity.dot(self._left) / _FAST,
            me.velocity.z / _FAST,
            me.pitch_deg / _STEEPEST_DEG,
            me.on_ground,
            me.weapon_ready_in_ms / _LONGEST_RELOAD_MS,
            *(role == me.weapon for role in WEAPON_ROLES),
            *(me.ammo.get(role, 0) / _FULL for role in WEAPON_ROLES),
        ]

    def place(self, position: Vec3 | None) -> list[float]:
        if position is None:
            return [0.0] * len(PLACE)
        offset = position - self._me.position
        toward = offset.flat().unit()
        return [1.0, toward.dot(self._ahead), toward.dot(self._left), offset.length / _FAR, offset.z / _WALL_REACH]

    def ranked(self, players: Iterable[Player]) -> list[Player]:
        """Return those whose place is known: the visible first, and then the nearest."""
        located = [player for player in players if player.located]
        return sorted(located, key=lambda player: (not player.visible, math.dist(player.position, self._eye)))

    def players(self, players: Iterable[Player], count: int) -> list[float]:
        values = [value for player in self.ranked(players)[:count] for value in self._player(player)]
        return padded(values, count * len(_PLAYER))

    def flags(self) -> list[float]:
        values: list[float] = []
        ours_first = sorted(self._world.flags.values(), key=lambda flag: flag.team is not self._me.team)
        for flag in ours_first:
            values += (*self.place(flag.position), flag.state is FlagState.HOME, flag.carrier == self._me.id)
        return padded(values, 2 * len(_FLAG))

    def damage(self, events: Sequence[Event]) -> list[float]:
        hurts = [event for event in events if isinstance(event, DamageTaken)]
        amount = sum(hurt.amount for hurt in hurts) / _HEAVY_DAMAGE
        source = hurts[-1].direction if hurts else None
        if source is None:
            return [amount, 0.0, 0.0]
        return [amount, source.dot(self._ahead), source.dot(self._left)]

    def walls_and_floors(self) -> list[float]:
        terrain = self._world.terrain
        rays = _WALL_RAYS_AHEAD_AND_LEFT @ (self._ahead, self._left) + self._eye
        values: list[float] = fractions_seen(terrain, self._eye, rays).tolist()
        for direction in (self._ahead, self._left, -self._ahead, -self._left):
            values.append(terrain.clearance(self._me.position, direction, _FLOOR_REACH) / _FLOOR_REACH)
        return values

    def _player(self, player: Player) -> list[float]:
        offset = player.position - self._eye
        toward = offset.unit()
        return [
            *self.place(player.position),
            player.visible,
            (self._world.time_ms - player.last_sensed_ms) / _STALE_MS,
            turn_deg(self._me.yaw_deg, offset.yaw_deg) / _FINE_DEG,
            (offset.pitch_deg - self._me.pitch_deg) / _FINE_DEG,
            -player.velocity.dot(toward) / _FAST,
            player.velocity.dot(toward.left()) / _FAST,
            (player.health + player.armor) / (2 * _FULL),
            player.visible and player.firing,
        ]


def padded(values: list[float], length: int) -> list[float]:
    return values + [0.0] * (length - len(values))


def _nearest_items(world: World) -> list[Vec3 | None]:
    """Return where the nearest available item of each of ITEM_KINDS is."""
    positions: dict[ItemKind, list[Vec3]] = {kind: [] for kind in ITEM_KINDS}
    for item in world.items_by_id.values():
        if item.available and item.kind in positions:
            positions[item.kind].append(item.position)
    distance = partial(math.dist, world.me.position)
    return [min(of_kind, key=distance, default=None) for of_kind in positions.values()]


def _nearest_missile(world: World) -> Vec3 | None:
    missile = world.projectiles.where(lambda each: each.owner != world.me.id).nearest()
    return missile.position if missile else None
