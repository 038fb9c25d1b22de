"""Fair perception: which of the things that the server sends a player would really see or hear."""

import math
import struct
from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from botclient.games import hearing
from botclient.games.knowledge import TOUCH_RANGE, VIEW_COSINE
from botclient.games.quake3.digest import FLAGS, NUMBER, PARM, TYPE, WEAPON, Longs, source_of
from botclient.games.quake3.maps.collision import Solids, is_clear
from botclient.games.quake3.maps.layout import MOVER, NODE, Floats
from botclient.games.quake3.maps.terrain import MapTerrain
from botclient.games.quake3.maps.triples import NOTHING, UP, Triple, along, dot, norm
from botclient.games.quake3.numbering import (
    EF_DEAD,
    EF_FIRING,
    ET_GENERAL,
    ET_PLAYER,
    EV_EXPLOSIONS,
    MAX_CLIENTS,
    NO_ENTITY,
    POWERUP_NAMES,
    SOUNDS,
)
from botclient.games.quake3.trajectories import ANGLES, POSITION, follow
from botclient.world.state import World
from botclient.world.vector import ZERO, Vec3, new_tuple
from protocol.kernels import entry, kernel
from protocol.quake3.fields import ENTITY, MAX_ENTITIES
from protocol.quake3.message_kernel import Words

HEARING_RANGE = 1250.0  # about where the engine's mixer fades a sound out

_BODY_HEIGHTS = (8.0, 28.0, -20.0)  # chest, head and feet, from a player's origin
_INVISIBILITY = 1 << POWERUP_NAMES.index("invisibility")
_INVISIBLE_BEYOND = 200.0  # a player with invisibility shimmers up close, and shows when it fires
_CROUCHED_TOP = 16 + 32  # as the top byte of `solid` holds it
_GROUND, _SOLID, _POWERUPS, _SKULLS = (ENTITY[name] for name in ("groundEntityNum", "solid", "powerups", "generic1"))
_IS_AUDIBLE = np.isin(np.arange(256), list(SOUNDS))
_FLOORS_KEPT = 1024  # a lift may have moved meanwhile, but by less than a sound tells
_NO_MAP = Solids(np.zeros(NODE), np.zeros((0, MOVER)))


class Sighting(NamedTuple):
    """A living player in view. `powerups` has a bit for each, and `pitch_deg` is positive downward."""

    number: int
    weapon: int
    powerups: int
    on_ground: bool
    crouched: bool
    firing: bool
    x: float
    y: float
    z: float
    pitch_deg: float
    yaw_deg: float
    skulls: int


class Noise(NamedTuple):
    """An event within earshot, as the server tells it. `source` is the player who caused it, or NOBODY."""

    event: int
    parm: int
    source: int
    source_is_dead: bool
    x: float
    y: float
    z: float


# The kernels write each of these as a row of 8-byte cells, in the order of its fields.
_SIGHTING, _NOISE = struct.Struct("3q ?7x ?7x ?7x 5d q"), struct.Struct("3q ?7x 3d")


class _Eye(NamedTuple):
    position: Triple
    facing: Triple


@kernel
def _is_in_view(eye: _Eye, point: Triple) -> bool:
    offset = along(point, eye.position, -1.0)
    return norm(offset) < TOUCH_RANGE or dot(offset, eye.facing) >= VIEW_COSINE * norm(offset)


@kernel
def _see_places(shapes: Floats, movers: Floats, eye: _Eye, places: Sequence[float], seen: bytearray) -> None:
    for index in range(len(seen)):
        place = (places[3 * index], places[3 * index + 1], places[3 * index + 2])
        seen[index] = _is_in_view(eye, place) and is_clear(shapes, movers, eye.position, place)


@kernel
def _shows(shapes: Floats, movers: Floats, eye: _Eye, player: Words, position: Triple) -> bool:
    is_veiled = player[_POWERUPS] & _INVISIBILITY != 0 and player[FLAGS] & EF_FIRING == 0
    if is_veiled and norm(along(position, eye.position, -1.0)) > _INVISIBLE_BEYOND:
        return False
    is_seen = False
    if _is_in_view(eye, along(position, UP, _BODY_HEIGHTS[0])):
        for height in _BODY_HEIGHTS:
            is_seen = is_seen or is_clear(shapes, movers, eye.position, along(position, UP, height))
    return is_seen


