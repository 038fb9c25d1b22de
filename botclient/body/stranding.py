"""Telling when a bot will never get back into the game alive."""

import math

import numpy as np

from botclient.world.navigation import Navigation
from botclient.world.state import World
from botclient.world.vector import ZERO

BELOW_MAP_MS = 3000
"""How long a bot stays below the map before it gives up its life."""
TRAPPED_MS = 10_000
"""The same for a bot that hangs in one place with no floor, or is cut off and fails to get anywhere."""

_CHECK_INTERVAL_MS = 1000
_BELOW_MAP_DEPTH = 256.0  # under the lowest point of the graph
_WEDGED_RADIUS = 32.0


class Stranding:
    """Notices a bot that is out of the map, or trapped for good. Call `is_stranded` in each step while it lives."""

    def __init__(self) -> None:
        self._checked_ms = 0
        self._place = ZERO  # at the last check
        self.reset()

    def reset(self) -> None:
        """Start afresh, as after a death."""
        self._below_ms = self._wedged_ms = self._cut_off_ms = 0
        self._has_failed = self._has_had_footing = False  # since the last check

    def is_stranded(self, world: World) -> bool:
        """Tell whether the bot should take its life."""
        self._has_failed |= world.trip is not None and world.trip.failed
        self._has_had_footing |= world.me.on_ground
        if world.navigation and not 0 <= world.time_ms - self._checked_ms < _CHECK_INTERVAL_MS:
            self._check(world, world.navigation)
        return self._below_ms > BELOW_MAP_MS or max(self._wedged_ms, self._cut_off_ms) > TRAPPED_MS

    def _check(self, world: World, navigation: Navigation) -> None:
        position = world.me.position
        swims = world.terrain.is_swimming(position)
        is_below = not swims and position.z < navigation.points[:, 2].min() - _BELOW_MAP_DEPTH
        is_wedged = not (swims or self._has_had_footing) and math.dist(position, self._place) < _WEDGED_RADIUS
        wants_out = self._has_failed or self._cut_off_ms > 0
        is_trapped = wants_out and not world.enemies.visible() and _is_cut_off(world, navigation)
        self._below_ms = self._below_ms + _CHECK_INTERVAL_MS if is_below else 0
        self._wedged_ms = self._wedged_ms + _CHECK_INTERVAL_MS if is_wedged else 0
        if not is_trapped:
            self._cut_off_ms = 0
        elif self._has_failed:
            self._cut_off_ms += _CHECK_INTERVAL_MS
        self._checked_ms, self._place = world.time_ms, position
        self._has_failed = self._has_had_footing = False


def _is_cut_off(world: World, navigation: Navigation) -> bool:
    """Tell whether the bot is walled off from the graph, or on a part of it with no way to the main one."""
    position = world.me.position
    if not world.terrain.line_of_sight(position, navigation.position(navigation.nearest(position))):
        return True
    return has_no_way_back(world, navigation)


def has_no_way_back(world: World, navigation: Navigation) -> bool:
    """Tell whether no route leads to the main part of the map, even with a rocket jump that the bot can afford."""
    position = world.me.position
    if np.isfinite(navigation.seconds_from(position)[navigation.roamable]).any():
        return False
    return navigation.route(navigation.nearest(position), int(navigation.roamable.argmax())) is None
