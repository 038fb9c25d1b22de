"""Kernels that work out where an entity is, and how it is turned, at a time."""

import math

import numpy as np

from botclient.games.quake3.maps.triples import Triple
from protocol.kernels import kernel
from protocol.quake3.fields import ENTITY
from protocol.quake3.message_kernel import Words

_FIELDS = ("trType", "trTime", "trDuration", *(f"tr{part}[{axis}]" for part in ("Base", "Delta") for axis in "012"))
POSITION, ANGLES = (tuple(ENTITY[f"{name}.{field}"] for field in _FIELDS) for name in ("pos", "apos"))
_LINEAR, _LINEAR_STOP, _SINE, _GRAVITY = 2, 3, 4, 5
_FAR = 1e6  # beyond any map


@kernel
def _sane(x: float, y: float, z: float) -> Triple:
    """Put zeros for what is too large or NaN."""
    return x if abs(x) < _FAR else 0.0, y if abs(y) < _FAR else 0.0, z if abs(z) < _FAR else 0.0


@kernel
def follow(entity: Words, columns: tuple[int, ...], time_ms: int) -> tuple[Triple, Triple]:
    """Return the value of a trajectory, POSITION or ANGLES, and its rate of change."""
    kind, duration_s = entity[columns[0]], entity[columns[2]] * 0.001
    age_s = (time_ms - entity[columns[1]]) * 0.001
    travel = rate = 0.0
    if kind in (_LINEAR, _GRAVITY):
        travel, rate = age_s, 1.0
    elif kind == _LINEAR_STOP:
        travel, rate = max(0.0, min(age_s, duration_s)), 1.0 if age_s < duration_s else 0.0
    elif kind == _SINE and duration_s > 0:
        travel = math.sin(2 * math.pi * age_s / duration_s)
    fall_s = age_s if kind == _GRAVITY else 0.0
    floats = entity.view(np.float32)
    x, y, z = floats[columns[3]], floats[columns[4]], floats[columns[5]]
    by_x, by_y, by_z = floats[columns[6]], floats[columns[7]], floats[columns[8]]
    return (
        _sane(x + by_x * travel, y + by_y * travel, z + by_z * travel - 400.0 * fall_s * fall_s),
        _sane(by_x * rate, by_y * rate, by_z * rate - 800.0 * fall_s),
    )
