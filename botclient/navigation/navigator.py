"""One bot's view of a shared nav graph, with the goals and links that have lately failed it."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.navigation.graph import Field, NavGraph, search_to
from botclient.world.navigation import Cells, Link, Random
from botclient.world.vector import Vec3

_MARK_SECONDS = 10.0  # added to a link for each failure
_MAX_MARKS = 256
_POSITIONS_KEPT = 512
_MARKED_PRICES_KEPT, _MARKED_FIELDS_KEPT = 2, 8
_AT_MIDAIR_POINT = 4.0
_BESIDE_POINT = 64.0  # a goal this near its point is taken to be within reach of it
_JUMP_REACH = 80.0  # above a point


class _Mark(NamedTuple):
    extra_seconds: float
    until_ms: int


class Navigator:
    """The `Navigation` over any NavGraph. `line_of_sight` keeps `nearest` from reaching through walls."""

    def __init__(self, graph: NavGraph, line_of_sight: Callable[[Vec3, Vec3], bool]) -> None:
        self.graph = graph
        """The graph, which all bots on the map share."""
        self.points, self.roamable, self.exposure = graph.points, graph.roamable, graph.exposure
        self._line_of_sight = line_of_sight
        self._nearest = lru_cache(_POSITIONS_KEPT)(self._find_nearest)
        self._time_ms = 0
        self._taboo_until: dict[int, int] = {}
        self._marks: dict[tuple[int, int], _Mark] = {}  # by the link's start and end, the oldest first
        self._field_to: Callable[[int, float], Field] = graph.field_to

    @property
    def cells(self) -> Cells:
        return self.graph.cells

    def nearest(self, position: Vec3) -> int:
        return self._nearest(position)

    def position(self, point: int) -> Vec3:
        return self.graph.positions[point]

    def travel_seconds(self, start: Vec3, goal: Vec3, seconds_per_health: float = 0.0) -> float:
        graph, first, last = self.graph, self._nearest(start), self._nearest(goal)
        if last in self._taboo_until or not graph.leads_back(first, last):
            return math.inf
        end = graph.positions[last]
        if math.dist(end, goal) > _BESIDE_POINT and not self._is_above(end, goal):
            return math.inf
        return graph.field_to(last, seconds_per_health).seconds.item(first)

    def seconds_from(self, position: Vec3) -> NDArray[np.float32]:
        return self.graph.seconds_from(self._nearest(position))

    def seconds_to(self, position: Vec3) -> NDArray[np.float32]:
        return self.graph.field_to(self._nearest(position)).seconds

    def visible_from(self, point: int) -> NDArray[np.bool_]:
        return self.graph.visible_from(point)

    def random_point(self, rng: Random) -> int:
        choices = self.graph.roamable_points
        return int(choices[int(rng.random() * len(choices))])

    def make_taboo(self, goal: Vec3, duration_ms: int = 10_000) -> None:
        self._taboo_until[self._nearest(goal)] = self._time_ms + duration_ms

    def is_taboo(self, goal: Vec3) -> bool:
        return self._nearest(goal) in self._taboo_until

    def set_time(self, time_ms: int) -> None:
        now = math.inf if time_ms < self._time_ms else time_ms  # a clock that starts again ends them all
        self._time_ms = time_ms
        if self._taboo_until:
            self._taboo_until = {point: until for point, until in self._taboo_until.items() if until > now}
        if self._marks and any(mark.until_ms <= now for mark in self._marks.values()):
            self._set_marks({link: mark for link, mark in self._marks.items() if mark.until_ms > now})

    def points_near(self, position: Vec3) -> Iterator[int]:
        return self.graph.points_near(position)

    def route(self, start: int, goal: int, seconds_per_health: float = 0.0) -> list[Link] | None:
        seconds, following = self._field_to(goal, seconds_per_health)
        if seconds[start] == math.inf or not self.graph.leads_back(start, goal):
            return None
        links = []
        while start != goal:
            links.append(self.graph.link(start, following.item(start)))
            start = links[-1].end
        return links

    def exits(self, start: int, goal: int, seconds_per_health: float = 0.0) -> list[Link]:
        if not self._marks and not seconds_per_health:
            return list(self.graph.exits(start, goal))
        extra_seconds = {end: mark.extra_seconds for (first, end), mark in self._marks.items() if first == start}
        field = self._field_to(goal, seconds_per_health)
        return list(self.graph.rank_exits(start, field, extra_seconds, seconds_per_health))

    def mark_down(self, link: Link, duration_ms: int = 20_000) -> None:
        earlier = self._marks.pop((link.start, link.end), _Mark(0.0, 0))
        self._marks[link.start, link.end] = _Mark(earlier.extra_seconds + _MARK_SECONDS, self._time_ms + duration_ms)
        self._set_marks(dict(list(self._marks.items())[-_MAX_MARKS:]))

    def _set_marks(self, marks: dict[tuple[int, int], _Mark]) -> None:
        """A bot with marks needs searches of its own."""
        self._marks = marks
        if not marks:
            self._field_to = self.graph.field_to
            return
        extra_seconds = {link: mark.extra_seconds for link, mark in marks.items()}
        matrix_at = lru_cache(_MARKED_PRICES_KEPT)(partial(self.graph.backward_matrix, extra_seconds))
        self._field_to = lru_cache(_MARKED_FIELDS_KEPT)(lambda goal, price: search_to(matrix_at(price), goal))

    def _find_nearest(self, position: Vec3) -> int:
        for midair, point in self.graph.midair:
            if math.dist(midair, position) < _AT_MIDAIR_POINT:
                return point
        for point in self.graph.points_near(position):
            if self._line_of_sight(self.graph.positions[point], position):
                return point
        return next(self.graph.points_near(position), 0)

    def _is_above(self, end: Vec3, goal: Vec3) -> bool:
        """Tell whether a goal far from its point is still within a jump of it, in the open."""
        return goal.z - end.z < _JUMP_REACH and self._line_of_sight(end, goal)
