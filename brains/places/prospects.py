"""What the next few seconds hold for each place that we could go to, by the beliefs about our enemies."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from botclient import Item, Vec3
from brains.places.belief import Belief
from brains.places.layout import Floats, Layout
from brains.places.walks import TICK_S

_FORECAST_TICKS = 7
_WAITED_TICKS = 3  # at a meeting place
_MOST_STRIDES = 10  # from cell to cell; a longer way is judged by its start
_ARRIVAL_S = 0.25  # that we stay at the end of a way
_TIME_OFFSET_S = 3.0


class Meeting(NamedTuple):
    """A place to meet an enemy."""

    place: Vec3
    """Where to be."""
    chance: float
    """That an enemy is then in sight, at about the wanted distance."""
    wait_s: float
    """How long after our arrival that is likeliest."""
    is_here: bool
    """Whether we are there already."""


class Prospects:
    """A forecast, for a bot that sets out from `here` now. `edges` is how well fights go for us in each cell."""

    def __init__(self, layout: Layout, beliefs: Collection[Belief], here: Vec3, edges: Floats) -> None:
        self._layout = layout
        self._beliefs = list(beliefs)
        self._our_cell = layout.cell_at(here)
        self._edges = edges
        self._our_s = layout.seconds[self._our_cell]
        self._cells = np.arange(len(self._our_s))
        self._arrival_ticks = (self._our_s / TICK_S).round().astype(np.intp).clip(max=_FORECAST_TICKS)
        self._forecast = np.zeros((_FORECAST_TICKS + 1, len(self._cells)), np.float32)
        for belief in beliefs:
            self._forecast += belief.forecast(_FORECAST_TICKS)
        self._exposed_s: Floats | None = None

    def meeting(self, wanted_distance: float) -> Meeting:
        """Return the place with the best chance of a fight on good ground, for the time that it takes."""
        layout = self._layout
        fits = layout.sight_around(wanted_distance)
        # Not `@`, for which BLAS starts threads that then spin, and double a bot's CPU time.
        chances = np.einsum("tj,ij->ti", self._forecast, fits).clip(max=1)
        ticks = (self._arrival_ticks + np.arange(_WAITED_TICKS + 1)[:, None]).clip(max=_FORECAST_TICKS)
        chances = chances[ticks, self._cells]
        waits_s = np.arange(_WAITED_TICKS + 1)[:, None] * TICK_S
        merits = chances * np.exp(self._edges) * layout.is_firm / (self._our_s + waits_s + _TIME_OFFSET_S)
        wait, cell = divmod(int(merits.argmax()), len(self._cells))
        return Meeting(layout.middle(cell), chances.item(wait, cell), wait * TICK_S, cell == self._our_cell)

    def exposed_s(self, place: Vec3) -> float:
        """Return how long we can expect to be in an enemy's sight on the way to a place."""
        if self._exposed_s is None:
            self._exposed_s = self._exposure_on_all_ways()
        return self._exposed_s.item(self._layout.cell_at(place))

    def edge_at(self, place: Vec3) -> float:
        """Return the logarithm of how much better than usual fights go for us at a place."""
        return self._edges.item(self._layout.cell_at(place))

    def chance_forestalled(self, item: Item, seconds: float) -> float:
        """Return the chance that an enemy who is heading for an item is there within this time."""
        layout = self._layout
        landmark = layout.landmark_of.get(item.id)
        if landmark is None:
            return 0.0
        is_near = layout.seconds[:, layout.landmarks[landmark]] < seconds
        return min(1.0, sum(float(belief.chances[landmark] @ is_near) for belief in self._beliefs))

    def _exposure_on_all_ways(self) -> Floats:
        layout = self._layout
        seen_on_arrival = np.einsum("ij,ij->i", self._forecast[self._arrival_ticks], layout.sight).clip(max=1)
        exposed_s: Floats = seen_on_arrival * _ARRIVAL_S
        passed = np.full(len(self._cells), self._our_cell, layout.following.dtype)
        for _ in range(_MOST_STRIDES):
            following = layout.following[passed, self._cells]
            exposed_s += layout.seconds[passed, following] * seen_on_arrival[following]
            passed = following
        return exposed_s
