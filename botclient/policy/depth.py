"""The bot's own view as a picture: how far each pixel is, and what it shows."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.errors import UsageError
from botclient.world.sight import Camera, nearness_seen
from botclient.world.state import World
from botclient.world.things import ItemKind
from botclient.world.vector import Vec3

WIDTH, HEIGHT = 64, 48
MAX_SIDE_PX = 2048
FURTHEST = 8192.0

# Half the width and half the height of things, in units.
_PLAYER, _CROUCHED_PLAYER, _ITEM, _MISSILE = (15.0, 28.0), (15.0, 20.0), (12.0, 12.0), (5.0, 5.0)
_FEET = -24.0


class Label(IntEnum):
    """What a pixel of a depth image shows."""

    NOTHING = 0
    """The void."""
    MAP = 1
    """A wall, a floor, a door or the sky."""
    ENEMY = 2
    """An enemy."""
    TEAMMATE = 3
    """A team-mate."""
    MISSILE = 4
    """Anyone's missile."""
    HEALTH = 5
    """Health."""
    ARMOR = 6
    """Armour."""
    WEAPON = 7
    """A weapon."""
    AMMO = 8
    """Ammunition."""
    OTHER_ITEM = 9
    """A powerup, a flag, or any other item."""


_ITEM_LABELS = {
    ItemKind.HEALTH: Label.HEALTH,
    ItemKind.ARMOR: Label.ARMOR,
    ItemKind.WEAPON: Label.WEAPON,
    ItemKind.AMMO: Label.AMMO,
}


class DepthImage(NamedTuple):
    """Two pictures of one size, each as rows from the top."""

    depth: NDArray[np.float32]
    """The distance along the view, in game units, up to 8192."""
    labels: NDArray[np.uint8]
    """Each pixel's `Label`."""


def depth_image(world: World, width: int = WIDTH, height: int = HEIGHT) -> DepthImage:
    """Draw what the bot sees, 90 degrees across: the solid map, and as upright cards the things that it has noticed."""
    if not (0 < width <= MAX_SIDE_PX and 0 < height <= MAX_SIDE_PX):
        raise UsageError(f"A depth image has sides of 1 to {MAX_SIDE_PX} pixels.")
    me = world.me
    camera = Camera.at(me.eye, me.yaw_deg, me.pitch_deg)
    nearness = nearness_seen(world.terrain, camera, width, height)
    labels = (nearness > 0).astype(np.uint8)
    for label, middle, (half_width, half_height) in _things(world):
        offset = middle - camera.eye
        if (distance := offset.dot(camera.ahead)) > half_width:
            scale = width / 2 / distance
            rows = _pixels(height / 2 + offset.dot(camera.down) * scale, half_height * scale)
            columns = _pixels(width / 2 + offset.dot(camera.right) * scale, half_width * scale)
            shows = nearness[rows, columns] < 1 / distance
            nearness[rows, columns][shows], labels[rows, columns][shows] = 1 / distance, label
    return DepthImage(np.reciprocal(np.maximum(nearness, np.float32(1 / FURTHEST))), labels)


def _things(world: World) -> Iterator[tuple[Label, Vec3, tuple[float, float]]]:
    for player in world.players_by_id.values():
        if player.visible:
            size = _CROUCHED_PLAYER if player.crouched else _PLAYER
            label = Label.ENEMY if world.is_enemy(player) else Label.TEAMMATE
            yield label, player.position.raised(_FEET + size[1]), size
    for item in world.items_by_id.values():
        if item.visible:
            yield _ITEM_LABELS.get(item.kind, Label.OTHER_ITEM), item.position, _ITEM
    for missile in world.projectiles_by_id.values():
        yield Label.MISSILE, missile.position, _MISSILE


def _pixels(middle: float, reach: float) -> slice:
    """A thing takes at least one, or a far enemy would come and go between two."""
    first = min(round(middle - reach), int(middle // 1))
    return slice(max(0, first), max(0, first + 1, round(middle + reach)))
