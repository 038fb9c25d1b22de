"""Capture the flag: from a strategy to each bot's role, and from a role and the flags to where it goes."""

import math
import random
from enum import StrEnum

import numpy as np
from scipy.spatial import KDTree

from botclient import RUN_SPEED, Character, Flag, FlagState, Item, Navigation, Vec3, World, item_worth
from brains.contacts import Contacts
from brains.destinations import draw_place
from brains.game_time import is_recent, life_started
from brains.plans import Plan
from brains.teams.chain_of_command import rank_of
from brains.teams.radio import Radio
from brains.teams.settings import FlagSettings


class Role(StrEnum):
    """One bot's share of a strategy."""

    ATTACK = "attack"
    """Go straight for their flag."""
    FLANK = "flank"
    """Go for their flag by a second route."""
    HUNT = "hunt"
    """Chase known enemies, and otherwise go for their flag."""
    DEFEND = "defend"
    """Stay around our flag."""


ROLES = {
    "hunting attack": (Role.HUNT,),
    "critical attack": (Role.ATTACK,),
    "flanking attack": (Role.FLANK, Role.HUNT, Role.FLANK),
    "all defence": (Role.DEFEND,),
    "attack and defend": (Role.ATTACK, Role.DEFEND, Role.ATTACK),
}
"""The roles of each strategy, which are dealt out in turn, by rank."""

_RETHINK_MS = 250
_ARRIVED_DISTANCE = 120.0
_SEARCHED_DISTANCE = 32
_FRESH_CONTACT_MS = 3000
_OWN_TASK_REACH_FACTOR = 3  # a defender goes this much further for our dropped flag, and the others for theirs
_BESIDE_CARRIER_S = 0.7
_DETOUR_URGENCY_LIMIT = 1.2  # above 1, so that even the most urgent plan allows a short detour

_ATTACK_URGENCY = 0.8
_FLANK_URGENCY = 0.7
_CUT_OFF_URGENCY = 0.6
_CHASE_URGENCY = 0.4
_HUNTERS_ATTACK_URGENCY = 0.3

_LONGEST_FLANK_FACTOR = 1.6  # times the direct route...
_FLANK_SLACK_S = 1  # ...and this much more
_MIDWAY_SHARE = 0.3  # of a flank's time, by which its two halves may differ
_DIRECT_ROUTE_SLACK_S = 0.15
_DISTANCE_PER_DETOUR_S = 60  # the game units of distance from the direct route that make up for a second


