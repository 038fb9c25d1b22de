"""The turns that a hand means to make: it follows a steady target, and closes any gap to it in strokes.

The constants are fitted to people's demos; docs/results/people.md has the comparison.
"""

import math
import random
from collections import deque
from functools import lru_cache

from botclient.body.angles import NO_TURN, Angles
from botclient.world.state import STEP_MS

# Following. A target whose motion changes by more than this from one step to the next has jumped.
_STEADY_DEG = 3.0
_STEADY_SHARE = 0.3  # of its motion, on top of that
_FOLLOWING_GAIN = 0.6  # the share of a change in its motion that the hand takes up in a step
_SLOWEST_FOLLOWING_DEG = 0.25  # in a step: the hand rests on a slower target, and corrects now and then

# Strokes.
_FLICK_DEG = 90.0  # the turn that takes `flick_ms`
_DURATION_EXPONENT = 0.2  # of a stroke's size
_DURATION_SPREAD = 0.15  # the standard deviation of its logarithm
_PITCH_EFFORT = 2.0  # a turn up or down takes as long as one this many times as large to the side
_RISE_EXPONENT = 1.5  # the speed at share t of a stroke's time is t ** rise * (1 - t) ** fall
_FALL_EXPONENT = 2.0
_PATIENCE_DEG = 2.0  # a stroke starts when the gaps of the steps since the last one add up to this
_LONGEST_WAIT_STEPS = 8
_NO_GAP_DEG = 0.01


@lru_cache(maxsize=256)
def _stroke_shares(steps: int) -> tuple[float, ...]:
    """Return the share of a stroke that each of its steps makes: it speeds up, and slows into the target."""
    times = [(step + 0.5) / steps for step in range(steps)]
    speeds = [time**_RISE_EXPONENT * (1 - time) ** _FALL_EXPONENT for time in times]
    total = sum(speeds)
    return tuple(speed / total for speed in speeds)


class Strokes:
    """Plans the turns that bring a view to a target. A new stroke adds to those that are under way."""

    def __init__(self, flick_ms: int, rng: random.Random) -> None:
        self._flick_ms = flick_ms
        self._rng = rng
        self._planned: deque[Angles] = deque()  # a turn for each coming step
        self._target: Angles | None = None
        self._target_motion = NO_TURN  # in the last step
        self._following = NO_TURN  # in each step
        self._summed_gap_deg = 0.0
        self._waited_steps = 0

    def next_turn(self, view: Angles, target: Angles | None) -> Angles:
        """Return this step's turn. With no target, the strokes that are under way run out."""
        following = self._follow(target)
        if target is not None:
            self._consider_stroke(view.turn_to(target) - sum(self._planned, following))
        return following + (self._planned.popleft() if self._planned else NO_TURN)

    def _follow(self, target: Angles | None) -> Angles:
        """Return the turn that keeps pace with the target's steady motion."""
        last_target, self._target = self._target, target
        motion = last_target.turn_to(target) if last_target and target else NO_TURN
        change_deg = (motion - self._target_motion).size_deg
        self._target_motion = motion
        steady_motion = motion if change_deg <= _STEADY_DEG + _STEADY_SHARE * motion.size_deg else NO_TURN
        self._following += (steady_motion - self._following) * _FOLLOWING_GAIN
        return self._following if self._following.size_deg > _SLOWEST_FOLLOWING_DEG else NO_TURN

    def _consider_stroke(self, gap: Angles) -> None:
        """Close a large gap at once, and a small one after a while."""
        if gap.size_deg < _NO_GAP_DEG:
            return
        self._summed_gap_deg += gap.size_deg
        self._waited_steps += 1
        if self._summed_gap_deg < _PATIENCE_DEG and self._waited_steps < _LONGEST_WAIT_STEPS:
            return
        self._summed_gap_deg, self._waited_steps = 0.0, 0
        shares = _stroke_shares(self._duration_steps(gap))
        self._planned.extend([NO_TURN] * (len(shares) - len(self._planned)))
        for step, share in enumerate(shares):
            self._planned[step] += gap * share

    def _duration_steps(self, gap: Angles) -> int:
        effort_deg = math.hypot(gap.yaw_deg, gap.pitch_deg * _PITCH_EFFORT)
        usual_ms = self._flick_ms * math.pow(effort_deg / _FLICK_DEG, _DURATION_EXPONENT)
        return max(1, round(usual_ms * self._rng.lognormvariate(0, _DURATION_SPREAD) / STEP_MS))
