"""The map from above, as pixels, with what the agents know of."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from botclient.world.state import World
from botclient.world.things import ItemKind
from botclient.world.vector import Vec3

SIZE_PX = 512
_MARGIN_PX = 16
_BACKGROUND = (16, 18, 24)
_AGENT, _ENEMY, _MISSILE = (80, 200, 255), (255, 80, 70), (255, 170, 40)
_ITEMS = {ItemKind.HEALTH: (110, 220, 120), ItemKind.ARMOR: (240, 220, 90), ItemKind.WEAPON: (200, 140, 255)}
_FLOOR_CELL = 20.0  # units around each point
_LOWEST_GREY, _GREY_RANGE, _BLUE_TINT = 55, 90, 8
_THING_RADIUS_PX, _PLAYER_RADIUS_PX = 2, 6
_FACING_LENGTH_PX, _FACING_WIDTH_PX = 16, 2


class Drawing:
    """Draws one map, given the points of its nav graph. Higher floors are lighter."""

    def __init__(self, points: NDArray[np.float64]) -> None:
        low, high = points.min(axis=0), points.max(axis=0)
        self._centre = (low + high) / 2
        self._scale = (SIZE_PX - 2 * _MARGIN_PX) / max(float((high - low)[:2].max()), 1.0)
        self._floor = Image.new("RGB", (SIZE_PX, SIZE_PX), _BACKGROUND)
        pen = ImageDraw.Draw(self._floor)
        for point in points[points[:, 2].argsort()].tolist():
            shade = round(_LOWEST_GREY + _GREY_RANGE * (point[2] - low[2]) / max(high[2] - low[2], 1.0))
            pen.rectangle(self._around(Vec3(*point), _FLOOR_CELL * self._scale), (shade, shade, shade + _BLUE_TINT))

    def draw(self, worlds: Sequence[World]) -> NDArray[np.uint8]:
        """Return rows of RGB pixels. An enemy that is known but not seen is an outline."""
        image = self._floor.copy()
        pen = ImageDraw.Draw(image)
        for item in worlds[0].items.available().of_kind(*_ITEMS):
            pen.rectangle(self._around(item.position, _THING_RADIUS_PX), _ITEMS[item.kind])
        for world in worlds:
            for missile in world.projectiles:
                pen.ellipse(self._around(missile.position, _THING_RADIUS_PX), _MISSILE)
            for enemy in world.enemies.sensed_since(0):
                pen.ellipse(self._around(enemy.position, _PLAYER_RADIUS_PX), _ENEMY if enemy.visible else None, _ENEMY)
        for me in (world.me for world in worlds if world.me.alive):
            ahead = me.position + Vec3.from_angles(me.yaw_deg) * (_FACING_LENGTH_PX / self._scale)
            pen.line((*self._pixel(me.position), *self._pixel(ahead)), _AGENT, _FACING_WIDTH_PX)
            pen.ellipse(self._around(me.position, _PLAYER_RADIUS_PX), _AGENT)
        return np.array(image)

    def _pixel(self, point: Vec3) -> tuple[float, float]:
        east = (point.x - self._centre[0]) * self._scale
        north = (point.y - self._centre[1]) * self._scale
        return SIZE_PX / 2 + east, SIZE_PX / 2 - north

    def _around(self, point: Vec3, radius: float) -> tuple[float, float, float, float]:
        x, y = self._pixel(point)
        return x - radius, y - radius, x + radius, y + radius
