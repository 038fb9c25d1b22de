"""Map control: every item, and the hunt, compete by worth for the time that they take."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from botclient import Item, ItemKind, Kill, MapStarted, Navigation, Pickup, Spawned, TripStatus, Vec3, World, item_worth
from brains.contacts import Contact
from brains.navigation.odds import odds_against
from brains.navigation.places import draw_hotspot, draw_place, find_cover
from brains.parts import Plan, Stance, Wayfinder

_REPLAN_MS = 400
_BIG_ITEM = 50  # health or armour from this amount up is worth taking from the enemy
_SECOND_STOP_SHARE = 0.7
_SHORTLIST = 6
_DANGER_MS = 3000
_STANCE_CONFIDENCE: dict[Stance | None, float] = {Stance.RUSH: 2.0, Stance.RESTOCK: 0.0}
_NO_MAP = Plan(None, "there is no map to go by")


class ControlWayfinder(Wayfinder):
    def setup(self) -> None:
        self._plan = _NO_MAP
        self._planned_ms: int | None = None
        self._search: tuple[Vec3, str] | None = None
        self._searched_contact_ms: int | None = None
        self._rival: int | None = None

    def observe(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, (Spawned, MapStarted)):
                self._plan, self._search, self._planned_ms = _NO_MAP, None, None
            elif isinstance(event, (Kill, Pickup)) and self._cannot_wait(world, event):
                self._planned_ms = None

    def _cannot_wait(self, world: World, news: Kill | Pickup) -> bool:
        """In a crowd there is news in every step, and most of it can wait for the next plan."""
        concerned = (None, world.me.id, self._rival)
        if isinstance(news, Kill):
            return news.victim in concerned or news.killer == world.me.id
        return news.player in concerned or news.position == self._plan.place

    def plan(self, world: World) -> Plan:
        navigation, trip = world.navigation, world.trip
        if navigation is None:
            return _NO_MAP
        if trip and trip.goal == self._plan.place and trip.status is not TripStatus.MOVING:
            self._note_arrival(world, navigation)
        if self._planned_ms is None or not 0 <= world.time_ms - self._planned_ms < _REPLAN_MS:
            self._plan, self._planned_ms = self._choose(world, navigation), world.time_ms
        return self._plan

    def _note_arrival(self, world: World, navigation: Navigation) -> None:
        goal = self._plan.goal
        if not isinstance(goal, Item):
            contact = self.contacts.latest(world)
            self._search = self._planned_ms = None
            self._searched_contact_ms = contact.time_ms if contact else None
        elif goal.available and world.time_ms > goal.returns_at_ms + 500:  # we stand on it, and it does nothing for us
            navigation.make_taboo(goal.position, 3000)

    def _choose(self, world: World, navigation: Navigation) -> Plan:
        settings = self.settings.control
        contact = self.contacts.latest(world)
        self._rival = contact.player.id if contact else None
        needed_odds = settings.even_odds * 2 ** (1 - 2 * self.character.aggression)
        confidence = odds_against(world, contact) / needed_odds if settings.judge_odds else 1.0
        if contact and world.time_ms - contact.time_ms < _DANGER_MS:
            confidence = _STANCE_CONFIDENCE.get(self.directive.stance, confidence)
        danger = contact if contact and confidence < 1 and world.time_ms - contact.time_ms < _DANGER_MS else None

        merit, item = max(self._rate_items(world, navigation, danger), key=lambda pair: pair[0], default=(0.0, None))
        if settings.hunting and confidence >= 1:
            place, reason = self._hunt(world, navigation, contact)
            seconds = navigation.travel_seconds(world.me.position, place)
            if settings.hunt_worth * min(confidence, 2.0) / (min(seconds, 3.0) + settings.time_offset_s) > merit:
                return Plan(place, reason)
        if item and merit > 0:
            urgency = 1.0 if danger else min(1.0, merit / 50)
            return Plan(item, f"{'fetching' if item.available else 'timing'} {item.name}", urgency)
        if danger and (cover := find_cover(world, navigation, danger.position)):
            return Plan(cover, "retreating to cover", 1.0)
        return Plan(*self._patrol(world, navigation))

    def _rate_items(self, world: World, navigation: Navigation, danger: Contact | None) -> Iterator[tuple[float, Item]]:
        """Yield the worth a second of the most promising items, each with the best one to take after it."""
        settings, here = self.settings.control, world.me.position
        offers = []
        worths: dict[tuple[str, int], float] = {}
        for item in world.items_by_id.values():
            if (worth := worths.get((item.name, item.amount))) is None:
                worth = worths[item.name, item.amount] = self._worth(world, item)
            if worth:
                seconds = self._seconds_to_take(world, item, navigation.travel_seconds(here, item.position))
                if seconds < math.inf:
                    offers.append((item, worth, seconds))
        if danger:
            enemy_point = navigation.nearest(danger.position)
            exposed = navigation.visible_from(enemy_point)
            offers = [
                (item, worth * self._safety(navigation, item, seconds, enemy_point, exposed), seconds)
                for item, worth, seconds in offers
            ]
        offers.sort(key=lambda offer: -offer[1] / (offer[2] + settings.time_offset_s))
        shortlist = offers[:_SHORTLIST]
        best = 0.0
        for item, worth, seconds in shortlist:
            merit = worth / (seconds + settings.time_offset_s)
            commitment = settings.commitment if item is self._plan.goal else 1.0
            for second, second_worth, _ in shortlist:
                both_worth = worth + _SECOND_STOP_SHARE * second_worth
                if commitment * both_worth <= best * (seconds + settings.time_offset_s):
                    continue  # even with no way to go between them, these two would not win
                if second.name != item.name or (second is not item and item.amount < _BIG_ITEM and not item.weapon):
                    both_s = self._seconds_to_take(
                        world, second, seconds + navigation.travel_seconds(item.position, second.position)
                    )
                    merit = max(merit, both_worth / (both_s + settings.time_offset_s))
            best = max(best, merit * commitment)
            yield merit * commitment, item

    def _worth(self, world: World, item: Item) -> float:
        worth = item_worth(world, item, self.character)
        is_big = item.amount >= _BIG_ITEM and (item.kind is ItemKind.ARMOR or item.exceeds_max)
        return worth + self.settings.control.denial * item.amount * (
            is_big and worth > 0 and self.settings.control.timing
        )

    def _seconds_to_take(self, world: World, item: Item, travel_s: float) -> float:
        if item.available:
            return travel_s
        settings, due_s = self.settings.control, (item.returns_at_ms - world.time_ms) / 1000
        patience_s = settings.longest_wait_s if item.timed else 0.0
        return max(travel_s, due_s) if settings.timing and due_s <= travel_s + patience_s else math.inf

    def _safety(
        self, navigation: Navigation, item: Item, our_seconds: float, enemy_point: int, exposed: NDArray[np.bool_]
    ) -> float:
        """Return from 0 to 1: is the item ours to reach first, and out of the enemy's sight?"""
        head_start_s = navigation.seconds_to(item.position).item(enemy_point) - our_seconds
        if exposed[navigation.nearest(item.position)]:
            head_start_s -= self.settings.control.exposure_s / 2
        return 0.15 + 0.85 / (1 + math.exp(-2 * min(max(head_start_s, -5.0), 5.0)))

    def _hunt(self, world: World, navigation: Navigation, contact: Contact | None) -> tuple[Vec3, str]:
        is_fresh = contact and world.time_ms - contact.time_ms < self.settings.control.contact_ms
        if contact and is_fresh and contact.time_ms != self._searched_contact_ms:
            point = navigation.nearest(contact.position)
            if navigation.roamable[point] and not navigation.is_taboo(navigation.position(point)):
                return navigation.position(point), f"hunting {contact.player.name}"
        return self._patrol(world, navigation)

    def _patrol(self, world: World, navigation: Navigation) -> tuple[Vec3, str]:
        if self._search is None or navigation.is_taboo(self._search[0]):
            drawn = None
            if self.settings.control.hotspots:
                drawn = draw_hotspot(world, navigation, self.memory, self.settings.hotspots, self.rng)
            self._search = (
                (drawn[0], f"searching at {drawn[1]}") if drawn else (draw_place(navigation, self.rng), "searching")
            )
        return self._search
