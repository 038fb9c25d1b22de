"""What drops, jumps and flights share, from the run-up to the landing."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import ClassVar

from botclient.body.distances import flat_distance, largest_offset
from botclient.body.moves.move import Context, Move, Steering
from botclient.world.navigation import Link
from botclient.world.state import STEP_MS
from botclient.world.terrain import FLIGHT_STYLES, Footing, Motion, Style, Terrain
from botclient.world.vector import Vec3

EXITS_TRIED = 10
"""How many of the flights from a place in the air or a pad are rehearsed."""

_MOST_STEPS_TO_MIDAIR = 60
_TAKEOFF_RANGE = 112.0  # from the start of the link, within which a takeoff is tried
_LONGEST_MS = 12_000
_MOST_JOLTS = 8  # any more, and the bot is bouncing on a pad that it should have left
_TOUCH_IN_AIR = 34.0  # along each axis

# Speeds, in units a second.
_JOLT_SPEED = 90.0  # a change in one step that gravity and steering do not explain
_MAX_SWIM_SPEED = 270.0  # anything faster is still plunging
_MAX_GROUND_RISE_SPEED = 271.0  # anything faster than a jump has been thrown

# How a launch is told from other motion: the velocity has changed, to about the launcher's, near the launcher.
_LAUNCH_CHANGE_SPEED = 45.0
_LAUNCH_FLAT_TOLERANCE = 48.0
_LAUNCH_MOST_SLOWER, _LAUNCH_MOST_FASTER = 130.0, 8.0  # upward: gravity may have acted for a few steps
_LAUNCH_RANGE = 256.0


class _State(Enum):
    GOING = auto()
    ARRIVED = auto()
    FAILED = auto()
    CALLED_OFF = auto()  # before takeoff, at no cost


class Leap(Move):
    """A move through the air. It leaves the ground only when a rehearsal from the bot's present motion arrives."""

    takeoff_styles: ClassVar[tuple[Style, ...]]
    """The ways to leave the ground, the preferred first."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._begin(0)

    @classmethod
    def is_passable(cls, terrain: Terrain, start: Motion, link: Link) -> bool:
        return terrain.rehearse(start, link.aim, cls.takeoff_styles[0], link.arrival)

    def start(self, now: Context) -> Steering | None:
        if flat_distance(now.position, now.navigation.position(self.link.start)) >= _TAKEOFF_RANGE:
            return None
        self._begin(now.time_ms)
        return self._steer(now) if self._update(now) is _State.GOING else None

    def resume(self, now: Context) -> Steering | None:
        state, progress = self._update(now), now.progress
        if state is _State.GOING:
            return self._steer(now)
        if state is _State.FAILED and not progress.just_hit:
            progress.fail(self.link, now.navigation)
        elif state is _State.ARRIVED and progress.route:
            progress.route.pass_link(self.link)
        return None

    def is_launched(self, motion: Motion) -> bool:
        if self.link.arrival is not Footing.LAUNCHER:
            return False
        error = motion.velocity - self.link.launch
        if error.flat().length >= _LAUNCH_FLAT_TOLERANCE or not -_LAUNCH_MOST_SLOWER < error.z < _LAUNCH_MOST_FASTER:
            return False
        if motion.knockback_ms > 0:  # as after a teleport
            return True
        changed = self._velocity is None or math.dist(motion.velocity, self._velocity) > _LAUNCH_CHANGE_SPEED
        return changed and math.dist(motion.position, self.link.aim) < _LAUNCH_RANGE

    def touches_end_in_air(self, motion: Motion) -> bool:
        if self.link.arrival is not Footing.AIR:
            return False
        return largest_offset(motion.position, self.link.aim) < _TOUCH_IN_AIR

    def _begin(self, time_ms: int) -> None:
        self.airborne = False
        self._started_ms = time_ms
        self._style = Style.ARRIVE
        self._leaves_water = False
        self._jolts = 0
        self._velocity: Vec3 | None = None  # in the last step

    def _steer(self, now: Context) -> Steering:
        aim, trip = self.link.aim, now.trip_under_way()
        move, jump = now.terrain.steer(now.motion, aim, self._style, self.link.arrival)
        look_at = aim if self._leaves_water else None  # the game lifts a swimmer out only if it faces the bank
        return Steering(trip._replace(path=trip.path or (aim,)), move, jump, ahead=aim, look_at=look_at, committed=True)

    def _update(self, now: Context) -> _State:
        """Choose this step's style, and tell how the leap stands."""
        motion = now.motion
        jolted = self._velocity is not None and math.dist(motion.velocity, self._velocity) > _JOLT_SPEED
        self._velocity = motion.velocity
        if now.time_ms - self._started_ms > _LONGEST_MS:
            return _State.FAILED
        if now.terrain.is_swimming(motion.position) and not motion.water_jump_ms:
            return self._update_in_water(now)
        if motion.on_ground and motion.velocity.z < _MAX_GROUND_RISE_SPEED:
            return self._update_on_ground(now)
        return self._update_in_air(now, jolted)

    def _update_in_water(self, now: Context) -> _State:
        if self.link.arrival is Footing.WATER and now.motion.velocity.length < _MAX_SWIM_SPEED:
            return _State.ARRIVED
        self._leaves_water = self.link.arrival is Footing.FLOOR
        if self._choose_style(now, (self._style, Style.ARRIVE, Style.LATE)):
            return _State.GOING
        return _State.CALLED_OFF

    def _update_on_ground(self, now: Context) -> _State:
        may_walk = self.link.arrival is Footing.FLOOR and not now.motion.knockback_ms
        if may_walk and now.terrain.can_walk(now.position, self.link.aim):
            return _State.ARRIVED
        if self._choose_style(now, self.takeoff_styles):
            return _State.GOING
        return _State.FAILED if self.airborne else _State.CALLED_OFF

    def _update_in_air(self, now: Context, jolted: bool) -> _State:
        thrown_off = jolted and self.airborne and not self._leaves_water  # a takeoff is a jolt too
        self.airborne = True
        if self._style is Style.JUMP and now.motion.jump_held:
            self._style = Style.ARRIVE
        self._jolts += thrown_off
        if self._jolts > _MOST_JOLTS or (thrown_off and not self._choose_style(now, (self._style, *FLIGHT_STYLES))):
            return _State.FAILED
        return _State.GOING

    def _choose_style(self, now: Context, styles: Sequence[Style]) -> bool:
        """Take the first style whose rehearsal arrives, and tell whether there is one."""
        for style in dict.fromkeys(styles):
            if now.terrain.rehearse(now.motion, self.link.aim, style, self.link.arrival) and self._goes_on(now, style):
                self._style = style
                return True
        return False

    def _goes_on(self, now: Context, style: Style) -> bool:
        """Tell whether a leap from the ground to a place in the air gets there with a way to land."""
        terrain, motion = now.terrain, now.motion
        if self.link.arrival is not Footing.AIR or not motion.on_ground:
            return True
        for _ in range(_MOST_STEPS_TO_MIDAIR):
            move, jump = terrain.steer(motion, self.link.aim, style, Footing.AIR)
            motion, style = terrain.simulate(motion, move, STEP_MS, jump).motion, Style.ARRIVE if jump else style
            if self.touches_end_in_air(motion):
                break
        exits = now.navigation.exits(self.link.end, self.link.start)[:EXITS_TRIED]
        return any(terrain.rehearse(motion, link.aim, way, link.arrival) for link in exits for way in FLIGHT_STYLES)
