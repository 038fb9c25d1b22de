"""The items of a map that people build habits around."""

import math

from botclient import Item, ItemKind, Navigation, World

_BIG_ITEM = 50  # points of armour or health
_MINOR_ROLES = ("gauntlet", "machinegun", "grenade", "mines")


def lasting_items(world: World, navigation: Navigation) -> list[Item]:
    """Return the map's own items that can be reached and left, in an order that is the same in every match."""
    if not navigation.roamable.any():
        return []
    start = navigation.position(int(navigation.roamable.argmax()))
    seconds = navigation.seconds_from(start)
    items = world.items.where(lambda item: not item.dropped and seconds[navigation.nearest(item.position)] < math.inf)
    return sorted(items, key=lambda item: (item.name, round(item.position.x), round(item.position.y)))


def landmarks(world: World, navigation: Navigation) -> list[Item]:
    """Return the main weapons, the big armours and the mega health, in the order of `lasting_items`."""
    return [item for item in lasting_items(world, navigation) if _is_landmark(world, item)]


def _is_landmark(world: World, item: Item) -> bool:
    if item.kind is ItemKind.WEAPON and item.weapon and item.weapon in world.weapons:
        return world.weapons[item.weapon].role not in _MINOR_ROLES
    return item.amount >= _BIG_ITEM and (item.kind is ItemKind.ARMOR or item.exceeds_max)
