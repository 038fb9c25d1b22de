"""A planned route and the bot's place on it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import ClassVar

import numpy as np

from botclient.body.distances import flat_distance
from botclient.world.agility import Course
from botclient.world.navigation import Link, Navigation, Way
from botclient.world.terrain import RUN_SPEED, Footing, Motion, Style, Terrain
from botclient.world.vector import ZERO, Vec3

_SHORTCUT_RANGE = 192.0  # from the waypoint, within which a later one is sought
_SHORTCUT_LINKS = (5, 2, 1)  # how many to try to leave out
_LOOK_AHEAD_LINKS = 3
_ON_POINT = 12.0
_NEAR_POINT = 24.0
_SPARE_LEEWAY = 16.0
_RIDING_LEEWAY = 160.0
_COURSE_POINTS = 20
_BESIDE_LAUNCHER = 64.0
_PAD_RIM = 16.0  # from where it is entered
_LEAST_LEAP_SECONDS = 0.05


class LinkRules:
    """What a route must know about one way of travelling, to move its waypoint on. Each `Move` states its own."""

    is_direct: ClassVar[bool] = False
    """Whether heading straight for a link's end is all it takes. If not, the route waits for `pass_link`."""
    crouches: ClassVar[bool] = False
    """Whether a direct link is travelled crouching."""
    needs_exact_start: ClassVar[bool] = False
    """Whether a direct link is begun only from right on its start, if no shortcut is free."""
    notice_links: ClassVar[int] = 0
    """How many direct links before its own a move begins to prepare; 0 if it never does."""
    can_be_dashed: ClassVar[bool] = False
    """Whether a dash may take the place of a link that ends on a floor."""

    @staticmethod
    def allows_shortcut(swimming: bool) -> bool:
        """Tell whether a bot may leave such links out wherever the straight line is free."""
        return False

    @classmethod
    def is_passable(cls, terrain: Terrain, start: Motion, link: Link) -> bool:
        """Tell whether a player at rest at a link's start could travel it now, with doors as they stand."""
        return terrain.rehearse(start, link.aim, Style.ARRIVE, link.arrival)


Rules = Mapping[Way, type[LinkRules]]


