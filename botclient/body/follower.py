"""Path following: from a goal to one step's move."""

import math

from botclient.body.distances import flat_distance
from botclient.body.goal import SAME_GOAL_DISTANCE, GoalTracker
from botclient.body.manner import PLAIN_RUN, Manner
from botclient.body.moves.approach import approach
from botclient.body.moves.dash import Dasher
from botclient.body.moves.descend import Descent, is_on_graph
from botclient.body.moves.door import DoorOpener
from botclient.body.moves.escape import escape
from botclient.body.moves.fall import fall
from botclient.body.moves.finish import can_finish, finish, is_at_goal
from botclient.body.moves.flight import Flight
from botclient.body.moves.move import Context, Move, Steering, stand
from botclient.body.moves.passing import way_round
from botclient.body.moves.table import MOVES
from botclient.body.moves.unstick import Unstick
from botclient.body.progress import MAX_FAILURES, Progress
from botclient.body.route import Route
from botclient.body.safety import in_hazard
from botclient.world.navigation import Link, Navigation, Trip, TripStatus
from botclient.world.terrain import Footing, Motion, Style, Terrain
from botclient.world.vector import Vec3

_PAUSE_MS = 250  # after a longer gap between calls, the way is planned anew
_REST_MS = 1500  # how long a trip stays stuck before it is tried again
_MAX_STEP_DISTANCE = 200.0  # a bot that moves further in one step has been put somewhere else
_AT_WAYPOINT = 16.0


