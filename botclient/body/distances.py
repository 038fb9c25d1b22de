"""Distances that steering measures, in game units."""

import math

from botclient.world.vector import Vec3

TOUCH = 35.0
"""Along each axis: a player this near an item picks it up."""


def flat_distance(start: Vec3, end: Vec3) -> float:
    """Return the distance as seen from above."""
    return math.hypot(end.x - start.x, end.y - start.y)


def largest_offset(start: Vec3, end: Vec3) -> float:
    """Return the largest distance along any one axis, which tells whether two boxes touch."""
    return max(map(abs, end - start))
