"""One bot's view of a map's geometry: the shared shapes, with the movers where this bot last saw them."""

from __future__ import annotations

import copy
import math
from collections.abc import Container, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps.blasts import BLAST_KNOCK_MS, BLAST_SPEEDS
from botclient.games.quake3.maps.collision import CROUCHING, FEET, STANDING, Solids
from botclient.games.quake3.maps.compiled import kernels
from botclient.games.quake3.maps.conditions import Conditions
from botclient.games.quake3.maps.dashing import MAX_COMMANDS, TRACK_COLUMNS, Runner
from botclient.games.quake3.maps.drawing import SCRATCH_ROWS, Lens
from botclient.games.quake3.maps.fixtures import Mover
from botclient.games.quake3.maps.geometry import Geometry, placed_point, point_in_model
from botclient.games.quake3.maps.movement.player import (
    COMMAND_MS,
    CROUCHED,
    HAZARD,
    JUMP_HELD,
    KNOCKED,
    LEAVING_WATER,
    ON_GROUND,
    SWIMMING,
    Player,
    Rules,
)
from botclient.games.quake3.maps.rehearsal import FAILED
from botclient.games.quake3.maps.simulation import Keys, PlayerFields, Results
from botclient.games.quake3.maps.strides import ARRIVED, DEEP_WATER, MAX_WALK_DROP, STRAIGHT, WARY
from botclient.games.quake3.maps.timetables import Stop, stops_of
from botclient.world.agility import AgileTerrain, Course, Stride
from botclient.world.sight import Camera, Feelers, QuickSight
from botclient.world.terrain import MAX_SIMULATION_MS, Footing, Motion, Outcome, Style, Trace
from botclient.world.things import Me
from botclient.world.vector import ZERO, Vec3, new_tuple

_ARRIVAL_DISTANCE = 24.0


