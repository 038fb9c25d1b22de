"""Getting off a ledge, a pipe or a roof where the graph has no point."""

import math
from itertools import islice

from botclient.body.moves.move import Context, Steering
from botclient.body.safety import keep_safe
from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3

_HEADINGS = 12
_HOLDS_MS = (400, 1000)
_POINTS_TRIED = 3
_DEPTH_WORTH = 4.0  # units of distance, for each unit that a way leads down


class Descent:
    """Tries runs in all directions in the movement model, and makes the one that gets back to the graph."""

    def __init__(self) -> None:
        self._move = ZERO
        self._until_ms = -math.inf

    def steer(self, now: Context) -> Steering | None:
        """Go on with the run under way, or return None."""
        if now.time_ms >= self._until_ms:
            return None
        move, _ = keep_safe(now.terrain, now.motion, self._move)
        return Steering(now.trip_under_way(), move, ahead=now.position + self._move * 200.0)

    def begin(self, now: Context) -> None:
        """Choose a run: the shortest that ends at a point, or else the one that gets lowest and furthest."""
        best = (False, 0.0)
        for hold_ms in _HOLDS_MS:
            for turn in range(_HEADINGS):
                move = Vec3.from_angles(turn * 360 / _HEADINGS)
                after, hazard, _ = now.terrain.simulate(now.motion, move, hold_ms)
                rest, ends_badly, _ = now.terrain.settle(after, ZERO)
                if hazard or ends_badly:
                    continue
                offset = rest.position - now.position
                merit = (is_on_graph(now, rest), offset.flat().length - _DEPTH_WORTH * offset.z)
                if merit > best:
                    best, self._move, self._until_ms = merit, move, now.time_ms + hold_ms
            if best[0]:
                return


def is_on_graph(now: Context, motion: Motion) -> bool:
    """Tell whether a player can walk to one of the nearest points."""
    points = islice(now.navigation.points_near(motion.position), _POINTS_TRIED)
    return any(now.terrain.can_walk(motion.position, now.navigation.position(point)) for point in points)
