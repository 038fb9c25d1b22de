"""The kernels, bound to one arrangement of a map's movers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from botclient.games.quake3.maps.collision import STANDING, Solids
from botclient.games.quake3.maps.compiled import kernels
from botclient.games.quake3.maps.fixtures import Mover
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.layout import MOVER, Floats
from botclient.games.quake3.maps.movement.player import COMMAND_MS, ON_GROUND, Player, Rules
from botclient.games.quake3.maps.simulation import Keys
from botclient.games.quake3.maps.strides import ARRIVED, MAX_WALK_DROP, SLIDING, WARY
from botclient.games.quake3.maps.triples import NOTHING, Triple
from botclient.world.terrain import RUN_SPEED, Footing, Style
from botclient.world.vector import Vec3, new_tuple

_MAX_FLIGHT_COMMANDS = 200
_ONE_COMMAND = Keys(lift=0.0, duration_ms=COMMAND_MS)


def standing_at(position: Triple) -> Player:
    return Player(position, NOTHING, ON_GROUND, 0.0, 0)


class Probe:
    def __init__(self, geometry: Geometry, placed: Sequence[tuple[Mover, Vec3]]) -> None:
        rows = [geometry.mover_row(mover, origin) for mover, origin in placed]
        self._map = Solids(geometry.shapes, np.array(rows, np.float64).reshape(-1, MOVER))
        self._rules = Rules(RUN_SPEED, geometry.gravity, math.nan)
        self._kernels = kernels()
        self.gravity = geometry.gravity

    def walk(self, start: Triple, goal: Triple, top: float = STANDING) -> tuple[int, Triple, int]:
        return self._kernels.walk(self._map, start, goal, top, MAX_WALK_DROP, SLIDING)

    def walks_to(self, start: Triple, goal: Triple, top: float = STANDING) -> bool:
        ending, stop, _ = self.walk(start, goal, top)
        return ending == ARRIVED and abs(stop[2] - goal[2]) < 8.0

    def walks_straight_to(self, start: Triple, goal: Triple, top: float = STANDING) -> bool:
        """Tell whether the walk needs no sliding along a wall, and stays on firm floor."""
        return self._kernels.walk(self._map, start, goal, top, MAX_WALK_DROP, WARY)[0] == ARRIVED

    def floor_below(self, position: Triple, depth: float) -> tuple[int, Triple, int]:
        return self._kernels.floor_below(self._map, position, depth)

    def is_firm(self, position: Triple) -> bool:
        return self._kernels.is_firm(self._map, position)

    def fits(self, position: Triple, top: float = STANDING) -> bool:
        return self._kernels.fits(self._map, position, top)

    def sweep(self, start: Triple, end: Triple) -> tuple[float, Triple]:
        """Return how much of the way a standing player's box gets, and where it stops."""
        fraction, stop, _ = self._kernels.trace_player(self._map, start, end)
        return fraction, stop

    def touch(self, position: Triple) -> tuple[int, int]:
        return self._kernels.touch(self._map[0], position, STANDING)

    def sees(self, eye: Triple, target: Triple, allowance: float = 0.0) -> bool:
        """Tell whether a look gets to within `allowance` of a target."""
        fraction = self._kernels.trace_ray(self._map, eye, target)[0]
        return (1.0 - fraction) * math.dist(eye, target) <= allowance

    def sees_each(self, eye: Triple, targets: Floats) -> Floats:
        fractions = np.empty(len(targets))
        self._kernels.sight_lines(self._map, eye, np.ascontiguousarray(targets), fractions)
        return np.floor(fractions)

    def rehearse(self, player: Player, aim: Triple, style: Style, arrival: Footing) -> tuple[float, Player]:
        seconds, after = self._kernels.rehearse(self._map, player, self._rules, aim, style, arrival)
        return seconds, new_tuple(Player, after)

    def fly(self, player: Player, move: Triple, late: bool) -> Iterator[Player]:
        """Yield the player after each command of holding a move: throughout, or with `late` once it falls."""
        for _ in range(_MAX_FLIGHT_COMMANDS):
            held = NOTHING if late and player[1][2] > 0.0 else move
            after, _ = self._kernels.run(self._map, player, self._rules, held, _ONE_COMMAND)
            player = new_tuple(Player, after)
            yield player
