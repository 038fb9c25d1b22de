"""Reading how a server lets players move, and fitting a bot's terrain and nav graph to that."""

import asyncio
import statistics
from collections.abc import Mapping

import numpy as np

from botclient.errors import GameDataError
from botclient.games.library import Progress
from botclient.games.quake3.maps.adapted_graphs import adapted_graph
from botclient.games.quake3.maps.conditions import Conditions, Slicing
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.level import Level
from botclient.games.quake3.maps.terrain import MapTerrain
from botclient.games.quake3.myself import State
from botclient.logs import log
from botclient.navigation.navigator import Navigator
from botclient.world.state import World
from botclient.world.terrain import SPEED_POWERUPS
from protocol.quake3.fields import ENTITY, PLAYER
from protocol.quake3.message_kernel import Words
from protocol.quake3.text import to_int

MAX_GRAPH_CHANGES = 8  # on one map
STEADY_MS = 3000
"""How long a change must last before the graph follows it. Some mods slow a player down for a moment."""

_SHORTEST_SLICE_MS, _LONGEST_SLICE_MS = 8, 33
_ET_PUSH_TRIGGER = 8
_NO_STRAFING_FLAG = 128  # of `dmflags`
_SAME_GRAVITY_SHARE = 0.01
_LEAST_GRAVITY, _MOST_GRAVITY = 1, 32_767  # what a player state can hold


def read_slicing(system_info: Mapping[str, str]) -> Slicing:
    """Return how a server runs commands. A game without `pmove_float` always rounds."""
    slice_ms = min(max(to_int(system_info.get("pmove_msec")), _SHORTEST_SLICE_MS), _LONGEST_SLICE_MS)
    is_fixed = to_int(system_info.get("pmove_fixed"))
    return Slicing(slice_ms if is_fixed else 0, rounds_velocity=not to_int(system_info.get("pmove_float")))


def read_pad_gravity(geometry: Geometry, baselines: Words) -> float:
    """Return the gravity that the server has aimed the jump pads for, going by the velocities that it sends."""
    own_gravity = geometry.conditions.pad_gravity
    triggers = geometry.triggers.values()
    own_speeds = {each.model: each.velocity.z for each in triggers if each.velocity and each.is_aimed}
    pads = baselines[baselines[:, ENTITY["eType"]] == _ET_PUSH_TRIGGER]
    models = pads[:, ENTITY["modelindex"]].tolist()
    upward_speeds = pads.view(np.float32)[:, ENTITY["origin2[2]"]].tolist()
    gravities = []
    for model, upward_speed in zip(models, upward_speeds, strict=True):
        if model in own_speeds:
            gravities.append(own_gravity * (upward_speed / own_speeds[model]) ** 2)
    possible = [gravity for gravity in gravities if _LEAST_GRAVITY <= gravity <= _MOST_GRAVITY]
    gravity = statistics.median(possible or [own_gravity])
    if abs(gravity - own_gravity) <= _SAME_GRAVITY_SHARE * own_gravity:
        return own_gravity
    return float(round(gravity))


class MovementSettings:
    """Keeps `world.terrain` and `world.navigation` right for the server's settings, on one map."""

    def __init__(self, world: World, level: Level, terrain: MapTerrain, baselines: Words) -> None:
        self._world = world
        self._level = level
        self._terrain = terrain
        self._graph_conditions = level.geometry.conditions
        self._conditions = self._graph_conditions._replace(pad_gravity=read_pad_gravity(level.geometry, baselines))
        self._steady_at_ms: int | None = None  # None until a player state has told the speed and the gravity
        self._fitted_conditions: Conditions | None = None  # the last that the graph was found to suit
        self._graph_changes = 0
        terrain.adopt(self._conditions)

    @property
    def needs_new_graph(self) -> bool:
        """Whether `fit_graph` has work to do."""
        if self._steady_at_ms is None or self._world.time_ms < self._steady_at_ms:
            return False
        if self._conditions is not self._fitted_conditions and self._wanted_for_graph() == self._graph_conditions:
            self._fitted_conditions = self._conditions
        return self._conditions is not self._fitted_conditions and self._graph_changes < MAX_GRAPH_CHANGES

    def read_system_info(self, system_info: Mapping[str, str]) -> None:
        """Take the slicing from the server's system info."""
        self._conditions = self._conditions._replace(slicing=read_slicing(system_info))
        self._terrain.adopt(self._conditions)

    def read_server_info(self, server_info: Mapping[str, str]) -> None:
        """Take from the server info whether strafing gains speed."""
        self._terrain.allows_strafing = not to_int(server_info.get("dmflags")) & _NO_STRAFING_FLAG

    def read_state(self, state: State) -> None:
        """Take the speed and the gravity from our player state, unless they are not those of a plain player."""
        world, speed, gravity = self._world, state[PLAYER["speed"]], state[PLAYER["gravity"]]
        is_first = self._steady_at_ms is None
        if not is_first and speed == self._conditions.speed and gravity == self._conditions.gravity:
            return
        if world.me.alive and min(speed, gravity) > 0 and not world.me.powerups & SPEED_POWERUPS:
            self._steady_at_ms = world.time_ms + (0 if is_first else STEADY_MS)
            self._conditions = self._conditions._replace(speed=float(speed), gravity=float(gravity))

    async def fit_graph(self, progress: Progress | None) -> None:
        """Give the world the graph for the present settings. Building one takes seconds, for which the bot stands."""
        conditions = self._graph_conditions = self._wanted_for_graph()
        self._graph_changes += 1
        try:
            graph = await asyncio.to_thread(adapted_graph, self._level, conditions, progress)
        except GameDataError as error:
            log.warning("routes do not suit this server's speed and gravity", cause=str(error))
            return
        self._world.navigation = Navigator(graph, self._level.terrain().line_of_sight)
        self._world.trip = None

    def _wanted_for_graph(self) -> Conditions:
        if self._conditions.slicing.slice_ms:
            return self._conditions
        return self._conditions._replace(slicing=Slicing())  # rounding once a command changes no route
