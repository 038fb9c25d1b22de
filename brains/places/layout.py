"""A map as the belief sees it: cells, and the landmarks that players head for."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from botclient import Item, ItemKind, Navigation, Vec3, World

MAX_LANDMARKS = 32
HEIGHT_FACTOR = 2.0
"""Another floor is further off than it seems."""

Floats = NDArray[np.float32]

_MOST_ITEM_LANDMARKS = 24
_SAME_LANDMARK_S = 0.6  # items this close to each other make one landmark
_FURTHEST_FROM_LANDMARK_S = 1.5  # floor that is further from all gets one of its own
_NO_PATH_S = 60.0
_SURVEYS_KEPT = 256
_RANGE_SPREAD = 350.0  # game units

# How much any player wants an item, in points of health. Health and armour count by their amount.
_APPEALS = {ItemKind.WEAPON: 50.0, ItemKind.AMMO: 8.0, ItemKind.POWERUP: 150.0, ItemKind.OBJECTIVE: 150.0}
_OTHER_APPEAL = 20.0
_PLAIN_HEALTH_SHARE = 0.5  # as a player who is whole has no use for it


class Layout:
    """The cells and landmarks of one map. Each cell belongs to the region of its nearest landmark."""

    def __init__(self, world: World, navigation: Navigation) -> None:
        cells = navigation.cells
        self.navigation = navigation
        """The nav graph that it was made from."""
        self.positions: Floats = navigation.points[cells.middles].astype(np.float32)
        """The middle of each cell, shaped (cells, 3)."""
        self.is_firm = navigation.roamable[cells.middles]
        """For each cell, whether a player can stand in its middle."""
        self.seconds: Floats = np.minimum(cells.seconds, _NO_PATH_S)
        """From each cell to each other."""
        self.following = cells.following
        """From each cell to each other, the next cell on the way."""
        self._cell_of_point = cells.of_point
        self._middles = cells.middles
        self._seen_from_point = lru_cache(_SURVEYS_KEPT)(self._survey)
        self._sights_around: dict[float, Floats] = {}
        self._point_counts = np.bincount(cells.of_point, minlength=len(cells.middles)).clip(1)
        self.floor_shares: Floats = (self._point_counts / self._point_counts.sum()).astype(np.float32)
        """Each cell's share of the map."""

        landmarks, items = self._item_landmarks([item for item in world.items if not item.dropped])
        self.landmarks = np.array(self._spread_over_the_rest(landmarks), np.intp)
        """The cell of each landmark."""
        self.items: list[list[Item]] = items + [[] for _ in self.landmarks[len(items) :]]
        """The items at each landmark, the most wanted first."""
        self.landmark_of = {item.id: landmark for landmark, group in enumerate(items) for item in group}
        """The landmark of each item that has one, by the item's id."""
        self.region_of: NDArray[np.intp] = self._gaps_s(self.landmarks).argmin(axis=0)
        """For each cell, its nearest landmark."""
        self.names = [self._name(landmark) for landmark in range(len(self.landmarks))]
        """What to call each landmark."""

    def cell_at(self, position: Vec3) -> int:
        """Return the cell that holds a position."""
        return int(self._cell_of_point.item(self.navigation.nearest(position)))

    def region_at(self, position: Vec3) -> int:
        """Return the landmark nearest to a position."""
        return int(self.region_of[self.cell_at(position)])

    def middle(self, cell: int) -> Vec3:
        """Return where a player stands in the middle of a cell."""
        return self.navigation.position(int(self._middles[cell]))

    def seen_from(self, position: Vec3) -> Floats:
        """Return the share of each cell that a player here would see, looking all around."""
        return self._seen_from_point(self.navigation.nearest(position))

    @cached_property
    def sight(self) -> Floats:
        """From the middle of each cell, the share of each cell that is seen."""
        return np.array([self._survey(point) for point in self._middles.tolist()])

    def sight_around(self, distance: float) -> Floats:
        """Return `sight` transposed, less for cells that are much nearer to each other or further apart."""
        if distance not in self._sights_around:
            distances = np.linalg.norm(self.positions[:, None] - self.positions, axis=2)
            fits = np.exp(-np.square((distances - distance) / _RANGE_SPREAD) / 2)
            self._sights_around[distance] = np.ascontiguousarray(self.sight.T * fits, np.float32)
        return self._sights_around[distance]

    def squared_distances(self, position: Vec3) -> Floats:
        """Return the square of each cell's distance from a position, with height counted double."""
        offsets = self.positions - np.array(position, np.float32)
        offsets[:, 2] *= HEIGHT_FACTOR
        squares: Floats = np.einsum("ij,ij->i", offsets, offsets)
        return squares

    def _survey(self, point: int) -> Floats:
        seen_counts = np.bincount(
            self._cell_of_point[self.navigation.visible_from(point)], minlength=len(self.positions)
        )
        shares: Floats = (seen_counts / self._point_counts).astype(np.float32)
        return shares

    def _item_landmarks(self, items: Sequence[Item]) -> tuple[list[int], list[list[Item]]]:
        landmarks: list[int] = []
        groups: list[list[Item]] = []
        for item in sorted(items, key=appeal_of, reverse=True):
            cell = self.cell_at(item.position)
            gaps_s = np.maximum(self.seconds[landmarks, cell], self.seconds[cell, landmarks])
            if landmarks and gaps_s.min() < _SAME_LANDMARK_S:
                groups[int(gaps_s.argmin())].append(item)
            elif len(landmarks) < _MOST_ITEM_LANDMARKS:
                landmarks.append(cell)
                groups.append([item])
        return landmarks, groups

    def _spread_over_the_rest(self, landmarks: list[int]) -> list[int]:
        """Add landmarks where there are no items, since a player's favourite spot may be anywhere."""
        landmarks = list(landmarks) or [0]
        while len(landmarks) < MAX_LANDMARKS:
            gaps_s = self._gaps_s(np.array(landmarks)).min(axis=0)
            if gaps_s.max() < _FURTHEST_FROM_LANDMARK_S:
                break
            landmarks.append(int(gaps_s.argmax()))
        return landmarks

    def _gaps_s(self, cells: NDArray[np.intp]) -> Floats:
        """Return the mean of the ways there and back, between these cells and all."""
        return (self.seconds[cells] + self.seconds[:, cells].T) / 2

    def _name(self, landmark: int) -> str:
        x, y, z = self.positions[self.landmarks[landmark]]
        items = self.items[landmark]
        what = items[0].name.replace("_", " ") if items else "floor"
        return f"{what} at {x:.0f} {y:.0f} {z:.0f}"


def appeal_of(item: Item) -> float:
    """Return how much a player of whom we know nothing wants an item, in points of health."""
    if item.kind is ItemKind.ARMOR or item.exceeds_max:
        return item.amount
    if item.kind is ItemKind.HEALTH:
        return item.amount * _PLAIN_HEALTH_SHARE
    return _APPEALS.get(item.kind, _OTHER_APPEAL)
