"""What the server's rays, traces and edges have shown of a map's walls and floors, on a grid.

The client has no map file. A question about an unknown place gets a guess at once, and is put to the server.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from botclient.games.unreal import units
from botclient.games.unreal.chart import Chart
from botclient.world.terrain import ORIGIN_HEIGHT
from botclient.world.vector import Vec3
from protocol.gamebots.commands import Trace
from protocol.gamebots.messages import Ray, Traced

CELL = 32.0
VOID, SOLID = -math.inf, math.inf  # as heights of a floor
PROBE_DEPTH = 512.0  # a longer fall does damage
MAX_WALL_SPOTS = MAX_FLOOR_CELLS = 200_000
MAX_SIGHT_LINES = 50_000
MAX_QUESTIONS = 256

_SPOT_SPACING = 14.0
_SPOT_HALF_HEIGHT = 30.0
_WALKABLE_NORMAL = 0.7
_PROBE_START = 24.0  # above the origin, and so under any ceiling that a player fits below
_LAYERS_KEPT = 8
_SIGHT_CELL = 48.0
_LANE_CELL = 128.0
_LANE_HALF_WIDTH, _LANE_HALF_HEIGHT = 20.0, 40.0
_ASK_AGAIN_MS = 1000
_SIGHT_SHARE = 4  # one question in so many is about a line of sight
_MOVING_THINGS = ("mover", "interpactor", "bot", "player", "pawn")

Cell = tuple[int, ...]


class _Layer(NamedTuple):
    """For a player whose origin is from `low` to `high`, the floor would hold it at `height`."""

    low: float
    high: float
    height: float


class Sketch:
    def __init__(self, chart: Chart) -> None:
        self._spots: set[Cell] = set()
        self._walls: dict[Cell, list[tuple[float, float, float, float, float]]] = {}  # x, y, z, and the normal's x, y
        self._floors: dict[Cell, list[_Layer]] = {}
        self._sight: dict[Cell, bool] = {}
        self._lanes: dict[Cell, set[tuple[Vec3, Vec3]]] = {}
        self._floor_questions: dict[Cell, Vec3] = {}
        self._sight_questions: dict[Cell, tuple[Vec3, Vec3]] = {}
        self._asked_ms: dict[Cell, int] = {}
        for lane in chart.lanes:
            for place in (lane[0], *along(*lane, CELL / 2)):
                self.note_standing(place)
                for x in (place.x - _LANE_HALF_WIDTH, place.x + _LANE_HALF_WIDTH):
                    for y in (place.y - _LANE_HALF_WIDTH, place.y + _LANE_HALF_WIDTH):
                        self._lanes.setdefault((int(x // _LANE_CELL), int(y // _LANE_CELL)), set()).add(lane)

    def note_standing(self, position: Vec3) -> None:
        """Take a place where a player stands, which overrides what a probe of the cell's centre found."""
        x, y, z = position
        layers = self._layers_to_change(x, y)
        others = [layer for layer in layers if abs(layer.height - z) > CELL]
        layers[:] = [_Layer(z - 40.0, z + 96.0, z), *others][:_LAYERS_KEPT]

    def note_wall(self, point: Vec3, normal: Vec3) -> None:
        x, y, z = point
        spot = int(x // _SPOT_SPACING), int(y // _SPOT_SPACING), int(z // CELL), round(normal.yaw_deg / 90) % 4
        if abs(normal.z) >= _WALKABLE_NORMAL or spot in self._spots or len(self._spots) >= MAX_WALL_SPOTS:
            return
        self._spots.add(spot)
        wall = x, y, z, *normal.flat().unit()[:2]
        for cell_x in range(int((x - 24) // CELL), int((x + 24) // CELL) + 1):
            for cell_y in range(int((y - 24) // CELL), int((y + 24) // CELL) + 1):
                self._walls.setdefault((cell_x, cell_y), []).append(wall)

    def note_trace(self, answer: Ray | Traced) -> None:
        start, end = units.vector(answer.from_), units.vector(answer.to)
        hit = units.vector(answer.hit_location) if answer.result and answer.hit_location else None
        if isinstance(answer, Traced) and answer.id == "F":
            self._note_probe(start, hit)
            return
        if any(word in answer.hit_id.partition(".")[2].lower() for word in _MOVING_THINGS):
            return
        if isinstance(answer, Traced) and answer.id == "L":
            if len(self._sight) >= MAX_SIGHT_LINES:
                self._sight.clear()
            self._sight[_sight_key(start, end)] = not answer.result
        elif hit and answer.hit_normal and any(answer.hit_normal):
            self.note_wall(hit, units.direction(answer.hit_normal))

    def floor(self, x: float, y: float, z: float) -> float | None:
        """Return the height at which a player here would stand: perhaps VOID or SOLID, or None if unknown."""
        cell = int(x // CELL), int(y // CELL)
        for low, high, height in self._floors.get(cell, ()):
            if low <= z <= high:
                return height
        if len(self._floor_questions) < MAX_QUESTIONS:
            self._floor_questions[*cell, int(z // 64)] = Vec3((cell[0] + 0.5) * CELL, (cell[1] + 0.5) * CELL, z)
        return None

    def wall_against(self, x: float, y: float, z: float, way_x: float, way_y: float) -> Vec3 | None:
        """Return the normal of a known wall that a player here would be pushing into."""
        least = -0.05 * math.hypot(way_x, way_y)
        for wall_x, wall_y, wall_z, normal_x, normal_y in self._walls.get((int(x // CELL), int(y // CELL)), ()):
            if (
                normal_x * way_x + normal_y * way_y < least
                and (x - wall_x) ** 2 + (y - wall_y) ** 2 < units.RADIUS**2
                and abs(z + units.CENTRE_ABOVE_ORIGIN - wall_z) < units.STEP_HEIGHT
            ):
                return Vec3(normal_x, normal_y, 0.0)
        return None

    def wall_across(self, start: Vec3, end: Vec3) -> tuple[float, Vec3] | None:
        """Return how far along a line it meets a known wall, from 0 to 1, and that wall's normal."""
        (x, y, z), (run_x, run_y, run_z) = start, end - start
        length = math.hypot(run_x, run_y) or 1.0
        for travelled in range(0, int(min(length, 4096.0) + CELL), int(CELL)):
            share = min(travelled / length, 1.0)
            cell = int((x + run_x * share) // CELL), int((y + run_y * share) // CELL)
            for wall_x, wall_y, wall_z, normal_x, normal_y in self._walls.get(cell, ()):
                if closing := run_x * normal_x + run_y * normal_y:
                    part = ((wall_x - x) * normal_x + (wall_y - y) * normal_y) / closing
                    if (
                        0.0 < part < 1.0
                        and math.hypot(x + run_x * part - wall_x, y + run_y * part - wall_y) < _SPOT_SPACING
                        and abs(z + run_z * part - wall_z) < _SPOT_HALF_HEIGHT
                    ):
                        return part, Vec3(normal_x, normal_y, 0.0)
        return None

    def sight(self, start: Vec3, end: Vec3) -> bool | None:
        """Return what the server said of much the same line, or None if it was never asked."""
        key = _sight_key(start, end)
        answer = self._sight.get(key)
        if answer is None and len(self._sight_questions) < MAX_QUESTIONS:
            self._sight_questions[key] = start, end
        return answer

    def share_a_lane(self, start: Vec3, end: Vec3) -> bool:
        lanes = self._lanes.get((int(start.x // _LANE_CELL), int(start.y // _LANE_CELL)), set())
        lanes = lanes & self._lanes.get((int(end.x // _LANE_CELL), int(end.y // _LANE_CELL)), set())
        return any(_is_on(lane, start) and _is_on(lane, end) for lane in lanes)

    def take_questions(self, near: Vec3, time_ms: int, count: int) -> list[Trace]:
        """Return the most pressing of the step's questions. The rest will come up again if they matter."""
        asked = self._asked_ms = {key: ms for key, ms in self._asked_ms.items() if 0 <= time_ms - ms < _ASK_AGAIN_MS}
        floors = [(key, place) for key, place in self._floor_questions.items() if key not in asked]
        floors.sort(key=lambda question: math.dist(question[1], near))
        sights = [(key, line) for key, line in self._sight_questions.items() if key not in asked]
        sights = sights[: max(count // _SIGHT_SHARE, count - len(floors))]
        lines = [("L", key, *line) for key, line in sights] + [
            ("F", key, place.raised(_PROBE_START), place.raised(-PROBE_DEPTH))
            for key, place in floors[: count - len(sights)]
        ]
        asked.update((key, time_ms) for _, key, _, _ in lines)
        self._floor_questions, self._sight_questions = {}, {}
        return [
            Trace(id=kind, from_=units.unreal_point(start), to=units.unreal_point(end)) for kind, _, start, end in lines
        ]

    def _note_probe(self, start: Vec3, hit: Vec3 | None) -> None:
        z = start.z - _PROBE_START
        if hit is None:
            layer = _Layer(z - PROBE_DEPTH + 64.0, z + 48.0, VOID)
        elif start.z - hit.z < 2.0:
            layer = _Layer(z - 24.0, z + 24.0, SOLID)
        else:
            height = hit.z + ORIGIN_HEIGHT
            layer = _Layer(min(z, height - 40.0), z + 48.0, height)
        layers = self._layers_to_change(start.x, start.y)
        layers[_LAYERS_KEPT - 1 :] = [layer]

    def _layers_to_change(self, x: float, y: float) -> list[_Layer]:
        cell = int(x // CELL), int(y // CELL)
        return self._floors.setdefault(cell, []) if len(self._floors) < MAX_FLOOR_CELLS else self._floors.get(cell, [])


def along(start: Vec3, end: Vec3, spacing: float) -> Iterator[Vec3]:
    """Yield evenly spaced points after `start`, up to `end`; 512 at most."""
    offset = end - start
    pieces = min(max(1, math.ceil(offset.length / spacing)), 512)
    return (start + offset * (piece / pieces) for piece in range(1, pieces + 1))


def nearest_on(start: Vec3, end: Vec3, point: Vec3) -> Vec3:
    """Return the point of a segment that is nearest when seen from above."""
    run = (end - start).flat()
    share = (point - start).dot(run) / (run.dot(run) or 1.0)
    return start + (end - start) * min(max(share, 0.0), 1.0)


def _is_on(lane: tuple[Vec3, Vec3], point: Vec3) -> bool:
    offset = nearest_on(*lane, point) - point
    return math.hypot(offset.x, offset.y) <= _LANE_HALF_WIDTH and abs(offset.z) <= _LANE_HALF_HEIGHT


def _sight_key(start: Vec3, end: Vec3) -> Cell:
    return tuple(int(part // _SIGHT_CELL) for part in (*start, *end))
