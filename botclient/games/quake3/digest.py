"""Finds what is new in a snapshot's entities, and picks the few that Python must look at in full."""

import struct
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.numbering import (
    EF_NODRAW,
    EF_PLAYER_EVENT,
    ET_EVENTS,
    ET_GENERAL,
    ET_ITEM,
    ET_MISSILE,
    ET_MOVER,
    EV_BULLET_HIT_FLESH,
    EV_GLOBAL_ITEM_PICKUP,
    EV_ITEM_PICKUP,
    EV_ITEM_RESPAWN,
    EV_OBITUARY,
    EV_TELEPORT_IN,
    EV_TELEPORT_OUT,
    EVENT_BITS,
    EVENT_LINGERS_MS,
    MAX_CLIENTS,
)
from botclient.games.quake3.rules.known import BASEQ3
from botclient.games.quake3.rules.ruleset import Ruleset
from botclient.games.quake3.trajectories import ANGLES, POSITION, STATIONARY, follow
from botclient.world.things import NEVER
from botclient.world.vector import Vec3, new_tuple
from protocol.kernels import entry, kernel
from protocol.quake3.fields import ENTITY, MAX_ENTITIES
from protocol.quake3.message_kernel import Words

Longs = NDArray[np.int64]

NOBODY = -1
ITEM_EVENTS = (EV_ITEM_PICKUP, EV_GLOBAL_ITEM_PICKUP, EV_ITEM_RESPAWN)
NUMBER, TYPE, FLAGS, PARM, WEAPON = (ENTITY[name] for name in ("number", "eType", "eFlags", "eventParm", "weapon"))
_EVENT, _CLIENT, _OTHER, _OTHER2, _MODEL, _MODEL2 = (
    ENTITY[name] for name in ("event", "clientNum", "otherEntityNum", "otherEntityNum2", "modelindex", "modelindex2")
)
_COPIED = (NUMBER, TYPE, PARM, WEAPON, _OTHER, _OTHER2, _MODEL, _MODEL2)
_EVENT_CELL, _SOURCE_CELL = len(_COPIED), len(_COPIED) + 1
_WHOLE = _SOURCE_CELL + 1
_ROW = struct.Struct(f"{_WHOLE}q9d")  # an Entity's whole numbers, and then its position, velocity and angles
_LAST_PRESENT_MS, _LAST_EVENT, _ITEM_SIGNATURE, _ITEM_PRESENT_MS = range(4)
_BY_FIELD, _BY_TYPE = range(2)


class Entity(NamedTuple):
    """One entity of a snapshot. What `parm`, `other` and `model` mean depends on its type and its event."""

    number: int
    type: int
    parm: int
    weapon: int
    other: int
    other2: int
    model: int
    model2: int
    event: int  # 0 unless it is new in this snapshot
    source: int  # the player who caused the event, or NOBODY
    position: Vec3
    velocity_and_angles: tuple[float, ...]

    @property
    def velocity(self) -> Vec3:
        return new_tuple(Vec3, self.velocity_and_angles[:3])

    @property
    def angles(self) -> Vec3:
        """Pitch (positive downward), yaw and roll."""
        return new_tuple(Vec3, self.velocity_and_angles[3:])


class _Tables(NamedTuple):
    translation: Longs  # baseq3's number for each event, by its number in an entity's field and by an entity's type
    history: Longs
    events: Longs
    rows: Longs


@kernel
def source_of(entity: Words, event: int) -> int:
    if entity[NUMBER] < MAX_CLIENTS:
        return int(entity[NUMBER])
    if event in (EV_TELEPORT_IN, EV_TELEPORT_OUT):
        return int(entity[_CLIENT])
    if entity[TYPE] > ET_EVENTS and entity[FLAGS] & EF_PLAYER_EVENT:
        return int(entity[_OTHER])
    return NOBODY


@kernel
def _new_event(entity: Words, time_ms: int, past: Longs, translation: Longs) -> int:
    """An event lingers for some frames, as an entity of its own or in a field with a counter above it."""
    signature = int(entity[_EVENT])
    event = int(translation[_BY_FIELD, signature & EVENT_BITS])
    if entity[TYPE] > ET_EVENTS:
        event = translation[_BY_TYPE, entity[TYPE] & EVENT_BITS]
        signature = entity[TYPE] << 28 | entity[PARM] << 20 | entity[_OTHER] << 10 | entity[_OTHER2]
    is_new = signature != past[_LAST_EVENT] or time_ms - past[_LAST_PRESENT_MS] > EVENT_LINGERS_MS
    past[_LAST_EVENT], past[_LAST_PRESENT_MS] = signature, time_ms
    return event if is_new else 0


