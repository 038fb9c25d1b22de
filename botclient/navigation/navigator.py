"""One bot's view of a shared nav graph, with the goals and links that have lately failed it."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.navigation.graph import Field, NavGraph, search_to
from botclient.world.agility import AgileNavigation
from botclient.world.navigation import Cells, Link, Random
from botclient.world.vector import Vec3

_MARK_SECONDS = 10.0  # added to a link for each failure
_MOST_TIME_SAVED = 0.2  # of the time that the links take, by a bot that strafes perfectly
_MAX_MARKS = 256
_POSITIONS_KEPT = 1024
_MARKED_PRICES_KEPT, _MARKED_FIELDS_KEPT = 2, 8
_AT_MIDAIR_POINT = 4.0
_BESIDE_POINT = 64.0  # a goal this near its point is taken to be within reach of it
_JUMP_REACH = 80.0  # above a point


class _Mark(NamedTuple):
    extra_seconds: float
    until_ms: int


class Navigator(AgileNavigation):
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
        self._fields: dict[NavGraph, Callable[[int, float], Field]] = {}  # with this bot's marks
        self._easiest: Navigator | None = None
        self._time_share = 1.0
        self._can_rocket_jump = self._is_hasty = False

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_nearest": None, "_fields": {}, "_easiest": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._nearest = lru_cache(_POSITIONS_KEPT)(self._find_nearest)

    def afresh(self) -> "Navigator":
        """Return another view of the same graph, which nothing has failed yet."""
        return Navigator(self.graph, self._line_of_sight)

    def easiest(self) -> "Navigator":
        """Return a view whose routes shun the links that take timing."""
        if self._easiest is None:
            self._easiest = Navigator(self.graph.easiest, self._line_of_sight)
            self._easiest._nearest = self._nearest
        return self._easiest

    @property
    def cells(self) -> Cells:
        return self.graph.cells

    def nearest(self, position: Vec3) -> int:
        return self._nearest(position)

    def position(self, point: int) -> Vec3:
        return self.graph.positions[point]

    def travel_seconds(self, start: Vec3, goal: Vec3, seconds_per_health: float = 0.0) -> float:
        first, last = self._nearest(start), self._nearest(goal)
        graph = self._graph_for(first, last)
        if last in self._taboo_until or not graph.leads_back(first, last):
            return math.inf
        end = graph.positions[last]
        if math.dist(end, goal) > _BESIDE_POINT and not self._is_above(end, goal):
            return math.inf
        return self._time_share * graph.field_to(last, seconds_per_health).seconds.item(first)

    def set_abilities(self, strafing: float, can_rocket_jump: bool, is_hasty: bool) -> None:
        self._time_share = 1.0 - strafing * _MOST_TIME_SAVED
        self._can_rocket_jump, self._is_hasty = can_rocket_jump, is_hasty

    def needs_rocket_jump(self, start: Vec3, goal: Vec3) -> bool:
        first, last = self._nearest(start), self._nearest(goal)
        return not _has_way(self.graph, first, last) and _has_way(self.graph.with_rocket_jumps, first, last)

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
        graph = self._graph_for(start, goal)
        seconds, following = self._field_to(graph, goal, seconds_per_health)
        if seconds[start] == math.inf or not graph.leads_back(start, goal):
            return None
        links = []
        while start != goal:
            links.append(graph.link(start, following.item(start)))
            start = links[-1].end
        return links

    def exits(self, start: int, goal: int, seconds_per_health: float = 0.0) -> list[Link]:
        graph = self._graph_for(start, goal)
        if not self._marks and not seconds_per_health:
            return list(graph.exits(start, goal))
        extra_seconds = {end: mark.extra_seconds for (first, end), mark in self._marks.items() if first == start}
        field = self._field_to(graph, goal, seconds_per_health)
        return list(graph.rank_exits(start, field, extra_seconds, seconds_per_health))

    def mark_down(self, link: Link, duration_ms: int = 20_000) -> None:
        earlier = self._marks.pop((link.start, link.end), _Mark(0.0, 0))
        self._marks[link.start, link.end] = _Mark(earlier.extra_seconds + _MARK_SECONDS, self._time_ms + duration_ms)
        self._set_marks(dict(list(self._marks.items())[-_MAX_MARKS:]))

    def _set_marks(self, marks: dict[tuple[int, int], _Mark]) -> None:
        self._marks, self._fields = marks, {}

    def _graph_for(self, start: int, goal: int) -> NavGraph:
        if self._can_rocket_jump and (self._is_hasty or not _has_way(self.graph, start, goal)):
            return self.graph.with_rocket_jumps
        return self.graph

    def _field_to(self, graph: NavGraph, goal: int, seconds_per_health: float) -> Field:
        """A bot with marks needs searches of its own."""
        if not self._marks:
            return graph.field_to(goal, seconds_per_health)
        if graph not in self._fields:
            extra_seconds = {link: mark.extra_seconds for link, mark in self._marks.items()}
            matrix_at = lru_cache(_MARKED_PRICES_KEPT)(partial(graph.backward_matrix, extra_seconds))
            self._fields[graph] = lru_cache(_MARKED_FIELDS_KEPT)(lambda goal, price: search_to(matrix_at(price), goal))
        return self._fields[graph](goal, seconds_per_health)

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


def _has_way(graph: NavGraph, start: int, goal: int) -> bool:
    return graph.leads_back(start, goal) and graph.field_to(goal).seconds.item(start) < math.inf
