"""The flags. Every player is told each flag's state and who took it; where it is must be seen."""

import re
from collections.abc import Mapping

from botclient.games.quake3.numbering import CS_FLAG_STATES
from botclient.text import plain
from botclient.world.events import FlagAction, FlagEvent
from botclient.world.mode import Mode
from botclient.world.objectives import BOTH_TEAMS
from botclient.world.state import World
from botclient.world.things import Flag, FlagState, Player, Team
from botclient.world.vector import ZERO

_TWO_FLAG_STATES = {"0": FlagState.HOME, "1": FlagState.CARRIED, "2": FlagState.DROPPED}
_ONE_FLAG_STATES = {"0": FlagState.HOME, "2": FlagState.CARRIED, "3": FlagState.CARRIED, "4": FlagState.DROPPED}
_OWNERS = {Mode.CTF: BOTH_TEAMS, Mode.CTF_ELIMINATION: BOTH_TEAMS, Mode.ONE_FLAG: (Team.FREE,)}
_ANNOUNCEMENT = re.compile(r"(.*) (got|captured|returned) the (?:(red|blue) )?flag!", re.IGNORECASE)


class FlagWatcher:
    """Keeps `world.flags` current for one map."""

    def __init__(self, world: World, everyone: Mapping[int, Player]) -> None:
        self._world = world
        self._everyone = everyone
        self._announced: dict[Team, tuple[str, int | None]] = {}
        homes = {item.name: item.position for item in world.items_by_id.values() if not item.dropped}
        self._owners = _OWNERS.get(world.mode, ())
        self._states = _ONE_FLAG_STATES if world.mode is Mode.ONE_FLAG else _TWO_FLAG_STATES
        world.flags = {}
        for team in self._owners:
            if home := homes.get(Flag(team, ZERO).name):
                world.flags[team] = Flag(team, home, position=home)

    def read_command(self, words: list[str]) -> None:
        if words[0] == "print" and len(words) > 1 and (found := _ANNOUNCEMENT.fullmatch(plain(words[1]))):
            player = next((each.id for each in self._everyone.values() if each.name == found[1].strip()), None)
            self._announced[Team((found[3] or Team.FREE).lower())] = found[2].lower(), player

    def read_configstring(self, number: int, value: str) -> None:
        if number == CS_FLAG_STATES:
            for team, digit in zip(self._owners, value, strict=False):
                if team in self._world.flags and digit in self._states:
                    self._change(self._world.flags[team], self._states[digit])

    def locate(self) -> None:
        world = self._world
        for flag in world.flags.values():
            name = flag.name
            if flag.state is FlagState.DROPPED:
                for item in world.items_by_id.values():
                    if item.dropped and item.name == name:
                        flag.position = item.position
            elif flag.state is FlagState.CARRIED and name in world.me.powerups:
                flag.carrier, flag.position = world.me.id, world.me.position
            elif flag.state is FlagState.CARRIED:
                for player in world.players_by_id.values():
                    carries_it = player.id == flag.carrier or name in player.powerups
                    if carries_it and player.last_sensed_ms == world.time_ms:
                        flag.carrier, flag.position = player.id, player.position

    def _change(self, flag: Flag, state: FlagState) -> None:
        if state is flag.state:
            return
        verb, player = self._announced.pop(flag.team, ("", None))
        if state is FlagState.HOME:
            action = FlagAction.CAPTURED if verb == "captured" else FlagAction.RETURNED
            flag.position = flag.home
        elif state is FlagState.DROPPED:
            action, player = FlagAction.DROPPED, flag.carrier
        else:
            action = FlagAction.TAKEN
        flag.state = state
        flag.carrier = player if state is FlagState.CARRIED else None
        self._world.events.append(FlagEvent(self._world.time_ms, flag.team, action, player))
