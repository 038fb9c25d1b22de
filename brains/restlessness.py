"""The last resort against standing still: in a stand-off, beneath an enemy out of reach, or in a trap."""

import math
import random

from botclient import Intent, Navigation, Vec3, World
from brains.destinations import draw_place

SPOT_RADIUS = 128.0
"""A bot that stays within this many game units stays on one spot."""
LEAVE_AFTER_MS = 8000
"""The time on one spot after which it sets out for another."""
RESPAWN_AFTER_MS = 18_000
"""The time on one spot after which it gives up its life."""
_OUTING_MS = 4000
_STRUGGLE_AFTER_MS = 12_000
_HEADING_MS = 800
_LONGEST_PAUSE_MS = 1000  # between two steps; after a longer one the count starts anew


class Restlessness:
    """Makes a bot that stays on one spot leave for a while. If it cannot, it runs and jumps, and at last respawns."""

    def __init__(self, rng: random.Random, knows_the_map: bool = True) -> None:
        self._rng = rng
        self._knows_the_map = knows_the_map
        self._spot: Vec3 | None = None
        self._arrived_ms = 0
        self._stepped_ms = 0
        self._outing: Vec3 | None = None
        self._outing_until_ms = 0
        self._heading = Vec3(1.0, 0.0, 0.0)
        self._heading_until_ms = 0

    def amend(self, world: World, intent: Intent) -> None:
        """Change an intent's moves if need be, and leave its aim and trigger. Call this in every step while alive."""
        stayed_ms = self._time_on_spot_ms(world)
        navigation = world.navigation if self._knows_the_map else None
        struggle_after_ms = _STRUGGLE_AFTER_MS if navigation else LEAVE_AFTER_MS
        if stayed_ms >= struggle_after_ms:
            self._struggle(world, intent)
            intent.respawn = stayed_ms >= RESPAWN_AFTER_MS
            return
        self._update_outing(world, navigation, stayed_ms)
        if self._outing:
            intent.goal = self._outing
            intent.move = None
            intent.reason = "moving on"

    def _time_on_spot_ms(self, world: World) -> int:
        now, here = world.time_ms, world.me.position
        is_unbroken = world.playing and 0 <= now - self._stepped_ms <= _LONGEST_PAUSE_MS
        if not is_unbroken:
            self._spot = self._outing = None
            self._heading_until_ms = now
        self._stepped_ms = now
        if self._spot is None or math.dist(here, self._spot) > SPOT_RADIUS:
            self._spot, self._arrived_ms = here, now
        return now - self._arrived_ms

    def _update_outing(self, world: World, navigation: Navigation | None, stayed_ms: int) -> None:
        has_failed = world.trip is not None and world.trip.failed
        if has_failed or world.time_ms >= self._outing_until_ms:
            self._outing = None
        if navigation and stayed_ms >= LEAVE_AFTER_MS and self._outing is None:
            self._outing = draw_place(navigation, self._rng)
            self._outing_until_ms = world.time_ms + _OUTING_MS

    def _struggle(self, world: World, intent: Intent) -> None:
        if world.time_ms >= self._heading_until_ms:
            self._heading = Vec3.from_angles(self._rng.uniform(0.0, 360.0))
            self._heading_until_ms = world.time_ms + _HEADING_MS
        intent.move = self._heading
        intent.jump = True
        intent.reason = "trapped"
