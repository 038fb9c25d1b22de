"""The turns that a hand means to make: it follows a steady target, and closes any gap to it in strokes.

The constants are fitted to people's demos; docs/results/people.md has the comparison.
"""

import math
import random
from collections import deque
from functools import lru_cache

from botclient.body.angles import NO_TURN, Angles, at_most, shortest
from botclient.world.state import STEP_MS

# Following. A target whose motion changes by more than this from one step to the next has jumped.
_STEADY_DEG = 7.0
_STEADY_SHARE = 0.45  # of its motion, on top of that
_FOLLOWING_GAIN = 0.8  # the share of a change in its motion that the hand takes up in a step
_SLOWEST_FOLLOWING_DEG = 0.4  # in a step: the hand rests on a slower target, and corrects now and then

# Strokes.
_FLICK_DEG = 90.0  # the turn that takes `flick_ms`
_LARGEST_STROKE_DEG = 125.0
_DURATION_EXPONENT = 0.45  # of a stroke's size
_DURATION_SPREAD = 0.2  # the standard deviation of its logarithm
_PITCH_EFFORT = 4.4  # a turn up or down takes as long as one this many times as large to the side
_RISE_EXPONENT = 2.9  # the speed at share t of a stroke's time is t ** rise * (1 - t) ** fall
_FALL_EXPONENT = 3.8
_PAUSE_SHARE = 0.55  # of a stroke's time, that passes before the next can start
_PATIENCE_DEG = 5.0  # a stroke starts when the gaps of the steps since that pause add up to this
_LONGEST_WAIT_STEPS = 10
_LONGEST_STROKE_STEPS = 20  # that a limit on the turn rate draws a stroke out to
_NO_GAP_DEG = 0.01


@lru_cache(maxsize=256)
def _stroke_shares(steps: int) -> tuple[float, ...]:
    """Return the share of a stroke that each of its steps makes: it speeds up, and slows into the target."""
    times = [(step + 0.5) / steps for step in range(steps)]
    speeds = [time**_RISE_EXPONENT * (1 - time) ** _FALL_EXPONENT for time in times]
    total = sum(speeds)
    return tuple(speed / total for speed in speeds)


class Strokes:
    """Plans the turns that bring a view to a target, one stroke at a time, of up to `limit_deg` a step."""

    def __init__(self, flick_ms: int, limit_deg: float, rng: random.Random) -> None:
        self.has_just_begun = False
        """Whether the latest turn was the first of a stroke."""
        self._flick_ms = flick_ms
        self._limit_deg = limit_deg
        self._rng = rng
        self._planned: deque[Angles] = deque()  # a turn for each coming step of a stroke and its pause
        self._target: Angles | None = None
        self._target_motion = NO_TURN  # in the last step
        self._steady_motion = NO_TURN  # in each step
        self._summed_gap_deg = 0.0
        self._waited_steps = 0

    def set_pace(self, flick_ms: int, limit_deg: float) -> None:
        self._flick_ms, self._limit_deg = flick_ms, limit_deg

    def next_turn(self, view: Angles, target: Angles | None) -> Angles:
        """Return this step's turn. With no target, a stroke that is under way runs out."""
        self._watch(target)
        is_following = abs(self._steady_motion) > _SLOWEST_FOLLOWING_DEG
        following = self._steady_motion if is_following else NO_TURN
        self.has_just_begun = False
        if target is not None and not self._planned:
            gap = shortest(target - view) - following
            if self._wait_is_over(gap):
                self._plan(at_most(gap, _LARGEST_STROKE_DEG), self._steady_motion - following)
        return following + (self._planned.popleft() if self._planned else NO_TURN)

    def _watch(self, target: Angles | None) -> None:
        """Estimate the target's steady motion."""
        last_target, self._target = self._target, target
        motion = NO_TURN if last_target is None or target is None else shortest(target - last_target)
        has_jumped = abs(motion - self._target_motion) > _STEADY_DEG + _STEADY_SHARE * abs(motion)
        self._target_motion = motion
        self._steady_motion += ((NO_TURN if has_jumped else motion) - self._steady_motion) * _FOLLOWING_GAIN

    def _wait_is_over(self, gap: Angles) -> bool:
        """Count a step of waiting. A large gap is closed at once, and a small one after a while."""
        if abs(gap) < _NO_GAP_DEG:
            return False
        self._summed_gap_deg += abs(gap)
        self._waited_steps += 1
        return self._summed_gap_deg >= _PATIENCE_DEG or self._waited_steps >= _LONGEST_WAIT_STEPS

    def _plan(self, gap: Angles, unfollowed_motion: Angles) -> None:
        """Begin a stroke to where the target will be when it ends."""
        effort_deg = math.hypot(gap.real, gap.imag * _PITCH_EFFORT)
        usual_ms = self._flick_ms * math.pow(effort_deg / _FLICK_DEG, _DURATION_EXPONENT)
        steps = max(1, round(usual_ms * self._rng.lognormvariate(0, _DURATION_SPREAD) / STEP_MS))
        stroke = gap + unfollowed_motion * steps
        self._plan_within_limit(stroke, steps)
        self._planned.extend([NO_TURN] * round(steps * _PAUSE_SHARE))
        self._summed_gap_deg, self._waited_steps = 0.0, 0
        self.has_just_begun = True

    def _plan_within_limit(self, stroke: Angles, steps: int) -> None:
        """Put off to later steps what a step has no room for, so that a slow hand turns at its limit for longer."""
        owed = NO_TURN
        shares = deque(_stroke_shares(steps))
        while shares or (abs(owed) > _NO_GAP_DEG and len(self._planned) < _LONGEST_STROKE_STEPS):
            if shares:
                owed += stroke * shares.popleft()
            self._planned.append(at_most(owed, self._limit_deg))
            owed -= self._planned[-1]
