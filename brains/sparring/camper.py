"""A favourite spot."""

import random

import numpy as np

from botclient import Character, Display, Item, ItemKind, Navigation, Vec3, World
from brains.destinations import draw_place
from brains.game_time import map_started
from brains.plans import Plan
from brains.sparring.habit import Habit, is_for_a_prize, must_restock
from brains.sparring.landmarks import landmarks
from brains.sparring.settings import SparringSettings

_FROM_LANDMARK_S = 1.2  # the spot is at most this far from an item worth guarding
_REACH_S = 2.0  # it fetches items that are this near to the spot
_POST_DISTANCE = 200.0  # from the spot to the second post: far enough not to count as standing still
_AT_POST_MS = 4000
_LEAST_URGENCY = 0.3
_ENOUGH_ARMOR = 50  # points; with less, it leaves its spot for a big item


class Camper(Habit):
    """Stocks up, and returns to one spot beside a big item. There it paces between two posts, and chases nobody."""

    def __init__(self, settings: SparringSettings, seed: str, character: Character) -> None:
        self._character = character
        self._given = settings.spot
        self._seed = seed
        self.posts: list[Vec3] = []
        """The spot, and a place close by. Empty until the map is known."""

    def observe(self, world: World) -> None:
        """Choose the spot on each new map."""
        if map_started(world):
            self.posts = []
        if not self.posts and world.navigation and world.navigation.roamable.any():
            spot = self._choose_spot(world, world.navigation)
            self.posts = [spot, _second_post(world.navigation, spot)]

    def plan(self, world: World, navigation: Navigation, usual: Plan) -> Plan:
        """Go to the spot, unless an item is needed or lies beside it."""
        if not self.posts or must_restock(world, usual, self._character):
            return usual
        if world.me.armor < _ENOUGH_ARMOR and is_for_a_prize(world, usual, self._character):
            return usual
        if isinstance(usual.goal, Item) and navigation.travel_seconds(self.posts[0], usual.goal.position) <= _REACH_S:
            return usual
        post = self.posts[world.time_ms // _AT_POST_MS % len(self.posts)]
        return usual if navigation.is_taboo(post) else Plan(post, "camping", max(usual.urgency, _LEAST_URGENCY))

    def show(self, world: World, display: Display) -> None:
        """Mark the spot."""
        if self.posts:
            display.mark(self.posts[0], "favourite spot", radius=_POST_DISTANCE)

    def _choose_spot(self, world: World, navigation: Navigation) -> Vec3:
        if self._given:
            distances = np.linalg.norm(navigation.points - self._given, axis=1)
            return navigation.position(int(np.where(navigation.roamable, distances, np.inf).argmin()))
        rng = random.Random(f"{self._seed}/{world.map_name.lower()}")
        items = landmarks(world, navigation)
        rng.shuffle(items)
        items.sort(key=lambda item: item.kind is ItemKind.WEAPON)  # a weapon is of no more use once it is taken
        for item in items:
            near = np.flatnonzero(navigation.roamable & (navigation.seconds_to(item.position) <= _FROM_LANDMARK_S))
            if len(near):
                return navigation.position(int(rng.choice(near.tolist())))
        return draw_place(navigation, rng)


def _second_post(navigation: Navigation, spot: Vec3) -> Vec3:
    """Return the place at least `_POST_DISTANCE` from the spot that is quickest to go to and come back from."""
    is_apart = np.linalg.norm(navigation.points - spot, axis=1) >= _POST_DISTANCE
    there_and_back_s = navigation.seconds_from(spot) + navigation.seconds_to(spot)
    seconds = np.where(navigation.roamable & is_apart, there_and_back_s, np.inf)
    return navigation.position(int(seconds.argmin())) if seconds.min() < np.inf else spot