class Route:
    """The links to a goal, and the waypoint: the point that the bot heads for, as far ahead as it can go straight."""

    def __init__(
        self, start: int, links: list[Link], navigation: Navigation, rules: Rules, motion: Motion, leeway: float
    ) -> None:
        self._motion = motion  # for its speed and gravity
        self._links = links
        self._rules = rules
        self._positions = [navigation.position(start), *(navigation.position(link.end) for link in links)]
        self._seconds_left = list(accumulate((link.seconds for link in reversed(links)), initial=0.0))[::-1]
        self._to_prepare = [index for index, link in enumerate(links) if rules[link.way].notice_links]
        self._at = 0  # the index of the waypoint, and of the link out of it
        self._leeway = leeway  # within this distance the waypoint is trusted, even if the straight line is not free
        self.crouching = False
        """Whether the way to the waypoint must be crawled."""

    @staticmethod
    def plan(
        motion: Motion, goal: int, terrain: Terrain, navigation: Navigation, rules: Rules, *, swimming: bool
    ) -> Route | None:
        """Return a route that starts at the nearest point within easy reach, or None if there is none."""
        position = motion.position
        obstructed: list[int] = []
        for point in navigation.points_near(position):
            if not _is_free(terrain, position, navigation.position(point), swimming):
                obstructed.append(point)
                continue
            links = navigation.route(point, goal)
            if links is None:
                return None
            route = Route(point, links, navigation, rules, motion, leeway=0.0)
            route.advance(position, terrain, swimming)
            return route
        obstructed.sort(key=lambda point: not terrain.line_of_sight(position, navigation.position(point)))
        for point in obstructed:
            links = navigation.route(point, goal)
            if links is not None:
                leeway = math.dist(position, navigation.position(point)) + _SPARE_LEEWAY
                route = Route(point, links, navigation, rules, motion, leeway)
                route.crouching = terrain.can_walk(position, route.waypoint, crouch=True)
                return route
        return None

    @property
    def waypoint(self) -> Vec3:
        """Where the bot heads for."""
        return self._positions[self._at]

    @property
    def ahead(self) -> Vec3:
        """A place a little past the waypoint, to look toward."""
        place = self.waypoint
        for link in self._links[self._at : self._at + _LOOK_AHEAD_LINKS]:
            place = link.aim
            if not self._rules[link.way].is_direct:
                break
        return place

    @property
    def path(self) -> tuple[Vec3, ...]:
        """The waypoint and the points after it."""
        return tuple(self._positions[self._at :])

    @property
    def next_link(self) -> Link | None:
        """The link out of the waypoint."""
        return self._links[self._at] if self._at < len(self._links) else None

    @property
    def last_link(self) -> Link | None:
        """The link into the waypoint."""
        return self._links[self._at - 1] if self._at else None

    def seconds_left(self, position: Vec3) -> float:
        """Estimate the rest of the route, for a bot at this position."""
        return self._seconds_left[self._at] + math.dist(position, self.waypoint) / RUN_SPEED

    def course(self, position: Vec3) -> Course:
        """Return the way from a position through the waypoint, as far as a dash may follow the route."""
        rows, must_stop = [(*position, 0.0), (*self.waypoint, 0.0)], True
        last = min(len(self._links), self._at + _COURSE_POINTS)
        for index in self._to_prepare:
            if index >= self._at:
                last = min(last, index - self._rules[self._links[index].way].notice_links)
        for index in range(self._at, last):
            link, start = self._links[index], self._positions[index]
            rules = self._rules[link.way]
            if not rules.can_be_dashed or link.switch:
                break
            if link.arrival is not Footing.FLOOR:
                must_stop = link.arrival is not Footing.LAUNCHER or math.dist(start, link.aim) > _BESIDE_LAUNCHER
                if not must_stop:  # head for the rim of the pad, and not for the point before it
                    rim = link.aim + (start - link.aim).flat().unit() * _PAD_RIM
                    rows[-1] = (rim.x, rim.y, start.z, rows[-1][-1])
                break
            extra_seconds = 0.0
            if not rules.is_direct:
                extra_seconds = max(_LEAST_LEAP_SECONDS, link.seconds - flat_distance(start, link.aim) / RUN_SPEED)
            rows.append((*link.aim, extra_seconds))
        may_land_hard = any(link.health for link in self._links[self._at : self._at + len(rows) - 2])
        return Course(np.array(rows), may_land_hard, must_stop)

    @property
    def point_number(self) -> int:
        """How many of the route's points come before the waypoint."""
        return self._at

    def skip_to(self, point_number: int) -> None:
        """Make a later point the waypoint."""
        self._at, self._leeway = max(self._at, point_number), 0.0

    def link_to_prepare(self) -> Link | None:
        """Return the first link whose move asks for notice and is near enough, if the way to it is direct and open."""
        for index in self._to_prepare:
            link = self._links[index]
            if self._at <= index <= self._at + self._rules[link.way].notice_links:
                before = self._links[self._at : index]
                is_clear = all(self._rules[other.way].is_direct and not other.switch for other in before)
                return link if is_clear else None
        return None

    def head_for(self, link: Link, position: Vec3) -> None:
        """Make the start of a link the waypoint, and trust it while something carries the bot at this position."""
        self._at = self._links.index(link)
        self._leeway = math.dist(position, self.waypoint) + _RIDING_LEEWAY

    def pass_link(self, link: Link) -> None:
        """Make the end of a link the waypoint, if the link is on this route."""
        if link in self._links:
            self._at, self._leeway = self._links.index(link) + 1, 0.0

    def is_open(self, link: Link, terrain: Terrain) -> bool:
        """Tell whether the door on the link out of the waypoint lets a player through now."""
        at_rest = Motion(self.waypoint, ZERO, True, speed=self._motion.speed, gravity=self._motion.gravity)
        return self._rules[link.way].is_passable(terrain, at_rest, link)

    def advance(self, position: Vec3, terrain: Terrain, swimming: bool) -> bool:
        """Move the waypoint on if possible. Return False if the bot has lost the way to it."""
        distance = math.dist(position, self.waypoint)
        if distance < _SHORTCUT_RANGE and self._take_shortcut(position, terrain, swimming):
            return True
        link = self.next_link
        if link and distance < _NEAR_POINT and self._may_begin(link, position, swimming):
            if link.switch is None or self.is_open(link, terrain):
                self._at += 1
                self._leeway = math.dist(position, link.aim) + _SPARE_LEEWAY
                self.crouching = self._rules[link.way].crouches
            return True
        if distance < max(self._leeway, _ON_POINT):
            return True
        return _is_free(terrain, position, self.waypoint, swimming, self.crouching)

    def _take_shortcut(self, position: Vec3, terrain: Terrain, swimming: bool) -> bool:
        most = 0
        for link in self._links[self._at : self._at + _SHORTCUT_LINKS[0]]:
            if not self._rules[link.way].allows_shortcut(swimming):
                break
            most += 1
        tried = 0
        for wanted in _SHORTCUT_LINKS:
            count = min(wanted, most)
            if count != tried and _is_free(terrain, position, self._positions[self._at + count], swimming):
                self._at += count
                self._leeway, self.crouching = 0.0, False
                return True
            tried = count
        return False

    def _may_begin(self, link: Link, position: Vec3, swimming: bool) -> bool:
        """Tell whether a bot near the waypoint may head for the end of the link out of it."""
        rules = self._rules[link.way]
        if not rules.is_direct:
            return False
        if rules.needs_exact_start:
            return not swimming and flat_distance(position, self.waypoint) < _ON_POINT
        return True


def _is_free(terrain: Terrain, start: Vec3, end: Vec3, swimming: bool, crouch: bool = False) -> bool:
    if swimming:
        return not terrain.trace_player(start, end).blocked
    return terrain.can_walk(start, end, crouch)
