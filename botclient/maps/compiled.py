"""Entry points of the kernels, each compiled for one signature.

Calling these skips numba's search for a matching signature, and an int in place of a float cannot set off a
compilation in the middle of a game. They do not check the types of arrays, so only this package calls them.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from numba import types

from botclient.maps import collision, foresight, physics, pilot

Function = TypeVar("Function", bound=Callable[..., Any])

_REAL, _INT = types.float64, types.int64
_VECTOR, _TABLE = _REAL[::1], _REAL[:, ::1]
_TRIPLE = types.UniTuple(_REAL, 3)
_MAP = (_VECTOR, _TABLE)
_MOVING = (*_MAP, types.Tuple((_TRIPLE, _TRIPLE, _INT, _REAL, _INT)), _TRIPLE)


def _entry(function: Function, *arguments: object) -> Function:
    return cast(Function, cast(Any, function).compile(arguments))


class Kernels:
    def __init__(self) -> None:
        self.sweep = _entry(collision.sweep, *_MAP, _TRIPLE, _TRIPLE, _TRIPLE, _INT)
        self.is_clear = _entry(collision.is_clear, *_MAP, _TRIPLE, _TRIPLE)
        self.is_any_clear = _entry(collision.is_any_clear, *_MAP, _TRIPLE, _TRIPLE, _TRIPLE)
        self.sweep_player = _entry(collision.sweep_player, *_MAP, _TRIPLE, _TRIPLE, _REAL)
        self.walk = _entry(foresight.walk, *_MAP, _TRIPLE, _TRIPLE, _REAL, _REAL, _INT)
        self.floor_below = _entry(foresight.floor_below, *_MAP, _TRIPLE, _REAL)
        self.is_firm = _entry(foresight.is_firm, *_MAP, _TRIPLE)
        self.touch = _entry(physics.touch, _VECTOR, _TRIPLE, _REAL)
        self.steer = _entry(pilot.steer, *_MOVING, _TRIPLE, _INT, _INT)
        self.rehearse = _entry(pilot.rehearse, *_MOVING, _TRIPLE, _INT, _INT)
        self.sight_lines = _entry(collision.sight_lines, *_MAP, _TRIPLE, _TABLE, _VECTOR)
        self.settle = _entry(foresight.settle, *_MOVING, _TRIPLE)
        self.run = _entry(foresight.run, *_MOVING, _TRIPLE, _REAL, _INT, _TABLE)
        self.run_many = _entry(foresight.run_many, *_MOVING, _TABLE, _REAL, _INT, _REAL[:, :, ::1], _VECTOR)


@cache
def kernels() -> Kernels:
    """Compile the kernels, or load them from numba's cache. The first call blocks."""
    return Kernels()
