"""Telling whether a trip is getting anywhere."""

import math

from botclient.world.vector import ZERO, Vec3

STALL_MS, NO_GAIN_MS = 900, 3000
_STIR = 24.0
_GAIN_S = 0.05


class Headway:
    """Two clocks: since the bot last stirred, and since it last got nearer to its goal. Keep `time_ms` current."""

    def __init__(self) -> None:
        self.time_ms = 0
        self._anchor, self._stirred_ms = ZERO, 0
        self._least_seconds, self._gained_ms = math.inf, 0

    @property
    def still_ms(self) -> int:
        return self.time_ms - self._stirred_ms

    @property
    def is_stalled(self) -> bool:
        return self.still_ms > STALL_MS

    @property
    def is_no_nearer(self) -> bool:
        return self.time_ms - self._gained_ms > NO_GAIN_MS

    def note_place(self, position: Vec3) -> None:
        if math.dist(position, self._anchor) > _STIR:
            self.excuse_stillness(position)

    def note_time_left(self, seconds: float) -> None:
        if seconds < self._least_seconds - _GAIN_S:
            self._least_seconds, self._gained_ms = seconds, self.time_ms

    def excuse(self, position: Vec3) -> None:
        """Start both clocks anew: waiting, or doing something else, is no failure."""
        self.excuse_stillness(position)
        self.excuse_distance()

    def excuse_stillness(self, position: Vec3) -> None:
        self._anchor, self._stirred_ms = position, self.time_ms

    def excuse_distance(self) -> None:
        self._least_seconds, self._gained_ms = math.inf, self.time_ms

    def allow_for_a_leap(self) -> None:
        """Leave at least half of the patience, however long the flight took."""
        self._gained_ms = max(self._gained_ms, self.time_ms - NO_GAIN_MS // 2)

    def forget_time_left(self) -> None:
        """The next route may be longer, and is not held to this one's."""
        self._least_seconds = math.inf
