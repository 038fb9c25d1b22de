"""The last resort against standing still: in a stand-off, beneath an enemy out of reach, or in a trap."""

import math
import random

from botclient import Intent, Vec3, World
from brains.navigation.places import draw_place

SPOT_RADIUS = 128.0
LEAVE_AFTER_MS, RESPAWN_AFTER_MS = 8000, 18_000
_OUTING_MS = 4000
_STRUGGLE_AFTER_MS = 12_000
_HEADING_MS = 800
_LONGEST_PAUSE_MS = 1000  # between two steps; after a longer one the count starts anew


class Restlessness:
    """A bot that stays on one spot leaves for a while. If it cannot, it runs and jumps about, and at last respawns."""

    def __init__(self, rng: random.Random, knows_the_map: bool = True) -> None:
        self._rng = rng
        self._knows_the_map = knows_the_map
        self._spot: Vec3 | None = None
        self._since_ms = self._stepped_ms = self._outing_until_ms = self._heading_until_ms = 0
        self._outing: Vec3 | None = None
        self._heading = Vec3(1.0, 0.0, 0.0)

    def amend(self, world: World, intent: Intent) -> None:
        """Call this in every step while alive. It changes the moves, and leaves the aim and the trigger."""
        now, here = world.time_ms, world.me.position
        if not (world.playing and 0 <= now - self._stepped_ms <= _LONGEST_PAUSE_MS):
            self._spot = self._outing = None
            self._heading_until_ms = now
        self._stepped_ms = now
        if self._spot is None or math.dist(here, self._spot) > SPOT_RADIUS:
            self._spot, self._since_ms = here, now
        stayed_ms = now - self._since_ms
        navigation = world.navigation if self._knows_the_map else None
        if stayed_ms >= (_STRUGGLE_AFTER_MS if navigation else LEAVE_AFTER_MS):
            self._struggle(world, intent)
            intent.respawn = stayed_ms >= RESPAWN_AFTER_MS
            return
        if self._outing and (now >= self._outing_until_ms or (world.trip and world.trip.failed)):
            self._outing = None
        if navigation and stayed_ms >= LEAVE_AFTER_MS and self._outing is None:
            self._outing, self._outing_until_ms = draw_place(navigation, self._rng), now + _OUTING_MS
        if self._outing:
            intent.goal, intent.move, intent.reason = self._outing, None, "moving on"

    def _struggle(self, world: World, intent: Intent) -> None:
        if world.time_ms >= self._heading_until_ms:
            self._heading = Vec3.from_angles(self._rng.uniform(0.0, 360.0))
            self._heading_until_ms = world.time_ms + _HEADING_MS
        intent.move, intent.jump, intent.reason = self._heading, True, "trapped"
