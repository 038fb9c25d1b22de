"""Keeping up with a goal that may move."""

import math

from botclient.world.vector import ZERO, Vec3

SAME_GOAL_DISTANCE = 64.0
"""A goal that shifts further than this at once is another goal."""

_MOVING_MS = 250  # how long a goal counts as moving after it has stirred
_MAX_DRIFT = 192.0
_MAX_DRIFT_SHARE = 0.2  # of its distance from the bot


class GoalTracker:
    """Remembers the goal that routes are planned to, and tells when the true one has drifted too far from it."""

    def __init__(self) -> None:
        self.planned = ZERO
        """Where the goal was when its point was chosen."""
        self.point = 0
        """The point of the nav graph at which routes end."""
        self._latest = ZERO
        self._moving_until_ms = -math.inf

    def note(self, time_ms: int, goal: Vec3) -> None:
        """Take note of where the goal is in this step."""
        if 0.0 < math.dist(goal, self._latest) < SAME_GOAL_DISTANCE:
            self._moving_until_ms = time_ms + _MOVING_MS
        self._latest = goal

    def forget_movement(self) -> None:
        """Count the goal as still, until it next stirs."""
        self._moving_until_ms = -math.inf

    def is_moving(self, time_ms: int) -> bool:
        """Tell whether the goal is on the move. One that is out of reach just now, as in a jump, is not given up."""
        return time_ms < self._moving_until_ms

    @property
    def drift(self) -> float:
        """How far the goal is from where it was planned for."""
        return math.dist(self._latest, self.planned)

    def needs_new_route(self, position: Vec3) -> bool:
        """Tell whether the drift matters to a bot here. A far goal may drift far, as each new route costs a search."""
        return self.drift > min(_MAX_DRIFT, _MAX_DRIFT_SHARE * math.dist(position, self._latest))