class FlagPlanner:
    """Overrules the wayfinder with the bot's duty, in a mode that has flags."""

    def __init__(
        self, settings: FlagSettings, character: Character, rng: random.Random, contacts: Contacts, radio: Radio
    ) -> None:
        self._settings = settings
        self._character = character
        self._rng = rng
        self._contacts = contacts
        self._radio = radio
        self._duty: Plan | None = None
        self._planned_ms = 0
        self._flank_by_goal: dict[Vec3, Vec3 | None] = {}
        self._has_flanked = False
        self._post: Vec3 | None = None
        self._searched: Vec3 | None = None

    def observe(self, world: World) -> None:
        """Start afresh with each life."""
        if world.flags and life_started(world):
            self._duty = self._post = None
            self._has_flanked = False

    def plan(self, world: World, strategy: str, own: Plan) -> Plan:
        """Return the duty, or the wayfinder's own plan while that is a useful item on the way."""
        navigation = world.navigation
        ours = world.flags.get(world.me.team)
        theirs = next((flag for flag in world.flags.values() if flag is not ours), None)
        if navigation is None or ours is None or theirs is None:
            return own
        if self._duty is None or not is_recent(world, self._planned_ms, _RETHINK_MS):
            roles = ROLES[strategy]
            self._duty = self._choose(world, navigation, roles[rank_of(world) % len(roles)], ours, theirs)
            self._planned_ms = world.time_ms
        if self._duty.goal is None or self._is_on_the_way(world, navigation, own, self._duty):
            return own
        return self._duty

    def _choose(self, world: World, navigation: Navigation, role: Role, ours: Flag, theirs: Flag) -> Plan:
        near_s = self._settings.near_s
        far_s = near_s * _OWN_TASK_REACH_FACTOR
        defends = role is Role.DEFEND
        if self._lies_within(world, navigation, ours, far_s if defends else near_s):
            return Plan(ours.position, "returning our flag", 1.0)
        if theirs.carrier == world.me.id:
            return self._carry(world, navigation, ours)
        if self._lies_within(world, navigation, theirs, near_s if defends else far_s):
            return Plan(theirs.position, "picking up their flag", 1.0)
        is_free_to_recover = role in (Role.DEFEND, Role.HUNT) or theirs.state is not FlagState.HOME
        if ours.state is not FlagState.HOME and is_free_to_recover:
            return self._recover(world, navigation, ours, theirs)
        if defends:
            return self._guard(world, navigation, ours.home, "defending")
        if theirs.state is FlagState.CARRIED:
            return self._escort(world, navigation, ours, theirs)
        return self._attack(world, navigation, role, ours, theirs)

    def _lies_within(self, world: World, navigation: Navigation, flag: Flag, reach_s: float) -> bool:
        if flag.state is not FlagState.DROPPED:
            return False
        # A dropped flag may not lie where we believe, so a place that we have stood on is ruled out.
        if world.me.position.distance_to(flag.position) < _SEARCHED_DISTANCE:
            self._searched = flag.position
        return flag.position != self._searched and _seconds_to(world, navigation, flag.position) < reach_s

    def _carry(self, world: World, navigation: Navigation, ours: Flag) -> Plan:
        self._has_flanked = False
        if ours.state is FlagState.HOME or _seconds_to(world, navigation, ours.home) > self._settings.near_s:
            return Plan(ours.home, "carrying the flag home", 1.0)
        return self._guard(world, navigation, ours.home, "waiting for our flag")

    def _recover(self, world: World, navigation: Navigation, ours: Flag, theirs: Flag) -> Plan:
        """Go where our flag's carrier is known to be, or else where it must be heading."""
        contact = None if ours.carrier is None else self._contacts.by_id.get(ours.carrier)
        if contact and world.time_ms - contact.time_ms < _FRESH_CONTACT_MS:
            return Plan(_floor_at(navigation, contact.position), "chasing our flag's carrier", _CHASE_URGENCY)
        if _seconds_to(world, navigation, theirs.home) > self._settings.near_s:
            return Plan(theirs.home, "cutting off our flag's carrier", _CUT_OFF_URGENCY)
        return self._guard(world, navigation, theirs.home, "searching for our flag")

    def _escort(self, world: World, navigation: Navigation, ours: Flag, theirs: Flag) -> Plan:
        """Go along with a carrier that is near and still has a way to go, or else wait for the flag to come back."""
        near_s = self._settings.near_s
        report = None if theirs.carrier is None else self._radio.mates.get(theirs.carrier)
        carrier_at = _floor_at(navigation, report.position if report else theirs.position)
        carrier_s = _seconds_to(world, navigation, carrier_at)
        if carrier_s < near_s and _seconds_to(world, navigation, ours.home) > near_s:
            return Plan(carrier_at if carrier_s > _BESIDE_CARRIER_S else ours.home, "escorting the carrier")
        return self._guard(world, navigation, theirs.home, "waiting for their flag")

    def _attack(self, world: World, navigation: Navigation, role: Role, ours: Flag, theirs: Flag) -> Plan:
        if role is Role.HUNT:
            if contact := self._contacts.latest(world, _FRESH_CONTACT_MS):
                return Plan(_floor_at(navigation, contact.position), f"hunting {contact.player.name}")
            return Plan(theirs.home, "going for their flag", _HUNTERS_ATTACK_URGENCY)
        if role is Role.FLANK and not self._has_flanked:
            if flank := self._flank_ahead(world, navigation, ours.home, theirs.home):
                return Plan(flank, "flanking", _FLANK_URGENCY)
            self._has_flanked = True
        return Plan(theirs.home, "going for their flag", _ATTACK_URGENCY)

    def _flank_ahead(self, world: World, navigation: Navigation, start: Vec3, goal: Vec3) -> Vec3 | None:
        """Return the flank's midpoint, unless we have reached it or the goal is nearer."""
        if goal not in self._flank_by_goal:
            self._flank_by_goal = {goal: flank_point(navigation, start, goal)}
        flank = self._flank_by_goal[goal]
        if flank is None:
            return None
        flank_s = _seconds_to(world, navigation, flank)
        if flank_s <= _ARRIVED_DISTANCE / RUN_SPEED or flank_s >= _seconds_to(world, navigation, goal):
            return None
        return flank

    def _guard(self, world: World, navigation: Navigation, centre: Vec3, reason: str) -> Plan:
        """Move from post to post near a place."""
        is_near = navigation.seconds_to(centre) <= self._settings.guard_s
        post = self._post
        if post and is_near[navigation.nearest(post)] and _is_still_ahead(world, navigation, post):
            return Plan(post, reason)
        posts = np.flatnonzero(navigation.roamable & is_near)
        if len(posts):
            self._post = navigation.position(int(posts[self._rng.randrange(len(posts))]))
        else:
            self._post = draw_place(navigation, self._rng)
        return Plan(self._post, reason)

    def _is_on_the_way(self, world: World, navigation: Navigation, own: Plan, duty: Plan) -> bool:
        item = own.goal
        if not isinstance(item, Item) or not item.available or duty.place is None:
            return False
        worth_s = item_worth(world, item, self._character) * self._settings.detour_s_per_worth
        allowed_s = worth_s * (_DETOUR_URGENCY_LIMIT - duty.urgency)
        by_item_s = _seconds_to(world, navigation, item.position) + navigation.travel_seconds(item.position, duty.place)
        return by_item_s - _seconds_to(world, navigation, duty.place) < allowed_s


def flank_point(navigation: Navigation, start: Vec3, goal: Vec3) -> Vec3 | None:
    """Return the point midway on a second route: the furthest from the direct one that is no great detour."""
    there_s, onward_s = navigation.seconds_from(start), navigation.seconds_to(goal)
    total_s = there_s + onward_s
    direct_s = float(total_s.min())
    if direct_s == math.inf:
        return None
    candidates = np.flatnonzero(navigation.roamable & (total_s < _LONGEST_FLANK_FACTOR * direct_s + _FLANK_SLACK_S))
    is_midway = np.abs(there_s[candidates] - onward_s[candidates]) < _MIDWAY_SHARE * total_s[candidates]
    candidates = candidates[is_midway]
    if not len(candidates):
        return None
    direct_route = KDTree(navigation.points[total_s < direct_s + _DIRECT_ROUTE_SLACK_S])
    distances, _ = direct_route.query(navigation.points[candidates])
    best = np.argmax(distances - _DISTANCE_PER_DETOUR_S * total_s[candidates])
    return navigation.position(int(candidates[best]))


def _seconds_to(world: World, navigation: Navigation, place: Vec3) -> float:
    return navigation.travel_seconds(world.me.position, place)


def _is_still_ahead(world: World, navigation: Navigation, place: Vec3) -> bool:
    return not navigation.is_taboo(place) and world.me.position.distance_to(place) >= _ARRIVED_DISTANCE


def _floor_at(navigation: Navigation, position: Vec3) -> Vec3:
    return navigation.position(navigation.nearest(position))
