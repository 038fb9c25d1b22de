"""A nav graph and its travel-time fields, shared by all bots on a map. It knows nothing of any map format."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from botclient import heap
from botclient.navigation.cells import find_cells
from botclient.navigation.point_index import PointIndex
from botclient.world.navigation import Cells, Link, Switch, Way
from botclient.world.terrain import Footing
from botclient.world.vector import ZERO, Vec3

POINT = np.dtype([("position", "<f8", 3), ("footing", "u1"), ("transient", "?"), ("zone", "<i4"), ("launch", "<f4", 3)])
"""A row of the points. `transient` marks a place that is there only while a lift is up or a door open, `zone` indexes
the table of sight, and `launch` is the velocity that a pad or teleporter gives, in units a second."""
LINK = np.dtype(
    [("start", "<i4"), ("end", "<i4"), ("way", "u1"), ("seconds", "<f4"), ("aim", "<f4", 3), ("switch", "<i4")]
)
"""A row of the links, as in `Link`. `switch` indexes the switches, or is -1."""
COST = np.dtype([("health", "<f4")])
"""What the link in the same row uses up besides time: health points."""
SWITCH = np.dtype([("point", "<i4"), ("position", "<f4", 3), ("shoot", "?"), ("seconds", "<f4")])
"""A row of the switches, as in `Switch`."""

ROCKET_JUMP_PRICE_SECONDS = 2.0
"""A route has a rocket jump only if that saves more time than this."""

_SKILL_SECONDS = {Way.DROP: 0.3, Way.FLY: 1, Way.SWIM: 3, Way.LIFT: 5, Way.JUMP: 8, Way.CROUCH: 30, Way.RIDE: 30}
_FIELD_CACHE_BYTES = 48 * 2**20  # for each direction
_FIELD_BYTES_PER_POINT = 8
_FEWEST_FIELDS_KEPT = 16
_PRICES_KEPT, _PRICED_FIELDS_KEPT = 4, 32
_MOST_GOALS_KEPT = 512  # several times the items of a map; other goals seldom come again
_EXITS_KEPT = 16_384
_WAYS, _FOOTINGS = tuple(Way), tuple(Footing)
_POINTS_WITH_LINKS_KEPT, _LINKS_KEPT = 4096, 16_384


class Field(NamedTuple):
    """For each point, the time to one goal and the next point on the way there."""

    seconds: NDArray[np.float32]
    """Infinite where there is no path. Any price on health is included."""
    following: NDArray[np.int32]
    """Negative at the goal, and where there is no path."""


class NavGraph:
    """Points, one-way links between them, and which zones of points see each other.

    Two points have at most one link each way. `costs` has a row for each link; without it they cost only time.
    The main part of the map is the strongly connected part that holds the most `landmarks` (spawns and items), or else
    the largest. Raises ValueError if the tables do not fit together.
    """

    def __init__(
        self,
        points: NDArray[Any],
        links: NDArray[Any],
        sight: NDArray[np.bool_],
        switches: NDArray[Any] | None = None,
        landmarks: Sequence[int] = (),
        costs: NDArray[Any] | None = None,
    ) -> None:
        self.point_table = points
        """The rows of type POINT."""
        self.link_table = links
        """The rows of type LINK, sorted by start and then by end."""
        self.cost_table = np.zeros(len(links), COST) if costs is None else costs
        """The rows of type COST, in the order of the links."""
        self.switches = np.zeros(0, SWITCH) if switches is None else switches
        """The rows of type SWITCH."""
        self.sight = sight
        """For each pair of zones, whether they see each other."""
        self.landmarks = np.array(landmarks, np.int64)
        """The points of spawns and items."""
        self._validate()
        self._sort_links()
        all_links, all_costs = self.link_table, self.cost_table
        is_plain = all_links["way"] != Way.ROCKET_JUMP

        self.points = _frozen(np.ascontiguousarray(points["position"]))
        """The positions of all points, shaped (n, 3)."""
        self.positions = [Vec3(*row) for row in self.points.tolist()]
        """The same as vectors."""
        in_air: list[int] = np.flatnonzero(points["footing"] == Footing.AIR).tolist()
        self.midair = [(self.positions[point], point) for point in in_air]
        """The position and number of each point in the air."""
        self._index = PointIndex(self.points, points["footing"] <= Footing.WATER, points["transient"])
        self._use_links(all_links[is_plain], all_costs[is_plain])
        main = self._main_part()
        firm = main & (points["footing"] == Footing.FLOOR) & ~points["transient"]
        self.roamable = _frozen(firm if firm.any() else main)
        """For each point, whether it is firm floor in the main part."""
        self.roamable_points = np.flatnonzero(self.roamable)
        """The numbers of those points."""

        self._zones = np.ascontiguousarray(points["zone"], np.intp)
        self._first_in_zone = np.zeros(len(sight), np.intp)
        self._first_in_zone[self._zones[::-1]] = np.arange(len(points))[::-1]
        zone_shares = np.bincount(self._zones[self.roamable], minlength=len(sight)) / len(self.roamable_points)
        self.exposure = _frozen((sight * zone_shares).sum(axis=1).astype(np.float32)[self._zones])
        """For each point, the share of the roamable points that see it."""

        self.with_rocket_jumps = self
        """The same graph with those links too. This one leaves them out."""
        if not is_plain.all():
            self.with_rocket_jumps = other = copy.copy(self)
            other.with_rocket_jumps = other
            other._use_links(all_links, all_costs)

    def __reduce__(self) -> tuple[Any, ...]:
        whole = self.with_rocket_jumps
        landmarks = self.landmarks.tolist()
        return NavGraph, (self.point_table, whole.link_table, self.sight, self.switches, landmarks, whole.cost_table)

    def __copy__(self) -> NavGraph:
        other = object.__new__(NavGraph)
        vars(other).update(vars(self))
        return other

    def _use_links(self, links: NDArray[Any], costs: NDArray[Any]) -> None:
        """Set all that depends on which links there are."""
        self.link_table, self.cost_table, self._keys = links, costs, _keys(links, len(self.points))
        self._backward = self.backward_matrix({})
        self._forward = self._backward.T.tocsr()
        self._parts = connected_components(self._forward, connection="strong")[1]
        self._returnable = np.isfinite(dijkstra(self._backward, indices=[int(self._main_part().argmax())])[0])

        fields_kept = max(_FEWEST_FIELDS_KEPT, _FIELD_CACHE_BYTES // (_FIELD_BYTES_PER_POINT * len(self.points)))
        self.links_from = lru_cache(_POINTS_WITH_LINKS_KEPT)(self._read_links)
        """Given a point, returns the links out of it."""
        self.link = lru_cache(_LINKS_KEPT)(self._find_link)
        """Given two points that have a link, returns it."""
        self.exits = lru_cache(_EXITS_KEPT)(self._rank_quickest_exits)
        """Given a point and a goal, returns the links out of the point, the quickest first."""
        self._quickest_field = lru_cache(min(fields_kept, _MOST_GOALS_KEPT))(self._search_quickest)
        self._seconds_from = lru_cache(fields_kept)(self._search_from)
        # Apart from the others, so that a price that keeps changing cannot push them out.
        self._priced_field = lru_cache(_PRICED_FIELDS_KEPT)(self._search_priced)
        self._priced_matrix = lru_cache(_PRICES_KEPT)(partial(self.backward_matrix, {}))

    @cached_property
    def cells(self) -> Cells:
        """The main part of the map in coarse cells."""
        afloat = self._main_part() & (self.point_table["footing"] == Footing.WATER)
        return find_cells(self.points, self._forward, self.roamable | afloat)

    @cached_property
    def easiest(self) -> NavGraph:
        """The same graph for a traveller with little skill: a link that takes timing counts as much longer."""
        links, other = self.link_table.copy(), copy.copy(self)
        for way, seconds in _SKILL_SECONDS.items():
            links["seconds"][links["way"] == way] += seconds
        links["seconds"][links["switch"] >= 0] += _SKILL_SECONDS[Way.RIDE]
        other.with_rocket_jumps = other
        other._use_links(links, self.cost_table)
        return other

    def forget_searches(self) -> None:
        """Drop what was worked out on demand, which takes several times the room of the graph."""
        for known in (
            self.links_from,
            self.link,
            self.exits,
            self._quickest_field,
            self._seconds_from,
            self._priced_field,
            self._priced_matrix,
        ):
            known.cache_clear()
        vars(self).pop("easiest", None)
        if self.with_rocket_jumps is not self:
            self.with_rocket_jumps.forget_searches()

    def field_to(self, goal: int, seconds_per_health: float = 0.0) -> Field:
        """Return the cheapest ways to a point, with each health point counted as so many seconds."""
        if seconds_per_health:
            return self._priced_field(goal, seconds_per_health)
        return self._quickest_field(goal)

    def points_near(self, position: Vec3) -> Iterator[int]:
        """Yield a few points where a player can stay, the nearest first."""
        return self._index.points_near(position)

    def leads_back(self, start: int, goal: int) -> bool:
        """Tell whether a player at `goal` can get back to the main part of the map, or to `start`."""
        return bool(self._returnable.item(goal) or self._parts.item(start) == self._parts.item(goal))

    def seconds_from(self, point: int) -> NDArray[np.float32]:
        """Return the time to each point. The points of a zone share one search."""
        first = int(self._first_in_zone[self._zones[point]])
        return self._seconds_from(first if self._parts[first] == self._parts[point] else point)

    def visible_from(self, point: int) -> NDArray[np.bool_]:
        """Return which points a player at this one sees."""
        visible: NDArray[np.bool_] = self.sight[self._zones[point]].take(self._zones)
        return visible

    def rank_exits(
        self, start: int, field: Field, extra_seconds: Mapping[int, float], seconds_per_health: float = 0.0
    ) -> tuple[Link, ...]:
        """Return the links out of a point, the best for a field's goal first. `extra_seconds` are by their ends."""

        def cost(link: Link) -> tuple[bool, float]:
            seconds = link.seconds + extra_seconds.get(link.end, 0.0) + field.seconds.item(link.end)
            return not self.leads_back(start, link.end), seconds + link.health * seconds_per_health

        return tuple(sorted(self.links_from(start), key=cost))

    def backward_matrix(
        self, extra_seconds: Mapping[tuple[int, int], float], seconds_per_health: float = 0.0
    ) -> csr_array[np.float64]:
        """Return the links reversed, weighed by their time and health. `extra_seconds` are by start and end."""
        if not 0 <= seconds_per_health < math.inf:
            raise ValueError(f"seconds_per_health must be a finite number from 0 up, not {seconds_per_health}")
        links = self.link_table
        seconds = links["seconds"] + self.cost_table["health"].astype(np.float64) * seconds_per_health
        seconds[links["way"] == Way.ROCKET_JUMP] += ROCKET_JUMP_PRICE_SECONDS
        for (start, end), extra in extra_seconds.items():
            seconds[self._row(start, end) : self._row(start, end + 1)] += extra
        return csr_array((seconds, (links["end"], links["start"])), shape=(len(self.points), len(self.points)))

    def _sort_links(self) -> None:
        order = np.argsort(_keys(self.link_table, len(self.point_table)), kind="stable")
        self.link_table, self.cost_table = self.link_table[order], self.cost_table[order]

    def _main_part(self) -> NDArray[np.bool_]:
        sizes = np.bincount(self._parts)
        landmarks = np.bincount(self._parts[self.landmarks], minlength=len(sizes))
        scores = landmarks * len(self.points) + sizes  # size only breaks a tie
        in_main: NDArray[np.bool_] = self._parts == scores.argmax()
        return in_main

    def _read_links(self, start: int) -> tuple[Link, ...]:
        return tuple(map(self._read_link, range(self._row(start, 0), self._row(start + 1, 0))))

    def _find_link(self, start: int, end: int) -> Link:
        return self._read_link(self._row(start, end))

    def _read_link(self, row: int) -> Link:
        start, end, way, seconds, aim, switch = self.link_table.item(row)
        _, footing, _, _, launch = self.point_table.item(end)
        (health,) = self.cost_table.item(row)
        return Link(
            start=start,
            end=end,
            way=_WAYS[way],
            aim=Vec3(*aim.tolist()),
            arrival=_FOOTINGS[footing],
            seconds=seconds,
            launch=Vec3(*launch.tolist()) if any(launch.tolist()) else ZERO,
            switch=self._switch(switch),
            health=health,
        )

    def _switch(self, number: int) -> Switch | None:
        if number < 0:
            return None
        point, position, shoot, door_seconds = self.switches[number].item()
        return Switch(point, Vec3(*position.tolist()), shoot, door_seconds)

    def _row(self, start: int, end: int) -> int:
        return int(self._keys.searchsorted(start * len(self.points) + end))

    def _rank_quickest_exits(self, start: int, goal: int) -> tuple[Link, ...]:
        return self.rank_exits(start, self._quickest_field(goal), {})

    def _search_quickest(self, goal: int) -> Field:
        return search_to(self._backward, goal)

    def _search_priced(self, goal: int, seconds_per_health: float) -> Field:
        return search_to(self._priced_matrix(seconds_per_health), goal)

    def _search_from(self, start: int) -> NDArray[np.float32]:
        seconds = dijkstra(self._forward, indices=[start])[0].astype(np.float32)
        seconds[~self._returnable & (self._parts != self._parts[start])] = np.inf
        return _frozen(heap.copy_apart(seconds))

    def _validate(self) -> None:
        points, links = self.point_table, self.link_table
        if (points.dtype, links.dtype, self.switches.dtype, self.cost_table.dtype) != (POINT, LINK, SWITCH, COST):
            raise ValueError("a table has the wrong type")
        health = self.cost_table["health"]
        if health.shape != links.shape or not (np.isfinite(health) & (health >= 0)).all():
            raise ValueError("a link's cost is missing or impossible")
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


def search_to(backward: csr_array[np.float64], goal: int) -> Field:
    """Find the cheapest ways to a point, over a graph's `backward_matrix`."""
    seconds, following = dijkstra(backward, indices=[goal], return_predecessors=True)
    return Field(_frozen(heap.copy_apart(seconds[0].astype(np.float32))), heap.copy_apart(following[0]))


def _keys(links: NDArray[Any], point_count: int) -> NDArray[np.int64]:
    keys: NDArray[np.int64] = links["start"].astype(np.int64) * point_count + links["end"]
    return keys


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
