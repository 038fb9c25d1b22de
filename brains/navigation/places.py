"""Choosing places: by the fights that were there, by chance, or for cover."""

import random

import numpy as np

from botclient import Memory, Navigation, Vec3, World
from brains.settings import HotspotSettings

_NEAR_ENOUGH_S = 1.0  # a place this close is no trip
_HOTTEST = 12


def is_worth_a_trip(world: World, navigation: Navigation, place: Vec3) -> bool:
    return _NEAR_ENOUGH_S < navigation.travel_seconds(world.me.position, place) < float("inf")


def draw_hotspot(
    world: World, navigation: Navigation, memory: Memory, settings: HotspotSettings, rng: random.Random
) -> tuple[Vec3, str] | None:
    """Return one of the newest fights, or else a place drawn by its long-term heat; and which of the two it is."""
    recent = memory.recent_hotspots(world, settings.newest, settings.recent_ms)
    heat = memory.heat(world.map_name)[:_HOTTEST] if settings.long_term else ()
    for hotspots, kind in ((recent, "a recent fight"), (heat, "an old hotspot")):
        # A draw by weight without replacement, so that only the places tried cost a search.
        for hotspot in sorted(hotspots, key=lambda each: rng.expovariate(max(each.weight, 1e-9))):
            point = navigation.nearest(hotspot.position)
            if navigation.roamable[point] and is_worth_a_trip(world, navigation, navigation.position(point)):
                return navigation.position(point), kind
    return None


def draw_place(navigation: Navigation, rng: random.Random) -> Vec3:
    return navigation.position(navigation.random_point(rng))


def find_cover(world: World, navigation: Navigation, enemy_at: Vec3, least_s: float = 0.7) -> Vec3 | None:
    """Return a near point that the enemy does not see and that we reach well before it, if there is one."""
    ours, theirs = navigation.seconds_from(world.me.position), navigation.seconds_from(enemy_at)
    hidden = navigation.roamable & ~navigation.visible_from(navigation.nearest(enemy_at))
    # Whatever lies beyond the enemy, the enemy reaches first; so this also keeps the way from leading through it.
    fit = hidden & (ours >= least_s) & (ours + 0.3 < theirs)
    if not fit.any():
        return None
    cost = np.where(fit, ours - 0.4 * np.minimum(theirs, 5.0) + 2.0 * navigation.exposure, np.inf)
    cover = navigation.position(int(cost.argmin()))
    return None if navigation.is_taboo(cover) else cover
