"""Keeps moves out of lava, slime and the void."""

from collections.abc import Iterator

from botclient.world.terrain import Motion, Terrain
from botclient.world.vector import ZERO, Vec3

_HOLD_MS = 100  # two steps, in case the next command comes late
_TURNS_DEG = (45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0)
_STOPPED_SPEED, _FULL_BRAKE_SPEED = 30.0, 240.0  # units a second
_GENTLE_SHARE = 0.4  # of a full move, in the air
_ESCAPE_STRIDE_MS, _MAX_ESCAPE_STRIDES = 150, 10
_ESCAPE_LANDING_SHARE = 0.5  # of a full move, once clear of the hazard


def keep_safe(terrain: Terrain, motion: Motion, move: Vec3, jump: bool = False) -> tuple[Vec3, bool]:
    """Return the move and jump if a player can still stop safely after them, or else the nearest that is safe.

    In the air, or already in a hazard, it steers for safe ground.
    """
    is_flying = not motion.on_ground and not terrain.is_swimming(motion.position)
    if not is_flying and is_safe(terrain, motion, move, jump):
        return move, jump
    if in_hazard(terrain, motion):
        return _way_out(terrain, motion, move)
    if is_flying:
        return steer_to_safety(terrain, motion, move), jump
    if jump and is_safe(terrain, motion, move):
        return move, False
    if any(move):
        for other in _turned(move):
            if is_safe(terrain, motion, other):
                return other, False
    return brake(motion), False


def in_hazard(terrain: Terrain, motion: Motion) -> bool:
    """Tell whether a player is in a hazard already."""
    return terrain.simulate(motion, ZERO, duration_ms=1).hazard


def is_safe(terrain: Terrain, motion: Motion, move: Vec3, jump: bool = False) -> bool:
    """Tell whether a player can hold a move for a moment, and then still stop clear of all hazards."""
    after, hazard, _ = terrain.simulate(motion, move, _HOLD_MS, jump)
    return not hazard and not terrain.settle(after, ZERO).hazard


def brake(motion: Motion) -> Vec3:
    """Return the move that stops a player soonest."""
    drift = motion.velocity.flat()
    return -drift / max(drift.length, _FULL_BRAKE_SPEED) if drift.length > _STOPPED_SPEED else ZERO


def steer_to_safety(terrain: Terrain, motion: Motion, move: Vec3) -> Vec3:
    """Return a move which, held for the rest of a flight, lands safely: `move` itself if it does."""
    if not terrain.settle(motion, move).hazard:
        return move
    back = -motion.velocity.flat().unit() if any(motion.velocity[:2]) else Vec3(1.0, 0.0, 0.0)
    for other in (ZERO, back, *_turned(back), back * _GENTLE_SHARE, back * -_GENTLE_SHARE):
        if not terrain.settle(motion, other).hazard:
            return other
    return back


def _turned(move: Vec3) -> Iterator[Vec3]:
    length, yaw_deg = move.flat().length, move.yaw_deg
    for turn_deg in _TURNS_DEG:
        yield Vec3.from_angles(yaw_deg + turn_deg) * length


def _way_out(terrain: Terrain, motion: Motion, move: Vec3) -> tuple[Vec3, bool]:
    """Return the direction that leaves a hazard soonest, jumping if need be."""
    motion = motion._replace(yaw_deg=None)
    ahead = Vec3.from_angles(move.yaw_deg)
    best, fewest = (ahead, not motion.jump_held), _MAX_ESCAPE_STRIDES
    for direction in (ahead, *_turned(ahead)):
        for jump in (False, True):
            strides = _strides_to_safety(terrain, motion, direction, jump, limit=fewest)
            if strides < fewest:
                best, fewest = (direction, jump and not motion.jump_held), strides
    return best


def _strides_to_safety(terrain: Terrain, motion: Motion, direction: Vec3, jump: bool, limit: int) -> int:
    """Return how many strides end in a hazard before one ends clear of it, or `limit` if no fewer do."""
    for stride in range(limit):
        presses_jump = jump and stride % 2 == 0  # each jump needs a fresh press
        motion, hazard, _ = terrain.simulate(motion, direction, _ESCAPE_STRIDE_MS, presses_jump)
        if not hazard and not terrain.settle(motion, direction * _ESCAPE_LANDING_SHARE).hazard:
            return stride
    return limit
