"""Where each stance takes a bot: at the enemy, to a team-mate's side, or on its own way for items."""

import math

import numpy as np

from botclient import Character, Navigation, Vec3, World
from brains.contacts import Contact, Contacts
from brains.destinations import is_on_the_way
from brains.game_time import is_recent
from brains.plans import Plan, Stance
from brains.teams.radio import Radio

FIGHT_MS = 3000
"""With no news of an enemy for this long, a fight is over."""

_RETHINK_MS = 400
_DETOUR_S_PER_WORTH = 0.01  # for each point of `item_worth`
_BESIDE_MATE_S = 1.5
_COVERING_DISTANCE = 450.0  # from the enemy
_DISTANCE_PER_S = 200.0  # this much too near the enemy is as bad as a second more on the way


class StancePlanner:
    """Overrules the wayfinder with what a stance asks for."""

    def __init__(self, character: Character, contacts: Contacts, radio: Radio) -> None:
        self._character = character
        self._contacts = contacts
        self._radio = radio
        self._stance: Stance | None = None
        self._duty: Plan | None = None
        self._planned_ms = 0

    def plan(self, world: World, stance: Stance | None, own: Plan) -> Plan:
        """Return the stance's plan, or the wayfinder's own if the stance has none or that is an item on the way."""
        navigation = world.navigation
        if navigation is None or world.flags or world.known_objectives:  # then a bot's role says where it goes
            return own
        if stance is not self._stance or not is_recent(world, self._planned_ms, _RETHINK_MS):
            self._stance, self._planned_ms = stance, world.time_ms
            self._duty = self._choose(world, navigation, stance)
            if self._duty and is_on_the_way(world, navigation, own, self._duty, self._character, _DETOUR_S_PER_WORTH):
                self._duty = None
        return self._duty or own

    def _choose(self, world: World, navigation: Navigation, stance: Stance | None) -> Plan | None:
        if stance is Stance.RUSH:
            return self._rush(world, navigation)
        if stance is Stance.RANGE:
            return self._cover(world, navigation)
        return None

    def _rush(self, world: World, navigation: Navigation) -> Plan | None:
        contact = self._contacts.latest(world, FIGHT_MS)
        if contact is None:
            return None
        return _go_to(world, navigation, navigation.nearest(contact.position), f"rushing {contact.player.name}")

    def _cover(self, world: World, navigation: Navigation) -> Plan | None:
        """Stand and fight; or get a distant shot at a team-mate's enemy; or else keep near a team-mate."""
        here = world.me.position
        if world.enemies.visible():
            return _go_to(world, navigation, navigation.nearest(here), "holding ground")
        if enemy := min(self._radio.sightings(), key=lambda each: here.distance_to(each.position), default=None):
            point = _firing_point(navigation, here, enemy)
            return _go_to(world, navigation, point, f"giving cover against {enemy.player.name}")
        places = self._radio.places_of_mates(world)
        mate = min(places, key=lambda each: here.distance_to(places[each]), default=None)
        if mate is None or navigation.travel_seconds(here, places[mate]) < _BESIDE_MATE_S:
            return None
        return _go_to(world, navigation, navigation.nearest(places[mate]), f"joining {world.name_of(mate)}")


def _go_to(world: World, navigation: Navigation, point: int, reason: str) -> Plan | None:
    place = navigation.position(point)
    if navigation.travel_seconds(world.me.position, place) == math.inf:
        return None
    return Plan(place, reason)


def _firing_point(navigation: Navigation, here: Vec3, enemy: Contact) -> int:
    """Return a point that sees the enemy, is quick to reach, and is not too near it."""
    sees_enemy = navigation.roamable & navigation.visible_from(navigation.nearest(enemy.position))
    if not sees_enemy.any():
        return navigation.nearest(enemy.position)
    points = np.flatnonzero(sees_enemy)
    distances = np.linalg.norm(navigation.points[points] - enemy.position, axis=1)
    too_near = np.maximum(0.0, _COVERING_DISTANCE - distances)
    return int(points[np.argmin(navigation.seconds_from(here)[points] + too_near / _DISTANCE_PER_S)])
