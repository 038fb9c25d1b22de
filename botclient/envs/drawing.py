"""The map from above, as pixels, with what the agents know of."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from botclient.world.state import World
from botclient.world.things import ItemKind
from botclient.world.vector import Vec3

SIZE = 512
_MARGIN = 16
_BACKGROUND = (16, 18, 24)
_AGENT, _ENEMY, _MISSILE = (80, 200, 255), (255, 80, 70), (255, 170, 40)
_ITEMS = {ItemKind.HEALTH: (110, 220, 120), ItemKind.ARMOR: (240, 220, 90), ItemKind.WEAPON: (200, 140, 255)}
_FLOOR_CELL = 20.0


class Drawing:
    """Higher floors are lighter."""

    def __init__(self, points: NDArray[np.float64]) -> None:
        low, high = points.min(axis=0), points.max(axis=0)
        self._centre = (low + high) / 2
        self._scale = (SIZE - 2 * _MARGIN) / max(float((high - low)[:2].max()), 1.0)
        self._floor = Image.new("RGB", (SIZE, SIZE), _BACKGROUND)
        pen = ImageDraw.Draw(self._floor)
        for point in points[points[:, 2].argsort()].tolist():
            shade = round(55 + 90 * (point[2] - low[2]) / max(high[2] - low[2], 1.0))
            pen.rectangle(self._around(Vec3(*point), _FLOOR_CELL * self._scale), (shade, shade, shade + 8))

    def draw(self, worlds: Sequence[World]) -> NDArray[np.uint8]:
        image = self._floor.copy()
        pen = ImageDraw.Draw(image)
        for item in worlds[0].items.available().of_kind(*_ITEMS):
            pen.rectangle(self._around(item.position, 2), _ITEMS[item.kind])
        for world in worlds:
            for missile in world.projectiles:
                pen.ellipse(self._around(missile.position, 2), _MISSILE)
            for enemy in world.enemies.sensed_since(0):
                pen.ellipse(self._around(enemy.position, 6), _ENEMY if enemy.visible else None, _ENEMY)
        for me in (world.me for world in worlds if world.me.alive):
            nose = me.position + Vec3.from_angles(me.yaw_deg) * (16 / self._scale)
            pen.line((*self._pixel(me.position), *self._pixel(nose)), _AGENT, 2)
            pen.ellipse(self._around(me.position, 6), _AGENT)
        return np.array(image)

    def _pixel(self, point: Vec3) -> tuple[float, float]:
        return SIZE / 2 + (point.x - self._centre[0]) * self._scale, SIZE / 2 - (
            point.y - self._centre[1]
        ) * self._scale

    def _around(self, point: Vec3, radius: float) -> tuple[float, float, float, float]:
        x, y = self._pixel(point)
        return x - radius, y - radius, x + radius, y + radius