class MapTerrain(AgileTerrain, QuickSight):
    """The `Terrain` of a Quake III map, whose methods are described there.

    A kernel takes only tuples, so a vector that may be another sequence is unpacked first.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._kernels = kernels()
        self.arrays = Solids(geometry.shapes, geometry.movers_at_rest())
        """For the kernels of others, which then see the movers as we do."""
        self.movers_in_view: Container[int] = ()
        """The models that the last snapshot held."""
        self._shapes, self._movers = self.arrays
        self._rows = {mover.model: row for row, mover in enumerate(geometry.movers)}
        self._placed: dict[int, tuple[Vec3, Vec3]] = {}
        self._slice_ms, self._rounds_velocity = geometry.conditions.slicing
        self._track = np.empty((MAX_COMMANDS, TRACK_COLUMNS))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kernels": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _kernels=kernels())

    def adopt(self, conditions: Conditions) -> None:
        """Take a server's slicing and the aim of its pads. Speed and gravity come with each motion."""
        self._slice_ms, self._rounds_velocity = conditions.slicing
        self._geometry = self._geometry.under(conditions)
        self._shapes = self._geometry.shapes
        self.arrays = Solids(self._shapes, self._movers)

    def place_movers(self, movers: Iterable[tuple[int, Vec3, Vec3]]) -> None:
        """Put inline models at an origin, with the engine's pitch, yaw and roll. The others stay where they were."""
        for model, origin, angles in movers:
            row = self._rows.get(model)
            if row is not None and self._placed.get(model) != (origin, angles) and math.isfinite(sum(origin + angles)):
                self._placed[model] = origin, angles
                self._movers[row] = self._geometry.mover_row(self._geometry.movers[row], origin, angles)

    def trace(self, start: Vec3, end: Vec3) -> Trace:
        (x, y, z), (to_x, to_y, to_z) = start, end
        fraction, stop, normal = self._kernels.trace_ray(self.arrays, (x, y, z), (to_x, to_y, to_z))
        return new_tuple(Trace, (fraction, new_tuple(Vec3, stop), new_tuple(Vec3, normal)))

    def line_of_sight(self, start: Vec3, end: Vec3) -> bool:
        return self._kernels.is_clear(self._shapes, self._movers, start, end)

    def room_around(self, me: Me, feelers: Feelers) -> NDArray[np.float64]:
        shares = np.empty(feelers.wall_rays + feelers.floor_rays)
        self._kernels.feel(self.arrays, me.position, me.eye_height, me.yaw_deg, feelers, shares)
        return shares

    def nearness_seen(self, camera: Camera, width: int, height: int) -> NDArray[np.float32]:
        picture = np.zeros((height, width), np.float32)
        self._kernels.draw_nearness(self.arrays, Lens(*camera), picture, np.empty((SCRATCH_ROWS, width), np.float32))
        return picture

    def trace_player(self, start: Vec3, end: Vec3) -> Trace:
        (x, y, z), (to_x, to_y, to_z) = start, end
        fraction, stop, normal = self._kernels.trace_player(self.arrays, (x, y, z), (to_x, to_y, to_z))
        return new_tuple(Trace, (fraction, new_tuple(Vec3, stop), new_tuple(Vec3, normal)))

    def clearance(self, position: Vec3, direction: Vec3, reach: float, max_drop: float = 64.0) -> float:
        x, y, z = position
        scale = reach / (math.hypot(direction[0], direction[1]) or math.inf)
        goal = (x + direction[0] * scale, y + direction[1] * scale, z)
        ending, stop, _ = self._kernels.walk(self.arrays, (x, y, z), goal, STANDING, max_drop, STRAIGHT)
        return reach if ending == ARRIVED and scale else math.hypot(stop[0] - x, stop[1] - y)

    def can_walk(self, start: Vec3, end: Vec3, crouch: bool = False) -> bool:
        top = CROUCHING if crouch else STANDING
        ending, stop, _ = self._kernels.walk(self.arrays, start, end, top, MAX_WALK_DROP, WARY)
        return ending in (ARRIVED, DEEP_WATER) and math.dist(stop, end) < _ARRIVAL_DISTANCE

    def simulate(
        self, motion: Motion, move: Vec3, duration_ms: int, jump: bool = False, crouch: bool = False
    ) -> Outcome:
        lift = 0.0
        if jump:
            lift = 1.0
        elif crouch:
            lift = -1.0
        x, y, z = move
        keys = new_tuple(Keys, (lift, min(int(duration_ms), MAX_SIMULATION_MS)))
        after, hazard = self._kernels.run(self.arrays, _player(motion), self._rules(motion), (x, y, z), keys)
        _, _, _, _, effect, _ = after
        return new_tuple(Outcome, (_motion(after, motion), hazard, effect != 0))

    def simulate_many(
        self, motion: Motion, moves: NDArray[np.float64], duration_ms: int, jump: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        moves = np.array(moves, np.float64, order="C").reshape(-1, 3)
        duration_ms = max(0, min(int(duration_ms), MAX_SIMULATION_MS))
        tracks = np.empty((len(moves), math.ceil(duration_ms / COMMAND_MS), 3))
        hazards = np.empty(len(moves))
        keys, results = new_tuple(Keys, (float(jump), duration_ms)), new_tuple(Results, (tracks, hazards))
        self._kernels.run_many(self.arrays, _player(motion), self._rules(motion), moves, keys, results)
        return tracks, hazards != 0

    def settle(self, motion: Motion, air_move: Vec3) -> Outcome:
        after = self._kernels.settle(self.arrays, _player(motion), self._rules(motion), air_move)
        _, _, flags, _, _, _ = after
        return new_tuple(Outcome, (_motion(after, motion), flags & HAZARD != 0, False))

    def is_swimming(self, position: Vec3) -> bool:
        flags, _ = self._kernels.touch(self._shapes, position, STANDING)
        return flags & SWIMMING != 0

    def steer(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing = Footing.FLOOR) -> tuple[Vec3, bool]:
        move, jump = self._kernels.steer(self.arrays, _player(motion), self._rules(motion), aim, style, arrival)
        return new_tuple(Vec3, move), jump

    def rehearse(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing) -> bool:
        rules = new_tuple(Rules, (motion.speed, motion.gravity, math.nan, self._slice_ms, self._rounds_velocity))
        cost_seconds, _ = self._kernels.rehearse(self.arrays, _player(motion), rules, aim, style, arrival)
        return cost_seconds != FAILED

    def plan_dash(self, motion: Motion, course: Course, skill: float, may_jump: bool) -> list[Stride]:
        track, runner = self._track, new_tuple(Runner, (skill, may_jump, course.may_land_hard, course.must_stop))
        count = self._kernels.plan_dash(self.arrays, _player(motion), self._rules(motion), course.rows, runner, track)
        return [
            new_tuple(Stride, (new_tuple(Vec3, (x, y, z)), new_tuple(Vec3, (east, north, 0.0)), lift > 0, int(row)))
            for x, y, z, east, north, lift, row in track[:count].tolist()
        ]

    def after_blast(self, motion: Motion) -> list[Motion]:
        jumped = self.simulate(motion, ZERO, COMMAND_MS, jump=True).motion._replace(knockback_ms=BLAST_KNOCK_MS)
        return [jumped._replace(velocity=jumped.velocity.raised(speed)) for speed in BLAST_SPEEDS]

    def platform_now(self, stop: Vec3) -> Vec3 | None:
        mover, at_stop = self._platform_under(stop)
        if mover.model not in self.movers_in_view:
            return None
        underfoot = point_in_model(stop.raised(FEET), at_stop.origin, at_stop.angles)
        return placed_point(underfoot, *self._placed.get(mover.model, at_stop[:2])).raised(-FEET)

    def with_platform_at(self, stop: Vec3) -> MapTerrain:
        mover, at_stop = self._platform_under(stop)
        other = copy.copy(self)
        other._movers, other._placed = self._movers.copy(), {}
        other.arrays = Solids(self._shapes, other._movers)
        other.place_movers([(mover.model, at_stop.origin, at_stop.angles)])
        return other

    def _platform_under(self, position: Vec3) -> tuple[Mover, Stop]:
        """Return the platform, and the stop of it, that is nearest to the feet of a player."""

        def distance(platform: tuple[Mover, Stop]) -> float:
            mover, stop = platform
            underfoot = point_in_model(position.raised(FEET), stop.origin, stop.angles)
            return math.dist(underfoot, tuple(map(min, map(max, underfoot, mover.low), mover.high)))

        gravity = self._geometry.conditions.gravity
        return min(
            ((mover, stop) for mover in self._geometry.movers for stop in stops_of(mover, gravity)), key=distance
        )

    def _rules(self, motion: Motion) -> Rules:
        yaw_rad = math.nan if motion.yaw_deg is None else math.radians(motion.yaw_deg)
        return new_tuple(Rules, (motion.speed, motion.gravity, yaw_rad, self._slice_ms, self._rounds_velocity))


def _player(motion: Motion) -> Player:
    flags = ON_GROUND if motion.on_ground else 0
    if motion.crouched:
        flags |= CROUCHED
    if motion.jump_held:
        flags |= JUMP_HELD
    timer_ms = motion.landing_ms
    if motion.knockback_ms > 0:
        flags |= KNOCKED
        timer_ms = max(timer_ms, motion.knockback_ms)
    if motion.water_jump_ms > 0:
        flags |= LEAVING_WATER
        timer_ms = max(timer_ms, motion.water_jump_ms)
    return new_tuple(Player, (motion.position, motion.velocity, flags, timer_ms / 1000, 0, motion.overrun_ms))


def _motion(player: PlayerFields, before: Motion) -> Motion:
    position, velocity, flags, timer_seconds, _, overrun_ms = player
    timer_ms = round(timer_seconds * 1000)
    knockback_ms = timer_ms if flags & KNOCKED else 0
    landing_ms = 0 if flags & (KNOCKED | LEAVING_WATER) else timer_ms
    water_jump_ms = timer_ms if flags & LEAVING_WATER else 0
    fields = (
        new_tuple(Vec3, position),
        new_tuple(Vec3, velocity),
        flags & ON_GROUND != 0,
        flags & CROUCHED != 0,
        flags & JUMP_HELD != 0,
        knockback_ms,
        landing_ms,
        water_jump_ms,
        before.speed,
        before.gravity,
        before.yaw_deg,
        overrun_ms,
    )
    return new_tuple(Motion, fields)
