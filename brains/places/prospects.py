"""What the next few seconds hold for each place that we could go to, by the beliefs about our enemies."""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from botclient import Item, Vec3, kernel
from brains.places.belief import Belief
from brains.places.layout import Floats, Layout
from brains.places.walks import TICK_S

_FORECAST_TICKS = 14
_WAITED_TICKS = 6  # at a meeting place
_MOST_STRIDES = 10  # from cell to cell; a longer way is judged by its start
_TIME_OFFSET_S = 3.0
_LEAST_CHANCE = 0.002  # a cell with less is left out of a meeting's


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
        first, *others = self._beliefs
        self._forecast = first.forecast(_FORECAST_TICKS)
        for belief in others:
            self._forecast += belief.forecast(_FORECAST_TICKS)

    def meeting(self, wanted_distance: float) -> Meeting:
        """Return the place with the best chance of a fight on good ground, for the time that it takes."""
        layout, in_sight = self._layout, np.zeros_like(self._forecast)
        _add_chances_in_sight(self._forecast, layout.sight_around(wanted_distance), in_sight)
        cell, wait, chance = _best_meeting(in_sight, np.exp(self._edges) * layout.is_firm, self._our_s)
        return Meeting(layout.middle(cell), chance, wait * TICK_S, cell == self._our_cell)

    def exposed_s(self, place: Vec3) -> float:
        """Return how long we can expect to be in an enemy's sight on the way to a place."""
        layout = self._layout
        ways = layout.seconds, layout.following, layout.sight
        return _exposed_s(self._forecast, ways, self._our_cell, layout.cell_at(place))

    def edge_at(self, place: Vec3) -> float:
        """Return the logarithm of how much better than usual fights go for us at a place."""
        return self._edges.item(self._layout.cell_at(place))

    def chance_forestalled(self, item: Item, seconds: float) -> float:
        """Return the chance that an enemy who is heading for an item is there within this time."""
        layout = self._layout
        landmark = layout.landmark_of.get(item.id)
        if landmark is None:
            return 0.0
        chance, goal_cell = 0.0, layout.landmarks.item(landmark)
        for belief in self._beliefs:
            chance += _chance_within(belief.chances, landmark, layout.seconds, goal_cell, float(seconds))
        return min(1.0, chance)


@cache
def compile_prospects() -> None:
    """Have the kernels ready before a game begins. The first call blocks."""
    table, following = np.ones((_FORECAST_TICKS + 1, 1), np.float32), np.zeros((1, 1), np.int16)
    following.flags.writeable = False
    _add_chances_in_sight(table, table, table)
    _best_meeting(table, table[0], table[0])
    _exposed_s(table, (table, following, table), 0, 0)
    _chance_within(table[:1], 0, table, 0, 0.0)


@kernel
def _arrival_tick(seconds: float) -> int:
    return min(round(seconds / TICK_S), _FORECAST_TICKS)


@kernel
def _add_chances_in_sight(forecast: Floats, seen_by: Floats, in_sight: Floats) -> None:
    for tick in range(len(forecast)):
        for theirs in range(forecast.shape[1]):
            chance = forecast[tick, theirs]
            if chance > _LEAST_CHANCE:
                for ours in range(forecast.shape[1]):
                    in_sight[tick, ours] += chance * seen_by[theirs, ours]


@kernel
def _best_meeting(in_sight: Floats, worths: Floats, our_s: Floats) -> tuple[int, int, float]:
    """Return the cell, the ticks to wait there, and the chance of an enemy being in sight then."""
    best, best_merit = (0, 0, 0.0), 0.0
    for wait in range(_WAITED_TICKS + 1):
        for cell in range(len(our_s)):
            chance = min(float(in_sight[min(_arrival_tick(our_s[cell]) + wait, _FORECAST_TICKS), cell]), 1.0)
            merit = chance * worths[cell] / (our_s[cell] + wait * TICK_S + _TIME_OFFSET_S)
            if merit > best_merit:
                best, best_merit = (cell, wait, chance), merit
    return best


@kernel
def _exposed_s(forecast: Floats, ways: Any, start: int, goal: int) -> float:
    seconds, following, sight = ways
    exposed_s = TICK_S * _chance_seen(forecast[_arrival_tick(seconds[start, goal])], sight[goal])
    cell = start
    for _ in range(_MOST_STRIDES):
        onward = int(following[cell, goal])
        if onward == cell:
            break
        chances = forecast[_arrival_tick(seconds[start, onward])]
        exposed_s += seconds[cell, onward] * _chance_seen(chances, sight[onward])
        cell = onward
    return exposed_s


@kernel
def _chance_seen(chances: Floats, sight: Floats) -> float:
    total = 0.0
    for cell in range(len(chances)):
        total += chances[cell] * sight[cell]
    return min(total, 1.0)


@kernel
def _chance_within(chances: Floats, goal: int, seconds: Floats, goal_cell: int, most_s: float) -> float:
    """Return the chance of heading for a goal from a cell that is near enough to it."""
    total = 0.0
    for cell in range(len(chances)):
        if seconds[cell, goal_cell] < most_s:
            total += chances[cell, goal]
    return total
