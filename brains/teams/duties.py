"""Capture the flag: from a strategy to each bot's role, and from a role and the flags to where it goes."""

from enum import StrEnum

import numpy as np
from scipy.spatial import KDTree

from botclient import RUN_SPEED, Flag, FlagState, Item, MapStarted, Navigation, Spawned, Vec3, World, item_worth
from brains.navigation.places import draw_place
from brains.parts import Part, Plan
from brains.teams.command import rank_of


class Role(StrEnum):
    ATTACK = "attack"
    FLANK = "flank"
    HUNT = "hunt"
    DEFEND = "defend"


ROLES = {  # dealt out in turn, by rank
    "hunting attack": (Role.HUNT,),
    "critical attack": (Role.ATTACK,),
    "flanking attack": (Role.FLANK, Role.HUNT, Role.FLANK),
    "all defence": (Role.DEFEND,),
    "attack and defend": (Role.ATTACK, Role.DEFEND, Role.ATTACK),
}
_RETHINK_MS = 250
_ARRIVED = 120.0
_FRESH_MS = 3000
_LONGEST_FLANK = 1.6  # times the direct route


def flank_point(navigation: Navigation, start: Vec3, goal: Vec3) -> Vec3 | None:
    """Return the point midway on a second route: the furthest from the direct one that is no great detour."""
    there, onward = navigation.seconds_from(start), navigation.seconds_to(goal)
    total = there + onward
    direct = float(total.min())
    if direct == float("inf"):
        return None
    candidates = np.flatnonzero(navigation.roamable & (total < _LONGEST_FLANK * direct + 1))
    candidates = candidates[np.abs(there[candidates] - onward[candidates]) < 0.3 * total[candidates]]
    if not len(candidates):
        return None
    gaps, _ = KDTree(navigation.points[total < direct + 0.15]).query(navigation.points[candidates])
    return navigation.position(int(candidates[np.argmax(gaps - 60 * total[candidates])]))


