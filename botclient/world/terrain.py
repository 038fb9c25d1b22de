"""What a brain may ask about the shape of the map, in any game."""

from typing import NamedTuple, Protocol

from botclient.world.vector import Vec3


class Trace(NamedTuple):
    """Where a ray or a box stopped. `fraction` is 1 if nothing was in the way; `normal` faces out of what was."""

    fraction: float
    end: Vec3
    normal: Vec3

    @property
    def blocked(self) -> bool:
        return self.fraction < 1.0


class Terrain(Protocol):
    """The solid map, with doors and lifts where they were last known. Players are no part of it.

    A player's position is its origin, which stands 24 units above its feet.
    """

    def trace(self, start: Vec3, end: Vec3) -> Trace:
        """Follow a shot or a look."""

    def line_of_sight(self, start: Vec3, end: Vec3) -> bool:
        """Tell whether nothing solid lies between two points."""

    def trace_player(self, start: Vec3, end: Vec3) -> Trace:
        """Sweep a standing player's box."""

    def clearance(self, position: Vec3, direction: Vec3, reach: float, max_drop: float = 64.0) -> float:
        """Return how far a player could walk along a horizontal direction, up to `reach`.

        Steps and ramps pass. Walls, drops deeper than `max_drop`, lava, slime and the void do not.
        """
