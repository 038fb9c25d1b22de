"""What a terrain offers in a game that lets a player move faster than it runs."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import Motion
from botclient.world.vector import Vec3


class Course(NamedTuple):
    """The next stretch of a route."""

    rows: NDArray[np.float64]
    """For the player and then each point: x, y, z, and the seconds that a leap to it takes beyond a run, or 0."""
    may_land_hard: bool
    """Whether the route itself takes damage from a fall here."""
    must_stop: bool
    """Whether the player must be able to stop at the end. If not, a pad or a teleporter is there."""


class Stride(NamedTuple):
    """One step of a dash."""

    position: Vec3
    """Where the player is as the step begins."""
    move: Vec3
    """The direction to move in."""
    jump: bool
    """Whether to press jump."""
    onward: int
    """The row of the course to head for after it."""


class StrafingTerrain(ABC):
    """A `Terrain` may also derive from this. `skill` is the share of the possible gain in speed, from 0 to 1."""

    allows_strafing = True
    """False while the server forbids it."""

    @abstractmethod
    def plan_dash(self, motion: Motion, course: Course, skill: float, may_jump: bool) -> list[Stride]:
        """Return the steps of a quick way along a course, which ends where the player can stop. There may be none."""
