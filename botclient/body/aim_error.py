"""How far the true view lies from where the hand believes it is. It is an angle, and knows nothing of the target."""

import math
import random
from functools import lru_cache

from botclient.body.angles import Angles
from botclient.body.ballistics import HALF_HEIGHT, HALF_WIDTH
from botclient.world.terrain import RUN_SPEED
from botclient.world.vector import Vec3

_CALIBRATION_DISTANCE = 500.0  # at which `accuracy` is the chance that a still shooter's aim lies on a player
_MEAN_HALF_WIDTH = HALF_WIDTH * 4 / math.pi  # of a player's box, over all the sides it is seen from
_HALF_WIDTH_DEG = math.degrees(math.atan(_MEAN_HALF_WIDTH / _CALIBRATION_DISTANCE))
_HALF_HEIGHT_DEG = math.degrees(math.atan(HALF_HEIGHT / _CALIBRATION_DISTANCE))
_MAX_SPREAD_DEG, _SPREAD_PRECISION_DEG = 90.0, 0.001
_BACKWARD_ERROR = 1.5  # running backward spoils the aim this much more than running forward
_MAX_PACE = 2.0  # in running speeds: going faster spoils the aim no further

# Fitted to people's demos.
_PITCH_SHARE = 0.6  # of the error to the side
_DOUBLING_TURN_DEG = 33.0  # in a step: turning this fast makes the error twice as wide
_SETTLING_SHARE = 0.5  # of a change in the error's width, that takes effect in a step
_SHORTEST_SHIFT_STEPS, _LONGEST_SHIFT_STEPS = 5, 11  # in which the error moves to a new value
_LONGEST_REST_STEPS = 6  # for which it then stays
_STROKE_WAIT_STEPS = 11  # the next shift comes with a stroke of the hand, or after this many more steps without one


@lru_cache(maxsize=256)
def still_spread_deg(accuracy: float) -> float:
    """Return the standard deviation of yaw that leaves the aim on a player this often."""
    if accuracy >= 1:
        return 0.0
    low, high = 0.0, _MAX_SPREAD_DEG
    while high - low > _SPREAD_PRECISION_DEG:
        middle = (low + high) / 2
        scale = middle * math.sqrt(2)
        on_target = math.erf(_HALF_WIDTH_DEG / scale) * math.erf(_HALF_HEIGHT_DEG / (scale * _PITCH_SHARE))
        if on_target > accuracy:
            low = middle
        else:
            high = middle
    return low


def moving_factor(moving_error: float, velocity: Vec3, yaw_deg: float) -> float:
    """Return how many times as wide the error is at a velocity as when standing still."""
    speed, yaw_rad = math.hypot(*velocity), math.radians(yaw_deg)
    if not speed:
        return 1.0
    pace = min(speed / RUN_SPEED, _MAX_PACE)
    backward = max(0.0, -(velocity[0] * math.cos(yaw_rad) + velocity[1] * math.sin(yaw_rad)) / speed)
    return 1 + moving_error * pace * (1 + (_BACKWARD_ERROR - 1) * backward)


class AimError:
    """An error that rests for a moment and then shifts to a new random value, as a person's small corrections do."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._spread_deg: float | None = None
        self._old = self._new = self._draw()
        self._shift_steps = 1
        self._rest_steps = 0
        self._steps = 0  # since the shift began

    def step(self, spread_deg: float, turn: Angles, begins_stroke: bool) -> Angles:
        """Return this step's error. `spread_deg` is its standard deviation in yaw while the view does not turn."""
        overdue_steps = self._steps - self._shift_steps - self._rest_steps
        if overdue_steps >= (0 if begins_stroke else _STROKE_WAIT_STEPS):
            self._begin_shift()
        self._steps += 1
        spread_deg = self._settle(spread_deg * (1 + abs(turn) / _DOUBLING_TURN_DEG))
        if self._steps >= self._shift_steps:
            return self._new * spread_deg
        eased = (1 - math.cos(math.pi * self._steps / self._shift_steps)) / 2
        # The squares of the two weights add up to 1, so the error is no narrower during a shift.
        mix_rad = eased * math.pi / 2
        return (self._old * math.cos(mix_rad) + self._new * math.sin(mix_rad)) * spread_deg

    def _begin_shift(self) -> None:
        self._old, self._new = self._new, self._draw()
        self._steps = 0
        self._shift_steps = self._rng.randint(_SHORTEST_SHIFT_STEPS, _LONGEST_SHIFT_STEPS)
        self._rest_steps = self._rng.randint(0, _LONGEST_REST_STEPS)

    def _settle(self, spread_deg: float) -> float:
        """Move the width toward its new value. It can grow at any time, but shrinks only in a shift."""
        if self._spread_deg is None:
            self._spread_deg = spread_deg
        if spread_deg > self._spread_deg or self._steps <= self._shift_steps:
            self._spread_deg += (spread_deg - self._spread_deg) * _SETTLING_SHARE
        return self._spread_deg

    def _draw(self) -> Angles:
        return Angles(self._rng.gauss(0, 1), self._rng.gauss(0, _PITCH_SHARE))
