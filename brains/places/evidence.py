"""How well each cell fits what we noticed of an enemy, or failed to notice."""

import math
from functools import cache

import numpy as np

from botclient import Vec3, World, kernel
from brains.contacts import Contact
from brains.places.layout import HEIGHT_FACTOR, Floats, Layout

_SEEN_SPREAD = 60.0  # game units from a cell's middle
_HEARD_SPREAD = 80.0
_LEAST_FIT = 1e-12
_VIEW_COSINE = math.cos(math.radians(55))  # a little inside the field of view
_SEEN_CHANCE = 0.9  # the survey is coarse, so a player in a cell that we watch may still be hidden
_EARSHOT = 1200.0
_HEARD_CHANCE = 0.3  # in a tick, for a player within earshot. It may stand still, or be behind too thick a wall
_ATTACK_COSINE = math.cos(math.radians(35))
_ATTACK_DOUBT = 0.02  # a missile may have burst behind us, or been fired from a place that is now hidden


def of_contact(layout: Layout, contact: Contact) -> Floats:
    """Return the fit of each cell to a sighting or a sound."""
    spread = _SEEN_SPREAD if contact.time_ms == contact.player.last_seen_ms else _HEARD_SPREAD
    fits = np.empty_like(layout.floor_shares)
    x, y, z = map(float, contact.position)
    _fit_to_place(layout.positions, x, y, z, spread, fits)
    return fits


def of_nothing(layout: Layout, here: Vec3, facing: Vec3, hearing: bool) -> Floats:
    """Return the chance for each cell that an enemy there goes unnoticed for a tick."""
    distances, cosines = _bearings(layout, here, facing)
    unseen: Floats = 1 - layout.seen_from(here) * (cosines > _VIEW_COSINE) * _SEEN_CHANCE
    if hearing:
        unseen[distances < _EARSHOT] *= 1 - _HEARD_CHANCE
    return unseen


def of_attack(world: World, layout: Layout, direction: Vec3) -> Floats:
    """Return the fit of each cell to our being hit from a direction."""
    _, cosines = _bearings(layout, world.me.position, direction)
    fits: Floats = layout.seen_from(world.me.position) * (cosines > _ATTACK_COSINE) + _ATTACK_DOUBT
    return fits


@cache
def compile_evidence() -> None:
    """Have the kernels ready before a game begins. The first call blocks."""
    cells, row = np.zeros((1, 3), np.float32), np.zeros(1, np.float32)
    _fit_to_place(cells, 0.0, 0.0, 0.0, 1.0, row)
    _measure_bearings(cells, (0.0, 0.0, 0.0, 0.0, 0.0, 0.0), row, row)


def _bearings(layout: Layout, here: Vec3, direction: Vec3) -> tuple[Floats, Floats]:
    """Return each cell's distance, and the cosine of its angle from a direction."""
    distances, cosines = np.empty_like(layout.floor_shares), np.empty_like(layout.floor_shares)
    _measure_bearings(layout.positions, tuple(map(float, (*here, *direction))), distances, cosines)
    return distances, cosines


@kernel
def _measure_bearings(cells: Floats, pose: tuple[float, ...], distances: Floats, cosines: Floats) -> None:
    for cell in range(len(cells)):
        x, y, z = cells[cell, 0] - pose[0], cells[cell, 1] - pose[1], cells[cell, 2] - pose[2]
        distances[cell] = math.sqrt(x * x + y * y + z * z)
        cosines[cell] = (x * pose[3] + y * pose[4] + z * pose[5]) / (distances[cell] + 1)


@kernel
def _fit_to_place(cells: Floats, x: float, y: float, z: float, spread: float, fits: Floats) -> None:
    nearest = math.inf
    for cell in range(len(cells)):
        fits[cell] = (cells[cell, 0] - x) ** 2 + (cells[cell, 1] - y) ** 2 + (HEIGHT_FACTOR * (cells[cell, 2] - z)) ** 2
        nearest = min(nearest, fits[cell])
    for cell in range(len(cells)):
        fits[cell] = math.exp((nearest - fits[cell]) / (2 * spread**2)) + _LEAST_FIT
