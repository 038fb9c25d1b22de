"""A view, or a turn of it."""

from __future__ import annotations

import math
from typing import NamedTuple

from botclient.world.vector import Vec3, new_tuple, turn_deg


class Angles(NamedTuple):
    """A direction to look in, or the difference between two."""

    yaw_deg: float
    """Anticlockwise."""
    pitch_deg: float
    """Upward."""

    @staticmethod
    def along(direction: Vec3) -> Angles:
        """Return the view that looks in a direction."""
        return Angles(direction.yaw_deg, direction.pitch_deg)

    def __add__(self, other: Angles) -> Angles:  # type: ignore[override]
        return new_tuple(Angles, (self[0] + other[0], self[1] + other[1]))

    def __sub__(self, other: Angles) -> Angles:
        return new_tuple(Angles, (self[0] - other[0], self[1] - other[1]))

    def __mul__(self, factor: float) -> Angles:  # type: ignore[override]
        return new_tuple(Angles, (self[0] * factor, self[1] * factor))

    @property
    def size_deg(self) -> float:
        """Of a turn, over both axes."""
        return math.hypot(self[0], self[1])

    def turn_to(self, other: Angles) -> Angles:
        """Return the shortest turn from this view to another."""
        return new_tuple(Angles, (turn_deg(self[0], other[0]), other[1] - self[1]))

    def at_most(self, size_deg: float) -> Angles:
        """Return this turn, cut short if it is larger."""
        return self * (size_deg / self.size_deg) if self.size_deg > size_deg else self


NO_TURN = Angles(0.0, 0.0)
"""Leaves a view as it is."""
