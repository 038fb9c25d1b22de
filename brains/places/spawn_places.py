"""Where players come back to life on a map, learned from our own spawns."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from botclient import Vec3
from brains.places.layout import Floats, Layout

MAX_SPAWN_PLACES = 64
_SAME_PLACE_DISTANCE = 64.0
_NEAR_DEATH_SHARE = 0.1  # games put a player far from where it died, so the nearer half of the map counts this much


class SpawnPlaces:
    """The places of one map at which we have spawned, and how often."""

    def __init__(self, counts: Sequence[tuple[Vec3, int]] = ()) -> None:
        self._counts = dict(counts)

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        """The reverse of `write`. Raises KeyError, TypeError or ValueError."""
        rows = np.array(stored["places"], np.float64).reshape(-1, 4)[:MAX_SPAWN_PLACES]
        if not np.isfinite(rows).all():
            raise ValueError("a place is impossible")
        return cls([(Vec3(x, y, z), int(count)) for x, y, z, count in rows.tolist()])

    def write(self) -> dict[str, Any]:
        """Return what JSON can hold."""
        summary = f"{len(self._counts)} places, from {sum(self._counts.values())} spawns"
        return {"summary": summary, "places": [[*map(round, place), count] for place, count in self._counts.items()]}

    def note(self, position: Vec3) -> None:
        """Count a spawn."""
        place = next((each for each in self._counts if each.distance_to(position) < _SAME_PLACE_DISTANCE), position)
        if place in self._counts or len(self._counts) < MAX_SPAWN_PLACES:
            self._counts[place] = self._counts.get(place, 0) + 1

    def chances(self, layout: Layout, died_at: Vec3 | None) -> Floats:
        """Return the chance of each cell, for a player who is about to spawn."""
        # Good and Turing's estimate: new places turn up about as often as those that we have met just once.
        counts = list(self._counts.values())
        unknown_share = (counts.count(1) / 2 + 1) / (max(0, sum(counts)) + 1)
        chances = layout.floor_shares * min(1.0, unknown_share)
        for place in self._counts:
            chances[layout.cell_at(place)] += max(0.0, 1 - unknown_share) / len(counts)
        if died_at:
            squares = layout.squared_distances(died_at)
            chances[squares < np.median(squares)] *= _NEAR_DEATH_SHARE
        shares: Floats = chances / chances.sum()
        return shares
