"""What a brain believes about each enemy: where it last was, and how dangerous it is."""

import math
from dataclasses import dataclass, replace
from operator import attrgetter

from botclient import Display, Kill, MapStarted, Pickup, Player, PlayerLeft, Sound, Vec3, World

_MS_PER_UNIT = 3  # about what a running player takes
_MARK_RADIUS = 64
_is_visible = attrgetter("visible")


@dataclass(slots=True)
class Contact:
    """The latest news of one enemy."""

    player: Player
    """Who it is."""
    position: Vec3
    """Where it was, in game units."""
    time_ms: int
    """The game time at which it was there."""
    velocity: Vec3
    """In game units a second."""
    weapons: set[str]
    """Those that it was noticed holding or taking in its present life."""


def enemies_in_view(world: World) -> list[Player]:
    """Return the visible enemies, the nearest first. Several parts ask in each step, so it makes no `Selection`."""
    enemies = list(filter(world.is_enemy, filter(_is_visible, world.players_by_id.values())))
    if len(enemies) > 1:
        here = world.me.position
        enemies.sort(key=lambda enemy: math.dist(here, enemy.position))
    return enemies


class Contacts:
    """Keeps the latest news of each living enemy. Without `hearing`, only sightings count."""

    def __init__(self, hearing: bool) -> None:
        self.hearing = hearing
        """Whether sounds count."""
        self._observed_ms = -math.inf
        self.by_id: dict[int, Contact] = {}
        """By the enemy's player id."""

    def observe(self, world: World) -> None:
        """Take in what was seen and heard since the last step."""
        self._note_events(world)
        observed_ms = self._observed_ms
        for player in world.players_by_id.values():
            is_news = player.visible or (player.last_sensed_ms >= observed_ms and self._was_just_heard(player))
            if is_news and world.is_enemy(player):
                self._note(player)
        self._observed_ms = world.time_ms
        if world.mode.has_teams:  # where an enemy can become a friend
            self.by_id = {number: each for number, each in self.by_id.items() if world.is_enemy(each.player)}

    def hear_of(self, world: World, sighting: Contact) -> None:
        """Take a team-mate's word for where an enemy is."""
        player = world.players_by_id.get(sighting.player.id)
        if player is None or not player.alive:
            return
        known = self.by_id.get(player.id)
        if known is None or known.time_ms < sighting.time_ms:
            self.by_id[player.id] = replace(sighting, player=player, weapons=set(sighting.weapons))

    def latest(self, world: World, within_ms: float = math.inf) -> Contact | None:
        """Return the main threat among the contacts of at most this age: a second of age counts as one of running."""
        here, now = world.me.position, world.time_ms
        main_threat, least_ms = None, math.inf
        for contact in self.by_id.values():
            age_ms = now - contact.time_ms
            if age_ms > within_ms or age_ms >= least_ms:
                continue
            remoteness_ms = age_ms + _MS_PER_UNIT * math.dist(here, contact.position)
            if remoteness_ms < least_ms:
                main_threat, least_ms = contact, remoteness_ms
        return main_threat

    def show(self, world: World, display: Display) -> None:
        """Publish what is believed of the enemies that are out of view."""
        unseen = [contact for contact in self.by_id.values() if not contact.player.visible]
        arms = {contact.player.name: ", ".join(sorted(contact.weapons)) for contact in unseen if contact.weapons}
        display.values("Thought to carry", arms)
        main_threat = self.latest(world)
        if main_threat and not main_threat.player.visible:
            display.mark(main_threat.position, "main threat", radius=_MARK_RADIUS)

    def _note_events(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, Sound):  # most are
                continue
            if isinstance(event, MapStarted):
                self.by_id.clear()
                self._observed_ms = -math.inf
            elif isinstance(event, Kill):
                self.by_id.pop(event.victim, None)
            elif isinstance(event, PlayerLeft):
                self.by_id.pop(event.player, None)
            elif isinstance(event, Pickup) and event.player in self.by_id and event.item in world.weapons:
                self.by_id[event.player].weapons.add(event.item)

    def _was_just_heard(self, player: Player) -> bool:
        if not self.hearing or not player.located:
            return False
        known = self.by_id.get(player.id)
        return known is None or player.last_sensed_ms > known.time_ms

    def _note(self, player: Player) -> None:
        known = self.by_id.get(player.id)
        weapons = known.weapons if known else set()
        if player.visible and player.weapon:
            weapons.add(player.weapon)
        self.by_id[player.id] = Contact(player, player.position, player.last_sensed_ms, player.velocity, weapons)
