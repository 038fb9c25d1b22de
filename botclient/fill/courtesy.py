"""Not camping a spawn: a person who has just come back to life is left alone, and no bot lies in wait."""

import random

from botclient.games.party import Party
from botclient.world.events import Kill, MapStarted, Sound, SoundKind
from botclient.world.intent import Intent
from botclient.world.navigation import TripStatus
from botclient.world.state import World
from botclient.world.things import Player
from botclient.world.vector import Vec3

GRACE_MS = 2000
"""For how long a new life is spared, unless the person fires first."""

_EARLIEST_RETURN_MS = 1700
_NEAR_THE_FLASH = 300.0
_LONGEST_STAND_MS = 1000


class Courtesy:
    """Amends one bot's intents."""

    def __init__(self, party: Party, rng: random.Random) -> None:
        self._party = party
        self._rng = rng
        self._spared_until_ms: dict[int, int] = {}
        self._unseen_since_death: set[int] = set()
        self._flash: Sound | None = None
        self._moved_ms = 0
        self._stroll: Vec3 | None = None

    def __call__(self, world: World, intent: Intent) -> None:
        self._observe(world)
        target = intent.aim
        if isinstance(target, Player) and world.time_ms < self._spared_until_ms.get(target.id, 0):
            intent.fire = False
        self._keep_moving(world, intent)

    def _observe(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, MapStarted):
                self._spared_until_ms.clear()
                self._flash = self._stroll = None
            elif isinstance(event, Sound) and event.kind is SoundKind.TELEPORT:
                self._flash = event
            elif isinstance(event, Kill) and self._is_person(world, event.victim):
                self._spared_until_ms[event.victim] = event.time_ms + _EARLIEST_RETURN_MS + GRACE_MS
                self._unseen_since_death.add(event.victim)
        for number in list(self._spared_until_ms):
            player = world.players_by_id.get(number)
            if player is None or (player.visible and player.firing):
                del self._spared_until_ms[number]
            elif player.visible and number in self._unseen_since_death:
                self._unseen_since_death.remove(number)
                self._allow_for_late_return(player)

    def _allow_for_late_return(self, player: Player) -> None:
        """A person may stay dead for a while. The flash of its return tells when the new life began."""
        if self._flash and self._flash.position.distance_to(player.position) < _NEAR_THE_FLASH:
            until_ms = self._flash.time_ms + GRACE_MS
            self._spared_until_ms[player.id] = max(self._spared_until_ms[player.id], until_ms)

    def _is_person(self, world: World, number: int) -> bool:
        return number in world.players_by_id and self._party.is_person(world.players_by_id[number])

    def _keep_moving(self, world: World, intent: Intent) -> None:
        is_idle = not (intent.goal or intent.move or intent.keys or intent.fire or isinstance(intent.aim, Player))
        if not (is_idle and world.me.alive and world.navigation) or world.time_ms < self._moved_ms:
            self._moved_ms, self._stroll = world.time_ms, None
        elif world.time_ms - self._moved_ms > _LONGEST_STAND_MS:
            if self._stroll is None or (world.trip and world.trip.status is not TripStatus.MOVING):
                self._stroll = world.navigation.position(world.navigation.random_point(self._rng))
            intent.goal = self._stroll
