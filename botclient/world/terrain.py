"""What a brain may ask about the shape of the map, in any game."""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from botclient.world.vector import Vec3

RUN_SPEED = 320.0
"""A player's top speed on foot, in units a second. Each game's lengths are scaled so that this holds."""
SPEED_POWERUPS = frozenset({"haste", "scout"})
"""The powerups that raise a player's top speed."""
ORIGIN_HEIGHT = 24.0
"""The height of a player's position above its feet, in game units."""
MAX_SIMULATION_MS = 10_000
"""The longest time for which a move is simulated."""


class Trace(NamedTuple):
    """Where a ray or a box stopped."""

    fraction: float
    """The share of the way that it got: 1 if nothing was in the way."""
    end: Vec3
    """Where it stopped."""
    normal: Vec3
    """The unit vector that faces out of what stopped it."""

    @property
    def blocked(self) -> bool:
        """Whether something was in the way."""
        return self.fraction < 1.0


class Motion(NamedTuple):
    """All that decides how a player moves next."""

    position: Vec3
    """The player's origin, in game units."""
    velocity: Vec3
    """In units a second."""
    on_ground: bool
    """Whether it stands on a floor."""
    crouched: bool = False
    """Whether it crouches."""
    jump_held: bool = False
    """Whether jump is still pressed since its last jump. Each jump needs a fresh press."""
    knockback_ms: int = 0
    """The time left of lost control after a hit or a teleport."""
    landing_ms: int = 0
    """The time left of a hard landing."""
    water_jump_ms: int = 0
    """The time left of a leap out of water."""
    speed: float = RUN_SPEED
    """Its top speed on foot, in units a second."""
    gravity: float = 800.0
    """In units a second squared."""
    yaw_deg: float | None = None
    """Where it looks, or None for along the move. It matters a little on slopes, and decides a leap out of water."""
    overrun_ms: int = 0
    """How far it has been moved past the end of its last command, on a server that moves players in fixed slices."""


class Outcome(NamedTuple):
    """Where a simulated move led."""

    motion: Motion
    """The player at the end."""
    hazard: bool
    """Whether it met lava, slime, a hurt trigger or the void on the way."""
    launched: bool = False
    """Whether a pad or teleporter threw it in the last command."""


class Footing(IntEnum):
    """What holds a player at a place."""

    FLOOR = 0
    """It stands."""
    WATER = 1
    """It swims."""
    LAUNCHER = 2
    """A jump pad or a teleporter throws it on."""
    AIR = 3
    """Nothing: it only passes through."""


class Style(IntEnum):
    """How to steer toward an aim. All but the last three steer throughout a flight, to meet the aim coming down."""

    RUN = 0
    """On the ground or in water, passing the aim at full speed."""
    ARRIVE = 1
    """Slowing down to stop at the aim, or to fall onto it."""
    JUMP = 2
    """Running, with one jump at the right moment."""
    LATE = 3
    """Steering only once above the aim, or falling."""
    RISING = 4
    """Meeting the aim on the way up."""
    COAST = 5
    """Not steering in the air."""


FLIGHT_STYLES = (Style.ARRIVE, Style.LATE, Style.RISING, Style.COAST)
"""The styles to try for a player in the air, the preferred first."""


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

    def can_walk(self, start: Vec3, end: Vec3, crouch: bool = False) -> bool:
        """Tell whether walking in a straight line leads from one position to the other, clear of any edge."""

    def simulate(
        self, motion: Motion, move: Vec3, duration_ms: int, jump: bool = False, crouch: bool = False
    ) -> Outcome:
        """Hold a move for up to MAX_SIMULATION_MS, in commands of 50 ms, through any pads and teleporters.

        `move` is the wished direction in the world, of length 0 to 1. Its z counts only when swimming.
        """

    def simulate_many(
        self, motion: Motion, moves: NDArray[np.float64], duration_ms: int, jump: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Try n moves. Return their positions after each command, shaped (n, commands, 3), and their hazards.

        Here a hazard includes what follows when the player then stops: the rest of a fall, and the slide.
        """

    def settle(self, motion: Motion, air_move: Vec3) -> Outcome:
        """Return where a player comes to rest that steers with `air_move` in the air and brakes on the ground."""

    def is_swimming(self, position: Vec3) -> bool:
        """Tell whether a player here is in liquid up to the waist or deeper."""

    def steer(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing = Footing.FLOOR) -> tuple[Vec3, bool]:
        """Return the next move toward an aim, allowing for momentum, and whether to jump."""

    def rehearse(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing) -> bool:
        """Tell whether following `steer` from here would arrive safely."""
