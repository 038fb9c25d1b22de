"""Points, directions and angles. Z is up, yaw runs anticlockwise from +X, and pitch is positive upward."""

from __future__ import annotations

import math
from typing import NamedTuple

new_tuple = tuple.__new__
"""Makes a NamedTuple without its generated constructor, which would double the cost of every operator."""
_SHORTEST = 1e-9  # a shorter vector has no direction


class Vec3(NamedTuple):
    """A point or a direction in game units. A player is 56 tall and runs 320 a second."""

    x: float
    """Level, along a yaw of 0 degrees."""
    y: float
    """Level, along a yaw of 90 degrees."""
    z: float
    """Up."""

    @staticmethod
    def from_angles(yaw_deg: float, pitch_deg: float = 0.0) -> Vec3:
        """Return the unit vector that looks along these angles."""
        yaw, pitch = math.radians(yaw_deg), math.radians(pitch_deg)
        level = math.cos(pitch)
        return new_tuple(Vec3, (level * math.cos(yaw), level * math.sin(yaw), math.sin(pitch)))

    def __add__(self, other: Vec3) -> Vec3:  # type: ignore[override]
        return new_tuple(Vec3, (self[0] + other[0], self[1] + other[1], self[2] + other[2]))

    def __sub__(self, other: Vec3) -> Vec3:
        return new_tuple(Vec3, (self[0] - other[0], self[1] - other[1], self[2] - other[2]))

    def __mul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return new_tuple(Vec3, (self[0] * factor, self[1] * factor, self[2] * factor))

    def __rmul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec3:
        return self * (1.0 / divisor)

    def __neg__(self) -> Vec3:
        return self * -1.0

    @property
    def length(self) -> float:
        """In the vector's own unit."""
        return math.hypot(self[0], self[1], self[2])

    @property
    def yaw_deg(self) -> float:
        """The heading, anticlockwise from +X, from -180 to 180."""
        return math.degrees(math.atan2(self[1], self[0]))

    @property
    def pitch_deg(self) -> float:
        """The angle upward from level, from -90 to 90."""
        return math.degrees(math.atan2(self[2], math.hypot(self[0], self[1])))

    def dot(self, other: Vec3) -> float:
        """Return the dot product."""
        return self[0] * other[0] + self[1] * other[1] + self[2] * other[2]

    def distance_to(self, other: Vec3) -> float:
        """Return the straight distance to another point, in game units."""
        return math.dist(self, other)

    def unit(self) -> Vec3:
        """Return this direction with length 1. The zero vector stays zero."""
        x, y, z = self
        length = math.hypot(x, y, z)
        return new_tuple(Vec3, (x / length, y / length, z / length)) if length > _SHORTEST else ZERO

    def flat(self) -> Vec3:
        """Return the horizontal part."""
        return new_tuple(Vec3, (self[0], self[1], 0.0))

    def left(self) -> Vec3:
        """Return the horizontal part turned 90 degrees to the left."""
        return new_tuple(Vec3, (-self[1], self[0], 0.0))

    def raised(self, height: float) -> Vec3:
        """Return this point moved up by `height` game units."""
        return new_tuple(Vec3, (self[0], self[1], self[2] + height))


ZERO = Vec3(0.0, 0.0, 0.0)
"""The origin, and no direction."""


def turn_deg(from_deg: float, to_deg: float) -> float:
    """Return the shortest signed turn between two headings, from -180 up to 180."""
    return (to_deg - from_deg + 180.0) % 360.0 - 180.0
