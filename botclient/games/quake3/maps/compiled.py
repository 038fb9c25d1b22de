"""Entry points of the map's kernels. They do not check the types of arrays, so only this package calls them."""

from functools import cache, cached_property

import numpy as np

from botclient.games.quake3.maps import collision, dashing, drawing, feelers, rehearsal, simulation, steering, strides
from botclient.games.quake3.maps.movement import triggers
from botclient.games.quake3.maps.movement.player import Player, Rules
from botclient.world.sight import Feelers
from protocol.kernels import Function, entry

# One example of each type of argument.
_REAL, _INT = 0.0, 0
_VECTOR, _TABLE, _TABLES = np.zeros(2), np.zeros((2, 2)), np.zeros((2, 2, 2))
_PIXELS = np.zeros((2, 2), np.float32)
_TRIPLE = (_REAL, _REAL, _REAL)
_SOLIDS = collision.Solids(_VECTOR, _TABLE)
_MOVING = (_SOLIDS, Player(_TRIPLE, _TRIPLE, _INT, _REAL, _INT, _INT), Rules(_REAL, _REAL, _REAL, _INT, False))
_KEYS = simulation.Keys(_REAL, _INT)


def _on_first_use(function: Function, *examples: object) -> "cached_property[Function]":
    return cached_property(lambda _: entry(function, *examples))


class Kernels:
    """The kernels that Python calls, each for one set of types. Each is compiled, or loaded, when it is first used."""

    sweep = _on_first_use(collision.sweep, _SOLIDS, _TRIPLE, _TRIPLE, _TRIPLE, _INT)
    trace_ray = _on_first_use(collision.trace_ray, _SOLIDS, _TRIPLE, _TRIPLE)
    trace_player = _on_first_use(collision.trace_player, _SOLIDS, _TRIPLE, _TRIPLE)
    is_clear = _on_first_use(collision.is_clear, *_SOLIDS, _TRIPLE, _TRIPLE)
    sight_lines = _on_first_use(collision.sight_lines, _SOLIDS, _TRIPLE, _TABLE, _VECTOR)
    feel = _on_first_use(feelers.feel, _SOLIDS, _TRIPLE, _REAL, _REAL, Feelers(_INT, _REAL, _INT, _REAL), _VECTOR)
    fits = _on_first_use(collision.fits, _SOLIDS, _TRIPLE, _REAL)
    touch = _on_first_use(triggers.touch, _VECTOR, _TRIPLE, _REAL)
    walk = _on_first_use(strides.walk, _SOLIDS, _TRIPLE, _TRIPLE, _REAL, _REAL, _INT)
    floor_below = _on_first_use(strides.floor_below, _SOLIDS, _TRIPLE, _REAL)
    is_firm = _on_first_use(strides.is_firm, _SOLIDS, _TRIPLE)
    steer = _on_first_use(steering.steer, *_MOVING, _TRIPLE, _INT, _INT)
    rehearse = _on_first_use(rehearsal.rehearse, *_MOVING, _TRIPLE, _INT, _INT)
    plan_dash = _on_first_use(dashing.plan_dash, *_MOVING, _TABLE, dashing.Runner(_REAL, False, False, False), _TABLE)
    settle = _on_first_use(simulation.settle, *_MOVING, _TRIPLE)
    run = _on_first_use(simulation.run, *_MOVING, _TRIPLE, _KEYS)
    run_many = _on_first_use(simulation.run_many, *_MOVING, _TABLE, _KEYS, simulation.Results(_TABLES, _VECTOR))
    draw_nearness = _on_first_use(drawing.draw_nearness, _SOLIDS, drawing.Lens(*[_TRIPLE] * 4), _PIXELS, _PIXELS)


@cache
def kernels() -> Kernels:
    return Kernels()


def compile_kernels() -> None:
    """Have them all ready before a game begins. The first call blocks."""
    for name in dir(Kernels):
        getattr(kernels(), name)
