"""Entry points of the map's kernels. They do not check the types of arrays, so only this package calls them."""

from functools import cache

import numpy as np

from botclient.games.quake3.maps import collision, foresight, physics, steering_kernels
from protocol.kernels import entry

_REAL, _INT = 0.0, 0
_VECTOR, _TABLE, _TABLES = np.zeros(2), np.zeros((2, 2)), np.zeros((2, 2, 2))
_TRIPLE = (_REAL, _REAL, _REAL)
_MAP = (_VECTOR, _TABLE)
_MOVING = (*_MAP, (_TRIPLE, _TRIPLE, _INT, _REAL, _INT), _TRIPLE)


class Kernels:
    def __init__(self) -> None:
        self.sweep = entry(collision.sweep, *_MAP, _TRIPLE, _TRIPLE, _TRIPLE, _INT)
        self.is_clear = entry(collision.is_clear, *_MAP, _TRIPLE, _TRIPLE)
        self.sweep_player = entry(collision.sweep_player, *_MAP, _TRIPLE, _TRIPLE, _REAL)
        self.walk = entry(foresight.walk, *_MAP, _TRIPLE, _TRIPLE, _REAL, _REAL, _INT)
        self.floor_below = entry(foresight.floor_below, *_MAP, _TRIPLE, _REAL)
        self.is_firm = entry(foresight.is_firm, *_MAP, _TRIPLE)
        self.touch = entry(physics.touch, _VECTOR, _TRIPLE, _REAL)
        self.steer = entry(steering_kernels.steer, *_MOVING, _TRIPLE, _INT, _INT)
        self.rehearse = entry(steering_kernels.rehearse, *_MOVING, _TRIPLE, _INT, _INT)
        self.sight_lines = entry(collision.sight_lines, *_MAP, _TRIPLE, _TABLE, _VECTOR)
        self.settle = entry(foresight.settle, *_MOVING, _TRIPLE)
        self.run = entry(foresight.run, *_MOVING, _TRIPLE, _REAL, _INT, _TABLE)
        self.run_many = entry(foresight.run_many, *_MOVING, _TABLE, _REAL, _INT, _TABLES, _VECTOR)


@cache
def kernels() -> Kernels:
    """Compile the kernels, or load them from numba's cache. The first call blocks."""
    return Kernels()
