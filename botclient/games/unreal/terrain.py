"""The `Terrain` of a map that we know only from the server's answers, with a rough model of Unreal's movement."""

import math

import numpy as np
from numpy.typing import NDArray

from botclient.games.unreal import units
from botclient.games.unreal.known_geometry import CELL, MAX_REACH, SOLID, VOID, KnownGeometry, along, nearest_on
from botclient.games.unreal.nav_layout import LeapEdge, NavLayout
from botclient.games.unreal.zone_sight import ZoneSight
from botclient.world.state import STEP_MS
from botclient.world.terrain import MAX_SIMULATION_MS, ORIGIN_HEIGHT, RUN_SPEED, Footing, Motion, Outcome, Style, Trace
from botclient.world.vector import ZERO, Vec3

SHORT_MOVE = 48.0
"""The server knows one pace, so a move of less than full length leads this many units times its length."""
LEAST_MOVE = 0.1
"""A move of less than this length counts as standing."""

_FRICTION, _AIR_CONTROL = 8.0, 0.35
_RISE = 36.0  # from one cell to the next, on steep stairs
_STRIDE = 12.0
_JUMP_HEIGHT = units.JUMP_SPEED**2 / (2 * units.GRAVITY)
_LAUNCHER_RADIUS, _LIFT_RADIUS = 56.0, 64.0
_NEAR_A_LEAP = 160.0
_NEAR_A_SIGHTING = 128.0
_NEARBY = 192.0
_SETTLING_STEPS = 16
_STOPPING_S = 0.1  # a STOP is instant, but has to reach the server first
_SETTLING_STEP_S = 0.1
_SLIDING_SPEED = RUN_SPEED / 4  # a slower player stops where it is
_LOOK_AHEAD_S, _LOOK_AROUND_CELLS = 0.15, 2
_SHORTEST_FLIGHT_S = 0.1
_AIR_SPEED_TOLERANCE = 20.0  # units a second
_TAKEOFF_DISTANCE_DIVISOR = 10  # among leaps, being off the line counts this much more than being far from the start
_RUN_UP, _CLIMB_RUN_UP, _DOUBLE_JUMP_RUN_UP = CELL, 2 * CELL, 4 * CELL
_UP = Vec3(0.0, 0.0, 1.0)


