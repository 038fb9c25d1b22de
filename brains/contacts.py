"""What a brain believes about each enemy: where it last was, and how dangerous it is."""

import math
from dataclasses import dataclass, replace

from botclient import Display, Kill, MapStarted, Pickup, Player, PlayerLeft, Sound, Vec3, World

_EVER_MS = Player(0).last_sensed_ms + 1


@dataclass(slots=True)
class Contact:
    player: Player
    position: Vec3
    time_ms: int
    velocity: Vec3
    weapons: set[str]
    """Those that it was noticed holding or taking in its present life."""


class Contacts:
    """Without `hearing`, only sightings count."""

    def __init__(self, hearing: bool) -> None:
        self._hearing = hearing
        self._observed_ms = _EVER_MS
        self.by_id: dict[int, Contact] = {}

    def observe(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, Sound):  # most are
                continue
            if isinstance(event, MapStarted):
                self.by_id.clear()
                self._observed_ms = _EVER_MS
            elif isinstance(event, (Kill, PlayerLeft)):
                self.by_id.pop(event.victim if isinstance(event, Kill) else event.player, None)
            elif isinstance(event, Pickup) and event.player in self.by_id and event.item in world.weapons:
                self.by_id[event.player].weapons.add(event.item)
        since_ms = self._observed_ms if self._hearing else math.inf
        for player in world.players_by_id.values():
            if player.visible or player.last_sensed_ms >= since_ms:
                known = self.by_id.get(player.id)
                if (player.visible or not known or player.last_sensed_ms > known.time_ms) and world.is_enemy(player):
                    self._note(player, known.weapons if known else set())
        self._observed_ms = world.time_ms
        if world.mode.has_teams:  # where an enemy can become a friend
            self.by_id = {number: each for number, each in self.by_id.items() if world.is_enemy(each.player)}

    def _note(self, player: Player, weapons: set[str]) -> None:
        if player.visible and player.weapon:
            weapons.add(player.weapon)
        self.by_id[player.id] = Contact(player, player.position, player.last_sensed_ms, player.velocity, weapons)

    def hear_of(self, world: World, sighting: Contact) -> None:
        """Take a team-mate's word for where an enemy is."""
        player, known = world.players_by_id.get(sighting.player.id), self.by_id.get(sighting.player.id)
        if player and player.alive and (not known or known.time_ms < sighting.time_ms):
            self.by_id[player.id] = replace(sighting, player=player, weapons=set(sighting.weapons))

    def show(self, world: World, display: Display) -> None:
        unseen = [contact for contact in self.by_id.values() if not contact.player.visible]
        arms = {contact.player.name: ", ".join(sorted(contact.weapons)) for contact in unseen if contact.weapons}
        display.values("Thought to carry", arms)
        if (chief := self.latest(world)) and not chief.player.visible:
            display.mark(chief.position, "main threat", radius=64)

    def latest(self, world: World, within_ms: float = math.inf) -> Contact | None:
        """Return the contact that matters most: a second of age weighs as much as a second of running."""
        here, now = world.me.position, world.time_ms
        chief, least = None, math.inf
        for contact in self.by_id.values():
            age_ms = now - contact.time_ms
            if (
                age_ms <= within_ms
                and age_ms < least
                and (cost := age_ms + 3 * math.dist(here, contact.position)) < least
            ):
                chief, least = contact, cost
        return chief
