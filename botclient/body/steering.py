"""Path following: from a goal to one step's move."""

import math
from typing import NamedTuple

from botclient.body.headway import STALL_MS, Headway
from botclient.body.leap import Leap
from botclient.body.route import Route
from botclient.body.safety import brake, in_hazard, keep_safe, steer_to_safety
from botclient.world.navigation import Link, Navigation, Switch, Trip, TripStatus, Way
from botclient.world.terrain import Footing, Motion, Style, Terrain
from botclient.world.things import EYE_HEIGHT
from botclient.world.vector import ZERO, Vec3

_TOUCH = 35.0  # along each axis: a player this near an item picks it up
_AT_GOAL = 20.0
_MAX_DRIFT = 192.0
_PAUSE_MS = 250  # after a longer gap between calls, the way is planned anew
_MAX_FAILURES = 4
_REST_MS = 1500  # how long a trip stays stuck before it is tried again
_TAKEOFF_RANGE = 112.0
_LIFT_PATIENCE_MS, _SWITCH_MS, _DOOR_MS = 8000, 400, 800


class Steering(NamedTuple):
    """One step of a trip.

    The bot must look at `look_at` if it is set, and fire if `shoot` is. `ahead` is a good place to look otherwise.
    While `committed`, another move would spoil a jump or a flight.
    """

    trip: Trip
    move: Vec3 = ZERO
    jump: bool = False
    crouch: bool = False
    ahead: Vec3 | None = None
    look_at: Vec3 | None = None
    shoot: bool = False
    committed: bool = False