@kernel
def _is_new_or_loose(item: Words, time_ms: int, past: Longs) -> bool:
    """Tell whether the entity is another item than before, or one that moves or was dropped."""
    place_hash = int(item[POSITION.x]) + 3 * item[POSITION.y] + 7 * item[POSITION.z]
    signature = place_hash << 8 | item[_MODEL]
    is_new = signature != past[_ITEM_SIGNATURE]
    past[_ITEM_SIGNATURE], past[_ITEM_PRESENT_MS] = signature, time_ms
    return bool(is_new or item[POSITION.kind] != STATIONARY or item[_MODEL2] != 0)


@kernel
def _is_telling(entity: Words, event: int, own_id: int) -> bool:
    """Tell whether a new event is a death, a pickup, a burst, or a hit by a bullet of ours."""
    if event == EV_OBITUARY or event in ITEM_EVENTS:
        return True
    if event == EV_BULLET_HIT_FLESH and entity[_OTHER] == own_id:
        return True
    return bool(event != 0 and entity[TYPE] == ET_GENERAL)


@kernel
def _write_row(entity: Words, event: int, time_ms: int, row: Longs) -> None:
    for cell, column in enumerate(_COPIED):
        row[cell] = entity[column]
    row[_EVENT_CELL] = event
    row[_SOURCE_CELL] = source_of(entity, event)
    position, velocity = follow(entity, POSITION, time_ms)
    angles, _ = follow(entity, ANGLES, time_ms)
    reals = row.view(np.float64)
    for cell, real in enumerate(position + velocity + angles):
        reals[_WHOLE + cell] = real


@kernel
def _digest(entities: Words, time_ms: int, own_id: int, tables: _Tables) -> tuple[int, bool]:
    """Return the number of rows written, and whether any entity has a new event."""
    translation, history, events, rows = tables
    count, has_events = 0, False
    for index in range(min(len(entities), MAX_ENTITIES)):
        entity = entities[index]
        past = history[entity[NUMBER] % MAX_ENTITIES]
        event = events[index] = _new_event(entity, time_ms, past, translation)
        has_events |= event != 0
        is_wanted = entity[TYPE] in (ET_MISSILE, ET_MOVER) or _is_telling(entity, event, own_id)
        if entity[TYPE] == ET_ITEM and not entity[FLAGS] & EF_NODRAW:
            is_wanted |= _is_new_or_loose(entity, time_ms, past)
        if is_wanted:
            _write_row(entity, event, time_ms, rows[count])
            count += 1
    return count, has_events


@cache
def _entry_point() -> Callable[..., tuple[int, bool]]:
    table = np.zeros((2, 2), np.int64)
    return entry(_digest, np.zeros((2, 2), np.int32), 0, 0, _Tables(table, table, table[0], table))


class Digester:
    """Remembers enough of one map's snapshots to tell what is new in the next."""

    def __init__(self, ruleset: Ruleset = BASEQ3) -> None:
        self.events = np.zeros(MAX_ENTITIES, np.int64)
        """For each row of the latest entities, its new event by baseq3's number, or 0."""
        self.has_events = False
        """Whether any of those is not 0."""
        self._history = np.full((MAX_ENTITIES, 4), NEVER, np.int64)
        rows = np.empty((MAX_ENTITIES, _ROW.size // 8), np.int64)
        self._bytes = rows.data.cast("B")
        numbers = range(EVENT_BITS + 1)
        by_field = [ruleset.common_event(number) for number in numbers]
        by_type = [ruleset.common_event(max(0, number - ruleset.first_event_type)) for number in numbers]
        self._tables = _Tables(np.array([by_field, by_type], np.int64), self._history, self.events, rows)
        self._digest = _entry_point()

    def digest(self, entities: Words, time_ms: int, own_id: int = NOBODY) -> list[Entity]:
        """Return missiles, movers, new or dropped items; and new bursts, deaths, pickups and our bullets' hits."""
        count, self.has_events = self._digest(entities, time_ms, own_id, self._tables)
        if not count:
            return []
        return [
            new_tuple(Entity, (*row[:_WHOLE], new_tuple(Vec3, row[_WHOLE : _WHOLE + 3]), row[_WHOLE + 3 :]))
            for row in _ROW.iter_unpack(self._bytes[: count * _ROW.size])
        ]

    def item_present(self, number: int, time_ms: int) -> bool:
        """Tell whether the snapshot of that time held the entity as an item to be taken."""
        return bool(self._history.item(number, _ITEM_PRESENT_MS) == time_ms)
