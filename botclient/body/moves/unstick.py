"""Getting unstuck."""

import math

from botclient.body.moves.move import Context, Steering
from botclient.body.safety import keep_safe
from botclient.world.vector import Vec3

_SIDESTEP_MS = 200


class Unstick:
    """Hops aside for a moment after the bot has stalled, to the left and the right by turns."""

    def __init__(self) -> None:
        self._until_ms = -math.inf

    def begin(self, time_ms: int) -> None:
        """Start a hop at this game time."""
        self._until_ms = time_ms + _SIDESTEP_MS

    def steer(self, now: Context, waypoint: Vec3) -> Steering | None:
        """Return the hop, or None if none is under way."""
        if now.time_ms >= self._until_ms:
            return None
        left = (waypoint - now.position).left().unit()
        side = left if now.progress.failures % 2 else -left
        move, jump = keep_safe(now.terrain, now.motion, side, not now.motion.jump_held)
        return Steering(now.trip_under_way(), move, jump, ahead=waypoint)
