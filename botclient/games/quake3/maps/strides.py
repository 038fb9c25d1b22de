"""Kernels that tell how far a player can walk or sink. They go by strides, far more cheaply than by commands."""

import math

from botclient.games.quake3.maps.collision import FEET, STANDING, PlayerHit, Solids, overlap, sweep, sweep_player
from botclient.games.quake3.maps.convex import TRAPPED
from botclient.games.quake3.maps.layout import BLOCKS_PLAYER, HARMFUL, opaque
from botclient.games.quake3.maps.movement.contacts import REBOUND
from botclient.games.quake3.maps.movement.ground import STEP_HEIGHT, is_floor
from botclient.games.quake3.maps.movement.player import HAZARD, SWIMMING
from botclient.games.quake3.maps.movement.triggers import touch
from botclient.games.quake3.maps.triples import Triple, along, dot, flat, minus, norm, raised, resized
from protocol.kernels import kernel

MAX_WALK_DROP = 40.0

# How a walk ended.
ARRIVED, WALL, LEDGE, DANGER, LAUNCHER, DEEP_WATER = range(6)
# How it ended, where, and the effect of the pad or teleporter that ended it, or 0.
WalkEnd = tuple[int, Triple, int]

# How to walk.
STRAIGHT = opaque(0)  # stopping at walls
SLIDING = opaque(1)  # sliding along them
WARY = opaque(2)  # stopping also where the floor is not firm

_STRIDE = 16.0
_MAX_STRIDES = 1024
_ARRIVAL_DISTANCE = 0.5
_MIN_PROGRESS = 0.2  # toward the goal, in each stride
_SLIDE_LENGTH = 4.0
_MIN_SLIDE = 1.0  # with less of a stride along a wall, the wall is met head-on
_NARROW_TREAD_FRACTION = 0.4  # of a stride
_MIN_RISER = 4.0
_SINKING_STEP = 24.0  # less than a player's height, so that no trigger is passed over

# The box that looks for floor under a player's middle.
_SOLE_HALF = (5.0, 5.0, 1.0)
_SOLE_HEIGHT = FEET + 2.0
_SOLE_REACH = 30.0


@kernel
def is_firm(solids: Solids, position: Triple) -> bool:
    """Tell whether there is safe floor under a player's middle, not just under the rim of its box."""
    sole = raised(position, _SOLE_HEIGHT)
    fraction = sweep(solids, sole, raised(sole, -_SOLE_REACH), _SOLE_HALF, BLOCKS_PLAYER).fraction
    if fraction == 1.0:
        return False
    harm, _ = overlap(solids.shapes, raised(sole, -_SOLE_REACH * fraction), flat(_SOLE_HALF), HARMFUL)
    return harm == 0


@kernel
def _stride(solids: Solids, position: Triple, stride: Triple, top: float, manner: int) -> PlayerHit:
    """Take a level stride, from a step higher if anything is in the way."""
    hit = sweep_player(solids, position, along(position, stride, 1.0), top)
    if hit.fraction == 1.0 or hit.surface == TRAPPED:
        return hit
    above = sweep_player(solids, position, raised(position, STEP_HEIGHT), top).end
    hit = sweep_player(solids, above, along(above, stride, 1.0), top)
    end = hit.end
    if hit.fraction < 1.0 and manner == SLIDING:
        along_wall = along(stride, hit.normal, -(1.0 + REBOUND) * dot(stride, hit.normal))
        if norm(along_wall) > _MIN_SLIDE:
            end = sweep_player(solids, end, along(end, resized(flat(along_wall), _SLIDE_LENGTH), 1.0), top).end
    return PlayerHit(hit.fraction, hit.normal, 0, end)


@kernel
def walk(solids: Solids, position: Triple, goal: Triple, top: float, max_drop: float, manner: int) -> WalkEnd:
    """Walk straight toward a goal's x and y, with the head `top` above the origin."""
    was_on_narrow_tread = False
    for _ in range(_MAX_STRIDES):
        ahead = flat(minus(goal, position))
        distance = norm(ahead)
        if distance < _ARRIVAL_DISTANCE:
            return ARRIVED, position, 0
        across = _stride(solids, position, resized(ahead, min(distance, _STRIDE)), top, manner)
        if across.surface == TRAPPED:
            break
        down = sweep_player(solids, across.end, (across.end[0], across.end[1], position[2] - max_drop), top)
        has_landed = down.fraction < 1.0
        reached = down.end if has_landed else across.end
        flags, effect = touch(solids.shapes, reached, top)
        if flags & HAZARD:
            return DANGER, position, 0
        if effect:
            return LAUNCHER, reached, effect
        if not has_landed:
            return LEDGE, position, 0
        if not is_floor(down.normal):
            ending = WALL if reached[2] > position[2] else LEDGE
            return ending, position, 0
        if flags & SWIMMING:
            return DEEP_WATER, reached, 0
        if manner == WARY and not is_firm(solids, reached):
            return LEDGE, position, 0
        if math.hypot(goal[0] - reached[0], goal[1] - reached[1]) > distance - _MIN_PROGRESS:
            break
        is_on_narrow_tread = across.fraction < _NARROW_TREAD_FRACTION and reached[2] > position[2] + _MIN_RISER
        if is_on_narrow_tread and was_on_narrow_tread:
            break
        position, was_on_narrow_tread = reached, is_on_narrow_tread
    return WALL, position, 0


@kernel
def floor_below(solids: Solids, position: Triple, depth: float) -> WalkEnd:
    """Let a standing player sink straight down by up to `depth` units."""
    down = sweep_player(solids, position, raised(position, -depth), STANDING)
    if down.surface == TRAPPED:
        return WALL, position, 0
    x, y, lowest = down.end
    height = position[2]
    while True:
        height = max(height - _SINKING_STEP, lowest)
        here = (x, y, height)
        flags, effect = touch(solids.shapes, here, STANDING)
        if flags & HAZARD:
            return DANGER, here, effect
        if effect:
            return LAUNCHER, here, effect
        if flags & SWIMMING:
            return DEEP_WATER, here, 0
        if not height > lowest:  # so worded that a NaN ends the loop
            ending = ARRIVED if is_floor(down.normal) else LEDGE
            return ending, down.end, 0
