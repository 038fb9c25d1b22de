"""What the server's rays, traces and edges have shown of a map's walls and floors, on a grid.

The client has no map file. A question about an unknown place gets a guess at once, and is put to the server.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from botclient.games.unreal import units
from botclient.games.unreal.nav_layout import NavLayout
from botclient.world.terrain import ORIGIN_HEIGHT
from botclient.world.vector import Vec3
from protocol.gamebots.commands import Trace
from protocol.gamebots.messages import Ray, Traced

CELL = 32.0
"""The width of a cell of the grid, in game units."""
VOID = -math.inf
"""The height of the floor where there is none."""
SOLID = math.inf
"""The height of the floor where no player fits."""
PROBE_DEPTH = 512.0
"""How far down a floor is sought, in game units. A longer fall does damage."""
MAX_WALL_SPOTS = 200_000
"""Further spots of wall are not kept."""
MAX_FLOOR_CELLS = 200_000
"""Further cells of floor are not kept."""
MAX_SIGHT_LINES = 50_000
"""With this many answers kept, all are forgotten."""
MAX_QUESTIONS = 256
"""Of each kind, in one step."""
MAX_REACH = 4096.0
"""The furthest that a line is followed, in game units."""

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
_FLOOR_TRACE, _SIGHT_TRACE = "F", "L"  # the ids of our traces
_MAX_POINTS_ALONG = 512
_WALL_REACH = 24.0  # a spot of wall is entered in each cell this near it
_WALL_FACINGS, _WALL_FACING_DEG = 4, 90
_GRAZING_COSINE = 0.05  # a move that leads no more than this into a wall runs along it
_QUESTION_HEIGHT = 64  # questions about one cell count as the same within this
_STUCK_DISTANCE = 2.0  # a probe that stops this soon has started in something solid

# The heights of a player's origin for which a finding holds.
_BELOW_FLOOR, _ABOVE_FLOOR = 40.0, 96.0
_ABOVE_PROBE, _AROUND_SOLID, _ABOVE_PROBE_END = 48.0, 24.0, 64.0

Cell = tuple[int, ...]


class _Layer(NamedTuple):
    """For a player whose origin is from `low` to `high`, the floor would hold it at `height`."""

    low: float
    high: float
    height: float


class _WallSpot(NamedTuple):
    x: float
    y: float
    z: float
    normal_x: float
    normal_y: float


class KnownGeometry:
    """Keeps what is known of one map's walls, floors and lines of sight, and the questions about the rest."""

    def __init__(self, layout: NavLayout) -> None:
        self._spots: set[Cell] = set()
        self._walls: dict[Cell, list[_WallSpot]] = {}
        self._floors: dict[Cell, list[_Layer]] = {}
        self._sight: dict[Cell, bool] = {}
        self._lanes: dict[Cell, set[tuple[Vec3, Vec3]]] = {}
        self._floor_questions: dict[Cell, Vec3] = {}
        self._sight_questions: dict[Cell, tuple[Vec3, Vec3]] = {}
        self._asked_ms: dict[Cell, int] = {}
        for lane in layout.lanes:
            self._add_lane(lane)

    def note_standing(self, position: Vec3) -> None:
        """Take a place where a player stands, which overrides what a probe of the cell's centre found."""
        x, y, z = position
        layers = self._layers_to_change(x, y)
        others = [layer for layer in layers if abs(layer.height - z) > CELL]
        layers[:] = [_Layer(z - _BELOW_FLOOR, z + _ABOVE_FLOOR, z), *others][:_LAYERS_KEPT]

    def note_wall(self, point: Vec3, normal: Vec3) -> None:
        """Take a point on a surface, unless it is one that can be walked on."""
        x, y, z = point
        facing = round(normal.yaw_deg / _WALL_FACING_DEG) % _WALL_FACINGS
        spot = int(x // _SPOT_SPACING), int(y // _SPOT_SPACING), int(z // CELL), facing
        if abs(normal.z) >= _WALKABLE_NORMAL or spot in self._spots or len(self._spots) >= MAX_WALL_SPOTS:
            return
        self._spots.add(spot)
        normal = normal.flat().unit()
        wall = _WallSpot(x, y, z, normal.x, normal.y)
        for cell_x in range(int((x - _WALL_REACH) // CELL), int((x + _WALL_REACH) // CELL) + 1):
            for cell_y in range(int((y - _WALL_REACH) // CELL), int((y + _WALL_REACH) // CELL) + 1):
                self._walls.setdefault((cell_x, cell_y), []).append(wall)

    def note_trace(self, answer: Ray | Traced) -> None:
        """Take the server's answer to a ray or a trace."""
        start, end = units.vector(answer.from_), units.vector(answer.to)
        hit = units.vector(answer.hit_location) if answer.result and answer.hit_location else None
        if isinstance(answer, Traced) and answer.id == _FLOOR_TRACE:
            self._note_probe(start, hit)
            return
        if any(word in answer.hit_id.partition(".")[2].lower() for word in _MOVING_THINGS):
            return
        if isinstance(answer, Traced) and answer.id == _SIGHT_TRACE:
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
            self._floor_questions[*cell, int(z // _QUESTION_HEIGHT)] = Vec3(
                (cell[0] + 0.5) * CELL, (cell[1] + 0.5) * CELL, z
            )
        return None

    def wall_against(self, x: float, y: float, z: float, way_x: float, way_y: float) -> Vec3 | None:
        """Return the normal of a known wall that a player here would be pushing into."""
        least = -_GRAZING_COSINE * math.hypot(way_x, way_y)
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
        for travelled in range(0, int(min(length, MAX_REACH) + CELL), int(CELL)):
            share = min(travelled / length, 1.0)
            cell = int((x + run_x * share) // CELL), int((y + run_y * share) // CELL)
            for wall_x, wall_y, wall_z, normal_x, normal_y in self._walls.get(cell, ()):
                closing = run_x * normal_x + run_y * normal_y
                if not closing:
                    continue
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
        """Tell whether two places lie on the same one of the server's walkable edges."""
        lanes = self._lanes.get(_lane_cell(start.x, start.y), set()) & self._lanes.get(_lane_cell(end.x, end.y), set())
        return any(_is_on(lane, start) and _is_on(lane, end) for lane in lanes)

    def take_questions(self, near: Vec3, time_ms: int, count: int) -> list[Trace]:
        """Return the most pressing of the step's questions. The rest will come up again if they matter."""
        asked = self._asked_ms = {key: ms for key, ms in self._asked_ms.items() if 0 <= time_ms - ms < _ASK_AGAIN_MS}
        floors = [(key, place) for key, place in self._floor_questions.items() if key not in asked]
        floors.sort(key=lambda question: math.dist(question[1], near))
        sights = [(key, line) for key, line in self._sight_questions.items() if key not in asked]
        sights = sights[: max(count // _SIGHT_SHARE, count - len(floors))]
        traces = []
        for key, (start, end) in sights:
            asked[key] = time_ms
            traces.append(_trace(_SIGHT_TRACE, start, end))
        for key, place in floors[: count - len(sights)]:
            asked[key] = time_ms
            traces.append(_trace(_FLOOR_TRACE, place.raised(_PROBE_START), place.raised(-PROBE_DEPTH)))
        self._floor_questions, self._sight_questions = {}, {}
        return traces

    def _add_lane(self, lane: tuple[Vec3, Vec3]) -> None:
        start, end = lane
        for place in (start, *along(start, end, CELL / 2)):
            self.note_standing(place)
            for x in (place.x - _LANE_HALF_WIDTH, place.x + _LANE_HALF_WIDTH):
                for y in (place.y - _LANE_HALF_WIDTH, place.y + _LANE_HALF_WIDTH):
                    self._lanes.setdefault(_lane_cell(x, y), set()).add(lane)

    def _note_probe(self, start: Vec3, hit: Vec3 | None) -> None:
        z = start.z - _PROBE_START
        if hit is None:
            layer = _Layer(z - PROBE_DEPTH + _ABOVE_PROBE_END, z + _ABOVE_PROBE, VOID)
        elif start.z - hit.z < _STUCK_DISTANCE:
            layer = _Layer(z - _AROUND_SOLID, z + _AROUND_SOLID, SOLID)
        else:
            height = hit.z + ORIGIN_HEIGHT
            layer = _Layer(min(z, height - _BELOW_FLOOR), z + _ABOVE_PROBE, height)
        layers = self._layers_to_change(start.x, start.y)
        layers[_LAYERS_KEPT - 1 :] = [layer]

    def _layers_to_change(self, x: float, y: float) -> list[_Layer]:
        cell = int(x // CELL), int(y // CELL)
        if len(self._floors) < MAX_FLOOR_CELLS:
            return self._floors.setdefault(cell, [])
        return self._floors.get(cell, [])


def along(start: Vec3, end: Vec3, spacing: float) -> Iterator[Vec3]:
    """Yield evenly spaced points after `start`, up to `end`; 512 at most."""
    offset = end - start
    pieces = min(max(1, math.ceil(offset.length / spacing)), _MAX_POINTS_ALONG)
    return (start + offset * (piece / pieces) for piece in range(1, pieces + 1))


def nearest_on(start: Vec3, end: Vec3, point: Vec3) -> Vec3:
    """Return the point of a segment that is nearest when seen from above."""
    run = (end - start).flat()
    share = (point - start).dot(run) / (run.dot(run) or 1.0)
    return start + (end - start) * min(max(share, 0.0), 1.0)


def _is_on(lane: tuple[Vec3, Vec3], point: Vec3) -> bool:
    offset = nearest_on(*lane, point) - point
    return math.hypot(offset.x, offset.y) <= _LANE_HALF_WIDTH and abs(offset.z) <= _LANE_HALF_HEIGHT


def _trace(kind: str, start: Vec3, end: Vec3) -> Trace:
    return Trace(id=kind, from_=units.unreal_point(start), to=units.unreal_point(end))


def _lane_cell(x: float, y: float) -> Cell:
    return int(x // _LANE_CELL), int(y // _LANE_CELL)


def _sight_key(start: Vec3, end: Vec3) -> Cell:
    return tuple(int(part // _SIGHT_CELL) for part in (*start, *end))
