"""What all plays are made of: going for a place in the manner of a role, and guarding one."""

import math
import random

import numpy as np
from scipy.spatial import KDTree

from botclient import RUN_SPEED, Navigation, Vec3, World
from brains.contacts import Contacts
from brains.destinations import draw_place
from brains.objectives.roles import Role
from brains.plans import Plan
from brains.teams.radio import Radio
from brains.teams.settings import FlagSettings

FRESH_CONTACT_MS = 3000
"""An enemy noticed this lately is worth chasing."""

_ARRIVED_DISTANCE = 120.0
_ATTACK_URGENCY = 0.8
_FLANK_URGENCY = 0.7
_HUNTERS_ATTACK_URGENCY = 0.3

_LONGEST_FLANK_FACTOR = 1.6  # times the direct route...
_FLANK_SLACK_S = 1  # ...and this much more
_MIDWAY_SHARE = 0.3  # of a flank's time, by which its two halves may differ
_DIRECT_ROUTE_SLACK_S = 0.15
_DISTANCE_PER_DETOUR_S = 60  # the game units of distance from the direct route that make up for a second


class Errands:
    """Makes plans for the plays, and remembers the post and the flank of the present life."""

    def __init__(self, settings: FlagSettings, rng: random.Random, contacts: Contacts, radio: Radio) -> None:
        self.settings = settings
        """The distances that plays go by."""
        self.contacts = contacts
        """What is known of the enemies."""
        self.radio = radio
        """What is known of the team-mates."""
        self._rng = rng
        self._flank_by_goal: dict[Vec3, Vec3 | None] = {}
        self._has_flanked = False
        self._post: Vec3 | None = None

    def start_afresh(self) -> None:
        """Take a new post, and the flank again."""
        self._post, self._has_flanked = None, False

    def attack(self, world: World, navigation: Navigation, role: Role, way: tuple[Vec3, Vec3], reason: str) -> Plan:
        """Go for the end of a way that starts in our base: straight, by its flank, or with a hunt on the side."""
        base, goal = way
        if role is Role.HUNT:
            return self.hunt(world, navigation) or Plan(goal, reason, _HUNTERS_ATTACK_URGENCY)
        if role is Role.FLANK and not self._has_flanked:
            if flank := self._flank_ahead(world, navigation, base, goal):
                return Plan(flank, "flanking", _FLANK_URGENCY)
            self._has_flanked = True
        return Plan(goal, reason, _ATTACK_URGENCY)

    def hunt(self, world: World, navigation: Navigation) -> Plan | None:
        """Chase an enemy that was lately noticed, if there is one."""
        contact = self.contacts.latest(world, FRESH_CONTACT_MS)
        return Plan(floor_at(navigation, contact.position), f"hunting {contact.player.name}") if contact else None

    def guard(self, world: World, navigation: Navigation, centre: Vec3, reason: str, share: float = 1.0) -> Plan:
        """Move from post to post near a place, within a share of the usual distance."""
        is_near = navigation.seconds_to(centre) <= share * self.settings.guard_s
        post = self._post
        if post and is_near[navigation.nearest(post)] and _is_still_ahead(world, navigation, post):
            return Plan(post, reason)
        posts = np.flatnonzero(navigation.roamable & is_near)
        if len(posts):
            self._post = navigation.position(int(posts[self._rng.randrange(len(posts))]))
        else:
            self._post = draw_place(navigation, self._rng)
        return Plan(self._post, reason)

    def _flank_ahead(self, world: World, navigation: Navigation, start: Vec3, goal: Vec3) -> Vec3 | None:
        """Return the flank's midpoint, unless we have reached it or the goal is nearer."""
        if goal not in self._flank_by_goal:
            self._flank_by_goal = {goal: flank_point(navigation, start, goal)}
        flank = self._flank_by_goal[goal]
        if flank is None:
            return None
        flank_s = seconds_to(world, navigation, flank)
        if flank_s <= _ARRIVED_DISTANCE / RUN_SPEED or flank_s >= seconds_to(world, navigation, goal):
            return None
        return flank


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


def seconds_to(world: World, navigation: Navigation, place: Vec3) -> float:
    """Return our travel time to a place."""
    return navigation.travel_seconds(world.me.position, place)


def _is_still_ahead(world: World, navigation: Navigation, place: Vec3) -> bool:
    return not navigation.is_taboo(place) and world.me.position.distance_to(place) >= _ARRIVED_DISTANCE


def floor_at(navigation: Navigation, position: Vec3) -> Vec3:
    """Return the point of the graph that is nearest to a position."""
    return navigation.position(navigation.nearest(position))