class Duties(Part):
    def setup(self) -> None:
        self._plan: Plan | None = None
        self._planned_ms = 0
        self._flanks: dict[Vec3, Vec3 | None] = {}
        self._has_flanked = False
        self._post: Vec3 | None = None
        self._searched: Vec3 | None = None

    def observe(self, world: World) -> None:
        if world.flags and any(isinstance(event, (Spawned, MapStarted)) for event in world.events):
            self._plan, self._has_flanked, self._post = None, False, None

    def plan(self, world: World, strategy: str, own: Plan) -> Plan:
        """Return the duty, or the wayfinder's own plan while that is a useful item on the way."""
        ours = world.flags.get(world.me.team)
        theirs = next((flag for flag in world.flags.values() if flag is not ours), None)
        if world.navigation is None or ours is None or theirs is None:
            return own
        if self._plan is None or not 0 <= world.time_ms - self._planned_ms < _RETHINK_MS:
            role = ROLES[strategy][rank_of(world) % len(ROLES[strategy])]
            self._plan, self._planned_ms = self._choose(world, world.navigation, role, ours, theirs), world.time_ms
        return (
            own
            if self._plan.goal is None or self._is_on_the_way(world, world.navigation, own, self._plan)
            else self._plan
        )

    def _choose(self, world: World, navigation: Navigation, role: Role, ours: Flag, theirs: Flag) -> Plan:
        here, settings = world.me.position, self.settings.flags

        def seconds(place: Vec3) -> float:
            return navigation.travel_seconds(here, place)

        def lies_within(flag: Flag, reach_s: float) -> bool:
            is_lying = flag.state is FlagState.DROPPED and self._is_unsearched(world, flag.position)
            return is_lying and seconds(flag.position) < reach_s

        if lies_within(ours, settings.near_s * (3 if role is Role.DEFEND else 1)):
            return Plan(ours.position, "returning our flag", 1.0)
        if theirs.carrier == world.me.id:
            self._has_flanked = False
            if ours.state is FlagState.HOME or seconds(ours.home) > settings.near_s:
                return Plan(ours.home, "carrying the flag home", 1.0)
            return self._guard(world, navigation, ours.home, "waiting for our flag")
        if lies_within(theirs, settings.near_s * (1 if role is Role.DEFEND else 3)):
            return Plan(theirs.position, "picking up their flag", 1.0)
        if ours.state is not FlagState.HOME and (
            role in (Role.DEFEND, Role.HUNT) or theirs.state is not FlagState.HOME
        ):
            return self._recover(world, navigation, ours, theirs)
        if role is Role.DEFEND:
            return self._guard(world, navigation, ours.home, "defending")
        if theirs.state is FlagState.CARRIED:
            mate = self.radio.mates.get(-1 if theirs.carrier is None else theirs.carrier)
            place = _floor(navigation, mate.position if mate else theirs.position)
            if seconds(place) < settings.near_s and seconds(ours.home) > settings.near_s:
                return Plan(place if seconds(place) > 0.7 else ours.home, "escorting the carrier")
            return self._guard(world, navigation, theirs.home, "waiting for their flag")
        if role is Role.HUNT and (contact := self.contacts.latest(world, _FRESH_MS)):
            return Plan(_floor(navigation, contact.position), f"hunting {contact.player.name}")
        if role is Role.FLANK and not self._has_flanked:
            if theirs.home not in self._flanks:
                self._flanks = {theirs.home: flank_point(navigation, ours.home, theirs.home)}
            flank = self._flanks[theirs.home]
            if flank and _ARRIVED / RUN_SPEED < seconds(flank) < seconds(theirs.home):
                return Plan(flank, "flanking", 0.7)
            self._has_flanked = True
        return Plan(theirs.home, "going for their flag", 0.3 if role is Role.HUNT else 0.8)

    def _recover(self, world: World, navigation: Navigation, ours: Flag, theirs: Flag) -> Plan:
        """Go where our flag's carrier is known to be, or else where it must be heading."""
        contact = self.contacts.by_id.get(-1 if ours.carrier is None else ours.carrier)
        if contact and world.time_ms - contact.time_ms < _FRESH_MS:
            return Plan(_floor(navigation, contact.position), "chasing our flag's carrier", 0.4)
        if navigation.travel_seconds(world.me.position, theirs.home) > self.settings.flags.near_s:
            return Plan(theirs.home, "cutting off our flag's carrier", 0.6)
        return self._guard(world, navigation, theirs.home, "searching for our flag")

    def _guard(self, world: World, navigation: Navigation, centre: Vec3, reason: str) -> Plan:
        """Move from post to post near a place."""
        from_centre, post = navigation.seconds_to(centre), self._post
        reach_s = self.settings.flags.guard_s
        is_stale = post is None or from_centre[navigation.nearest(post)] > reach_s or navigation.is_taboo(post)
        if is_stale or (post and world.me.position.distance_to(post) < _ARRIVED):
            near = np.flatnonzero(navigation.roamable & (from_centre <= reach_s))
            self._post = (
                navigation.position(int(self.rng.choice(near))) if len(near) else draw_place(navigation, self.rng)
            )
        return Plan(self._post, reason)

    def _is_unsearched(self, world: World, place: Vec3) -> bool:
        """A dropped flag may not lie where we believe."""
        if world.me.position.distance_to(place) < 32:
            self._searched = place
        return place != self._searched

    def _is_on_the_way(self, world: World, navigation: Navigation, own: Plan, duty: Plan) -> bool:
        if not isinstance(own.goal, Item) or not own.goal.available or duty.place is None:
            return False
        here, item, settings = world.me.position, own.goal.position, self.settings.flags
        allowed_s = item_worth(world, own.goal, self.character) * settings.detour_s_per_worth * (1.2 - duty.urgency)
        by_item_s = navigation.travel_seconds(here, item) + navigation.travel_seconds(item, duty.place)
        return by_item_s - navigation.travel_seconds(here, duty.place) < allowed_s


def _floor(navigation: Navigation, position: Vec3) -> Vec3:
    return navigation.position(navigation.nearest(position))
