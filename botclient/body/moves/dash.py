"""Dashing: strafing, jumping and dropping along a route, faster than a run."""

import math
from collections import deque

from botclient.body.moves.move import Context, Steering
from botclient.body.moves.passing import is_in_the_way
from botclient.body.route import Route
from botclient.body.safety import brake, is_safe
from botclient.world.agility import AgileTerrain, Stride
from botclient.world.intent import Pace

_STEPS_BETWEEN_PLANS = 6  # on the ground
_STRAY_DISTANCE = 5.0  # a plan is tried with a hand that slips, which leads three times as far off
_MOST_STRAY_DISTANCE = 10.0


class Dasher:
    """Follows the steps that the terrain has planned, for as long as the bot is where the plan has it."""

    def __init__(self) -> None:
        self.in_flight = False
        """Whether the bot is off the ground."""
        self._strides: deque[Stride] = deque()
        self._route: Route | None = None
        self._first_point = 0  # the place on the route at which the course began
        self._steps_to_next_plan = 0

    def cancel(self) -> None:
        """Forget the plan."""
        self._strides.clear()
        self.in_flight = False

    def resume(self, now: Context) -> Steering | None:
        """Go on with the plan. Return None if there is none, or it is time for a new one."""
        stray = math.dist(now.position, self._strides[0].position) if self._strides else math.inf
        if stray > _MOST_STRAY_DISTANCE:
            self.cancel()
            return None
        if stray > _STRAY_DISTANCE:
            if now.motion.on_ground and is_safe(now.terrain, now.motion, brake(now.motion)):
                self.cancel()
            return None
        if now.motion.on_ground:
            if now.progress.route is not self._route:
                self.cancel()
                return None
            if self.in_flight or self._steps_to_next_plan <= 0:
                self.in_flight = False
                return None
        return self._steer(now)

    def start(self, now: Context, route: Route) -> Steering | None:
        """Plan anew, or failing that finish the last plan. Return None to leave the step to the plain moves."""
        terrain, manner = now.terrain, now.manner
        if not (isinstance(terrain, AgileTerrain) and manner.strafing) or route.crouching:
            return None
        may_jump = manner.pace is not Pace.QUIET and not now.motion.jump_held
        if strides := terrain.plan_dash(now.motion, route.course(now.position), manner.strafing, may_jump):
            self._strides, self._route, self._first_point = deque(strides), route, route.point_number
        if not self._strides:
            return None
        if any(is_in_the_way(other, now.position, self._strides[-1].position) for other in manner.others):
            self.cancel()
            return None
        self._steps_to_next_plan = _STEPS_BETWEEN_PLANS
        return self._steer(now)

    def _steer(self, now: Context) -> Steering:
        stride, route = self._strides.popleft(), self._route
        assert route
        route.skip_to(self._first_point + stride.onward - 1)
        self._steps_to_next_plan -= 1
        self.in_flight = stride.jump or not now.motion.on_ground
        trip = now.trip_under_way()
        return Steering(trip, stride.move, stride.jump, ahead=route.ahead, committed=self.in_flight, strafes=True)