class TracedTerrain:
    """The `Terrain` of one bot on one map, from the server's edges and traces."""

    def __init__(self, layout: NavLayout, zone_sight: ZoneSight) -> None:
        self.geometry = KnownGeometry(layout)
        """What the server has shown so far."""
        self.sightings: list[tuple[Vec3, Vec3]] = []
        """From our eye to each player that the server says we see."""
        self.swimmer: Vec3 | None = None
        """Our position, while we are in water."""
        self.double_jump_from: Vec3 | None = None
        """Where `steer` last asked for a jump that has to be a double one."""
        self._layout = layout
        self._zone_sight = zone_sight
        self._position, self._ground_z = ZERO, -math.inf

    def follow(self, motion: Motion) -> None:
        """Learn from our own step, and ask about the floor that we may reach next."""
        x, y, z = self._position = motion.position
        if not motion.on_ground:
            return
        self._ground_z = z
        if self._lift_at(motion.position) is None:
            self.geometry.note_standing(motion.position)
        x, y = x + motion.velocity.x * _LOOK_AHEAD_S, y + motion.velocity.y * _LOOK_AHEAD_S
        around = range(-_LOOK_AROUND_CELLS, _LOOK_AROUND_CELLS + 1)
        for across in around:
            for down in around:
                self.geometry.floor(x + across * CELL, y + down * CELL, z)

    def trace(self, start: Vec3, end: Vec3) -> Trace:
        fraction, normal = self.geometry.wall_across(start, end) or (1.0, ZERO)
        stop = start + (end - start) * fraction
        if end.z < start.z:
            for point in along(start, stop, CELL):
                height = self.geometry.floor(point.x, point.y, point.z + ORIGIN_HEIGHT)
                if height is not None and point.z <= height - ORIGIN_HEIGHT < start.z:
                    fraction, normal = (start.z - height + ORIGIN_HEIGHT) / (start.z - end.z), _UP
                    break
        return Trace(fraction, start + (end - start) * fraction, normal)

    def line_of_sight(self, start: Vec3, end: Vec3) -> bool:
        """Go by the best that is at hand: a sighting, a trace of much the same line, known walls, the survey."""
        miss = self._distance_from_sightings(start, end)
        if miss < CELL:
            return True
        if miss < _NEAR_A_SIGHTING or math.dist(start, end) < _NEARBY:
            return self.is_unwalled(start, end)
        answer = self.geometry.sight(start, end)
        if answer is not None:
            return answer
        first, last = self._layout.zone_at(start), self._layout.zone_at(end)
        if first is not None and not self._zone_sight.sight[first, last]:
            return False
        return self.is_unwalled(start, end)

    def is_unwalled(self, start: Vec3, end: Vec3) -> bool:
        """Tell whether no known wall lies between two points. It puts no question to the server."""
        return self.geometry.wall_across(start, end) is None

    def trace_player(self, start: Vec3, end: Vec3) -> Trace:
        run, reached = end - start, start
        if not (run.x or run.y) and run.z < 0:
            lift = self._lift_at(start)
            height = self.geometry.floor(*start) if lift is None else lift.z
            if height is not None and height > end.z:
                fraction = max(0.0, (height - start.z) / run.z)
                return Trace(fraction, start + run * fraction, _UP)
        for point in along(start, end, _STRIDE):
            if normal := self.geometry.wall_against(*point, run.x, run.y):
                return Trace(math.dist(start, reached) / run.length, reached, normal)
            reached = point
        return Trace(1.0, end, ZERO)

    def clearance(self, position: Vec3, direction: Vec3, reach: float, max_drop: float = 64.0) -> float:
        """Floor that is still unknown counts as level."""
        return self._walk(position, direction.flat().unit(), reach, max_drop)[0]

    def can_walk(self, start: Vec3, end: Vec3, crouch: bool = False) -> bool:
        """Away from the server's edges, only over floor that is known."""
        if self.geometry.share_a_lane(start, end):
            return True
        run = (end - start).flat()
        lift = self._lift_at(end) if run.length < 2 * _LIFT_RADIUS else None
        if lift and start.z == lift.z and end.z == lift.z:
            return True
        if any(_passes_over(start, end, launcher) for launcher in self._layout.launchers):
            return False
        distance, height, is_known = self._walk(start, run.unit(), run.length, _RISE)
        return is_known and distance >= run.length and abs(height - end.z) < _RISE

    def simulate(
        self, motion: Motion, move: Vec3, duration_ms: int, jump: bool = False, crouch: bool = False
    ) -> Outcome:
        left_ms, level = min(duration_ms, MAX_SIMULATION_MS), self._likely_floor(motion)
        while left_ms > 0:
            motion = self._command(motion, move, min(left_ms, STEP_MS) / 1000, jump, level)
            left_ms, jump = left_ms - STEP_MS, False
        return Outcome(motion, False)

    def simulate_many(
        self, motion: Motion, moves: NDArray[np.float64], duration_ms: int, jump: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        commands = max(0, math.ceil(min(duration_ms, MAX_SIMULATION_MS) / STEP_MS))
        level = self._likely_floor(motion)
        tracks, hazards = np.empty((len(moves), commands, 3)), np.zeros(len(moves), np.bool_)
        for index, row in enumerate(np.reshape(moves, (-1, 3)).tolist()):
            now, move = motion, Vec3(*row)
            for command in range(commands):
                now = self._command(now, move, STEP_MS / 1000, jump and not command, level)
                tracks[index, command] = now.position
            hazards[index] = self.settle(now, ZERO).hazard
        return tracks, hazards

    def settle(self, motion: Motion, air_move: Vec3) -> Outcome:
        """The one hazard that traces show is a fall with no floor below."""
        level = self._likely_floor(motion)
        if motion.on_ground and motion.velocity.length > _SLIDING_SPEED:
            motion = self._command(motion, motion.velocity.unit(), _STOPPING_S, jump=False, level=level)
        for _ in range(_SETTLING_STEPS):
            if motion.on_ground or self.is_swimming(motion.position):
                return Outcome(motion._replace(velocity=ZERO), False)
            if self.geometry.floor(*motion.position) == VOID:
                level = VOID  # from here on, only floor that is known will do
            motion = self._command(motion, air_move, _SETTLING_STEP_S, jump=False, level=level)
        return Outcome(motion, level == VOID and not motion.on_ground)

    def is_swimming(self, position: Vec3) -> bool:
        return self.swimmer is not None and math.dist(position, self.swimmer) < _NEARBY

    def steer(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing = Footing.FLOOR) -> tuple[Vec3, bool]:
        position = motion.position
        if self.is_swimming(position):
            return (aim - position).unit(), False
        run = (aim - position).flat()
        if not motion.on_ground:
            seconds = _flight_seconds(motion.velocity.z, aim.z - position.z)
            change = run / max(seconds, _SHORTEST_FLIGHT_S) - motion.velocity.flat()
            return (change.unit() if change.length > _AIR_SPEED_TOLERANCE else ZERO), False
        leap = None if style is Style.RUN else self._leap_to(aim, position)
        if leap and leap.is_launcher:
            return (leap.start - position).flat().unit(), False
        if style is Style.JUMP:
            return run.unit(), self._must_jump(motion, aim, leap)
        return run / max(run.length, SHORT_MOVE if style is Style.ARRIVE else 1.0), False

    def rehearse(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing) -> bool:
        """We cannot try a leap out, so we take the word of the server's edges."""
        if not motion.on_ground:
            return True
        leap = self._leap_to(aim, motion.position)
        if leap is None:
            return self.can_walk(motion.position, aim)
        if leap.is_launcher:
            return True
        run = (aim - leap.start).flat()
        lined_up = math.dist(nearest_on(leap.start, aim, motion.position)[:2], motion.position[:2]) < CELL
        return (lined_up or run.length < CELL) and (style is Style.JUMP or _reaches(motion.position, aim, 0.0))

    def _distance_from_sightings(self, start: Vec3, end: Vec3) -> float:
        """Return how far a line's ends are from those of the most similar sighting, in either direction."""
        least = math.inf
        for eye, player in self.sightings:
            forward = max(math.dist(start, eye), math.dist(end, player))
            backward = max(math.dist(start, player), math.dist(end, eye))
            least = min(least, forward, backward)
        return least

    def _leap_to(self, aim: Vec3, position: Vec3) -> LeapEdge | None:
        def distance_from(leap: LeapEdge) -> float:
            if position.z < min(leap.start.z, aim.z) - 2 * _RISE:
                return math.inf
            nearest = leap.start if leap.is_launcher else nearest_on(leap.start, aim, position)
            return math.dist(nearest[:2], position[:2]) + math.dist(leap.start, position) / _TAKEOFF_DISTANCE_DIVISOR

        leap = min(self._layout.leaps.get(aim, ()), key=distance_from, default=None)
        return leap if leap and distance_from(leap) < _NEAR_A_LEAP else None

    def _must_jump(self, motion: Motion, aim: Vec3, leap: LeapEdge | None) -> bool:
        """Jump at the brink of a gap that a fall would not cross, or in time to get over what is in the way."""
        position, way = motion.position, (aim - motion.position).flat().unit()
        rise = aim.z - position.z
        is_double = bool(leap and leap.is_double) or not _reaches(position, aim, units.JUMP_SPEED)
        if rise < units.STEP_HEIGHT:
            run_up = _RUN_UP
        elif is_double:
            run_up = _DOUBLE_JUMP_RUN_UP
        else:
            run_up = _CLIMB_RUN_UP
        is_blocked = self.clearance(position, way, run_up, math.inf) < run_up
        is_at_brink = self.clearance(position, way, CELL, _RISE) < CELL and not _reaches(position, aim, 0.0)
        self.double_jump_from = position if is_double else None
        return is_blocked or is_at_brink

    def _walk(self, start: Vec3, way: Vec3, reach: float, max_drop: float) -> tuple[float, float, bool]:
        """Return how far a walk gets, at what height it ends, and whether all its floor is known."""
        (x, y, z), distance, is_known = start, 0.0, True
        own_cell = x // CELL, y // CELL
        while distance < min(reach, MAX_REACH):
            further = min(distance + _STRIDE, reach)
            x, y = start.x + way.x * further, start.y + way.y * further
            height = z if (x // CELL, y // CELL) == own_cell else self.geometry.floor(x, y, z)
            is_known &= height is not None
            height = z if height is None else height
            if not z - max_drop <= height <= z + _RISE or self.geometry.wall_against(x, y, z, way.x, way.y):
                break
            distance = further
            if height != VOID:
                z = height
        return distance, z, is_known

    def _lift_at(self, position: Vec3) -> Vec3 | None:
        """A lift's marker is not at a player's height, so we go by our own while aboard, and else guess low."""
        for lift in self._layout.lifts.values():
            if math.dist(lift[:2], position[:2]) < _LIFT_RADIUS:
                aboard = math.dist(lift[:2], self._position[:2]) < 2 * _LIFT_RADIUS
                aboard = aboard and abs(lift.z - self._position.z) < _RISE
                return lift._replace(z=self._position.z if aboard else lift.z - units.STEP_HEIGHT)
        return None

    def _likely_floor(self, motion: Motion) -> float:
        """Return what to assume where the floor is unknown."""
        z = motion.position.z
        if motion.on_ground:
            return z
        if 0 <= z - self._ground_z < _NEARBY:
            return self._ground_z
        return z - _JUMP_HEIGHT

    def _command(self, motion: Motion, move: Vec3, seconds: float, jump: bool, level: float) -> Motion:
        """Hold a move for one command. `level` is the height to assume of floor that is unknown."""
        x, y, z = motion.position
        speed_x, speed_y = _accelerate(motion, move, seconds)
        speed_z, on_ground = motion.velocity.z, motion.on_ground
        if jump and on_ground:
            on_ground, speed_z = False, units.JUMP_SPEED
        if wall := self.geometry.wall_against(x + speed_x * seconds, y + speed_y * seconds, z, speed_x, speed_y):
            into = speed_x * wall.x + speed_y * wall.y
            speed_x, speed_y = speed_x - into * wall.x, speed_y - into * wall.y
        height = self.geometry.floor(x + speed_x * seconds, y + speed_y * seconds, z)
        if height is not None and height > z + (_RISE if on_ground else _STRIDE):
            speed_x = speed_y = 0.0
            height = self.geometry.floor(x, y, z)
        if height is None or height == SOLID:
            height = _assumed_floor(z, on_ground, level)
        stays_on_ground = on_ground and height >= z - _RISE
        if not stays_on_ground:
            z += (speed_z - motion.gravity * seconds / 2) * seconds
            speed_z -= motion.gravity * seconds
            on_ground = z <= height and speed_z <= 0
        if on_ground:
            z, speed_z = height, 0.0
        position = Vec3(x + speed_x * seconds, y + speed_y * seconds, z)
        return Motion(position, Vec3(speed_x, speed_y, speed_z), on_ground, *motion[3:])


def _accelerate(motion: Motion, move: Vec3, seconds: float) -> tuple[float, float]:
    """Return the horizontal velocity after a move. Friction turns a walker toward the move without slowing it."""
    speed_x, speed_y, _ = motion.velocity
    length, speed = math.hypot(move.x, move.y), math.hypot(speed_x, speed_y)
    if length < LEAST_MOVE:
        return (0.0, 0.0) if motion.on_ground else (speed_x, speed_y)
    if motion.on_ground:
        turn, control, limit = min(1.0, _FRICTION * seconds), 1.0, motion.speed
    else:
        turn, control, limit = 0.0, _AIR_CONTROL, max(motion.speed, speed)
    push = (turn * speed + units.ACCELERATION * seconds * control) / length
    speed_x, speed_y = speed_x * (1 - turn) + move.x * push, speed_y * (1 - turn) + move.y * push
    share = limit / max(math.hypot(speed_x, speed_y), limit, 1.0)
    return speed_x * share, speed_y * share


def _assumed_floor(z: float, on_ground: bool, level: float) -> float:
    if on_ground:
        return z
    return level if level <= z else VOID


def _passes_over(start: Vec3, end: Vec3, launcher: Vec3) -> bool:
    """Tell whether a walk would set off a pad or a teleporter that lies between its ends."""
    if math.dist(nearest_on(start, end, launcher), launcher) >= _LAUNCHER_RADIUS:
        return False
    return min(math.dist(start, launcher), math.dist(end, launcher)) > _LAUNCHER_RADIUS


def _flight_seconds(upward_speed: float, rise: float) -> float:
    """Return the time until a flight comes down to a height, or 0 if it never gets that high."""
    discriminant = upward_speed**2 - 2 * units.GRAVITY * rise
    return (upward_speed + math.sqrt(discriminant)) / units.GRAVITY if discriminant >= 0 else 0.0


def _reaches(start: Vec3, aim: Vec3, upward_speed: float) -> bool:
    seconds = _flight_seconds(upward_speed, aim.z - start.z)
    return seconds > 0 and math.dist(start[:2], aim[:2]) <= seconds * RUN_SPEED + CELL
