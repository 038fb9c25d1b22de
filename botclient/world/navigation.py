"""What a brain may ask about getting around a map, in any game, and how a trip is going."""

from collections.abc import Iterator
from enum import Enum, IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

MAX_CELLS = 400
"""The most cells that a map is divided into."""


class TripStatus(Enum):
    """Whether a trip is under way, over or given up."""

    MOVING = "moving"
    """On the way."""
    REACHED = "reached"
    """At the goal."""
    NO_PATH = "no path"
    """No route leads there, or none leads back. The goal is made taboo."""
    STUCK = "stuck"
    """A route exists, but following it has failed several times."""


class Trip(NamedTuple):
    """How the way to a goal stands."""

    goal: Vec3
    """Where the trip leads."""
    status: TripStatus
    """How it stands."""
    path: tuple[Vec3, ...] = ()
    """The points still ahead."""

    @property
    def failed(self) -> bool:
        """Whether there is no path, or the bot is stuck."""
        return self.status in (TripStatus.NO_PATH, TripStatus.STUCK)


class Way(IntEnum):
    """How a link is travelled. The body has one move for each."""

    WALK = 0
    """Along a floor."""
    CROUCH = 1
    """Under a low ceiling."""
    SWIM = 2
    """Through water."""
    DROP = 3
    """Any run that needs care: off a ledge, onto a pad, into or out of water."""
    JUMP = 4
    """Over a gap or onto a ledge."""
    FLY = 5
    """Through the air, from a pad, a teleporter or an item in the air."""
    LIFT = 6
    """Up on a lift."""
    RIDE = 7
    """On a train, or a bobbing or swinging platform. The link's aim is where it is boarded."""
    ROCKET_JUMP = 8
    """On the blast of a rocket. Only a bot that can afford one has such links in its routes."""


class Switch(NamedTuple):
    """What opens a door: a button, a trigger or the door itself."""

    point: int
    """The point from which to work it."""
    position: Vec3
    """What to touch or shoot."""
    shoot: bool
    """Whether it must be shot."""
    seconds: float
    """How long the door then takes to open."""


class Link(NamedTuple):
    """One step of a route, between two points."""

    start: int
    """The point that it leaves."""
    end: int
    """The point that it leads to."""
    way: Way
    """How it is travelled."""
    aim: Vec3
    """Where to steer: the end's position, or the place to enter a pad or teleporter."""
    arrival: Footing
    """What holds a player at the end."""
    seconds: float
    """How long it takes, with allowances for waiting and for risk."""
    launch: Vec3
    """The velocity that a pad or teleporter at the end gives, in units a second."""
    switch: Switch | None
    """Set if a door may be in the way that does not open by itself."""
    health: float = 0.0
    """The health points that it costs, before armour: the damage of its landing, and of a rocket jump."""


class Cells(NamedTuple):
    """A map in at most 400 patches of floor, 128 units wide or as much wider as that takes. A cell is an index."""

    of_point: NDArray[np.intp]
    """For each point, the cell whose middle it reaches soonest."""
    middles: NDArray[np.intp]
    """For each cell, its middle point."""
    seconds: NDArray[np.float32]
    """The time from each cell to each other, by way of the middles between them. Infinite where there is no path."""
    following: NDArray[np.int16]
    """From each cell to each other, the next cell on the way. It is the cell itself at the goal, or with no path."""


class Random(Protocol):
    """A source of random numbers: a `random.Random` or a numpy `Generator`."""

    def random(self) -> float:
        """Draw a number from 0 up to 1."""


class Navigation(Protocol):
    """One bot's view of a map's nav graph. A point is an index into `points`; the arrays are shared and read-only.

    A search that takes `seconds_per_health` counts each health point that a link costs as that many seconds. With 0 it
    finds the quickest way. A price that is negative or not finite raises ValueError.
    """

    @property
    def points(self) -> NDArray[np.float64]:
        """The positions of all points, shaped (n, 3)."""

    @property
    def roamable(self) -> NDArray[np.bool_]:
        """For each point, whether it is firm floor in the main part of the map, where all points reach each other."""

    @property
    def exposure(self) -> NDArray[np.float32]:
        """For each point, the share of the map that sees it: near 0 in cover, more on open ground."""

    @property
    def cells(self) -> Cells:
        """The map in coarse cells, for reasoning about all of it at once. They are worked out on first use."""

    def nearest(self, position: Vec3) -> int:
        """Return the nearest point, preferring the same floor and a clear line to it."""

    def position(self, point: int) -> Vec3:
        """Return where a player stands at a point."""

    def travel_seconds(self, start: Vec3, goal: Vec3, seconds_per_health: float = 0.0) -> float:
        """Estimate a trip, with any price on health. It is infinite with no path, no way back, or a taboo goal."""

    def route(self, start: int, goal: int, seconds_per_health: float = 0.0) -> list[Link] | None:
        """Return the cheapest links from one point to another, or None if there is no path or no way back."""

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

    def exits(self, start: int, goal: int, seconds_per_health: float = 0.0) -> list[Link]:
        """Return the links out of a point, the best for this goal first."""

    def mark_down(self, link: Link, duration_ms: int = 20_000) -> None:
        """Make this bot's routes shun a link for a while."""
