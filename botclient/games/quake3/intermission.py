"""Leaving it to the people to end the intermission.

The game moves on at once when all are ready, and otherwise ten seconds after the first is.
"""

from botclient.games.party import Party
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.observer import Observer
from protocol.quake3.fields import PLAYER, STATS

LONGEST_WAIT_MS = 60_000  # for people who have walked away


class Intermission:
    """Follows the pause between two matches on one map."""

    def __init__(self, observer: Observer, party: Party | None) -> None:
        self._observer = observer
        self._party = party
        self._since_ms: int | None = None

    @property
    def is_on(self) -> bool:
        return self._since_ms is not None

    def see(self) -> None:
        """Call it after each snapshot."""
        scene = self._observer.scene
        if not (scene and scene.myself.state and scene.myself.state[PLAYER["pm_type"]] == game.PM_INTERMISSION):
            self._since_ms = None
        elif self._since_ms is None:
            self._since_ms = self._observer.world.time_ms

    def keeps_us_waiting(self) -> bool:
        """Tell whether a person still reads the scores, so that we must not press to go on."""
        scene, world, party = self._observer.scene, self._observer.world, self._party
        if self._since_ms is None or scene is None or party is None or not party.waits_for_people:
            return False
        ready = scene.myself.state[STATS + self._observer.rules.ruleset.stats.ready_players] & 0xFFFF
        is_anyone_reading = any(party.is_person(player) and not ready >> player.id & 1 for player in world.players)
        return is_anyone_reading and world.time_ms - self._since_ms < LONGEST_WAIT_MS
