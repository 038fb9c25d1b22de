"""Choosing places to go to, and telling when a trip to one is over."""

import math
import random

import numpy as np

from botclient import Character, Item, Navigation, TripStatus, Vec3, World, item_worth
from brains.plans import Plan

USELESS_ITEM_TABOO_MS = 3000
"""How long an item is left alone after standing on it did nothing for us."""

_NEAR_ENOUGH_S = 1.0  # a place this close is no trip
_NEAREST_COVER_S = 0.7
_HEAD_START_S = 0.3  # over the enemy, on the way to cover
_ENEMY_TIME_WEIGHT = 0.4  # a second more for the enemy is worth this much of ours...
_ENEMY_FAR_ENOUGH_S = 5.0  # ...up to this
_EXPOSURE_COST_S = 2.0  # of a point that the whole map sees


def is_worth_a_trip(world: World, navigation: Navigation, place: Vec3) -> bool:
    """Tell whether a place can be reached, and is not right here."""
    return _NEAR_ENOUGH_S < navigation.travel_seconds(world.me.position, place) < math.inf


def is_on_the_way(
    world: World, navigation: Navigation, own: Plan, duty: Plan, tastes: Character, s_per_worth: float
) -> bool:
    """Tell whether a plan of our own is for an item that is there, and delays a duty by less than its worth allows."""
    item, here, seconds = own.goal, world.me.position, navigation.travel_seconds
    if not isinstance(item, Item) or not item.available or duty.place is None:
        return False
    delay_s = seconds(here, item.position) + seconds(item.position, duty.place) - seconds(here, duty.place)
    return delay_s < item_worth(world, item, tastes) * s_per_worth


def trip_has_ended(world: World, place: Vec3 | None) -> bool:
    """Tell whether we were going to this place, and have either arrived or failed to."""
    trip = world.trip
    return trip is not None and trip.goal == place and trip.status is not TripStatus.MOVING


def draw_place(navigation: Navigation, rng: random.Random) -> Vec3:
    """Return a random place in the main part of the map."""
    return navigation.position(navigation.random_point(rng))


def find_cover(world: World, navigation: Navigation, enemy_at: Vec3) -> Vec3 | None:
    """Return a near point that the enemy does not see and that we reach well before it, if there is one."""
    ours_s = navigation.seconds_from(world.me.position)
    theirs_s = navigation.seconds_from(enemy_at)
    hidden = navigation.roamable & ~navigation.visible_from(navigation.nearest(enemy_at))
    # Whatever lies beyond the enemy, the enemy reaches first; so this also keeps the way from leading through it.
    fit = hidden & (ours_s >= _NEAREST_COVER_S) & (ours_s + _HEAD_START_S < theirs_s)
    if not fit.any():
        return None
    gain_s = _ENEMY_TIME_WEIGHT * np.minimum(theirs_s, _ENEMY_FAR_ENOUGH_S)
    cost_s = np.where(fit, ours_s - gain_s + _EXPOSURE_COST_S * navigation.exposure, np.inf)
    cover = navigation.position(int(cost_s.argmin()))
    return None if navigation.is_taboo(cover) else cover
