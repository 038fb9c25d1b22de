"""Getting off a ledge, a pipe or a roof where the graph has no point."""

import math
from itertools import islice, product

from botclient.body.moves.move import Context, Steering
from botclient.body.safety import keep_safe
from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3

_HEADINGS = 12
_SPEED_SHARES = (1.0, 0.4)
_HOLDS_MS = (400, 1000, 2000)
_MOST_RUNS = 4
_POINTS_TRIED = 3
_DEPTH_WORTH = 4.0  # units of distance, for each unit that a way leads down


class Descent:
    """Tries runs in all directions in the movement model, and makes the one that gets back to the graph."""

    def __init__(self) -> None:
        self._move = ZERO
        self._until_ms = -math.inf
        self._origin = ZERO
        self._runs_left = 0

    def steer(self, now: Context) -> Steering | None:
        """Go on with the run under way or choose the next, or return None."""
        if (self._runs_left or now.time_ms < self._until_ms) and is_on_graph(now, now.motion):
            self._runs_left, self._until_ms = 0, -math.inf
        if self._runs_left and now.time_ms >= self._until_ms:
            self._choose_run(now)
        if now.time_ms >= self._until_ms:
            return None
        now.progress.headway.excuse_distance()
        move, _ = keep_safe(now.terrain, now.motion, self._move)
        return Steering(now.trip_under_way(), move, ahead=now.position + self._move * 200.0)

    def begin(self, now: Context) -> None:
        """Set out from where the bot is caught."""
        self._origin, self._runs_left = now.position, _MOST_RUNS

    def _choose_run(self, now: Context) -> None:
        """Take the shortest run that ends at a point, or else the one that gets lowest and furthest."""
        self._runs_left -= 1
        best = (False, 0.0)
        for hold_ms in _HOLDS_MS:
            for turn, share in product(range(_HEADINGS), _SPEED_SHARES):
                move = Vec3.from_angles(turn * 360 / _HEADINGS) * share
                after, hazard, _ = now.terrain.simulate(now.motion, move, hold_ms)
                rest, ends_badly, _ = now.terrain.settle(after, ZERO)
                if hazard or ends_badly:
                    continue
                offset = rest.position - self._origin
                merit = (is_on_graph(now, rest), offset.flat().length - _DEPTH_WORTH * offset.z)
                if merit > best:
                    best, self._move, self._until_ms = merit, move, now.time_ms + hold_ms
            if best[0]:
                return


def is_on_graph(now: Context, motion: Motion) -> bool:
    """Tell whether a player can walk to one of the nearest points."""
    points = islice(now.navigation.points_near(motion.position), _POINTS_TRIED)
    return any(now.terrain.can_walk(motion.position, now.navigation.position(point)) for point in points)
