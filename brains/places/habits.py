"""What has been learned of one opponent on one map: where it heads and lingers, and where fights with it go well."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from brains.places.layout import MAX_LANDMARKS, Floats, Layout
from brains.places.walks import TICK_S, normalised

Counts = NDArray[np.float64]

# Each tally has a place for every landmark, and one more: as a goal that is ours, and as a start it is a spawn.
_AXES = {"picked": 2, "usually_picked": 2, "waited_s": 1, "left": 1, "present_s": 1, "dealt": 1, "taken": 1}
_LARGEST_COUNT = 1e9
_STORED_DECIMALS = 2
_SAME_LANDMARK_DISTANCE = 128.0
_BORROWED_SHARE = 0.3  # of the mean tallies of the map's other opponents, for a new one to start with
_LISTED = 3

# The weight of each prior, in the unit of the tally that it stands beside.
_PRIOR_PICKS_OF_GOAL = 1.0
_PRIOR_PICKS_OF_ROUTE = 0.3
_PRIOR_STAYS = 1.0
_USUAL_STAY_S = 0.4
_PRIOR_PRESENCE_S = 60.0
_PRIOR_DAMAGE = 400.0


class Habits:
    """Tallies by landmark. With none, each method returns its prior."""

    picked: Counts
    """How often the opponent picked each goal (columns) in each region (rows)."""
    usually_picked: Counts
    """How often a player of whom we know nothing would have, at the same moments."""
    waited_s: Counts
    """The time that it spent at each landmark for its own sake."""
    left: Counts
    """How often it ended such a stay."""
    present_s: Counts
    """The time that it spent in each region."""
    dealt: Counts
    """The points of damage that we did to it, by the region where we stood."""
    taken: Counts
    """The points of damage that it did to us, likewise."""

    def __init__(self, map_name: str, places: Counts, names: Sequence[str]) -> None:
        self.map_name = map_name
        """In lower case."""
        self._places = places
        self._names = list(names)
        for tally, axes in _AXES.items():
            setattr(self, tally, np.zeros((len(places) + 1,) * axes))

    @classmethod
    def blend(cls, map_name: str, layout: Layout, others: Sequence[Self]) -> Self:
        """Start on a new opponent, with a little of what the others on its map do."""
        habits = cls(map_name, _places_of(layout), layout.names)
        others = [other for other in others if other.map_name == map_name]
        for other in others:
            other.fit(layout)
            for tally in _AXES:
                getattr(habits, tally)[...] += getattr(other, tally) * _BORROWED_SHARE / len(others)
        return habits

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        """The reverse of `write`. Raises KeyError, TypeError or ValueError."""
        places, names = np.array(stored["places"], np.float64), [str(name) for name in stored["names"]]
        if places.shape != (len(names), 3) or len(names) > MAX_LANDMARKS or not np.isfinite(places).all():
            raise ValueError("the landmarks are impossible")
        habits = cls(str(stored["map"]), places, names)
        for tally in _AXES:
            counts = np.array(stored[tally], np.float64)
            if counts.shape != getattr(habits, tally).shape or not ((counts >= 0) & (counts < _LARGEST_COUNT)).all():
                raise ValueError(f"a count of {tally} is missing or impossible")
            setattr(habits, tally, counts)
        return habits

    def write(self) -> dict[str, Any]:
        """Return what JSON can hold."""
        tallies = {tally: getattr(self, tally).round(_STORED_DECIMALS).tolist() for tally in _AXES}
        landmarks = {"map": self.map_name, "places": self._places.tolist(), "names": self._names}
        return {"summary": self.summary(), **landmarks, **tallies}

    def fit(self, layout: Layout) -> None:
        """Carry the tallies over to other landmarks, such as another mode has. Those with no match are dropped."""
        if self._names == layout.names:
            return
        places = _places_of(layout)
        distances = np.linalg.norm(places[:, None] - self._places, axis=2)
        matched = np.flatnonzero(distances.min(axis=1) < _SAME_LANDMARK_DISTANCE)
        new, old = [*matched, len(places)], [*distances.argmin(axis=1)[matched], len(self._places)]
        for tally, axes in _AXES.items():
            counts = np.zeros((len(places) + 1,) * axes)
            counts[np.ix_(*[new] * axes)] = getattr(self, tally)[np.ix_(*[old] * axes)]
            setattr(self, tally, counts)
        self._places, self._names = places, list(layout.names)

    def fade(self, kept_share: float) -> None:
        """Forget a little of everything."""
        for tally in _AXES:
            getattr(self, tally)[...] *= kept_share

    def choices(self, usual: Floats, starts: NDArray[np.intp]) -> Floats:
        """Bend the usual choices of a goal to this opponent's. `starts` has each cell's row in the tallies."""
        return normalised(usual * self._route_factors().T.astype(np.float32)[:, starts])

    def likings(self) -> Counts:
        """Return for each goal how many times more often than usual the opponent picks it."""
        picked, usual = self.picked.sum(axis=0), self.usually_picked.sum(axis=0)
        likings: Counts = (picked + _PRIOR_PICKS_OF_GOAL) / (usual + _PRIOR_PICKS_OF_GOAL)
        return likings

    def stays_s(self) -> Counts:
        """Return how long the opponent stays at each landmark that it has gone to."""
        stays_s = (self.waited_s + _PRIOR_STAYS * _USUAL_STAY_S) / (self.left + _PRIOR_STAYS)
        return stays_s[:-1].clip(TICK_S)

    def presence(self, layout: Layout) -> Floats:
        """Return the share of its time that the opponent spends in each cell."""
        regions = layout.region_of
        share_of_region = layout.floor_shares / np.bincount(regions, layout.floor_shares)[regions]
        seconds = self.present_s[regions] * share_of_region + _PRIOR_PRESENCE_S * layout.floor_shares
        shares: Floats = (seconds / seconds.sum()).astype(np.float32)
        return shares

    def edges(self) -> Counts:
        """Return for each region the logarithm of the damage dealt over that taken, less the whole map's."""
        overall = (self.dealt.sum() + _PRIOR_DAMAGE) / (self.dealt.sum() + self.taken.sum() + 2 * _PRIOR_DAMAGE)
        shares = (self.dealt + _PRIOR_DAMAGE * overall) / (self.dealt + self.taken + _PRIOR_DAMAGE)
        edges: Counts = np.log(shares / (1 - shares)) - np.log(overall / (1 - overall))
        return edges[:-1]

    def summary(self) -> list[str]:
        """Return the strongest habits in words."""
        goals, starts = [*self._names, "us"], [*self._names, "a spawn"]
        shares = self.picked.sum(axis=0) / max(1.0, self.picked.sum())
        surplus = self.picked - self.usually_picked
        routes = [divmod(route, len(goals)) for route in _largest(surplus.ravel())]
        stays_s, edges = self.stays_s(), self.edges()
        lists = {
            "heads for": [f"{goals[goal]} ({shares[goal]:.0%})" for goal in _largest(shares)],
            "goes from": [f"{starts[start]} to {goals[goal]}" for start, goal in routes],
            "lingers at": [f"{goals[goal]} ({stays_s[goal]:.1f} s)" for goal in _largest(stays_s - 2 * _USUAL_STAY_S)],
            "we win near": [self._exchange_at(region) for region in _largest(edges)],
            "we lose near": [self._exchange_at(region) for region in _largest(-edges)],
        }
        lines = [f"{title} {'; '.join(entries)}" for title, entries in lists.items() if entries]
        return [f"from {self.present_s.sum() / 60:.1f} minutes, of which the older count for less", *lines]

    def _exchange_at(self, region: int) -> str:
        return f"{self._names[region]} (dealt {self.dealt[region]:.0f}, took {self.taken[region]:.0f})"

    def _route_factors(self) -> Counts:
        """A route that has seldom been on offer goes by the liking for its goal."""
        likings = self.likings()
        expected = self.usually_picked * likings
        return likings * (self.picked + _PRIOR_PICKS_OF_ROUTE) / (expected + _PRIOR_PICKS_OF_ROUTE)


def _places_of(layout: Layout) -> Counts:
    return layout.positions[layout.landmarks].astype(np.float64).round()


def _largest(values: Counts) -> list[int]:
    """Return the places of the few largest values that are above 0."""
    return [int(index) for index in np.argsort(-values, kind="stable")[:_LISTED] if values[index] > 0]