@kernel
def _look(shapes: Floats, movers: Floats, eye: _Eye, sees_all: bool, entities: Words, time_ms: int, rows: Longs) -> int:
    """Write a `Sighting` for each player that shows, and return how many."""
    count = 0
    for index in range(min(len(entities), MAX_CLIENTS)):  # players come first
        player = entities[index]
        if player[TYPE] != ET_PLAYER or player[NUMBER] >= MAX_CLIENTS or player[FLAGS] & EF_DEAD:
            continue
        position, _ = follow(player, POSITION, time_ms)
        if sees_all or _shows(shapes, movers, eye, player, position):
            whole, real = rows[count], rows[count].view(np.float64)
            whole[0] = player[NUMBER]
            whole[1] = player[WEAPON]
            whole[2] = player[_POWERUPS]
            whole[3] = player[_GROUND] != NO_ENTITY
            whole[4] = player[_SOLID] >> 16 == _CROUCHED_TOP
            whole[5] = player[FLAGS] & EF_FIRING != 0
            real[6], real[7], real[8] = position
            (real[9], real[10], _roll), _ = follow(player, ANGLES, time_ms)
            whole[11] = player[_SKULLS]
            count += 1
    return count


@kernel
def _listen(ear: Triple, reach: float, own_id: int, entities: Words, events: Longs, time_ms: int, rows: Longs) -> int:
    """Write a `Noise` for each new event that others caused within reach, and return how many."""
    count = 0
    for index in range(min(len(entities), MAX_ENTITIES)):
        entity, event = entities[index], events[index]
        if not _IS_AUDIBLE[event] or (event in EV_EXPLOSIONS and entity[TYPE] != ET_GENERAL):
            continue
        source = source_of(entity, event)
        position, _ = follow(entity, POSITION, time_ms)
        if source != own_id and norm(along(position, ear, -1.0)) <= reach:
            whole, real = rows[count], rows[count].view(np.float64)
            whole[0] = event
            whole[1] = entity[PARM]
            whole[2] = source
            whole[3] = entity[FLAGS] & EF_DEAD != 0
            real[4], real[5], real[6] = position
            count += 1
    return count


@cache
def _entry_points() -> tuple[Callable[..., Any], ...]:
    view = (*_NO_MAP, _Eye(NOTHING, NOTHING))
    entities, table = np.zeros((2, 2), np.int32), np.zeros((2, 2), np.int64)
    return (
        entry(_see_places, *view, array("d"), bytearray()),
        entry(_look, *view, False, entities, 0, table),
        entry(_listen, NOTHING, 0.0, 0, entities, table[0], 0, table),
    )


class Senses:
    """The senses of `world.me`. If `omniscient`, everything is seen and heard. Without terrain, nothing hides."""

    def __init__(self, world: World, terrain: MapTerrain | None, omniscient: bool) -> None:
        self.omniscient = omniscient
        self.eye = ZERO
        self._view = _Eye(ZERO, ZERO)
        self._world = world
        self._shapes, self._movers = terrain.arrays if terrain else _NO_MAP
        self._earshot = math.inf if omniscient else HEARING_RANGE
        self._on_its_floor = lru_cache(_FLOORS_KEPT)(partial(hearing.on_its_floor, world))
        self._see_places, self._look, self._listen = _entry_points()
        self._sightings = np.empty((MAX_CLIENTS, _SIGHTING.size // 8), np.int64)
        self._noises = np.empty((MAX_ENTITIES, _NOISE.size // 8), np.int64)
        self._sighting_bytes, self._noise_bytes = self._sightings.data.cast("B"), self._noises.data.cast("B")

    def refresh(self) -> None:
        self.eye = self._world.me.eye
        self._view = new_tuple(_Eye, (self.eye, self._world.me.facing))

    def in_sight(self, places: Sequence[Vec3]) -> Sequence[int]:
        """Tell for each place whether our eyes, omniscient or not, would see it."""
        seen, numbers = bytearray(len(places)), array("d", [*chain.from_iterable(places)])
        self._see_places(self._shapes, self._movers, self._view, numbers, seen)
        return seen

    def sees(self, place: Vec3) -> bool:
        return self.omniscient or bool(self.in_sight([place])[0])

    def hears(self, place: Vec3) -> bool:
        return math.dist(self.eye, place) <= self._earshot

    def place_of_sound(self, place: Vec3) -> Vec3:
        """Return where we take a sound to be."""
        if self.omniscient:
            return place
        return self._on_its_floor(hearing.heard_place(self._world, place))

    def sightings(self, entities: Words) -> list[Sighting]:
        """Return the players that we see."""
        time_ms = self._world.time_ms
        count = self._look(self._shapes, self._movers, self._view, self.omniscient, entities, time_ms, self._sightings)
        if not count:
            return []
        rows = _SIGHTING.iter_unpack(self._sighting_bytes[: count * _SIGHTING.size])
        return [new_tuple(Sighting, row) for row in rows]

    def noises(self, entities: Words, new_events: Longs) -> list[Noise]:
        """Return what we hear of others."""
        world = self._world
        count = self._listen(self.eye, self._earshot, world.me.id, entities, new_events, world.time_ms, self._noises)
        if not count:
            return []
        return [new_tuple(Noise, row) for row in _NOISE.iter_unpack(self._noise_bytes[: count * _NOISE.size])]
