"""Domination points, as places to hold."""

from dataclasses import replace

from botclient.games.unreal import units
from botclient.games.unreal.roster import TEAMS, clean_name
from botclient.world.mode import Mode
from botclient.world.objectives import Objective, ObjectiveKind
from botclient.world.state import World
from botclient.world.things import Team
from protocol.gamebots import exports
from protocol.gamebots.stream import Handshake

_DOUBLE_HOLD_MS = 10_000  # the game's default


class DominationWatcher:
    """Keeps `world.known_objectives` current for one map. Every player is shown who holds each point."""

    def __init__(self, world: World, handshake: Handshake) -> None:
        self._world = world
        self._places: dict[str, Objective] = {}
        hold_ms = _DOUBLE_HOLD_MS if world.mode is Mode.DOUBLE_DOMINATION else 0
        for point in handshake.nav_points.values():
            if point.dom_point and point.location and world.mode in (Mode.DOMINATION, Mode.DOUBLE_DOMINATION):
                name, position = clean_name(point.id.rpartition(".")[2]), units.origin(point.location)
                team = _holder(point, Team.FREE)
                self._places[point.id] = Objective(name, ObjectiveKind.HOLD, position, team=team, hold_ms=hold_ms)
        world.known_objectives = tuple(self._places.values())

    def see(self, point: exports.NavPoint) -> None:
        """Take what a message says of a nav point, if it is a place to hold."""
        place = self._places.get(point.id)
        if place is None:
            return
        team = _holder(point, place.team)
        if team is not place.team:
            self._places[point.id] = replace(place, team=team, taken_ms=self._world.time_ms)
        self._world.known_objectives = tuple(self._places.values())


def _holder(point: exports.NavPoint, if_untold: Team) -> Team:
    return if_untold if point.dom_point_controller is None else TEAMS.get(point.dom_point_controller, Team.FREE)
