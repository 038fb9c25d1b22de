"""A favourite range: far off with an instant weapon, or at arm's length."""

import math
import random

import numpy as np

from botclient import Character, Display, Intent, Item, ItemKind, Navigation, Player, Vec3, World
from brains.contacts import Contacts
from brains.destinations import is_worth_a_trip
from brains.game_time import is_recent
from brains.odds import effective_health
from brains.parts import Aiming
from brains.plans import Plan
from brains.sparring.habit import Habit, is_for_a_prize, is_hurt, must_restock
from brains.sparring.settings import SparringSettings

_SNIPER_DISTANCES = range(700, 1001, 50)
_RUSHER_DISTANCES = range(80, 161, 20)
_FULL_CORRECTION_DISTANCE = 150.0  # this far from its distance, it moves as much along the line of fire as across
_ROOM = 48.0  # game units; with less where it would go, it moves as usual
_CONTACT_MS = 4000
_RIFLE_ROLE = "railgun"
_USABLE_REACH_SHARE = 0.8
_RIFLE_FROM_DISTANCE = 650.0  # nearer than this, the sniper takes whatever suits
_PERCH_MS = 2000  # how long the sniper keeps to a place that it chose
_PERCH_DISTANCE_SHARE = 0.8
_PERCH_URGENCY = 0.8
_SAME_FLOOR_HEIGHT = 48.0
_CLOSE_ROLES = ("lightning", "shotgun", "plasma", "rocket", "chaingun", "nailgun")
_RUSHING_HEALTH = 100  # with what armour absorbs


class _RangeHabit(Habit):
    def __init__(self, distance: float, contacts: Contacts, character: Character) -> None:
        self._character = character
        self.distance = distance
        """The distance at which it fights, in game units."""
        self._contacts = contacts

    def fight(self, world: World, enemy: Player, plan: Plan, intent: Intent) -> None:
        """Go on across the line of fire, and along it toward the favourite distance; unless the plan is urgent."""
        if plan.urgency >= 1:
            return
        offset = enemy.position - world.me.position
        inward = offset.flat().unit()
        across = inward.left() * math.copysign(1.0, (intent.move or world.me.velocity).dot(inward.left()))
        weapon = world.weapons.get(world.me.weapon)
        wanted = min(self.distance, _USABLE_REACH_SHARE * weapon.reach) if weapon else self.distance
        closing = min(max((offset.length - wanted) / _FULL_CORRECTION_DISTANCE, -1.0), 1.0)
        move = (across + inward * closing).unit()
        if world.terrain.clearance(world.me.position, move, _ROOM) >= _ROOM:
            intent.move = move
            intent.reason = f"fighting {enemy.name}: {'closing in' if closing > 0 else 'backing off'} by habit"

    def show(self, world: World, display: Display) -> None:
        """Publish the distance."""
        display.values("Favourite range", {"distance": self.distance})

    def _comes_first(self, world: World, usual: Plan) -> bool:
        return usual.urgency >= 1 or must_restock(world, usual, self._character)


