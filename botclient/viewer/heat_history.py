"""What the report keeps of a heat map that a brain shows: its mean over a round, and a few moments."""

import heapq
from collections.abc import Sequence

from botclient.world.display import Spot

MAX_MOMENTS = 40  # then every second one is dropped, and they are taken half as often
MAX_SPOTS_OF_MOMENT = 24
MAX_SPOTS_OF_MEAN = 256
_MOST_PLACES_SUMMED = 4096
_GRID = 64  # game units; spots in one cube of it add up in the mean
_HOTTEST = 100  # the stored weight of a picture's hottest spot

StoredSpot = tuple[int, int, int, int]
"""x, y, z, and the weight in per cent of the hottest."""
Moment = tuple[int, tuple[int, int, int], list[StoredSpot]]
"""The time, where the bot was, and the spots."""


class HeatHistory:
    """Collects the showings of one heat map."""

    def __init__(self) -> None:
        self.moments: list[Moment] = []
        """Evenly spread over the showings so far."""
        self._sums: dict[tuple[int, int, int], float] = {}
        self._showings = 0
        self._stride = 1

    def add(self, time_ms: int, bot_at: tuple[int, int, int], spots: Sequence[Spot]) -> None:
        """Take one showing, whose hottest spots come first."""
        for x, y, z, weight in spots:
            place = _on_grid(x), _on_grid(y), _on_grid(z)
            if place in self._sums or len(self._sums) < _MOST_PLACES_SUMMED:
                self._sums[place] = self._sums.get(place, 0.0) + weight
        if self._showings % self._stride == 0:
            self.moments.append((time_ms, bot_at, _stored(spots[:MAX_SPOTS_OF_MOMENT])))
        self._showings += 1
        if len(self.moments) > MAX_MOMENTS:
            self.moments = self.moments[::2]
            self._stride *= 2

    def mean(self) -> list[StoredSpot]:
        """Return the hottest spots over all showings."""
        places = heapq.nlargest(MAX_SPOTS_OF_MEAN, self._sums, key=self._sums.__getitem__)
        return _stored([(*place, self._sums[place]) for place in places])


def _on_grid(coordinate: int) -> int:
    return round(coordinate / _GRID) * _GRID


def _stored(spots: Sequence[Spot]) -> list[StoredSpot]:
    hottest = max(weight for *_, weight in spots)
    scaled = [(x, y, z, round(weight / hottest * _HOTTEST)) for x, y, z, weight in spots]
    return [(x, y, z, weight) for x, y, z, weight in scaled if weight]
