"""A nav graph and its travel-time fields, shared by all bots on a map. It knows nothing of any map format."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from botclient import heap
from botclient.world.navigation import Link, Switch, Way
from botclient.world.terrain import Footing
from botclient.world.vector import ZERO, Vec3
from protocol.kernels import kernel

# `zone` indexes the survey. `transient` marks a place that is there only while a lift is up or a door open.
POINT = np.dtype([("position", "<f8", 3), ("footing", "u1"), ("transient", "?"), ("zone", "<i4"), ("launch", "<f4", 3)])
# `switch` indexes the switches, or is -1.
LINK = np.dtype(
    [("start", "<i4"), ("end", "<i4"), ("way", "u1"), ("seconds", "<f4"), ("aim", "<f4", 3), ("switch", "<i4")]
)
SWITCH = np.dtype([("point", "<i4"), ("position", "<f4", 3), ("shoot", "?"), ("seconds", "<f4")])

FIELD_CACHE_BYTES = 48 * 2**20  # for each direction
_MOST_GOALS_KEPT = 512  # several times the items of a map; other goals seldom come again
_POINTS_TRIED = 12
_EXITS_KEPT = 16_384
_WAYS, _FOOTINGS = tuple(Way), tuple(Footing)
_POINTS_WITH_LINKS_KEPT = 4096


class Field(NamedTuple):
    """For each point, the time to one goal and the next point on the way there."""

    seconds: NDArray[np.float32]
    following: NDArray[np.int32]


class NavGraph:
    """Points, one-way links between them, and which zones of points see each other.

    Two points have at most one link each way. The main part of the map is the strongly connected part that holds the
    most `landmarks` (spawns and items), or else the largest. Raises ValueError if the tables do not fit together.
    """

    def __init__(
        self,
        points: NDArray[Any],
        links: NDArray[Any],
        sight: NDArray[np.bool_],
        switches: NDArray[Any] | None = None,
        landmarks: Sequence[int] = (),
    ) -> None:
        self.point_table, self.sight = points, sight
        self.switches = np.zeros(0, SWITCH) if switches is None else switches
        self.landmarks = np.array(landmarks, np.int64)
        self.link_table = links
        self._validate()
        count = len(points)
        keys = links["start"].astype(np.int64) * count + links["end"]
        order = np.argsort(keys, kind="stable")
        self.link_table, self._keys = links[order], keys[order]
        self.points = _frozen(np.ascontiguousarray(points["position"]))
        self.positions = [Vec3(*row) for row in self.points.tolist()]
        self._zones = np.ascontiguousarray(points["zone"], np.intp)
        self._backward = self.backward_matrix({})
        self._forward = self._backward.T.tocsr()
        self.links_from = lru_cache(_POINTS_WITH_LINKS_KEPT)(self._read_links)

        self._parts = connected_components(self._forward, connection="strong")[1]
        sizes = np.bincount(self._parts)
        main = self._parts == (np.bincount(self._parts[self.landmarks], minlength=len(sizes)) * count + sizes).argmax()
        self._returnable = np.isfinite(dijkstra(self._backward, indices=[int(main.argmax())])[0])
        firm = (points["footing"] == Footing.FLOOR) & ~points["transient"]
        self.roamable = _frozen(main & firm if (main & firm).any() else main)
        self.roamable_points = np.flatnonzero(self.roamable)
        weights = np.bincount(self._zones[self.roamable], minlength=len(sight)) / len(self.roamable_points)
        self.exposure = _frozen((sight * weights).sum(axis=1).astype(np.float32)[self._zones])
        self._zone_heads = np.zeros(len(sight), np.intp)
        self._zone_heads[self._zones[::-1]] = np.arange(count)[::-1]

        stay = np.flatnonzero(points["footing"] <= Footing.WATER)
        stay = stay[np.argsort(self.points[stay, 0], kind="stable")]
        self._by_x = np.column_stack([self.points[stay], 48.0**2 * points["transient"][stay], stay])
        midair: list[int] = np.flatnonzero(points["footing"] == Footing.AIR).tolist()
        self.midair = [(self.positions[point], point) for point in midair]
        next(self.points_near(self.positions[0]))  # compiles the search

        kept = max(16, FIELD_CACHE_BYTES // (8 * count))
        self.field_to = lru_cache(min(kept, _MOST_GOALS_KEPT))(lambda goal: field_to(self._backward, goal))
        self.exits = lru_cache(_EXITS_KEPT)(lambda start, goal: self.rank_exits(start, self.field_to(goal), {}))
        self._seconds_from = lru_cache(kept)(self._search_from)

    def forget_searches(self) -> None:
        """Drop what was worked out on demand, which takes several times the room of the graph."""
        for known in (self.links_from, self.field_to, self.exits, self._seconds_from):
            known.cache_clear()

    def points_near(self, position: Vec3) -> Iterator[int]:
        x, y, z = map(float, position)
        score, row = -1.0, -1
        for _ in range(_POINTS_TRIED):
            score, row, point = _next_nearest(self._by_x, x, y, z, score, row)
            if row < 0:
                return
            yield point

    def leads_back(self, start: int, goal: int) -> bool:
        """Tell whether a player at `goal` can get back to the main part of the map, or to `start`."""
        return bool(self._returnable.item(goal) or self._parts.item(start) == self._parts.item(goal))

    def seconds_from(self, point: int) -> NDArray[np.float32]:
        """Return the time to each point. The points of a zone share one search."""
        head = int(self._zone_heads[self._zones[point]])
        return self._seconds_from(head if self._parts[head] == self._parts[point] else point)

    def visible_from(self, point: int) -> NDArray[np.bool_]:
        visible: NDArray[np.bool_] = self.sight[self._zones[point]].take(self._zones)
        return visible

    def link(self, start: int, end: int) -> Link:
        return next(link for link in self.links_from(start) if link.end == end)

    def rank_exits(self, start: int, field: Field, extra_seconds: Mapping[int, float]) -> tuple[Link, ...]:
        """Return the links out of a point, the best for a field's goal first. `extra_seconds` are by their ends."""

        def cost(link: Link) -> tuple[bool, float]:
            seconds = link.seconds + extra_seconds.get(link.end, 0.0) + field.seconds.item(link.end)
            return not self.leads_back(start, link.end), seconds

        return tuple(sorted(self.links_from(start), key=cost))

    def backward_matrix(self, penalties: dict[tuple[int, int], float]) -> csr_array[np.float64]:
        """Return the links reversed, with extra seconds on some."""
        links = self.link_table
        seconds = links["seconds"].astype(np.float64)
        for (start, end), extra in penalties.items():
            seconds[self._row(start, end)] += extra
        return csr_array((seconds, (links["end"], links["start"])), shape=(len(self.points), len(self.points)))

    def _read_links(self, start: int) -> tuple[Link, ...]:
        rows = self.link_table[self._row(start, 0) : self._row(start + 1, 0)]
        arrivals = self.point_table[rows["end"]]
        columns = (rows[name].tolist() for name in ("end", "way", "aim", "seconds", "switch"))
        return tuple(
            Link(start, end, _WAYS[way], Vec3(*aim), _FOOTINGS[footing], seconds, launch, self._switch(number))
            for end, way, aim, seconds, number, footing, launch in zip(
                *columns, arrivals["footing"].tolist(), _vectors(arrivals["launch"]), strict=True
            )
        )

    def _switch(self, number: int) -> Switch | None:
        if number < 0:
            return None
        point, position, shoot, door_seconds = self.switches[number].item()
        return Switch(point, Vec3(*position.tolist()), shoot, door_seconds)

    def _row(self, start: int, end: int) -> int:
        return int(self._keys.searchsorted(start * len(self.points) + end))

    def _search_from(self, start: int) -> NDArray[np.float32]:
        seconds = dijkstra(self._forward, indices=[start])[0].astype(np.float32)
        seconds[~self._returnable & (self._parts != self._parts[start])] = np.inf
        return _frozen(heap.copy_apart(seconds))

    def _validate(self) -> None:
        points, links = self.point_table, self.link_table
        if (points.dtype, links.dtype, self.switches.dtype) != (POINT, LINK, SWITCH):
            raise ValueError("a table has the wrong type")
        for indices, low, high in (
            (links["start"], 0, len(points)),
            (links["end"], 0, len(points)),
            (links["way"], 0, len(Way)),
            (links["switch"], -1, len(self.switches)),
            (points["footing"], 0, len(Footing)),
            (points["zone"], 0, len(self.sight)),
            (self.switches["point"], 0, len(points)),
            (self.landmarks, 0, len(points)),
        ):
            if indices.ndim != 1 or not ((indices >= low) & (indices < high)).all():
                raise ValueError("an index is out of range")
        if self.sight.shape != (len(self.sight),) * 2 or not (points["footing"] <= Footing.WATER).any():
            raise ValueError("there is no survey, or no place to stand")
        if not (links["seconds"] > 0).all() or not np.isfinite(points["position"]).all():
            raise ValueError("a time or a position is impossible")


