"""Floods a map from its spawns, then finds a way to each item that the flood passed by."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from botclient.games.quake3.maps.explore.draft import Draft, Place
from botclient.games.quake3.maps.explore.leaping import Landing, fly, fly_from, leap, leap_around
from botclient.games.quake3.maps.explore.probe import standing_at
from botclient.games.quake3.maps.explore.walking import join_neighbours, swim_around, walk_around
from botclient.games.quake3.maps.movement.player import HAZARD, SWIMMING
from botclient.games.quake3.maps.rehearsal import ITEM_REACH
from botclient.games.quake3.maps.strides import ARRIVED
from botclient.world.navigation import Way
from botclient.world.terrain import Footing, Style
from botclient.world.vector import Vec3

_NEAR_DOOR = 80.0
_LIFT_WAIT_SECONDS = 1.0
_MIDAIR_SECONDS = 1.0  # keeps routes from passing through an item in the air for no reason
_TAKEOFFS_TRIED = 150
_OFFSETS = sorted(((x, y) for x in (0, 12, -12, 28, -28) for y in (0, 12, -12, 28, -28)), key=lambda o: math.hypot(*o))


class Explorer:
    """Fills a Draft. `spawns` and `landmarks` (spawns and items) then hold the numbers of their places."""

    def __init__(self, draft: Draft, report: Callable[[float], None]) -> None:
        self.draft = draft
        self.spawns: list[int] = []
        self.landmarks: list[int] = []
        self._probe = draft.machinery.at_rest
        self._report = report
        self._done = 0.0

    def explore(self, spawns: Sequence[Vec3], items: Sequence[Vec3]) -> None:
        draft = self.draft
        off_grid = self._add_spawns(spawns)
        self._flood()
        beside = {item: self._place_at_item(item) for item in items}
        on_foot = [place for place in beside.values() if place]
        for place in (*off_grid, *on_foot, *self._add_lifts()):
            join_neighbours(draft, place.probe, place)
        self._flood()
        for launcher in [place for place in draft.places if place.entry]:
            self._report(self._done)
            for place in on_foot:
                if launcher.entry and math.dist(launcher.position, place.position) > 128.0:
                    fly(draft, launcher, launcher.entry, Landing.on(place))
        reached = self.reached()
        for item, spot in beside.items():
            self._report(self._done)
            if not (spot and (reached[spot.number] or self._leap_to(spot, reached))):
                self._pass_through(item, reached)
        self._flood()
        self.landmarks = self.spawns + [place.number for place in on_foot]

    def reached(self) -> NDArray[np.bool_]:
        """Return which places a player can get to from a spawn."""
        count = len(self.draft.places)
        starts, ends = np.array(list(self.draft.steps), np.int32).reshape(-1, 2).T
        matrix = csr_array((np.ones(len(starts)), (starts, ends)), shape=(count, count))
        if not self.spawns:
            return np.zeros(count, np.bool_)
        return np.isfinite(dijkstra(matrix, indices=self.spawns, min_only=True))

    def _flood(self) -> None:
        draft, machinery = self.draft, self.draft.machinery
        while draft.unexplored:
            place = draft.unexplored.popleft()
            if place.entry:
                fly_from(draft, place, place.entry)
            elif place.footing <= Footing.WATER:
                self._expand(place, place.probe is machinery.opened)
            # The total is unknown, but the frontier shrinks toward the end.
            self._done = max(self._done, place.number / (len(draft.places) + 4 * len(draft.unexplored) + 1000))
            self._report(self._done)

    def _expand(self, place: Place, in_doorway: bool) -> None:
        draft, machinery = self.draft, self.draft.machinery
        probes = [place.probe]
        near_door = any(door.box.distance_to(place.position) < _NEAR_DOOR for door in machinery.doors)
        if near_door and place.probe is self._probe:
            probes.append(machinery.opened)
        for probe in probes:
            draft.needs_door = probe is not place.probe
            (walk_around if place.footing == Footing.FLOOR else swim_around)(draft, probe, place)
            if not in_doorway:
                leap_around(draft, probe, place)
        draft.needs_door = False

    def _add_spawns(self, spawns: Sequence[Vec3]) -> list[Place]:
        added = []
        for spawn in spawns:
            for height in (0.0, 8.0, -8.0):
                ending, spot, effect = self._probe.floor_below(spawn.raised(height), 4096.0)
                if effect:
                    self.spawns.append(self.draft.launcher(effect, spot).number)
                elif ending == ARRIVED or self._probe.touch(spot)[0] & (SWIMMING | HAZARD) == SWIMMING:
                    added.append(
                        self.draft.add(spot, Footing.FLOOR if ending == ARRIVED else Footing.WATER, self._probe)
                    )
                else:
                    continue
                break
        self.spawns += [place.number for place in added]
        return added

    def _add_lifts(self) -> list[Place]:
        draft, added = self.draft, []
        for lift in draft.machinery.lifts:
            if self._probe.fits(lift.bottom) and draft.machinery.raised.fits(lift.top):
                added.append(draft.add(lift.bottom, Footing.FLOOR, self._probe))
                added.append(draft.add(lift.top, Footing.FLOOR, draft.machinery.raised))
                draft.link(added[-2], added[-1], Way.LIFT, lift.seconds + _LIFT_WAIT_SECONDS)
        return added

    def _place_at_item(self, item: Vec3) -> Place | None:
        """Add the place nearest to an item from which a player touches it."""
        probe = self._probe
        for dx, dy in _OFFSETS:
            for height in (10.0, 20.0, ITEM_REACH, -10.0):
                start = (item.x + dx, item.y + dy, item.z + height)
                if not probe.fits(start):
                    continue
                flags, effect = probe.touch(start)
                if flags & (SWIMMING | HAZARD) == SWIMMING and not effect:
                    return self.draft.add(start, Footing.WATER, probe)
                ending, spot, _ = probe.floor_below(start, height + ITEM_REACH + 2.0)
                if ending == ARRIVED and probe.is_firm(spot):
                    return self.draft.add(spot, Footing.FLOOR, probe)
        return None

    def _takeoffs(self, position: Vec3, reached: NDArray[np.bool_]) -> list[Place]:
        """Return a sample of the places from which a leap might get to a position, the nearest first."""
        places = [
            place
            for place in self.draft.around(position, 12)
            if place.number < len(reached) and reached[place.number] and place.position[2] > position.z - 96.0
        ]
        places.sort(key=lambda place: math.dist(place.position[:2], position[:2]))
        return places[:20] + [place for place in places[20:] if place.at_edge][:_TAKEOFFS_TRIED]

    def _leap_to(self, spot: Place, reached: NDArray[np.bool_]) -> bool:
        takeoffs = self._takeoffs(Vec3(*spot.position), reached)
        return sum(leap(self.draft, place.probe, place, Landing.on(spot)) for place in takeoffs) > 0

    def _pass_through(self, item: Vec3, reached: NDArray[np.bool_]) -> None:
        """Find flights and jumps that touch an item in the air and still land safely."""
        draft = self.draft
        midair = draft.add(item, Footing.AIR, self._probe)
        target = Landing.on(midair)
        found = 0
        pads = [place for place in draft.places[: len(reached)] if place.entry and reached[place.number]]
        for place in pads + self._takeoffs(item, reached):
            if place.entry:
                after = fly(draft, place, place.entry, target)
            elif leap(draft, place.probe, place, target):
                style = Style.JUMP if draft.steps[place.number, midair.number].way == Way.JUMP else Style.ARRIVE
                after = place.probe.rehearse(standing_at(place.position), item, style, Footing.AIR)[1]
            else:
                continue
            if after:
                step = draft.steps.pop((place.number, midair.number))
                if fly_from(draft, midair, after):
                    draft.steps[place.number, midair.number] = step._replace(seconds=step.seconds + _MIDAIR_SECONDS)
                    found += 1
            if found == 3:
                break
