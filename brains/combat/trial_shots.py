"""Shots that are only imagined: in every step, with every way of leading and every time of flight.

Each is judged once we have seen where the enemy really went. That is far more evidence than real shots give.
"""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from botclient import STEP_MS, Player, Vec3, World
from brains.tallies import Floats


class Lead(NamedTuple):
    """One way to guess where an enemy will be."""

    name: str
    """In a player's words."""
    run: float
    """The share of its way, if it kept going, that is allowed for."""
    pull: float
    """The share of the way back to the middle of its recent places that is allowed for."""


LEADS = (
    Lead("ahead", 1.0, 0.0),
    Lead("a little ahead", 0.8, 0.15),
    Lead("half ahead", 0.6, 0.45),
    Lead("near its middle", 0.3, 0.7),
    Lead("at its middle", 0.0, 1.0),
    Lead("where it was", 0.1, 0.2),
)
"""The first is the body's own."""
FLIGHTS_MS = (0, 200, 400, 700)
"""The times of flight that are tried."""

_MIDDLE_SHARE = 0.15  # of the way to the enemy that the middle of its recent places moves in a step
_RUNS = np.array([lead.run for lead in LEADS])
_PULLS = np.array([lead.pull for lead in LEADS])


class Trial(NamedTuple):
    """How the shots that were imagined in one step came out, for one time of flight."""

    flight_ms: int
    """One of FLIGHTS_MS."""
    on_ground: bool
    """Whether the enemy seemed to stand on something at the shot."""
    misses: Floats
    """How far to the side each of LEADS missed, in game units."""


class _Sighting(NamedTuple):
    """Distances and speeds are along `across`."""

    position: Vec3
    across: Vec3
    on_ground: bool
    predicted_shift: float
    speed: float
    to_middle: float


class Track:
    """One unbroken sighting of one enemy. `lead` is as in `Intent`."""

    def __init__(self, reaction_ms: int, lead: float) -> None:
        self._late_steps = math.ceil(reaction_ms / STEP_MS)
        self._lead = lead
        self._sightings: deque[_Sighting] = deque(maxlen=self._late_steps + max(FLIGHTS_MS) // STEP_MS + 1)
        self._middle: Vec3 | None = None

    def follow(self, world: World, enemy: Player) -> list[Trial]:
        """Note this step's sighting, and return the trials that it decides."""
        position = enemy.position - enemy.predicted_shift
        middle = self._middle or position
        self._middle = middle + (position - middle) * _MIDDLE_SHARE
        across = (position - world.me.position).flat().unit().left()
        sighting = _Sighting(
            position=position,
            across=across,
            on_ground=enemy.on_ground,
            predicted_shift=enemy.predicted_shift.dot(across),
            speed=enemy.velocity.dot(across),
            to_middle=(self._middle - position).dot(across),
        )
        self._sightings.append(sighting)
        trials = []
        for flight_ms in FLIGHTS_MS:
            steps_ago = self._late_steps + flight_ms // STEP_MS
            if steps_ago < len(self._sightings):
                trials.append(self._judge(self._sightings[-1 - steps_ago], position, flight_ms))
        return trials

    def offset(self, enemy: Player, lead: Lead) -> Vec3:
        """Return the `Intent.aim_offset` of a lead."""
        position = enemy.position - enemy.predicted_shift
        to_middle = (self._middle or position) - position
        return (enemy.predicted_shift * (lead.run - 1) + to_middle * lead.pull).flat()

    def _judge(self, then: _Sighting, position: Vec3, flight_ms: int) -> Trial:
        run = then.predicted_shift + then.speed * self._lead * flight_ms / 1000
        moved = (position - then.position).dot(then.across)
        return Trial(flight_ms, then.on_ground, np.abs(_RUNS * run + _PULLS * then.to_middle - moved))


def nearest_flight_ms(flight_ms: float) -> int:
    """Return the nearest of FLIGHTS_MS."""
    return min(FLIGHTS_MS, key=lambda tried_ms: abs(tried_ms - flight_ms))
