"""Kernels that work out where an entity is, and how it is turned, at a time."""

import math
from typing import NamedTuple

import numpy as np

from botclient.games.quake3.maps.triples import Triple
from protocol.kernels import kernel
from protocol.quake3.fields import ENTITY
from protocol.quake3.message_kernel import Words

STATIONARY, _LINEAR, _LINEAR_STOP, _SINE, _FALLING = 0, 2, 3, 4, 5
_GRAVITY = 800.0  # missiles and items fall by this, whatever the server sets for players
_FAR = 1e6  # beyond any map


class Columns(NamedTuple):
    """Where in an entity's row one trajectory stands."""

    kind: int
    start_ms: int
    duration_ms: int
    x: int
    y: int
    z: int
    rate_x: int
    rate_y: int
    rate_z: int


def _columns(trajectory: str) -> Columns:
    vectors = [f"{vector}[{axis}]" for vector in ("trBase", "trDelta") for axis in range(3)]
    return Columns(*(ENTITY[f"{trajectory}.{field}"] for field in ("trType", "trTime", "trDuration", *vectors)))


POSITION, ANGLES = _columns("pos"), _columns("apos")


@kernel
def _sane(value: float) -> float:
    """Put zero for what is too large or NaN."""
    return value if abs(value) < _FAR else 0.0


@kernel
def follow(entity: Words, columns: Columns, time_ms: int) -> tuple[Triple, Triple]:
    """Return the value of a trajectory, POSITION or ANGLES, and its rate of change."""
    kind = entity[columns.kind]
    duration_s = entity[columns.duration_ms] * 0.001
    age_s = (time_ms - entity[columns.start_ms]) * 0.001
    travel = speed = 0.0  # both in multiples of the stored rate
    if kind in (_LINEAR, _FALLING):
        travel, speed = age_s, 1.0
    elif kind == _LINEAR_STOP:
        travel = max(0.0, min(age_s, duration_s))
        speed = 1.0 if age_s < duration_s else 0.0
    elif kind == _SINE and duration_s > 0:
        travel = math.sin(2 * math.pi * age_s / duration_s)
    fall_s = age_s if kind == _FALLING else 0.0
    floats = entity.view(np.float32)
    rate_x, rate_y, rate_z = floats[columns.rate_x], floats[columns.rate_y], floats[columns.rate_z]
    value = (
        _sane(floats[columns.x] + rate_x * travel),
        _sane(floats[columns.y] + rate_y * travel),
        _sane(floats[columns.z] + rate_z * travel - _GRAVITY / 2 * fall_s * fall_s),
    )
    return value, (_sane(rate_x * speed), _sane(rate_y * speed), _sane(rate_z * speed - _GRAVITY * fall_s))
