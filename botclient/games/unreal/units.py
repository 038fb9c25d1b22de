"""The one place where Unreal's units, axes, angles and time meet ours.

Lengths are scaled so that Unreal's running speed becomes ours. A player is then 64 tall and jumps 44 high, against
Quake's 56 and 45. Unreal's axes are left-handed, so y and yaw change sign.
"""

import math

from botclient.world.terrain import ORIGIN_HEIGHT, RUN_SPEED
from botclient.world.vector import Vec3
from protocol.gamebots.records import Rotator, Vector

_UNREAL_RUN_SPEED, _UNREAL_HALF_HEIGHT, _UNREAL_EYE_ABOVE_CENTRE = 440.0, 44.0, 38.0

SCALE = RUN_SPEED / _UNREAL_RUN_SPEED
"""Our units to one of Unreal's. All the figures below are in ours."""
CENTRE_ABOVE_ORIGIN = _UNREAL_HALF_HEIGHT * SCALE - ORIGIN_HEIGHT
"""Unreal places a player by the centre of its body, which is this far above our position for it."""
EYE_HEIGHT = CENTRE_ABOVE_ORIGIN + _UNREAL_EYE_ABOVE_CENTRE * SCALE
"""Above a player's position."""
RADIUS = 25.0 * SCALE
"""Of a player's body."""
STEP_HEIGHT = 35.0 * SCALE
"""The highest step that a walk climbs."""
GRAVITY = 950.0 * SCALE
"""In units a second squared."""
JUMP_SPEED = 340.0 * SCALE
"""Upward, in units a second."""
ACCELERATION = 2048.0 * SCALE
"""On the ground, in units a second squared."""

_TURN = 65536  # a rotator's units in 360 degrees


def length(unreal_length: float) -> float:
    """Convert a length or a speed to our units."""
    return unreal_length * SCALE


def unreal_length(our_length: float) -> float:
    """Convert a length or a speed to Unreal's units."""
    return our_length / SCALE


def vector(unreal: Vector) -> Vec3:
    """Convert a point or a velocity."""
    return Vec3(unreal[0] * SCALE, -unreal[1] * SCALE, unreal[2] * SCALE)


def direction(unreal: Vector) -> Vec3:
    """Convert a direction to a unit vector of ours."""
    return vector(unreal).unit()


def origin(body_centre: Vector) -> Vec3:
    """Convert the location of a player or a nav point."""
    return vector(body_centre).raised(-CENTRE_ABOVE_ORIGIN)


def unreal_point(point: Vec3) -> Vector:
    """Whole units keep commands short."""
    return Vector(round(point.x / SCALE), round(-point.y / SCALE), round(point.z / SCALE))


def unreal_direction(way: Vec3) -> Vector:
    """Convert a direction to Unreal's axes, and keep its length."""
    return Vector(way.x, -way.y, way.z)


def angles_deg(rotator: Rotator) -> tuple[float, float]:
    """Return yaw and pitch. Rotators come signed, unsigned, or wound up beyond a turn."""
    return -math.remainder(rotator.yaw, _TURN) * 360 / _TURN, math.remainder(rotator.pitch, _TURN) * 360 / _TURN


def milliseconds(game_seconds: float) -> int:
    """Game time passes 1.1 times as fast as the wall clock at normal speed; nothing of ours depends on that."""
    return round(game_seconds * 1000)