def field_to(backward: csr_array[np.float64], goal: int) -> Field:
    seconds, following = dijkstra(backward, indices=[goal], return_predecessors=True)
    return Field(_frozen(heap.copy_apart(seconds[0].astype(np.float32))), heap.copy_apart(following[0]))


def _vectors(rows: NDArray[Any]) -> list[Vec3]:
    return [Vec3(*row) if any(row) else ZERO for row in rows.tolist()]


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


@kernel
def _next_nearest(
    by_x: NDArray[np.float64], x: float, y: float, z: float, last_score: float, last_row: int
) -> tuple[float, int, int]:
    """Find the nearest of rows (x, y, z, penalty, point) after the last one found. Floors above count as far."""
    low, high = 0, len(by_x)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if by_x[middle, 0] < x else (low, middle)
    best, best_row = math.inf, -1
    for step in (1, -1):
        row = low if step == 1 else low - 1
        while 0 <= row < len(by_x) and (by_x[row, 0] - x) ** 2 <= best:
            above = by_x[row, 2] - z
            height = above + 2.0 * max(0.0, above - 18.0)
            score = (by_x[row, 0] - x) ** 2 + (by_x[row, 1] - y) ** 2 + height**2 + by_x[row, 3]
            after_last = score > last_score or (score == last_score and row > last_row)
            if after_last and (score < best or (score == best and row < best_row)):
                best, best_row = score, row
            row += step
    return best, best_row, int(by_x[best_row, 4])
