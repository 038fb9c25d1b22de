"""What a brain may ask about getting around a map, in any game, and how a trip is going."""

from collections.abc import Iterator
from enum import Enum, IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import Footing
from botclient.world.vector import Vec3


class TripStatus(Enum):
    MOVING = "moving"
    REACHED = "reached"
    NO_PATH = "no path"
    STUCK = "stuck"


class Trip(NamedTuple):
    """How the way to a goal stands. `path` holds the points still ahead."""

    goal: Vec3
    status: TripStatus
    path: tuple[Vec3, ...] = ()

    @property
    def failed(self) -> bool:
        return self.status in (TripStatus.NO_PATH, TripStatus.STUCK)


class Way(IntEnum):
    """How a link is travelled. A drop is any run that needs care: off a ledge, onto a pad, into or out of water."""

    WALK = 0
    CROUCH = 1
    SWIM = 2
    DROP = 3
    JUMP = 4
    FLY = 5
    LIFT = 6


class Switch(NamedTuple):
    """What opens a door: go to `point`, then touch or shoot `position`. The door then takes `seconds` to open."""

    point: int
    position: Vec3
    shoot: bool
    seconds: float


class Link(NamedTuple):
    """One step of a route, between two points.

    `aim` is where to steer: the end's position, or the place to enter a pad or teleporter, which then gives the
    velocity `launch`. `switch` is set if a door may be in the way that does not open by itself.
    """

    start: int
    end: int
    way: Way
    aim: Vec3
    arrival: Footing
    seconds: float
    launch: Vec3
    switch: Switch | None


class Random(Protocol):
    """A `random.Random` or a numpy `Generator`."""

    def random(self) -> float: ...


class Navigation(Protocol):
    """One bot's view of a map's nav graph. A point is an index into `points`; the arrays are shared and read-only."""

    @property
    def points(self) -> NDArray[np.float64]:
        """The positions of all points, shaped (n, 3)."""

    @property
    def roamable(self) -> NDArray[np.bool_]:
        """For each point, whether it is firm floor in the main part of the map, where all points reach each other."""

    @property
    def exposure(self) -> NDArray[np.float32]:
        """For each point, the share of the map that sees it: near 0 in cover, more on open ground."""

    def nearest(self, position: Vec3) -> int:
        """Return the nearest point, preferring the same floor and a clear line to it."""

    def position(self, point: int) -> Vec3:
        """Return where a player stands at a point."""

    def travel_seconds(self, start: Vec3, goal: Vec3) -> float:
        """Estimate a trip. It is infinite if there is no path, no way back, or the goal is taboo."""

    def seconds_from(self, position: Vec3) -> NDArray[np.float32]:
        """Return the time from here to each point, to within about a third of a second.

        It is infinite where there is no path or no way back.
        """

    def seconds_to(self, position: Vec3) -> NDArray[np.float32]:
        """Return the time from each point to here."""

    def visible_from(self, point: int) -> NDArray[np.bool_]:
        """Return which points a player at this one sees, surveyed between patches of floor about 100 units wide."""

    def random_point(self, rng: Random) -> int:
        """Draw one of the roamable points."""

    def make_taboo(self, goal: Vec3, duration_ms: int = 10_000) -> None:
        """Give a goal up for a while. The body does this when a trip fails."""

    def is_taboo(self, goal: Vec3) -> bool:
        """Tell whether a goal is given up at present."""

    # The rest is for the body.

    def set_time(self, time_ms: int) -> None:
        """Tell the game time, by which taboos and marks expire."""

    def points_near(self, position: Vec3) -> Iterator[int]:
        """Yield a few points where a player can stay, the nearest first."""

    def route(self, start: int, goal: int) -> list[Link] | None:
        """Return the quickest links from one point to another, or None if there is no path or no way back."""

    def exits(self, start: int, goal: int) -> list[Link]:
        """Return the links out of a point, the best for this goal first."""

    def mark_down(self, link: Link, duration_ms: int = 20_000) -> None:
        """Make this bot's routes shun a link for a while."""
