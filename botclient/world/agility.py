"""What a terrain and a navigation offer in a game with strafe jumps, rocket jumps and moving platforms."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import Motion, Terrain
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


class AgileTerrain(ABC):
    """A `Terrain` may also derive from this. `skill` is the share of the possible gain in speed, from 0 to 1."""

    allows_strafing = True
    """False while the server forbids it."""

    @abstractmethod
    def plan_dash(self, motion: Motion, course: Course, skill: float, may_jump: bool) -> list[Stride]:
        """Return the steps of a quick way along a course, which ends where the player can stop. There may be none."""

    @abstractmethod
    def after_blast(self, motion: Motion) -> list[Motion]:
        """Return the weakest and the strongest motion of a player, a step after it jumps and fires at its feet."""

    @abstractmethod
    def platform_now(self, stop: Vec3) -> Vec3 | None:
        """Return where the spot of a platform is that comes to this place at a stop, or None if it is out of sight."""

    @abstractmethod
    def with_platform_at(self, stop: Vec3) -> Terrain:
        """Return the terrain as it will be when that platform is at that stop."""


class AgileNavigation(ABC):
    """A `Navigation` may also derive from this, to fit its times and routes to what one bot can do."""

    @abstractmethod
    def set_abilities(self, strafing: float, can_rocket_jump: bool, is_hasty: bool) -> None:
        """Say how well the bot strafes, whether it can afford a rocket jump, and whether it would for time alone."""

    @abstractmethod
    def needs_rocket_jump(self, start: Vec3, goal: Vec3) -> bool:
        """Tell whether there is a way to a goal and back with a rocket jump, and none without."""
