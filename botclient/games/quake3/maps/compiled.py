"""Entry points of the map's kernels. They do not check the types of arrays, so only this package calls them."""

from collections.abc import Callable
from functools import cache

import numpy as np

from botclient.games.quake3.maps import collision, dashing, drawing, rehearsal, simulation, steering, strides
from botclient.games.quake3.maps.movement import triggers
from botclient.games.quake3.maps.movement.player import Player, Rules
from protocol.kernels import entry

# One example of each type of argument.
_REAL, _INT = 0.0, 0
_VECTOR, _TABLE, _TABLES = np.zeros(2), np.zeros((2, 2)), np.zeros((2, 2, 2))
_TRIPLE = (_REAL, _REAL, _REAL)
_SOLIDS = collision.Solids(_VECTOR, _TABLE)
_MOVING = (_SOLIDS, Player(_TRIPLE, _TRIPLE, _INT, _REAL, _INT, _INT), Rules(_REAL, _REAL, _REAL, _INT, False))
_KEYS = simulation.Keys(_REAL, _INT)


class Kernels:
    """The kernels that Python calls, each compiled for one set of types."""

    def __init__(self) -> None:
        self.sweep = entry(collision.sweep, _SOLIDS, _TRIPLE, _TRIPLE, _TRIPLE, _INT)
        self.trace_ray = entry(collision.trace_ray, _SOLIDS, _TRIPLE, _TRIPLE)
        self.trace_player = entry(collision.trace_player, _SOLIDS, _TRIPLE, _TRIPLE)
        self.is_clear = entry(collision.is_clear, *_SOLIDS, _TRIPLE, _TRIPLE)
        self.sight_lines = entry(collision.sight_lines, _SOLIDS, _TRIPLE, _TABLE, _VECTOR)
        self.fits = entry(collision.fits, _SOLIDS, _TRIPLE, _REAL)
        self.touch = entry(triggers.touch, _VECTOR, _TRIPLE, _REAL)
        self.walk = entry(strides.walk, _SOLIDS, _TRIPLE, _TRIPLE, _REAL, _REAL, _INT)
        self.floor_below = entry(strides.floor_below, _SOLIDS, _TRIPLE, _REAL)
        self.is_firm = entry(strides.is_firm, _SOLIDS, _TRIPLE)
        self.steer = entry(steering.steer, *_MOVING, _TRIPLE, _INT, _INT)
        self.rehearse = entry(rehearsal.rehearse, *_MOVING, _TRIPLE, _INT, _INT)
        self.plan_dash = entry(dashing.plan_dash, *_MOVING, _TABLE, dashing.Runner(_REAL, False, False, False), _TABLE)
        self.settle = entry(simulation.settle, *_MOVING, _TRIPLE)
        self.run = entry(simulation.run, *_MOVING, _TRIPLE, _KEYS)
        self.run_many = entry(simulation.run_many, *_MOVING, _TABLE, _KEYS, simulation.Results(_TABLES, _VECTOR))


@cache
def kernels() -> Kernels:
    """Compile the kernels, or load them from numba's cache. The first call blocks."""
    return Kernels()


@cache
def drawing_kernel() -> Callable[[collision.Solids, drawing.Lens, drawing.Pixels, drawing.Pixels], None]:
    """The same for the one that only pictures need."""
    pixels = np.zeros((2, 2), np.float32)
    return entry(drawing.draw_nearness, _SOLIDS, drawing.Lens(*[_TRIPLE] * 4), pixels, pixels)
