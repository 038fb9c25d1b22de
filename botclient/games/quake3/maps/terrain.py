"""One bot's view of a map's geometry: the shared shapes, with the movers where this bot last saw them."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps import physics
from botclient.games.quake3.maps.collision import CROUCHING, STANDING
from botclient.games.quake3.maps.compiled import kernels
from botclient.games.quake3.maps.foresight import ARRIVED, DEEP_WATER, MAX_WALK_DROP, STRAIGHT, WARY
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.layout import SOLID
from botclient.games.quake3.maps.physics import Player, Rules
from botclient.games.quake3.maps.triples import NOTHING
from botclient.world.terrain import MAX_SIMULATION_MS, Footing, Motion, Outcome, Style, Trace
from botclient.world.vector import Vec3, new_tuple

_NO_TRACK = np.zeros((0, 3))


class MapTerrain:
    """The `Terrain` of a Quake III map."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._kernels = kernels()
        self._shapes = geometry.shapes
        self._movers = geometry.movers_at_rest()
        self.arrays = self._shapes, self._movers
        """For the kernels of others, which then see the movers as we do."""
        self._rows = {mover.model: row for row, mover in enumerate(geometry.movers)}
        self._placed: dict[int, tuple[Vec3, Vec3]] = {}

    def place_movers(self, movers: Iterable[tuple[int, Vec3, Vec3]]) -> None:
        """Put inline models at an origin, with the engine's pitch, yaw and roll. The others stay where they were."""
        for model, origin, angles in movers:
            row = self._rows.get(model)
            if row is not None and self._placed.get(model) != (origin, angles) and math.isfinite(sum(origin + angles)):
                self._placed[model] = origin, angles
                self._movers[row] = self._geometry.mover_row(self._geometry.movers[row], origin, angles)

    def trace(self, start: Vec3, end: Vec3) -> Trace:
        (x, y, z), (to_x, to_y, to_z) = start, end
        part, normal, _ = self._kernels.sweep(self._shapes, self._movers, (x, y, z), (to_x, to_y, to_z), NOTHING, SOLID)
        stop = new_tuple(Vec3, (x + (to_x - x) * part, y + (to_y - y) * part, z + (to_z - z) * part))
        return new_tuple(Trace, (part, stop, new_tuple(Vec3, normal)))

    def line_of_sight(self, start: Vec3, end: Vec3) -> bool:
        return self._kernels.is_clear(self._shapes, self._movers, start, end)

    def trace_player(self, start: Vec3, end: Vec3) -> Trace:
        (x, y, z), (to_x, to_y, to_z) = start, end
        part, normal, _, stop = self._kernels.sweep_player(
            self._shapes, self._movers, (x, y, z), (to_x, to_y, to_z), STANDING
        )
        return new_tuple(Trace, (part, new_tuple(Vec3, stop), new_tuple(Vec3, normal)))

    def clearance(self, position: Vec3, direction: Vec3, reach: float, max_drop: float = 64.0) -> float:
        x, y, z = position
        scale = reach / (math.hypot(direction[0], direction[1]) or math.inf)
        goal = (x + direction[0] * scale, y + direction[1] * scale, z)
        ending, stop, _ = self._kernels.walk(self._shapes, self._movers, (x, y, z), goal, STANDING, max_drop, STRAIGHT)
        return reach if ending == ARRIVED and scale else math.hypot(stop[0] - x, stop[1] - y)

    def can_walk(self, start: Vec3, end: Vec3, crouch: bool = False) -> bool:
        top = CROUCHING if crouch else STANDING
        ending, stop, _ = self._kernels.walk(self._shapes, self._movers, start, end, top, MAX_WALK_DROP, WARY)
        return ending in (ARRIVED, DEEP_WATER) and math.dist(stop, end) < 24.0

    def simulate(
        self, motion: Motion, move: Vec3, duration_ms: int, jump: bool = False, crouch: bool = False
    ) -> Outcome:
        lift = 1.0 if jump else -1.0 if crouch else 0.0
        x, y, z = move
        player, hazard = self._kernels.run(
            self._shapes,
            self._movers,
            *_unpack(motion),
            (x, y, z),
            lift,
            min(int(duration_ms), MAX_SIMULATION_MS),
            _NO_TRACK,
        )
        return new_tuple(Outcome, (_pack(player, motion), hazard, player[4] != 0))

    def simulate_many(
        self, motion: Motion, moves: NDArray[np.float64], duration_ms: int, jump: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        moves = np.array(moves, np.float64, order="C").reshape(-1, 3)
        duration_ms = max(0, min(int(duration_ms), MAX_SIMULATION_MS))
        tracks, hazards = np.empty((len(moves), -(-duration_ms // 50), 3)), np.empty(len(moves))
        self._kernels.run_many(
            self._shapes, self._movers, *_unpack(motion), moves, float(jump), duration_ms, tracks, hazards
        )
        return tracks, hazards != 0

    def settle(self, motion: Motion, air_move: Vec3) -> Outcome:
        player = self._kernels.settle(self._shapes, self._movers, *_unpack(motion), air_move)
        return new_tuple(Outcome, (_pack(player, motion), player[2] & physics.HAZARD != 0, False))

    def is_swimming(self, position: Vec3) -> bool:
        return self._kernels.touch(self._shapes, position, STANDING)[0] & physics.SWIMMING != 0

    def steer(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing = Footing.FLOOR) -> tuple[Vec3, bool]:
        move, lift = self._kernels.steer(self._shapes, self._movers, *_unpack(motion), aim, style, arrival)
        return new_tuple(Vec3, move), lift > 0.0

    def rehearse(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing) -> bool:
        player, (speed, gravity, _) = _unpack(motion)
        rules = (speed, gravity, math.nan)
        return self._kernels.rehearse(self._shapes, self._movers, player, rules, aim, style, arrival)[0] > 0.0


def _unpack(motion: Motion) -> tuple[Player, Rules]:
    position, velocity, on_ground, crouched, jump_held, knockback_ms, landing_ms, water_jump_ms = motion[:8]
    flags = (
        physics.ON_GROUND * bool(on_ground)
        | physics.CROUCHED * bool(crouched)
        | physics.JUMP_HELD * bool(jump_held)
        | physics.KNOCKED * (knockback_ms > 0)
        | physics.LEAVING_WATER * (water_jump_ms > 0)
    )
    yaw = math.nan if motion.yaw_deg is None else math.radians(motion.yaw_deg)
    timer = max(knockback_ms, landing_ms, water_jump_ms) / 1000
    return (position, velocity, flags, timer, 0), (motion.speed, motion.gravity, yaw)


def _pack(player: Player, before: Motion) -> Motion:
    position, velocity, flags, timer, _ = player
    timer_ms = round(timer * 1000)
    return new_tuple(
        Motion,
        (
            new_tuple(Vec3, position),
            new_tuple(Vec3, velocity),
            flags & physics.ON_GROUND != 0,
            flags & physics.CROUCHED != 0,
            flags & physics.JUMP_HELD != 0,
            timer_ms if flags & physics.KNOCKED else 0,
            0 if flags & (physics.KNOCKED | physics.LEAVING_WATER) else timer_ms,
            timer_ms if flags & physics.LEAVING_WATER else 0,
            *before[8:],
        ),
    )
