"""The direction that covers most of the chance of an enemy appearing, allowing for the time to turn to it."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from botclient import Vec3, kernel
from brains.places.layout import Floats

UNDERFOOT_DISTANCE = 96.0
"""A nearer point gives no steady direction."""

_CANDIDATES = 12  # the likeliest cells, which are tried as directions
_ON_TARGET_RAD = math.radians(22)  # an enemy this far from the crosshair is worth about 60% of one that is on it
_IN_VIEW_COSINE = math.cos(math.radians(55))
_IN_VIEW_WORTH = 0.6  # for an enemy that appears anywhere in view, besides
_WAY_AHEAD_CHANCE = 0.03  # the ground ahead is watched as if an enemy were this likely to appear there
_NO_GROUND = 1e-7
_TURN_COST_PER_S = 1.0

# The columns of the work sheet, after the direction's three.
_DISTANCE, _CHANCE, _WEIGHT, _UNTRIED_WEIGHT = range(3, 7)

_Triple = tuple[float, float, float]


class Watcher(NamedTuple):
    """Who looks."""

    position: Vec3
    """In game units."""
    facing: Vec3
    """The unit vector along its view."""
    heading: Vec3
    """The level unit vector along its way, or zero."""
    seconds_per_degree: float
    """That a turn takes."""


class View(NamedTuple):
    """Where to look."""

    direction: Vec3
    """A unit vector."""
    distance: float
    """To what is covered, in game units."""
    chance: float
    """That an enemy appears near the crosshair."""


def best_view(watcher: Watcher, cells: Floats, appearances: Floats, ground: Floats) -> View | None:
    """Return the best view, if any. `ground` is each cell's floor in sight, which decides if no enemy is likely."""
    position, facing, heading = ((float(x), float(y), float(z)) for x, y, z in watcher[:3])
    sheet = np.empty((len(cells), _UNTRIED_WEIGHT + 1), np.float32)
    _weigh(position, heading, cells, appearances, ground, sheet)
    best = _best_cell(facing, float(watcher.seconds_per_degree), sheet)
    if best < 0:
        return None
    x, y, z, distance, chance = _covered(sheet, best)
    return View(Vec3(x, y, z).unit(), distance, chance)


@cache
def compile_views() -> None:
    """Have the kernels ready before a game begins. The first call blocks."""
    ahead, one = Vec3(1.0, 0.0, 0.0), np.ones(1, np.float32)
    best_view(Watcher(ahead, ahead, ahead, 0.0), np.zeros((1, 3), np.float32), one, one)


@kernel
def _weigh(here: _Triple, heading: _Triple, cells: Floats, appearances: Floats, ground: Floats, sheet: Floats) -> None:
    all_ground = _NO_GROUND
    for cell, row in enumerate(sheet):
        x, y, z = cells[cell, 0] - here[0], cells[cell, 1] - here[1], cells[cell, 2] - here[2]
        distance = max(math.sqrt(x * x + y * y + z * z), 1.0)
        row[0], row[1], row[2], row[_DISTANCE] = x / distance, y / distance, z / distance, distance
        row[_CHANCE] = appearances[cell] * min(distance / UNDERFOOT_DISTANCE, 1.0) ** 2
        row[_WEIGHT] = ground[cell] * (1 + _cosine(row, heading)) ** 2 * (distance > UNDERFOOT_DISTANCE)
        all_ground += row[_WEIGHT]
    for row in sheet:
        row[_WEIGHT] = row[_UNTRIED_WEIGHT] = row[_CHANCE] + row[_WEIGHT] * _WAY_AHEAD_CHANCE / all_ground


@kernel
def _best_cell(facing: _Triple, seconds_per_degree: float, sheet: Floats) -> int:
    """Return the cell to look at, or -1."""
    best, best_worth = -1, 0.0
    for _ in range(min(_CANDIDATES, len(sheet))):
        cell = int(sheet[:, _UNTRIED_WEIGHT].argmax())
        sheet[cell, _UNTRIED_WEIGHT] = -1.0
        direction, worth = (sheet[cell, 0], sheet[cell, 1], sheet[cell, 2]), 0.0
        for row in sheet:
            if row[_WEIGHT]:
                cosine = _cosine(row, direction)
                worth += row[_WEIGHT] * (_on_target(cosine) + _IN_VIEW_WORTH * (cosine > _IN_VIEW_COSINE))
        turn_deg = math.degrees(math.acos(min(max(_cosine(sheet[cell], facing), -1.0), 1.0)))
        worth /= 1 + _TURN_COST_PER_S * turn_deg * seconds_per_degree
        if worth > best_worth:
            best, best_worth = cell, worth
    return best


@kernel
def _covered(sheet: Floats, cell: int) -> tuple[float, float, float, float, float]:
    """Return the mean direction and distance of what a look at a cell covers, and the chance of an enemy there."""
    direction = sheet[cell, 0], sheet[cell, 1], sheet[cell, 2]
    x = y = z = distance = chance = total = 0.0
    for row in sheet:
        on_target = _on_target(_cosine(row, direction))
        weight = on_target * row[_WEIGHT]
        x, y, z = x + weight * row[0], y + weight * row[1], z + weight * row[2]
        distance, chance, total = distance + weight * row[_DISTANCE], chance + on_target * row[_CHANCE], total + weight
    return x / total, y / total, z / total, distance / total, chance


@kernel
def _cosine(row: Floats, direction: _Triple) -> float:
    return float(row[0] * direction[0] + row[1] * direction[1] + row[2] * direction[2])


@kernel
def _on_target(cosine: float) -> float:
    return math.exp((cosine - 1) / _ON_TARGET_RAD**2)
