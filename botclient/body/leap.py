"""One jump, drop, flight or climb out of water, from the run-up to the landing."""

from __future__ import annotations

import math
from collections.abc import Sequence

from botclient.world.navigation import Link, Way
from botclient.world.terrain import FLIGHT_STYLES, Footing, Motion, Style, Terrain
from botclient.world.vector import Vec3

_MAX_MS = 12_000
_JOLT = 90.0  # a change of velocity in one step that gravity and steering do not explain
_TOUCH = 34.0
_EXITS_TRIED = 10


class Leap:
    """It leaves the ground only when a rehearsal from the bot's present motion arrives."""

    def __init__(self, link: Link, time_ms: int) -> None:
        self.link = link
        self.from_water = False
        self.airborne = self.arrived = self.failed = False
        self._started_ms = time_ms
        self._style = Style.ARRIVE
        self._velocity: Vec3 | None = None

    @staticmethod
    def first_that_works(links: Sequence[Link], time_ms: int, motion: Motion, terrain: Terrain) -> Leap | None:
        """Choose among the flights that start here."""
        for link in links[:_EXITS_TRIED]:
            leap = Leap(link, time_ms)
            if leap._choose(FLIGHT_STYLES, motion, terrain):
                return leap
        return None

    def launched(self, motion: Motion) -> bool:
        """Tell whether the pad or teleporter at the end has just thrown the bot."""
        if self.link.arrival is not Footing.LAUNCHER:
            return False
        change = motion.velocity - self.link.launch
        jolted = self._velocity is None or math.dist(motion.velocity, self._velocity) > 45.0 or motion.knockback_ms > 0
        return (
            jolted
            and math.hypot(change.x, change.y) < 48.0
            and -130.0 < change.z < 8.0
            and (motion.knockback_ms > 0 or math.dist(motion.position, self.link.aim) < 256.0)
        )

    def passed(self, motion: Motion) -> bool:
        """Tell whether the bot touches the place in the air at the end."""
        return self.link.arrival is Footing.AIR and max(map(abs, motion.position - self.link.aim)) < _TOUCH

    def step(self, time_ms: int, motion: Motion, terrain: Terrain) -> tuple[Vec3, bool] | None:
        """Return the move and jump, or None when it is over: `arrived`, `failed`, or given up before takeoff."""
        link, position = self.link, motion.position
        jolted = self._velocity is not None and math.dist(motion.velocity, self._velocity) > _JOLT
        self._velocity = motion.velocity
        if time_ms - self._started_ms > _MAX_MS:
            return self._end(False)
        if terrain.is_swimming(position) and not motion.water_jump_ms:
            if link.arrival is Footing.WATER and motion.velocity.length < 270.0:
                return self._end(True)
            self.from_water = link.arrival is Footing.FLOOR
            if not self._choose((self._style, *FLIGHT_STYLES[:2]), motion, terrain):
                return None
        elif motion.on_ground and motion.velocity.z < 271.0:
            if link.arrival is Footing.FLOOR and not motion.knockback_ms and terrain.can_walk(position, link.aim):
                return self._end(True)
            styles = (Style.JUMP, Style.ARRIVE) if link.way is Way.JUMP else (Style.ARRIVE, Style.JUMP)
            if not self._choose(styles, motion, terrain):
                self.failed = self.airborne
                return None
        else:
            takeoff, self.airborne = not self.airborne, True
            if self._style is Style.JUMP and motion.jump_held:
                self._style = Style.ARRIVE
            thrown_off = jolted and not takeoff and not self.from_water
            if thrown_off and not self._choose((self._style, *FLIGHT_STYLES), motion, terrain):
                return self._end(False)
        return terrain.steer(motion, link.aim, self._style, link.arrival)

    def _choose(self, styles: Sequence[Style], motion: Motion, terrain: Terrain) -> bool:
        for style in dict.fromkeys(styles):
            if terrain.rehearse(motion, self.link.aim, style, self.link.arrival):
                self._style = style
                return True
        return False

    def _end(self, arrived: bool) -> tuple[Vec3, bool] | None:
        self.arrived, self.failed = arrived, not arrived
        return None
