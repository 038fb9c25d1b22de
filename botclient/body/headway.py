"""Telling whether a trip is getting anywhere."""

import math

from botclient.world.vector import ZERO, Vec3

STALL_MS = 900
"""A bot that stays in one place for longer has stalled."""

_NO_GAIN_MS = 3000
_STIR_DISTANCE = 24.0
_GAIN_S = 0.05


class Headway:
    """Notices a bot that gets nowhere, by two clocks: since it last stirred, and since it last neared its goal."""

    def __init__(self) -> None:
        self.time_ms = 0
        """The game time, which the owner keeps current."""
        self._anchor, self._stirred_ms = ZERO, 0
        self._least_seconds, self._gained_ms = math.inf, 0

    @property
    def still_ms(self) -> int:
        """How long the bot has stayed in one place."""
        return self.time_ms - self._stirred_ms

    @property
    def is_stalled(self) -> bool:
        """Whether the bot has stayed in one place for too long."""
        return self.still_ms > STALL_MS

    @property
    def is_no_nearer(self) -> bool:
        """Whether the time left has not shrunk for too long."""
        return self.time_ms - self._gained_ms > _NO_GAIN_MS

    def note_place(self, position: Vec3) -> None:
        """Take note of where the bot is."""
        if math.dist(position, self._anchor) > _STIR_DISTANCE:
            self.excuse_stillness(position)

    def note_time_left(self, seconds: float) -> None:
        """Take note of how long the rest of the route should take."""
        if seconds < self._least_seconds - _GAIN_S:
            self._least_seconds, self._gained_ms = seconds, self.time_ms

    def excuse(self, position: Vec3) -> None:
        """Start both clocks anew: waiting, or doing something else, is no failure."""
        self.excuse_stillness(position)
        self.excuse_distance()

    def excuse_stillness(self, position: Vec3) -> None:
        """Count the bot as having just stirred."""
        self._anchor, self._stirred_ms = position, self.time_ms

    def excuse_distance(self) -> None:
        """Count the bot as having just neared its goal."""
        self._least_seconds, self._gained_ms = math.inf, self.time_ms

    def allow_for_a_leap(self) -> None:
        """Leave at least half of the patience, however long the flight took."""
        self._gained_ms = max(self._gained_ms, self.time_ms - _NO_GAIN_MS // 2)

    def forget_time_left(self) -> None:
        """The next route may be longer, and is not held to this one's."""
        self._least_seconds = math.inf
