"""What a terrain offers in a game that lets a player move faster than it runs."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import Motion
from botclient.world.vector import Vec3

COURSE_COLUMNS = 5
"""A row of a course: a point's x, y and z, the seconds that the link into it takes beyond a run, and room to work."""


class Hop(NamedTuple):
    """A strafe jump along a course, by the rows of two of its points."""

    aim: int
    """The point to steer for. The jump may end short of it."""
    onward: int
    """The point to head for after landing."""


class StrafingTerrain(ABC):
    """A `Terrain` may also derive from this. `skill` is the share of the possible gain in speed, from 0 to 1."""

    allows_strafing = True
    """False while the server forbids it."""

    @abstractmethod
    def strafe(self, motion: Motion, aim: Vec3, skill: float, jump: bool = False) -> Vec3:
        """Return the next move: on the ground to run through an aim, and in a jump to land as near to it as can be."""

    @abstractmethod
    def find_hop(self, motion: Motion, course: NDArray[np.float64], skill: float) -> Hop | None:
        """Return a jump from here that is safe and saves time. The player can walk to the course's first point."""

    @abstractmethod
    def lands_safely(self, motion: Motion, aim: Vec3, skill: float) -> bool:
        """Tell whether a player in the air who follows `strafe` lands unhurt, and can stop there."""