class PathFollower:
    """Takes one bot to its goals: it plans routes, hands each link to its move, and notices when nothing is gained.

    Call `follow` once a step. It needs only a `Terrain` and a `Navigation`.
    """

    def __init__(self) -> None:
        self._progress = Progress()
        self._goal = GoalTracker()
        self._door = DoorOpener()
        self._unstick = Unstick()
        self._descent = Descent()
        self._dasher = Dasher()
        self._moves: dict[Link, Move] = {}  # for the links of the present route that have come near
        self._committed: Move | None = None
        self._launchers: list[Link] = []  # into those of the present flight
        self._stuck_until_ms = -math.inf
        self._previous: Context | None = None

    @property
    def in_flight(self) -> bool:
        """Whether the bot has left the ground on a jump or a pad, and `follow` should be called until it lands."""
        return self._dasher.in_flight or (self._committed is not None and self._committed.airborne)

    def interrupt(self, position: Vec3) -> None:
        """Say that this step goes to something else, so that it does not count against the trip."""
        self._drop_moves()
        self._progress.headway.excuse(position)

    def wait_for_view(self) -> None:
        """Allow a step more for shooting a switch, as the view has yet to reach it."""
        self._door.wait_for_view()

    def follow(
        self,
        time_ms: int,
        motion: Motion,
        terrain: Terrain,
        navigation: Navigation,
        goal: Vec3,
        *,
        manner: Manner = PLAIN_RUN,
    ) -> Steering:
        """Return this step's move toward a goal, which may move from step to step."""
        now = Context(time_ms, motion, terrain, navigation, goal, self._progress, manner)
        self._catch_up(now)
        if steering := self._dasher.resume(now):
            return steering
        if self._committed:
            steering = self._resume(now, self._committed)
            if steering:
                return steering
        if time_ms < self._stuck_until_ms:
            return stand(now, Trip(goal, TripStatus.STUCK))
        if is_at_goal(motion.position, goal):
            now.excuse_delay()
            self._progress.failures = 0
            return stand(now, Trip(goal, TripStatus.REACHED))
        if in_hazard(terrain, motion):
            return escape(now)
        swimming = terrain.is_swimming(motion.position)
        if motion.on_ground or swimming:
            return self._follow_route(now, swimming)
        route = self._progress.route
        return self._regain_flight(now) or (route and self._dasher.start(now, route)) or fall(now)

    @property
    def _destination(self) -> int:
        """The point that routes lead to: the goal's, or that of a switch on the way."""
        return self._door.switch.point if self._door.switch else self._goal.point

    def _catch_up(self, now: Context) -> None:
        """Drop whatever a new map, a pause, a respawn or a new goal has made stale."""
        progress, previous = self._progress, self._previous
        self._previous = now
        now.navigation.set_time(now.time_ms)
        progress.headway.time_ms = now.time_ms
        if previous is None or now.navigation is not previous.navigation or now.time_ms < previous.time_ms:
            self._start_afresh(now)
            return
        displaced = math.dist(now.position, previous.position) > _MAX_STEP_DISTANCE
        launched = displaced and self._committed is not None and self._committed.is_launched(now.motion)
        if now.time_ms - previous.time_ms > _PAUSE_MS or (displaced and not launched):
            self._drop_moves()
            self._drop_route()
            now.excuse_delay()
        # A teleporter also takes control away, but it is no excuse for getting nowhere.
        progress.just_hit = now.motion.knockback_ms > previous.motion.knockback_ms and not displaced
        if progress.just_hit:
            progress.headway.excuse_distance()
        if now.manner.allowance != previous.manner.allowance:
            progress.route = None
        self._goal.note(now.time_ms, now.goal)
        if self._goal.needs_new_route(now.position):
            if self._goal.drift > SAME_GOAL_DISTANCE:
                self._forget_failures()
            self._adopt_goal(now)

    def _start_afresh(self, now: Context) -> None:
        self._drop_moves()
        self._door, self._unstick, self._descent = DoorOpener(), Unstick(), Descent()
        self._goal.forget_movement()
        self._goal.note(now.time_ms, now.goal)
        self._forget_failures()
        self._adopt_goal(now)
        now.excuse_delay()

    def _adopt_goal(self, now: Context) -> None:
        self._goal.planned, self._goal.point = now.goal, now.navigation.nearest(now.goal)
        self._drop_route()
        self._progress.headway.excuse_distance()

    def _drop_moves(self) -> None:
        self._committed, self._launchers = None, []
        self._dasher.cancel()

    def _drop_route(self) -> None:
        self._progress.route = None
        self._door.cancel()

    def _forget_failures(self) -> None:
        self._progress.failures = 0
        self._stuck_until_ms = -math.inf

    def _resume(self, now: Context, move: Move) -> Steering | None:
        """Go on with the committed move, or with a flight from where it ends. Return None if it is over."""
        in_air = move.touches_end_in_air(now.motion)
        reached = in_air and move.link.end == self._goal.point
        if in_air or move.is_launched(now.motion):
            self._progress.route = None
            self._launchers = Flight.chain_from(now, move.link, self._destination)
            self._committed = Flight.onward_from(now, move.link, self._destination)
        steering = self._dash_instead(now) or (self._committed.resume(now) if self._committed else None)
        self._progress.headway.excuse_stillness(now.position)
        if steering is None:
            self._committed = None
            self._progress.headway.allow_for_a_leap()
            return stand(now, Trip(now.goal, TripStatus.REACHED)) if reached else None
        if reached:
            return steering._replace(trip=steering.trip._replace(status=TripStatus.REACHED))
        return steering

    def _regain_flight(self, now: Context) -> Steering | None:
        """Take up a flight that was lost, if one of the pads that it led through has thrown the bot after all."""
        for link in self._launchers:
            if (flight := Flight(link)).is_launched(now.motion):
                return self._resume(now, flight)
        return None

    def _dash_instead(self, now: Context) -> Steering | None:
        """Strafe through the rest of a flight, if the terrain finds a way to."""
        flight = self._committed
        if not isinstance(flight, Flight) or flight.link.arrival is not Footing.FLOOR or not flight.may_hand_over(now):
            return None
        onward = now.navigation.route(flight.link.end, self._destination)
        if onward is None:
            return None
        route = Route(flight.link.start, [flight.link, *onward], now.navigation, MOVES, now.motion, leeway=0.0)
        if steering := self._dasher.start(now, route):
            self._committed, self._progress.route = None, route
        return steering

    def _follow_route(self, now: Context, swimming: bool) -> Steering:
        progress, self._launchers = self._progress, []
        if progress.route is None or not progress.route.advance(now.position, now.terrain, swimming):
            progress.route = self._plan(now, swimming)
            self._moves.clear()
        if progress.route is None:
            self._give_up(now)
            return stand(now, Trip(now.goal, TripStatus.NO_PATH))
        steering = self._travel(now, progress.route, swimming)
        if steering.trip.status is TripStatus.MOVING:
            self._check_headway(now)
        elif steering.trip.failed:
            self._give_up(now)
        if progress.failures >= MAX_FAILURES:
            progress.failures = 0
            self._stuck_until_ms = now.time_ms + _REST_MS
            self._give_up(now)
            return stand(now, Trip(now.goal, TripStatus.STUCK))
        return steering

    def _plan(self, now: Context, swimming: bool) -> Route | None:
        goal = self._goal
        end = now.navigation.position(goal.point)
        if not goal.is_moving(now.time_ms) and not can_finish(now.terrain, end, goal.planned):
            return None
        return Route.plan(now.motion, self._destination, now.terrain, now.navigation, MOVES, swimming=swimming)

    def _travel(self, now: Context, route: Route, swimming: bool) -> Steering:
        """Let a move steer if one wants to, and else run on to the waypoint."""
        waypoint, link, trip = route.waypoint, route.next_link, now.trip_under_way()
        steering = self._descent.steer(now) or self._unstick.steer(now, waypoint) or self._prepare_ahead(now, route)
        if not steering and not swimming:
            steering = self._dasher.start(now, route)
        if steering:
            return steering
        distance = flat_distance(now.position, waypoint)
        if link is None and self._door.switch:
            steering = self._door.work_switch(now, distance)
        elif link is None:
            steering = finish(now, route, swimming, self._goal.is_moving(now.time_ms))
        elif link.switch and not route.is_open(link, now.terrain):
            self._door.meet_shut_door(now, link.switch, distance)
        else:
            move = self._move_for(link)
            steering = self._commit_if_asked(move, move.start(now))
        if steering:
            return steering
        style = MOVES[link.way].approach_style if link and not link.switch else Style.ARRIVE
        aim = way_round(now, waypoint) if style is Style.RUN and not swimming else waypoint
        return Steering(trip, approach(now, aim, style, swimming), crouch=route.crouching, ahead=route.ahead)

    def _prepare_ahead(self, now: Context, route: Route) -> Steering | None:
        link = route.link_to_prepare()
        if link is None:
            return None
        move = self._move_for(link)
        return self._commit_if_asked(move, move.prepare(now))

    def _move_for(self, link: Link) -> Move:
        if link not in self._moves:
            self._moves[link] = MOVES[link.way](link)
        return self._moves[link]

    def _commit_if_asked(self, move: Move, steering: Steering | None) -> Steering | None:
        if steering and steering.committed:
            self._committed = move
        return steering

    def _check_headway(self, now: Context) -> None:
        """Count a failure when the bot stands still, or gets no nearer for a while."""
        route, headway = self._progress.route, self._progress.headway
        if route is None:
            return
        headway.note_place(now.position)
        headway.note_time_left(route.seconds_left(now.position))
        stalled = headway.is_stalled
        if not (stalled or headway.is_no_nearer):
            return
        if now.motion.on_ground and not route.crouching and not is_on_graph(now, now.motion):
            self._descent.begin(now)
            self._progress.fail(None, now.navigation)
        elif math.dist(now.position, route.waypoint) < _AT_WAYPOINT:
            self._progress.fail(route.next_link, now.navigation)
        else:
            self._progress.fail(route.last_link or route.next_link, now.navigation)
            if stalled:
                self._unstick.begin(now.time_ms)
        now.excuse_delay()

    def _give_up(self, now: Context) -> None:
        now.navigation.make_taboo(now.goal)
        self._door.cancel()
        now.excuse_delay()
