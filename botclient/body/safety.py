"""Keeps moves out of lava, slime and the void."""

import math
from collections.abc import Iterator

from botclient.world.terrain import Motion, Terrain
from botclient.world.vector import ZERO, Vec3

_HOLD_MS = 100  # two steps, in case the next command comes late
_TURNS_DEG = (45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0)


def keep_safe(terrain: Terrain, motion: Motion, move: Vec3, jump: bool = False) -> tuple[Vec3, bool]:
    """Return the move and jump if a player can still stop safely after them, or else the nearest that is safe.

    In the air, or already in a hazard, it steers for safe ground.
    """
    if in_hazard(terrain, motion):
        return _way_out(terrain, motion, move)
    if not motion.on_ground and not terrain.is_swimming(motion.position):
        return steer_to_safety(terrain, motion, move), jump
    if is_safe(terrain, motion, move, jump):
        return move, jump
    if jump and is_safe(terrain, motion, move):
        return move, False
    for other in _turned(move) if any(move) else ():
        if is_safe(terrain, motion, other):
            return other, False
    return brake(motion), False


def in_hazard(terrain: Terrain, motion: Motion) -> bool:
    return terrain.simulate(motion, ZERO, 1).hazard


def is_safe(terrain: Terrain, motion: Motion, move: Vec3, jump: bool = False) -> bool:
    after, hazard, _ = terrain.simulate(motion, move, _HOLD_MS, jump)
    return not hazard and not terrain.settle(after, ZERO).hazard


def brake(motion: Motion) -> Vec3:
    """Return the move that stops a player soonest."""
    drift = motion.velocity.flat()
    return -drift / max(drift.length, 240.0) if drift.length > 30.0 else ZERO


def steer_to_safety(terrain: Terrain, motion: Motion, move: Vec3) -> Vec3:
    """Return a move which, held for the rest of a flight, lands safely: `move` itself if it does."""
    if not terrain.settle(motion, move).hazard:
        return move
    back = -motion.velocity.flat().unit() if any(motion.velocity[:2]) else Vec3(1.0, 0.0, 0.0)
    for other in (ZERO, back, *_turned(back), back * 0.4, back * -0.4):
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
    best, soonest = (ahead, not motion.jump_held), math.inf
    for direction in (ahead, *_turned(ahead)):
        for jump in (False, True):
            after = motion
            for step in range(int(min(soonest, 10))):
                after, hazard, _ = terrain.simulate(after, direction, 150, jump and step % 2 == 0)
                if not hazard and not terrain.settle(after, direction * 0.5).hazard:
                    best, soonest = (direction, jump and not motion.jump_held), step
                    break
    return best
