"""Strafe jumping along a route."""

import math

from botclient.body.moves.move import Context, Steering
from botclient.body.moves.passing import is_in_the_way
from botclient.body.route import Route
from botclient.world.agility import StrafingTerrain
from botclient.world.intent import Pace
from botclient.world.vector import ZERO, Vec3

_JOLT_SPEED = 45.0  # a level change in one step, in units a second, that steering does not explain
_LONGEST_MS = 2500
_SHORTEST_SECONDS = 0.5  # with less of a route left, no jump fits


class Hopper:
    """Jumps wherever the terrain finds that a strafe jump along the route is safe and sooner than a run."""

    def __init__(self) -> None:
        self._aim: Vec3 | None = None
        self._velocity = ZERO  # in the last step
        self._started_ms = 0

    @property
    def in_flight(self) -> bool:
        """Whether a jump is under way."""
        return self._aim is not None

    def cancel(self) -> None:
        """Forget the jump."""
        self._aim = None

    def start(self, now: Context, route: Route) -> Steering | None:
        """Take off, or return None to run on."""
        terrain, motion, skill = now.terrain, now.motion, now.strafing
        if not skill or now.manner.pace is Pace.QUIET or motion.jump_held or route.crouching:
            return None
        if route.seconds_left(now.position) < _SHORTEST_SECONDS:
            return None
        assert isinstance(terrain, StrafingTerrain)
        course = route.course()
        hop = terrain.find_hop(motion, course, skill)
        if hop is None:
            return None
        aim = Vec3(*course[hop.aim, :3].tolist())
        if any(is_in_the_way(other, now.position, aim) for other in now.manner.others):
            return None
        self._aim, self._started_ms = aim, now.time_ms
        route.skip(hop.onward)
        return self._steer(now, terrain, aim, jump=True)

    def resume(self, now: Context) -> Steering | None:
        """Go on with the jump. Return None once it is over, or a hit has spoilt it."""
        terrain, motion, aim = now.terrain, now.motion, self._aim
        if aim is None or not isinstance(terrain, StrafingTerrain):
            return None
        is_over = motion.on_ground or now.time_ms - self._started_ms > _LONGEST_MS
        is_jolted = math.dist(motion.velocity[:2], self._velocity[:2]) > _JOLT_SPEED
        if is_over or (is_jolted and not terrain.lands_safely(motion, aim, now.strafing)):
            self._aim = None
            return None
        return self._steer(now, terrain, aim, jump=False)

    def _steer(self, now: Context, terrain: StrafingTerrain, aim: Vec3, jump: bool) -> Steering:
        self._velocity, route = now.motion.velocity, now.progress.route
        move = terrain.strafe(now.motion, aim, now.strafing, jump)
        ahead = route.ahead if route else aim
        return Steering(now.trip_under_way(), move, jump, ahead=ahead, committed=True, strafes=True)
