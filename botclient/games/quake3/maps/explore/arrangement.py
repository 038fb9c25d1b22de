"""The kernels, bound to one arrangement of a map's movers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps.blasts import BLAST_KNOCK_MS
from botclient.games.quake3.maps.collision import STANDING, Solids
from botclient.games.quake3.maps.compiled import kernels
from botclient.games.quake3.maps.fixtures import Mover
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.layout import MOVER, Floats
from botclient.games.quake3.maps.movement.player import COMMAND_MS, KNOCKED, ON_GROUND, Player, Rules
from botclient.games.quake3.maps.simulation import Keys
from botclient.games.quake3.maps.strides import ARRIVED, MAX_WALK_DROP, SLIDING, WARY, WalkEnd
from botclient.games.quake3.maps.triples import NOTHING, Triple
from botclient.world.terrain import Footing, Style
from botclient.world.vector import Vec3, new_tuple

_MAX_FLIGHT_COMMANDS = 200
_ONE_COMMAND = Keys(lift=0.0, duration_ms=COMMAND_MS)
_JUMP = Keys(lift=1.0, duration_ms=COMMAND_MS)
_SAME_FLOOR_HEIGHT = 8.0


def standing_at(position: Triple) -> Player:
    """Return a player at rest on a floor."""
    return new_tuple(Player, (position, NOTHING, ON_GROUND, 0.0, 0, 0))


class Arrangement:
    """A map with its movers held in chosen places, on which the explorer tries moves. Other movers are left out.

    Where a method takes `top`, that is the height of the player's head above its origin.
    """

    def __init__(self, geometry: Geometry, placed: Sequence[tuple[Mover, Vec3] | tuple[Mover, Vec3, Vec3]]) -> None:
        rows = [geometry.mover_row(*placing) for placing in placed]
        self._solids = Solids(geometry.shapes, np.array(rows, np.float64).reshape(-1, MOVER))
        speed, gravity, _, (slice_ms, rounds_velocity) = geometry.conditions
        self._rules = Rules(speed, gravity, yaw_rad=math.nan, slice_ms=slice_ms, rounds_velocity=rounds_velocity)
        self._kernels = kernels()
        self.speed = speed
        """A player's top speed on foot, in units a second."""
        self.gravity = gravity
        """In units a second squared."""

    def walk(self, start: Triple, goal: Triple, top: float = STANDING) -> WalkEnd:
        """Walk toward a goal's x and y, sliding along walls."""
        return self._kernels.walk(self._solids, start, goal, top, MAX_WALK_DROP, SLIDING)

    def walks_to(self, start: Triple, goal: Triple, top: float = STANDING) -> bool:
        """Tell whether such a walk arrives, and on the goal's own floor."""
        ending, stop, _ = self.walk(start, goal, top)
        return ending == ARRIVED and abs(stop[2] - goal[2]) < _SAME_FLOOR_HEIGHT

    def walks_straight_to(self, start: Triple, goal: Triple, top: float = STANDING) -> bool:
        """Tell whether the walk needs no sliding along a wall, and stays on firm floor."""
        ending, _, _ = self._kernels.walk(self._solids, start, goal, top, MAX_WALK_DROP, WARY)
        return ending == ARRIVED

    def floor_below(self, position: Triple, depth: float) -> WalkEnd:
        """Let a standing player sink straight down by up to `depth` units."""
        return self._kernels.floor_below(self._solids, position, depth)

    def is_firm(self, position: Triple) -> bool:
        """Tell whether there is safe floor under a player's middle."""
        return self._kernels.is_firm(self._solids, position)

    def fits(self, position: Triple, top: float = STANDING) -> bool:
        """Tell whether there is room for a player."""
        return self._kernels.fits(self._solids, position, top)

    def free_share(self, start: Triple, end: Triple) -> float:
        """Return how much of a straight way is free for a standing player, from 0 to 1."""
        fraction, _, _ = self._kernels.trace_player(self._solids, start, end)
        return fraction

    def is_free(self, start: Triple, end: Triple) -> bool:
        """Tell whether all of that way is."""
        return self.free_share(start, end) == 1.0

    def furthest(self, start: Triple, end: Triple) -> Triple:
        """Return where a standing player stops on that way."""
        _, stop, _ = self._kernels.trace_player(self._solids, start, end)
        return stop

    def touch(self, position: Triple) -> tuple[int, int]:
        """Return the flags that a standing player gets here, and the effect of a pad or teleporter, or 0."""
        return self._kernels.touch(self._solids.shapes, position, STANDING)

    def flags_at(self, position: Triple) -> int:
        """Return only those flags."""
        flags, _ = self.touch(position)
        return flags

    def sees(self, eye: Triple, target: Triple, allowance: float = 0.0) -> bool:
        """Tell whether a look gets to within `allowance` units of a target."""
        fraction, _, _ = self._kernels.trace_ray(self._solids, eye, target)
        return (1.0 - fraction) * math.dist(eye, target) <= allowance

    def sees_each(self, eye: Triple, targets: Floats) -> NDArray[np.bool_]:
        """Tell for each row of `targets` whether a look gets there."""
        fractions = np.empty(len(targets))
        self._kernels.sight_lines(self._solids, eye, np.ascontiguousarray(targets), fractions)
        return fractions >= 1.0

    def rehearse(self, player: Player, aim: Triple, style: Style, arrival: Footing) -> tuple[float, Player]:
        """Steer to an aim. Return the cost in seconds, or 0 for a failure, and the player at the end."""
        seconds, after = self._kernels.rehearse(self._solids, player, self._rules, aim, style, arrival)
        return seconds, new_tuple(Player, after)

    def after_run(self, position: Triple, move: Triple, duration_ms: int) -> Player:
        """Return a player who has held a move from rest."""
        after, _ = self._kernels.run(self._solids, standing_at(position), self._rules, move, Keys(0.0, duration_ms))
        return new_tuple(Player, after)

    def after_blast(self, player: Player, blast_speed: float) -> Player:
        """Return a player one command after it has jumped, and fired a rocket at its feet."""
        after, _ = self._kernels.run(self._solids, player, self._rules, NOTHING, _JUMP)
        jumped = new_tuple(Player, after)
        velocity = Vec3(*jumped.velocity).raised(blast_speed)
        return jumped._replace(velocity=(*velocity,), flags=KNOCKED, timer_seconds=BLAST_KNOCK_MS / 1000)

    def fly(self, player: Player, move: Triple, late: bool) -> Iterator[Player]:
        """Yield the player after each command of holding a move: throughout, or with `late` once it falls."""
        for _ in range(_MAX_FLIGHT_COMMANDS):
            held = NOTHING if late and player.velocity[2] > 0.0 else move
            after, _ = self._kernels.run(self._solids, player, self._rules, held, _ONE_COMMAND)
            player = new_tuple(Player, after)
            yield player
