"""Boils a snapshot's entities down to the few that Python must look at, with their trajectories worked out."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.numbering import (
    EF_NODRAW,
    ET_EVENTS,
    ET_ITEM,
    ET_MISSILE,
    ET_MOVER,
    ET_PLAYER,
    EVENT_LINGERS_MS,
    MAX_CLIENTS,
)
from botclient.world.things import NEVER
from botclient.world.vector import Vec3
from protocol.kernels import kernel
from protocol.quake3.fields import ENTITY, MAX_ENTITIES
from protocol.quake3.message_kernel import Words

_new = tuple.__new__  # skips the generated constructors


class Entity(NamedTuple):
    number: int
    type: int
    event: int  # 0 unless it is new in this snapshot
    parm: int
    flags: int
    weapon: int
    other: int
    other2: int
    client: int
    model: int
    model2: int
    ground: int
    solid: int
    powerups: int
    position: Vec3
    trajectories: list[float]  # most entities are only heard, and never asked for what follows

    @property
    def velocity(self) -> Vec3:
        return _new(Vec3, self.trajectories[3:6])

    @property
    def angles(self) -> Vec3:
        """Pitch (positive downward), yaw and roll."""
        return _new(Vec3, self.trajectories[6:9])


_COPIED = np.array(
    [
        ENTITY[name]
        for name in (
            "number", "eType", "event", "eventParm", "eFlags", "weapon", "otherEntityNum", "otherEntityNum2",
            "clientNum", "modelindex", "modelindex2", "groundEntityNum", "solid", "powerups",
        )
    ]
)  # fmt: skip
_TRAJECTORY = ("trType", "trTime", "trDuration", *(f"tr{part}[{axis}]" for part in ("Base", "Delta") for axis in "012"))
_POSITION, _ANGLES = (np.array([ENTITY[f"{name}.{field}"] for field in _TRAJECTORY]) for name in ("pos", "apos"))
_LINEAR, _LINEAR_STOP, _SINE, _GRAVITY = 2, 3, 4, 5
_LAST_PRESENT_MS, _LAST_EVENT, _ITEM_SIGNATURE, _ITEM_PRESENT_MS = range(4)
_FAR = 1e6  # beyond any map
_VIEW_MARGIN = 120.0  # for the range of touch, the height of the chest, and a frame of running

View = tuple[float, ...]  # the eye, the direction in which it looks, and the cosine of the angle to the view's edge
ALL_AROUND = (0.0,) * 7


@kernel
def _follow(words: Words, floats: NDArray[np.float32], columns: Words, time_ms: int, out: NDArray[np.float64]) -> None:
    """Write a trajectory's value, and then its rate of change."""
    kind, duration_s = words[columns[0]], words[columns[2]] * 0.001
    age_s = (time_ms - words[columns[1]]) * 0.001
    travel = rate = 0.0
    if kind in (_LINEAR, _GRAVITY):
        travel, rate = age_s, 1.0
    elif kind == _LINEAR_STOP:
        travel, rate = max(0.0, min(age_s, duration_s)), 1.0 if age_s < duration_s else 0.0
    elif kind == _SINE and duration_s > 0:
        travel = math.sin(2 * math.pi * age_s / duration_s)
    for axis in range(3):
        delta = floats[columns[6 + axis]]
        out[axis], out[3 + axis] = floats[columns[3 + axis]] + delta * travel, delta * rate
    if kind == _GRAVITY:
        out[2] -= 400.0 * age_s * age_s
        out[5] -= 800.0 * age_s
    for index in range(6):
        if not abs(out[index]) < _FAR:  # also catches NaN
            out[index] = 0.0


@kernel
def _is_out_of(view: View, floats: NDArray[np.float32]) -> bool:
    """Tell whether an entity is clearly outside the field of view; nearer its edge, the senses decide."""
    ahead = squared = 0.0
    for axis in range(3):
        offset = floats[_POSITION[3 + axis]] - view[axis]
        ahead, squared = ahead + offset * view[3 + axis], squared + offset * offset
    return ahead + _VIEW_MARGIN < view[6] * math.sqrt(squared)


@kernel
def _digest(
    entities: Words, time_ms: int, view: View, history: NDArray[np.int64], whole: Words, real: NDArray[np.float64]
) -> int:
    floats = entities.view(np.float32)
    count = 0
    for row in range(min(len(entities), len(whole))):
        words, out = entities[row], whole[count]
        for column in range(len(_COPIED)):
            out[column] = words[_COPIED[column]]
        past, kind = history[out[0] % MAX_ENTITIES], out[1]

        # An event lingers for some frames, as an entity of its own or in a field with a counter above it.
        event = signature = int(out[2])
        if kind > ET_EVENTS:
            event = kind - ET_EVENTS
            signature = ((kind * 256 + out[3]) * 1024 + out[6]) * 1024 + out[7]
        is_new = signature != past[_LAST_EVENT] or time_ms - past[_LAST_PRESENT_MS] > EVENT_LINGERS_MS
        past[_LAST_EVENT], past[_LAST_PRESENT_MS] = signature, time_ms
        out[2] = event & 255 if is_new else 0

        is_player = kind == ET_PLAYER and out[0] < MAX_CLIENTS
        wanted = out[2] != 0 or kind in (ET_MISSILE, ET_MOVER) or (is_player and not _is_out_of(view, floats[row]))
        if kind == ET_ITEM and not out[4] & EF_NODRAW:
            signature = out[9] + 256 * (int(words[_POSITION[3]]) + 3 * words[_POSITION[4]] + 7 * words[_POSITION[5]])
            wanted = wanted or signature != past[_ITEM_SIGNATURE] or words[_POSITION[0]] != 0 or out[10] != 0
            past[_ITEM_SIGNATURE], past[_ITEM_PRESENT_MS] = signature, time_ms
        if wanted:
            _follow(words, floats[row], _POSITION, time_ms, real[count, :6])
            _follow(words, floats[row], _ANGLES, time_ms, real[count, 6:])
            count += 1
    return count


class Digester:
    """Remembers enough of one map's snapshots to tell what is new in the next."""

    def __init__(self) -> None:
        self._history = np.full((MAX_ENTITIES, 4), NEVER, np.int64)
        self._whole = np.empty((MAX_ENTITIES, len(_COPIED)), np.int32)
        self._real = np.empty((MAX_ENTITIES, 12))

    def digest(self, entities: Words, time_ms: int, view: View = ALL_AROUND) -> list[Entity]:
        """Return missiles, movers, players near the view, all with a new event, and new or dropped items."""
        count = _digest(entities, time_ms, view, self._history, self._whole, self._real)
        return [
            _new(Entity, (*whole, _new(Vec3, real[:3]), real))
            for whole, real in zip(self._whole[:count].tolist(), self._real[:count].tolist(), strict=True)
        ]

    def item_present(self, number: int, time_ms: int) -> bool:
        """Tell whether the snapshot of that time held the entity as an item to be taken."""
        return bool(self._history[number, _ITEM_PRESENT_MS] == time_ms)
