"""Kernels that find a player's place on a course. A leg is the stretch from a row's point to the next row's."""

import math

from botclient.games.quake3.maps.layout import Floats
from botclient.games.quake3.maps.triples import Triple, along, dot, flat, minus, norm
from protocol.kernels import kernel

_EXTRA_SECONDS = 3  # a column
_LEGS_SEARCHED = 6
_JUMP_HEIGHT = 48.0


@kernel
def point(course: Floats, row: int) -> Triple:
    """Return the position in a row."""
    return course[row, 0], course[row, 1], course[row, 2]


@kernel
def is_leap(course: Floats, leg: int) -> bool:
    """Tell whether a leg cannot be walked."""
    return bool(course[leg + 1, _EXTRA_SECONDS] > 0.0)


@kernel
def seconds_from(course: Floats, row: int, speed: float) -> float:
    """Return how long a runner of this speed takes from a row to the end."""
    seconds = 0.0
    for leg in range(row, len(course) - 1):
        seconds += norm(_span(course, leg)) / speed + course[leg + 1, _EXTRA_SECONDS]
    return seconds


@kernel
def nearest_leg(course: Floats, last_leg: int, position: Triple) -> int:
    """Return the leg that a player is on who was on `last_leg` a moment ago. It never goes back."""
    nearest, least = last_leg, math.inf
    for leg in range(last_leg, min(len(course) - 1, last_leg + _LEGS_SEARCHED)):
        start, end = point(course, leg), point(course, leg + 1)
        beside = along(start, _span(course, leg), _share_done(course, leg, position))
        height = max(0.0, min(start[2], end[2]) - position[2], position[2] - max(start[2], end[2]) - _JUMP_HEIGHT)
        distance = math.hypot(norm(flat(minus(position, beside))), height)
        if distance <= least:
            nearest, least = leg, distance
    return nearest


@kernel
def place_ahead(course: Floats, leg: int, position: Triple, distance: float) -> Triple:
    """Return the place so far along the course from a player on a leg, or else the course's end."""
    distance += _share_done(course, leg, position) * norm(_span(course, leg))
    for later in range(leg, len(course) - 1):
        span = _span(course, later)
        if distance < norm(span):
            x, y, _ = along(point(course, later), span, distance / norm(span))
            return x, y, course[later + 1, 2]
        distance -= norm(span)
    return point(course, len(course) - 1)


@kernel
def _span(course: Floats, leg: int) -> Triple:
    return flat(minus(point(course, leg + 1), point(course, leg)))


@kernel
def _share_done(course: Floats, leg: int, position: Triple) -> float:
    span = _span(course, leg)
    return min(1.0, max(0.0, dot(minus(position, point(course, leg)), span) / max(1.0, dot(span, span))))
