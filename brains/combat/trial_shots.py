"""Shots that are only imagined: in every step, and with every time of flight.

Each is judged once we have seen where the enemy really went. That is far more evidence than real shots give.
"""

import math
from bisect import bisect, bisect_left
from collections import deque
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from botclient import RUN_SPEED, STEP_MS, Player, World

FLIGHTS_MS = (0, 200, 400, 700)
"""The times of flight that are tried."""

_FLIGHT_LIMITS_MS = [(shorter + longer) / 2 for shorter, longer in pairwise(FLIGHTS_MS)]
_BRISK_SPEED = RUN_SPEED / 2
_STRIDE_LIMITS_MS = (100, 150, 200, 250, 350, 450, 550, 650, 750, 900)  # finer where a reaction is shorter


class Sighting(NamedTuple):
    """An enemy at the moment of a shot."""

    place: complex
    """Where it was really seen, before any prediction. Level vectors are complex numbers here, as those are quick."""
    onward: complex
    """The unit vector across our line of fire, to the side that it is moving to."""
    predicted_shift: float
    """How far that way we already take it to have gone, in game units."""
    led_speed: float
    """The speed that way that the body leads a missile by, in game units a second."""
    movement: str
    """What it is doing, in words. Each kind of movement is learned by itself."""


Trial = tuple[int, str, float]
"""How an imagined shot came out, which was aimed as if the enemy kept going: its flight, the enemy's movement, and how
many game units past the aim the enemy was. That is negative if it fell short or turned back."""


class Track:
    """One unbroken view of one enemy. `lead` is as in `Intent`."""

    def __init__(self, reaction_ms: int, lead: float) -> None:
        self._late_steps = math.ceil(reaction_ms / STEP_MS)
        self._lead = lead
        self._sightings: deque[Sighting] = deque(maxlen=self._late_steps + max(FLIGHTS_MS) // STEP_MS + 1)
        self._turned_ms: int | None = None

    @property
    def latest(self) -> Sighting:
        """The newest sighting. There is none before the first `follow`."""
        return self._sightings[-1]

    def follow(self, world: World, enemy: Player) -> list[Trial]:
        """Note this step's sighting, and return the trials that it decides."""
        shift, velocity = complex(*enemy.predicted_shift[:2]), complex(*enemy.velocity[:2])
        place = complex(*enemy.position[:2]) - shift
        line = place - complex(*world.me.position[:2])
        onward = 1j * line / (abs(line) or 1.0)
        speed = _dot(velocity, onward)
        if speed < 0:
            onward, speed = -onward, -speed
        sightings = self._sightings
        if sightings and _dot(onward, sightings[-1].onward) < 0:
            self._turned_ms = world.time_ms
        movement = self._describe(world, speed) if enemy.on_ground else "in the air"
        led_speed = speed * self._lead if enemy.on_ground else speed
        sightings.append(Sighting(place, onward, _dot(shift, onward), led_speed, movement))
        trials = []
        for flight_ms in FLIGHTS_MS:
            steps_ago = self._late_steps + flight_ms // STEP_MS
            if steps_ago >= len(sightings):
                break
            old_place, old_onward, old_shift, old_speed, old_movement = sightings[-1 - steps_ago]
            beyond = _dot(place - old_place, old_onward) - old_shift - old_speed * flight_ms / 1000
            trials.append((flight_ms, old_movement, beyond))
        return trials

    def _describe(self, world: World, speed: float) -> str:
        stride = None if self._turned_ms is None else bisect(_STRIDE_LIMITS_MS, world.time_ms - self._turned_ms)
        return _movement_name(speed > _BRISK_SPEED, stride)


def nearest_flight_ms(flight_ms: float) -> int:
    """Return the nearest of FLIGHTS_MS."""
    return FLIGHTS_MS[bisect_left(_FLIGHT_LIMITS_MS, flight_ms)]


@cache
def _movement_name(is_fast: bool, stride: int | None) -> str:
    pace = "fast" if is_fast else "slow"
    if stride is None:
        return f"{pace}, with no turn seen"
    if stride == len(_STRIDE_LIMITS_MS):
        return f"{pace}, long after a turn"
    return f"{pace}, under {_STRIDE_LIMITS_MS[stride]} ms after a turn"


def _dot(first: complex, second: complex) -> float:
    return first.real * second.real + first.imag * second.imag