class PathFollower:
    """Takes one bot to its goals. Call `follow` once a step; it needs only the two protocols."""

    def __init__(self) -> None:
        self._navigation: Navigation | None = None
        self._time_ms = 0
        self._goal = self._last_goal = self._last_position = ZERO
        self._chasing_until_ms = -math.inf
        self._knockback_ms, self._just_hit = 0, False
        self._goal_point = 0
        self._route: Route | None = None
        self._leap: Leap | None = None
        self._errand: Switch | None = None
        self._switch_since_ms: int | None = None
        self._switched_ms = self._stuck_until_ms = self._unstick_until_ms = -math.inf
        self._failures = 0
        self._headway = Headway()

    @property
    def in_flight(self) -> bool:
        """Whether the bot has left the ground on a jump or a pad, and `follow` should be called until it lands."""
        return self._leap is not None and self._leap.airborne

    @property
    def _chasing(self) -> bool:
        """Whether the goal is on the move. One that is out of reach just now, as in a jump, is not given up."""
        return self._time_ms < self._chasing_until_ms

    def interrupt(self, position: Vec3) -> None:
        """Say that this step goes to another move, so that it does not count against the trip."""
        self._leap = None
        self._headway.excuse(position)

    def follow(self, time_ms: int, motion: Motion, terrain: Terrain, navigation: Navigation, goal: Vec3) -> Steering:
        """Return this step's move toward a goal, which may move from step to step."""
        self._catch_up(time_ms, motion, navigation, goal)
        if self._leap and (steering := self._continue_leap(motion, terrain, navigation, goal)):
            return steering
        position = motion.position
        if time_ms < self._stuck_until_ms:
            return self._stand(motion, terrain, Trip(goal, TripStatus.STUCK))
        if math.dist(position[:2], goal[:2]) < _AT_GOAL and abs(position.z - goal.z) <= _TOUCH:
            self._headway.excuse(position)
            self._failures = 0
            return self._stand(motion, terrain, Trip(goal, TripStatus.REACHED))
        if in_hazard(terrain, motion):
            self._route = None
            self._headway.excuse(position)
            move, jump = keep_safe(terrain, motion, goal - position)
            return Steering(
                Trip(goal, TripStatus.MOVING), move, jump, look_at=position.raised(EYE_HEIGHT) + move * 100.0
            )
        swimming = terrain.is_swimming(position)
        if not (motion.on_ground or swimming):
            return self._fall(motion, terrain, goal)
        if self._route is None or not self._route.advance(position, terrain, swimming):
            self._route = self._plan(position, terrain, navigation, swimming)
        if self._route is None:
            return self._give_up(motion, terrain, navigation, goal, TripStatus.NO_PATH)
        steering = self._travel(self._route, motion, terrain, navigation, goal, swimming)
        if steering.trip.status is TripStatus.MOVING:
            self._watch(position, navigation)
        if self._failures >= _MAX_FAILURES:
            self._stuck_until_ms, self._failures = time_ms + _REST_MS, 0
            return self._give_up(motion, terrain, navigation, goal, TripStatus.STUCK)
        return steering

    def _catch_up(self, time_ms: int, motion: Motion, navigation: Navigation, goal: Vec3) -> None:
        """Drop whatever a new map, a pause, a respawn or a new goal has made stale."""
        position, elapsed_ms = motion.position, time_ms - self._time_ms
        navigation.set_time(time_ms)
        self._time_ms = self._headway.time_ms = time_ms
        new_world = navigation is not self._navigation or elapsed_ms < 0
        displaced = math.dist(position, self._last_position) > 200.0
        if new_world or elapsed_ms > _PAUSE_MS or (displaced and not (self._leap and self._leap.launched(motion))):
            self._route = self._leap = self._errand = None
            self._headway.excuse(position)
        if new_world:
            self._switched_ms = self._unstick_until_ms = self._chasing_until_ms = -math.inf
        if 0.0 < math.dist(goal, self._last_goal) < 64.0:
            self._chasing_until_ms = time_ms + _PAUSE_MS
        # A teleporter also takes control away, but it is no excuse for getting nowhere.
        self._just_hit = motion.knockback_ms > self._knockback_ms and not displaced
        if self._just_hit:
            self._headway.excuse_distance()
        self._last_goal, self._knockback_ms = goal, motion.knockback_ms
        # A goal far away may drift a long way before the route to it changes, and each new route costs a search.
        moved = math.dist(goal, self._goal)
        if new_world or moved > min(_MAX_DRIFT, 0.2 * math.dist(position, goal)):
            self._goal, self._goal_point = goal, navigation.nearest(goal)
            self._route = self._errand = None
            self._headway.excuse_distance()
            if new_world or moved > 64.0:
                self._failures, self._stuck_until_ms = 0, -math.inf
        self._navigation, self._last_position = navigation, position

    def _plan(self, position: Vec3, terrain: Terrain, navigation: Navigation, swimming: bool) -> Route | None:
        if not self._chasing and not _can_finish(terrain, navigation.position(self._goal_point), self._goal):
            return None
        goal_point = self._errand.point if self._errand else self._goal_point
        return Route.plan(position, goal_point, terrain, navigation, swimming)

    def _travel(
        self, route: Route, motion: Motion, terrain: Terrain, navigation: Navigation, goal: Vec3, swimming: bool
    ) -> Steering:
        position, waypoint, link = motion.position, route.waypoint, route.next_link
        trip = Trip(goal, TripStatus.MOVING, route.path)
        distance = math.dist(position[:2], waypoint[:2])
        if self._time_ms < self._unstick_until_ms:
            side = (waypoint - position).left().unit() * (1.0 if self._failures % 2 else -1.0)
            return Steering(trip, *keep_safe(terrain, motion, side, not motion.jump_held), ahead=waypoint)
        if lift := route.lift_ahead():
            steering = self._use_lift(lift, motion, terrain, navigation, trip)
            if steering:
                return steering
        if link is None:
            if self._errand:
                if distance < 16.0 or self._switch_since_ms is not None:
                    return self._work_switch(self._errand, motion, terrain, trip)
            elif distance < 48.0 or math.dist(position, goal) < math.dist(position, waypoint) or swimming:
                return self._finish(waypoint, motion, terrain, navigation, trip, swimming)
        elif link.switch and not route.is_open(link, terrain):
            if self._time_ms < self._switched_ms + 1000 * link.switch.seconds + _DOOR_MS:
                self._headway.excuse(position)
            elif distance < 64.0 and not self._errand:
                self._errand, self._route, self._switch_since_ms = link.switch, None, None
                self._headway.excuse(position)
        elif Way.DROP <= link.way <= Way.JUMP and distance < _TAKEOFF_RANGE:
            leap = Leap(link, self._time_ms)
            if step := leap.step(self._time_ms, motion, terrain):
                self._leap = leap
                return _leaping(leap, step, trip)
        style = Style.RUN if link and link.way <= Way.SWIM and not link.switch else Style.ARRIVE
        move = _run(motion, terrain, waypoint, style, swimming)
        return Steering(trip, move, crouch=route.crouching, ahead=route.ahead)

    def _finish(
        self, end: Vec3, motion: Motion, terrain: Terrain, navigation: Navigation, trip: Trip, swimming: bool
    ) -> Steering:
        """Go the last stretch, from the goal's point to the goal itself."""
        position, goal = motion.position, trip.goal
        offset = goal - position
        distance = math.hypot(offset.x, offset.y)
        crouch = self._route is not None and self._route.crouching
        free = terrain.line_of_sight(position, goal) if swimming else terrain.can_walk(position, goal._replace(z=end.z))
        near_end = math.dist(position[:2], end[:2]) < 6.0
        if max(map(abs, offset)) <= _TOUCH and (near_end or not free):
            return self._stand(motion, terrain, Trip(goal, TripStatus.REACHED))
        if not swimming and (distance < _AT_GOAL or (near_end and not free)):
            if distance < _TOUCH and _TOUCH < offset.z < _TOUCH + 45.0:
                return Steering(trip, brake(motion), not motion.jump_held, ahead=goal)
            if self._chasing:
                self._headway.excuse(position)
                return self._stand(motion, terrain, trip)
            return self._give_up(motion, terrain, navigation, goal, TripStatus.NO_PATH)
        aim = end if not free else goal if swimming else goal._replace(z=end.z)
        return Steering(trip, _run(motion, terrain, aim, Style.ARRIVE, swimming), crouch=crouch, ahead=goal)

    def _continue_leap(self, motion: Motion, terrain: Terrain, navigation: Navigation, goal: Vec3) -> Steering | None:
        leap = self._leap
        assert leap
        link, status = leap.link, TripStatus.MOVING
        if leap.launched(motion) or leap.passed(motion):
            if link.end == self._goal_point and leap.passed(motion):
                status = TripStatus.REACHED
            exits = navigation.exits(link.end, self._errand.point if self._errand else self._goal_point)
            leap, self._route = Leap.first_that_works(exits, self._time_ms, motion, terrain), None
            if exits and link.arrival is Footing.LAUNCHER and not (leap and leap.link is exits[0]):
                navigation.mark_down(exits[0])
                navigation.mark_down(link)  # entering from another side may work
        step = leap and leap.step(self._time_ms, motion, terrain)
        path = self._route.path if self._route else ()
        self._headway.excuse_stillness(motion.position)
        if leap and step:
            self._leap = leap
            return _leaping(leap, step, Trip(goal, status, path or (leap.link.aim,)))
        if leap and leap.failed and not self._just_hit:
            self._fail(leap.link, navigation)
        elif leap and leap.arrived and self._route:
            self._route.pass_link(leap.link)
        self._leap = None
        self._headway.allow_for_a_leap()
        return self._stand(motion, terrain, Trip(goal, status)) if status is TripStatus.REACHED else None

    def _use_lift(
        self, link: Link, motion: Motion, terrain: Terrain, navigation: Navigation, trip: Trip
    ) -> Steering | None:
        """Wait for a lift and ride it. Returns None while the bot should just walk on."""
        assert self._route
        position, bottom, top = motion.position, navigation.position(link.start), link.aim
        platform = terrain.trace_player(top.raised(2.0), bottom).end
        away = (position - bottom).flat()
        aboard = abs(position.z - platform.z) < 4.0 and terrain.can_walk(position, platform)
        if aboard and position.z > top.z - 6.0:
            self._route.pass_link(link)
            self._headway.excuse(position)
            return None
        if platform.z < bottom.z + 4.0 and away.length > 16.0:
            return None
        if not aboard and away.length > 176.0:
            return None
        if self._time_ms < self._route.waiting_since(self._time_ms) + _LIFT_PATIENCE_MS:
            self._headway.excuse(position)
        if aboard:
            self._route.head_for(link, platform)
            return Steering(trip, terrain.steer(motion, platform, Style.ARRIVE)[0], ahead=self._route.ahead)
        beneath = terrain.trace_player(position, position._replace(z=platform.z)).blocked and away.length < 128.0
        move = (away.unit() if any(away) else Vec3(1.0, 0.0, 0.0)) if beneath else brake(motion)
        return Steering(trip, keep_safe(terrain, motion, move)[0], ahead=platform)

    def _work_switch(self, switch: Switch, motion: Motion, terrain: Terrain, trip: Trip) -> Steering:
        if self._switch_since_ms is None:
            self._switch_since_ms = self._time_ms
        self._headway.excuse(motion.position)
        if self._time_ms > self._switch_since_ms + _SWITCH_MS * (3 if switch.shoot else 1):
            repeated = self._time_ms < self._switched_ms + 1000 * switch.seconds + 8 * _DOOR_MS
            self._errand, self._route, self._switched_ms = None, None, self._time_ms
            self._failures += repeated
        if switch.shoot:
            return Steering(trip, brake(motion), look_at=switch.position, shoot=True)
        push = (switch.position - motion.position).flat()
        return Steering(trip, keep_safe(terrain, motion, push / max(push.length, 32.0))[0], ahead=switch.position)

    def _fall(self, motion: Motion, terrain: Terrain, goal: Vec3) -> Steering:
        """Steer through a flight that no link planned: off a stair, after a hit, or after spawning."""
        route = self._route
        if route:
            route.advance(motion.position, terrain, False)
        aim = route.waypoint if route and route.next_link else goal
        near = route is not None and abs(aim.z - motion.position.z) < 128.0
        move = terrain.steer(motion, aim, Style.RUN)[0] if near else ZERO
        trip = Trip(goal, TripStatus.MOVING, route.path if route else ())
        self._headway.note_place(motion.position)
        if self._headway.is_stalled:  # wedged between steep faces, where there is no floor
            move = Vec3.from_angles(self._time_ms // 700 * 135.0)
            if self._headway.still_ms > _MAX_FAILURES * STALL_MS:
                trip = Trip(goal, TripStatus.STUCK)
        return Steering(trip, steer_to_safety(terrain, motion, move), ahead=route.ahead if route else goal)

    def _watch(self, position: Vec3, navigation: Navigation) -> None:
        """Count a failure when the bot stands still, or gets no nearer for a while."""
        route = self._route
        if route is None:
            return
        self._headway.note_place(position)
        self._headway.note_time_left(route.seconds_left(position))
        stalled = self._headway.is_stalled
        if stalled or self._headway.is_no_nearer:
            arrived = math.dist(position, route.waypoint) < 16.0
            self._fail(route.next_link if arrived else route.last_link or route.next_link, navigation)
            self._headway.excuse(position)
            if stalled and not arrived:
                self._unstick_until_ms = self._time_ms + 200

    def _fail(self, link: Link | None, navigation: Navigation) -> None:
        if link:
            navigation.mark_down(link)
        self._failures += 1
        self._route = None
        self._headway.forget_time_left()

    def _give_up(
        self, motion: Motion, terrain: Terrain, navigation: Navigation, goal: Vec3, status: TripStatus
    ) -> Steering:
        navigation.make_taboo(goal)
        self._errand = None
        self._headway.excuse(motion.position)
        return self._stand(motion, terrain, Trip(goal, status))

    def _stand(self, motion: Motion, terrain: Terrain, trip: Trip) -> Steering:
        return Steering(trip, *keep_safe(terrain, motion, brake(motion) if motion.on_ground else ZERO))


def _leaping(leap: Leap, step: tuple[Vec3, bool], trip: Trip) -> Steering:
    aim = leap.link.aim
    # The game lifts a swimmer out only if it faces the bank.
    return Steering(trip, *step, ahead=aim, look_at=aim if leap.from_water else None, committed=True)


def _can_finish(terrain: Terrain, end: Vec3, goal: Vec3) -> bool:
    """Tell whether a goal lies beside or above its point, and not in a wall or across a gap."""
    offset = goal - end
    if max(map(abs, offset)) <= _TOUCH:
        return True
    distance = math.hypot(offset.x, offset.y)
    return terrain.line_of_sight(end, goal) and (
        distance < 48.0 or terrain.clearance(end, offset, distance) > distance - _TOUCH
    )


def _run(motion: Motion, terrain: Terrain, aim: Vec3, style: Style, swimming: bool) -> Vec3:
    """Steer for an aim as fast as still lets the bot stop short of hazards, ledges and pads."""
    move = terrain.steer(motion, aim, style, Footing.WATER if swimming else Footing.FLOOR)[0]
    if swimming:
        return move
    lowest = min(motion.position.z, aim.z) - 40.0
    if motion.velocity.length < 30.0:
        lowest = -math.inf  # standing still for fear of a harmless fall would get nowhere
    for attempt in (move, move * 0.4):
        after, hazard, launched = terrain.simulate(motion, attempt, 50)
        if not hazard and not launched:
            rest, hazard, _ = terrain.settle(after, ZERO)
            if not hazard and rest.position.z > lowest and math.dist(rest.position, after.position) < 320.0:
                return attempt
    return brake(motion)