class Sniper(_RangeHabit):
    """Fetches the railgun, backs away from an enemy, and looks for it from afar."""

    def __init__(self, settings: SparringSettings, seed: str, contacts: Contacts, character: Character) -> None:
        drawn = random.Random(seed).choice(_SNIPER_DISTANCES)
        super().__init__(drawn if settings.distance is None else settings.distance, contacts, character)
        self._perch: Vec3 | None = None
        self._perch_chosen_ms: int | None = None

    def plan(self, world: World, navigation: Navigation, usual: Plan) -> Plan:
        """Go for a railgun if it has none; and with news of an enemy, to a far place that overlooks it."""
        if self._comes_first(world, usual) or is_for_a_prize(world, usual, self._character):
            return usual
        if railgun := _railgun_to_fetch(world, navigation):
            return Plan(railgun, f"fetching {railgun.name}, its favourite", usual.urgency)
        contact = self._contacts.latest(world, _CONTACT_MS)
        if contact is None:
            return usual
        if self._perch_chosen_ms is None or not is_recent(world, self._perch_chosen_ms, _PERCH_MS):
            self._perch = self._find_perch(world, navigation, contact.position)
            self._perch_chosen_ms = world.time_ms
        return Plan(self._perch, "keeping its distance", _PERCH_URGENCY) if self._perch else usual

    def favourite_weapon(self, world: World, aiming: Aiming) -> str | None:
        """Name the railgun, unless the enemy is close."""
        if aiming.distance < _RIFLE_FROM_DISTANCE:
            return None
        loaded = {weapon.role: name for name, weapon in world.weapons.items() if world.me.can_fire(name)}
        return loaded.get(_RIFLE_ROLE)

    def fight(self, world: World, enemy: Player, plan: Plan, intent: Intent) -> None:
        """Back away, if the weapon in hand is an instant one that does not scatter."""
        weapon = world.weapons.get(world.me.weapon)
        if weapon and weapon.is_hitscan and weapon.pellets == 1:
            super().fight(world, enemy, plan, intent)

    def _find_perch(self, world: World, navigation: Navigation, enemy_at: Vec3) -> Vec3 | None:
        is_far = np.linalg.norm(navigation.points - enemy_at, axis=1) >= _PERCH_DISTANCE_SHARE * self.distance
        fit = navigation.roamable & is_far & navigation.visible_from(navigation.nearest(enemy_at))
        seconds = np.where(fit, navigation.seconds_from(world.me.position), np.inf)
        return navigation.position(int(seconds.argmin())) if seconds.min() < np.inf else None


class Rusher(_RangeHabit):
    """While it is fit and has a weapon for close quarters, runs at every enemy that it sees or hears."""

    def __init__(self, settings: SparringSettings, seed: str, contacts: Contacts, character: Character) -> None:
        drawn = random.Random(seed).choice(_RUSHER_DISTANCES)
        super().__init__(drawn if settings.distance is None else settings.distance, contacts, character)

    def plan(self, world: World, navigation: Navigation, usual: Plan) -> Plan:
        """Go to where an enemy last was."""
        contact = self._contacts.latest(world, _CONTACT_MS)
        if contact is None or not _can_rush(world) or self._comes_first(world, usual):
            return usual
        if not contact.player.visible and is_for_a_prize(world, usual, self._character):
            return usual
        point = navigation.nearest(contact.position)
        place = navigation.position(point)
        if contact.player.visible or (navigation.roamable[point] and is_worth_a_trip(world, navigation, place)):
            return Plan(place, f"rushing {contact.player.name}")
        return usual

    def fight(self, world: World, enemy: Player, plan: Plan, intent: Intent) -> None:
        """Close in: straight on the same floor, and by the map to another."""
        if plan.urgency >= 1 or not _can_rush(world):
            return
        if abs(enemy.position.z - world.me.position.z) <= _SAME_FLOOR_HEIGHT:
            super().fight(world, enemy, plan, intent)
        elif world.navigation:
            intent.move = None


def _can_rush(world: World) -> bool:
    roles = (weapon.role for name, weapon in world.weapons.items() if world.me.can_fire(name))
    is_fit = not is_hurt(world) and effective_health(world.me.health, world.me.armor) >= _RUSHING_HEALTH
    return is_fit and any(role in _CLOSE_ROLES for role in roles)


def _railgun_to_fetch(world: World, navigation: Navigation) -> Item | None:
    railguns = [name for name, weapon in world.weapons.items() if weapon.role == _RIFLE_ROLE]
    if any(map(world.me.can_fire, railguns)):
        return None
    items = world.items.of_kind(ItemKind.WEAPON).available().where(lambda item: item.weapon in railguns)
    seconds = {item: navigation.travel_seconds(world.me.position, item.position) for item in items}
    reachable = [item for item in items if seconds[item] < np.inf]
    return min(reachable, key=lambda item: seconds[item], default=None)
