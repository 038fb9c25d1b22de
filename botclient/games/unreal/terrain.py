"""The `Terrain` of a map that we know only from the server's answers, with a rough model of Unreal's movement."""

import math

import numpy as np
from numpy.typing import NDArray

from botclient.games.unreal import units
from botclient.games.unreal.chart import Chart, Leap
from botclient.games.unreal.sketch import CELL, SOLID, VOID, Sketch, along, nearest_on
from botclient.games.unreal.survey import Survey
from botclient.world.state import STEP_MS
from botclient.world.terrain import MAX_SIMULATION_MS, ORIGIN_HEIGHT, RUN_SPEED, Footing, Motion, Outcome, Style, Trace
from botclient.world.vector import ZERO, Vec3

SHORT_MOVE = 48.0  # a move of less than full length leads this far times its length, as the server knows one pace
LEAST_MOVE = 0.1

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
_UP = Vec3(0.0, 0.0, 1.0)


class SketchedTerrain:
    def __init__(self, chart: Chart, survey: Survey) -> None:
        self.sketch = Sketch(chart)
        self.sightings: list[tuple[Vec3, Vec3]] = []
        """From our eye to each player that the server says we see."""
        self.swimmer: Vec3 | None = None
        """Our position, while we are in water."""
        self.double_jump_from: Vec3 | None = None
        """Where `steer` last asked for a jump that has to be a double one."""
        self._chart = chart
        self._survey = survey
        self._position, self._ground_z = ZERO, -math.inf

    def follow(self, motion: Motion) -> None:
        """Learn from our own step, and ask about the floor that we may reach next."""
        x, y, z = self._position = motion.position
        if not motion.on_ground:
            return
        self._ground_z = z
        if self._lift_at(motion.position) is None:
            self.sketch.note_standing(motion.position)
        x, y = x + motion.velocity.x * 0.15, y + motion.velocity.y * 0.15
        for across in range(-2, 3):
            for down in range(-2, 3):
                self.sketch.floor(x + across * CELL, y + down * CELL, z)

    def trace(self, start: Vec3, end: Vec3) -> Trace:
        fraction, normal = self.sketch.wall_across(start, end) or (1.0, ZERO)
        stop = start + (end - start) * fraction
        for point in along(start, stop, CELL) if end.z < start.z else ():
            height = self.sketch.floor(point.x, point.y, point.z + ORIGIN_HEIGHT)
            if height is not None and point.z <= height - ORIGIN_HEIGHT < start.z:
                fraction, normal = (start.z - height + ORIGIN_HEIGHT) / (start.z - end.z), _UP
                break
        return Trace(fraction, start + (end - start) * fraction, normal)

    def line_of_sight(self, start: Vec3, end: Vec3) -> bool:
        """Go by the best that is at hand: a sighting, a trace of much the same line, known walls, the survey."""
        miss = min(
            (max(math.dist(start, a), math.dist(end, b)) for ends in self.sightings for a, b in (ends, ends[::-1])),
            default=math.inf,
        )
        if miss < CELL:
            return True
        if miss < _NEAR_A_SIGHTING or math.dist(start, end) < _NEARBY:
            return self.is_unwalled(start, end)
        if (answer := self.sketch.sight(start, end)) is not None:
            return answer
        first, last = self._chart.zone_at(start), self._chart.zone_at(end)
        return (first is None or bool(self._survey.sight[first, last])) and self.is_unwalled(start, end)

    def is_unwalled(self, start: Vec3, end: Vec3) -> bool:
        return self.sketch.wall_across(start, end) is None

    def trace_player(self, start: Vec3, end: Vec3) -> Trace:
        run, reached = end - start, start
        if not (run.x or run.y) and run.z < 0:
            lift = self._lift_at(start)
            height = self.sketch.floor(*start) if lift is None else lift.z
            if height is not None and height > end.z:
                fraction = max(0.0, (height - start.z) / run.z)
                return Trace(fraction, start + run * fraction, _UP)
        for point in along(start, end, _STRIDE):
            if normal := self.sketch.wall_against(*point, run.x, run.y):
                return Trace(math.dist(start, reached) / run.length, reached, normal)
            reached = point
        return Trace(1.0, end, ZERO)

    def clearance(self, position: Vec3, direction: Vec3, reach: float, max_drop: float = 64.0) -> float:
        """Floor that is still unknown counts as level."""
        return self._walk(position, direction.flat().unit(), reach, max_drop)[0]

    def can_walk(self, start: Vec3, end: Vec3, crouch: bool = False) -> bool:
        """Away from the server's edges, only over floor that is known."""
        if self.sketch.share_a_lane(start, end):
            return True
        run = (end - start).flat()
        if run.length < 2 * _LIFT_RADIUS and (lift := self._lift_at(end)) and lift.z == start.z == end.z:
            return True
        if any(
            math.dist(nearest_on(start, end, launcher), launcher) < _LAUNCHER_RADIUS
            and min(math.dist(start, launcher), math.dist(end, launcher)) > _LAUNCHER_RADIUS
            for launcher in self._chart.launchers
        ):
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
        commands, level = max(0, -(-min(duration_ms, MAX_SIMULATION_MS) // STEP_MS)), self._likely_floor(motion)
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
        if motion.on_ground and motion.velocity.length > RUN_SPEED / 4:
            motion = self._command(motion, motion.velocity.unit(), _STOPPING_S, False, level)
        for _ in range(_SETTLING_STEPS):
            if motion.on_ground or self.is_swimming(motion.position):
                return Outcome(motion._replace(velocity=ZERO), False)
            if self.sketch.floor(*motion.position) == VOID:
                level = VOID  # from here on, only floor that is known will do
            motion = self._command(motion, air_move, 0.1, False, level)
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
            change = run / max(seconds, 0.1) - motion.velocity.flat()
            return (change.unit() if change.length > 20.0 else ZERO), False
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

    def _leap_to(self, aim: Vec3, position: Vec3) -> Leap | None:
        def offside(leap: Leap) -> float:
            nearest = leap.start if leap.is_launcher else nearest_on(leap.start, aim, position)
            below = position.z < min(leap.start.z, aim.z) - 2 * _RISE
            return math.inf if below else math.dist(nearest[:2], position[:2]) + math.dist(leap.start, position) / 10

        leap = min(self._chart.leaps.get(aim, ()), key=offside, default=None)
        return leap if leap and offside(leap) < _NEAR_A_LEAP else None

    def _must_jump(self, motion: Motion, aim: Vec3, leap: Leap | None) -> bool:
        """Jump at the brink of a gap that a fall would not cross, or in time to get over what is in the way."""
        position, way = motion.position, (aim - motion.position).flat().unit()
        rise = aim.z - position.z
        is_double = bool(leap and leap.is_double) or not _reaches(position, aim, units.JUMP_SPEED)
        run_up = CELL if rise < units.STEP_HEIGHT else 4 * CELL if is_double else 2 * CELL
        is_blocked = self.clearance(position, way, run_up, math.inf) < run_up
        is_at_brink = self.clearance(position, way, CELL, _RISE) < CELL and not _reaches(position, aim, 0.0)
        self.double_jump_from = position if is_double else None
        return is_blocked or is_at_brink

    def _walk(self, start: Vec3, way: Vec3, reach: float, max_drop: float) -> tuple[float, float, bool]:
        """Return how far a walk gets, at what height it ends, and whether all its floor is known."""
        (x, y, z), distance, is_known = start, 0.0, True
        own_cell = x // CELL, y // CELL
        while distance < min(reach, 4096.0):
            further = min(distance + _STRIDE, reach)
            x, y = start.x + way.x * further, start.y + way.y * further
            height = z if (x // CELL, y // CELL) == own_cell else self.sketch.floor(x, y, z)
            is_known &= height is not None
            height = z if height is None else height
            if not z - max_drop <= height <= z + _RISE or self.sketch.wall_against(x, y, z, way.x, way.y):
                break
            distance, z = further, z if height == VOID else height
        return distance, z, is_known

    def _lift_at(self, position: Vec3) -> Vec3 | None:
        """A lift's marker is not at a player's height, so we go by our own while aboard, and else guess low."""
        for lift in self._chart.lifts.values():
            if math.dist(lift[:2], position[:2]) < _LIFT_RADIUS:
                aboard = math.dist(lift[:2], self._position[:2]) < 2 * _LIFT_RADIUS
                aboard = aboard and abs(lift.z - self._position.z) < _RISE
                return lift._replace(z=self._position.z if aboard else lift.z - units.STEP_HEIGHT)
        return None

    def _likely_floor(self, motion: Motion) -> float:
        """Return what to assume where the floor is unknown."""
        z = motion.position.z
        return z if motion.on_ground else self._ground_z if 0 <= z - self._ground_z < _NEARBY else z - _JUMP_HEIGHT

    def _command(self, motion: Motion, move: Vec3, seconds: float, jump: bool, level: float) -> Motion:
        (x, y, z), (speed_x, speed_y, speed_z), on_ground = motion[:3]
        length, speed = math.hypot(move.x, move.y), math.hypot(speed_x, speed_y)
        if length >= LEAST_MOVE:
            turn = min(1.0, _FRICTION * seconds) * on_ground
            push = (turn * speed + units.ACCELERATION * seconds * (1.0 if on_ground else _AIR_CONTROL)) / length
            speed_x, speed_y = speed_x * (1 - turn) + move.x * push, speed_y * (1 - turn) + move.y * push
            limit = motion.speed if on_ground else max(motion.speed, speed)
            share = limit / max(math.hypot(speed_x, speed_y), limit, 1.0)
            speed_x, speed_y = speed_x * share, speed_y * share
        elif on_ground:
            speed_x = speed_y = 0.0
        if jump and on_ground:
            on_ground, speed_z = False, units.JUMP_SPEED
        if wall := self.sketch.wall_against(x + speed_x * seconds, y + speed_y * seconds, z, speed_x, speed_y):
            into = speed_x * wall.x + speed_y * wall.y
            speed_x, speed_y = speed_x - into * wall.x, speed_y - into * wall.y
        height = self.sketch.floor(x + speed_x * seconds, y + speed_y * seconds, z)
        if height is not None and height > z + (_RISE if on_ground else _STRIDE):
            speed_x = speed_y = 0.0
            height = self.sketch.floor(x, y, z)
        if height is None or height == SOLID:
            height = z if on_ground else level if level <= z else VOID
        if not (on_ground and height >= z - _RISE):
            z += (speed_z - motion.gravity * seconds / 2) * seconds
            speed_z -= motion.gravity * seconds
            on_ground = z <= height and speed_z <= 0
        position = Vec3(x + speed_x * seconds, y + speed_y * seconds, height if on_ground else z)
        return Motion(position, Vec3(speed_x, speed_y, 0.0 if on_ground else speed_z), on_ground, *motion[3:])


def _flight_seconds(upward_speed: float, rise: float) -> float:
    """Return the time until a flight comes down to a height, or 0 if it never gets that high."""
    room = upward_speed**2 - 2 * units.GRAVITY * rise
    return (upward_speed + math.sqrt(room)) / units.GRAVITY if room >= 0 else 0.0


def _reaches(start: Vec3, aim: Vec3, upward_speed: float) -> bool:
    seconds = _flight_seconds(upward_speed, aim.z - start.z)
    return seconds > 0 and math.dist(start[:2], aim[:2]) <= seconds * RUN_SPEED + CELL
