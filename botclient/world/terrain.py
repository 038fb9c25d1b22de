"""What a brain may ask about the shape of the map, in any game."""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from botclient.world.vector import Vec3

RUN_SPEED = 320.0  # units a second; each game's lengths are scaled so that this holds
ORIGIN_HEIGHT = 24.0  # of a player's position above its feet
MAX_SIMULATION_MS = 10_000


class Trace(NamedTuple):
    """Where a ray or a box stopped. `fraction` is 1 if nothing was in the way; `normal` faces out of what was."""

    fraction: float
    end: Vec3
    normal: Vec3

    @property
    def blocked(self) -> bool:
        return self.fraction < 1.0


class Motion(NamedTuple):
    """All that decides how a player moves next.

    The three timers hold the time left of lost control after a hit or a teleport, of a hard landing, and of a leap
    out of water. `yaw_deg` is where the player looks, which matters a little on slopes and decides whether it leaps
    out of water; None means along the move.
    """

    position: Vec3
    velocity: Vec3
    on_ground: bool
    crouched: bool = False
    jump_held: bool = False
    knockback_ms: int = 0
    landing_ms: int = 0
    water_jump_ms: int = 0
    speed: float = RUN_SPEED
    gravity: float = 800.0
    yaw_deg: float | None = None


class Outcome(NamedTuple):
    """Where a simulated move led.

    `hazard` tells of lava, slime, a hurt trigger or the void on the way, and `launched` of a pad or teleporter in
    the last command.
    """

    motion: Motion
    hazard: bool
    launched: bool = False


class Footing(IntEnum):
    """What holds a player at a place. A launcher is a jump pad or a teleporter."""

    FLOOR = 0
    WATER = 1
    LAUNCHER = 2
    AIR = 3


class Style(IntEnum):
    """How to steer toward an aim. All but the last three steer throughout a flight, to meet the aim coming down."""

    RUN = 0  # on the ground or in water, passing the aim at full speed
    ARRIVE = 1  # slowing down to stop at the aim, or to fall onto it
    JUMP = 2  # running, with one jump at the right moment
    LATE = 3  # steering only once above the aim, or falling
    RISING = 4  # meeting the aim on the way up
    COAST = 5  # not steering in the air


FLIGHT_STYLES = (Style.ARRIVE, Style.LATE, Style.RISING, Style.COAST)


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
