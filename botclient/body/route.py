"""A planned route and the bot's place on it. The waypoint runs as far ahead as one can walk straight."""

from __future__ import annotations

import math
from itertools import accumulate

from botclient.world.navigation import Link, Navigation, Way
from botclient.world.terrain import RUN_SPEED, Motion, Style, Terrain
from botclient.world.vector import ZERO, Vec3

_LOOKAHEAD = 192.0
_SKIPS = (5, 2, 1)  # how many points to try to leave out
_AT_POINT = 12.0
_LIFT_LINKS = 8


class Route:
    def __init__(self, start: int, links: list[Link], navigation: Navigation, leeway: float) -> None:
        self._links = links
        self._positions = [navigation.position(start), *(navigation.position(link.end) for link in links)]
        self._seconds = list(accumulate((link.seconds for link in reversed(links)), initial=0.0))[::-1]
        self._lifts = [index for index, link in enumerate(links) if link.way is Way.LIFT]
        self._at = 0  # the waypoint
        self._leeway = leeway  # within this distance the waypoint is trusted, even if the straight line is not free
        self._waiting_since_ms: int | None = None
        self.crouching = False

    @staticmethod
    def plan(position: Vec3, goal: int, terrain: Terrain, navigation: Navigation, swimming: bool) -> Route | None:
        """Return a route that starts at the nearest point within easy reach, or None if there is none."""
        tried: list[int] = []
        for point in navigation.points_near(position):
            if not _is_free(terrain, position, navigation.position(point), swimming):
                tried.append(point)
            elif (links := navigation.route(point, goal)) is None:
                return None
            else:
                route = Route(point, links, navigation, 0.0)
                route.advance(position, terrain, swimming)
                return route
        for point in sorted(tried, key=lambda point: not terrain.line_of_sight(position, navigation.position(point))):
            if (links := navigation.route(point, goal)) is not None:
                route = Route(point, links, navigation, math.dist(position, navigation.position(point)) + 16.0)
                route.crouching = terrain.can_walk(position, route.waypoint, crouch=True)
                return route
        return None

    @property
    def waypoint(self) -> Vec3:
        return self._positions[self._at]

    @property
    def ahead(self) -> Vec3:
        """A place a little past the waypoint, to look toward."""
        link = self.next_link
        if link is None:
            return self.waypoint
        further = self._links[self._at : self._at + 3]
        return next((step.aim for step in further if step.way > Way.SWIM), further[-1].aim)

    @property
    def path(self) -> tuple[Vec3, ...]:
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
        return self._seconds[self._at] + math.dist(position, self.waypoint) / RUN_SPEED

    def lift_ahead(self) -> Link | None:
        for index in self._lifts:
            if self._at <= index <= self._at + _LIFT_LINKS:
                on_foot = all(link.way <= Way.SWIM for link in self._links[self._at : index])
                return self._links[index] if on_foot else None
        return None

    def waiting_since(self, time_ms: int) -> int:
        if self._waiting_since_ms is None:
            self._waiting_since_ms = time_ms
        return self._waiting_since_ms

    def head_for(self, link: Link, position: Vec3) -> None:
        """Make the start of a link the waypoint, wherever its lift now is."""
        self._at = self._links.index(link)
        self._leeway = math.dist(position, self.waypoint) + 160.0

    def pass_link(self, link: Link) -> None:
        if link in self._links:
            self._at, self._leeway, self._waiting_since_ms = self._links.index(link) + 1, 0.0, None

    def is_open(self, link: Link, terrain: Terrain) -> bool:
        """Tell whether the door on the link out of the waypoint lets a player through now."""
        if link.way <= Way.SWIM:
            return _is_free(terrain, self.waypoint, link.aim, link.way is Way.SWIM, link.way is Way.CROUCH)
        style = Style.JUMP if link.way is Way.JUMP else Style.ARRIVE
        return terrain.rehearse(Motion(self.waypoint, ZERO, True), link.aim, style, link.arrival)

    def advance(self, position: Vec3, terrain: Terrain, swimming: bool) -> bool:
        """Move the waypoint on if possible. Returns False if the bot has lost the way to it."""
        at, positions = self._at, self._positions
        distance = math.dist(position, positions[at])
        if distance < _LOOKAHEAD:
            limit = at
            for step in self._links[at : at + _SKIPS[0]]:
                if step.way is not (Way.SWIM if swimming else Way.WALK):
                    break
                limit += 1
            tried = at
            for skip in _SKIPS:
                index = min(at + skip, limit)
                if index not in (at, tried) and _is_free(terrain, position, positions[index], swimming):
                    self._at, self._leeway, self.crouching = index, 0.0, False
                    return True
                tried = index
        link = self.next_link
        above = not swimming and math.dist(position[:2], positions[at][:2]) < _AT_POINT and distance < 2 * _AT_POINT
        if link and link.way <= Way.SWIM and (above or (link.way is not Way.WALK and distance < 2 * _AT_POINT)):
            if link.switch is None or self.is_open(link, terrain):
                self._at, self._leeway = at + 1, math.dist(position, link.aim) + 16.0
                self.crouching = link.way is Way.CROUCH
            return True
        return distance < max(self._leeway, _AT_POINT) or _is_free(
            terrain, position, positions[at], swimming, self.crouching
        )


def _is_free(terrain: Terrain, start: Vec3, end: Vec3, swimming: bool, crouch: bool = False) -> bool:
    return not terrain.trace_player(start, end).blocked if swimming else terrain.can_walk(start, end, crouch)
