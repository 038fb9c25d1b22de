"""Shots that are only imagined: in every step, and with every time of flight.

Each is judged once we have seen where the enemy really went. That is far more evidence than real shots give.
"""

import math
from bisect import bisect
from collections import deque
from typing import NamedTuple

from botclient import RUN_SPEED, STEP_MS, Player, Vec3, World

FLIGHTS_MS = (0, 200, 400, 700)
"""The times of flight that are tried."""

_BRISK_SPEED = RUN_SPEED / 2
_STRIDE_LIMITS_MS = (100, 150, 200, 250, 350, 450, 550, 650, 750, 900)  # finer where a reaction is shorter


class Sighting(NamedTuple):
    """An enemy at the moment of a shot."""

    position: Vec3
    """Where it was really seen, before any prediction."""
    onward: Vec3
    """The level unit vector across our line of fire, to the side that it is moving to."""
    predicted_shift: float
    """How far that way we already take it to have gone, in game units."""
    led_speed: float
    """The speed that way that the body leads a missile by, in game units a second."""
    movement: str
    """What it is doing, in words. Each kind of movement is learned by itself."""


class Trial(NamedTuple):
    """How an imagined shot came out, which was aimed as if the enemy kept going."""

    flight_ms: int
    """One of FLIGHTS_MS."""
    movement: str
    """As in `Sighting`."""
    beyond: float
    """How far past the aim the enemy was, in game units. It is negative if the enemy fell short or turned back."""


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
        position = enemy.position - enemy.predicted_shift
        left = (position - world.me.position).flat().unit().left()
        onward = left if enemy.velocity.dot(left) >= 0 else left * -1
        if self._sightings and onward.dot(self.latest.onward) < 0:
            self._turned_ms = world.time_ms
        speed = enemy.velocity.dot(onward)
        movement = self._describe(world, speed) if enemy.on_ground else "in the air"
        led_speed = speed * self._lead if enemy.on_ground else speed
        self._sightings.append(Sighting(position, onward, enemy.predicted_shift.dot(onward), led_speed, movement))
        trials = []
        for flight_ms in FLIGHTS_MS:
            steps_ago = self._late_steps + flight_ms // STEP_MS
            if steps_ago < len(self._sightings):
                trials.append(self._judge(self._sightings[-1 - steps_ago], position, flight_ms))
        return trials

    def _describe(self, world: World, speed: float) -> str:
        pace = "fast" if speed > _BRISK_SPEED else "slow"
        if self._turned_ms is None:
            return f"{pace}, with no turn seen"
        stride = bisect(_STRIDE_LIMITS_MS, world.time_ms - self._turned_ms)
        if stride == len(_STRIDE_LIMITS_MS):
            return f"{pace}, long after a turn"
        return f"{pace}, under {_STRIDE_LIMITS_MS[stride]} ms after a turn"

    def _judge(self, then: Sighting, position: Vec3, flight_ms: int) -> Trial:
        expected = then.predicted_shift + then.led_speed * flight_ms / 1000
        return Trial(flight_ms, then.movement, (position - then.position).dot(then.onward) - expected)


def nearest_flight_ms(flight_ms: float) -> int:
    """Return the nearest of FLIGHTS_MS."""
    return min(FLIGHTS_MS, key=lambda tried_ms: abs(tried_ms - flight_ms))
