"""Leaving it to the people to end the intermission.

The game moves on at once when all are ready, and otherwise ten seconds after the first is.
"""

import re

from botclient.games.party import Party
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.observer import Observer
from botclient.world.things import NEVER
from protocol.quake3.fields import PLAYER, STATS

LONGEST_WAIT_MS = 60_000  # for people who have walked away

_CS_MATCH_OVER = 22
_LIMIT_HIT = re.compile(r"Timelimit hit\.\n|(?!.* renamed to ).* hit the \w+limit\.\n")
_NOTICE_MS = 2000  # the game announces the end a second ahead


class Intermission:
    """Follows the pause between two matches on one map."""

    def __init__(self, observer: Observer, party: Party | None) -> None:
        self._observer = observer
        self._party = party
        self._since_ms: int | None = None
        self._announced_ms = NEVER

    @property
    def is_on(self) -> bool:
        return self._since_ms is not None

    def read_configstring(self, number: int, value: str) -> None:
        if number == _CS_MATCH_OVER and value == "1":
            self._announced_ms = self._observer.world.time_ms

    def read_command(self, words: list[str]) -> None:
        """After a restart of the map the configstring is still set, and only this tells."""
        if words[0] == "print" and _LIMIT_HIT.fullmatch(words[-1]):
            self._announced_ms = self._observer.world.time_ms

    def see(self) -> None:
        """Call it after each snapshot."""
        scene = self._observer.scene
        if not (scene and scene.myself.state and scene.myself.state[PLAYER["pm_type"]] == game.PM_INTERMISSION):
            self._since_ms = None
        elif self._since_ms is None:
            self._since_ms = self._observer.world.time_ms

    def keeps_us_waiting(self) -> bool:
        """Tell whether to keep off the buttons. A shot that is on its way as the match ends would count as a press."""
        scene, world, party = self._observer.scene, self._observer.world, self._party
        if scene is None or party is None or not party.waits_for_people:
            return False
        if self._since_ms is None:
            return 0 <= world.time_ms - self._announced_ms < _NOTICE_MS
        ready = scene.myself.state[STATS + self._observer.rules.ruleset.stats.ready_players] & 0xFFFF
        is_anyone_reading = any(party.is_person(player) and not ready >> player.id & 1 for player in world.players)
        return is_anyone_reading and world.time_ms - self._since_ms < LONGEST_WAIT_MS
