"""Fair perception: which of the things that the server sends a player would really see or hear."""

import math

from botclient.world.state import World
from botclient.world.vector import ZERO, Vec3

FIELD_OF_VIEW_DEG = 120.0
HEARING_RANGE = 1250.0  # about where the engine's mixer fades a sound out
HEARING_GRID = 64.0
TOUCH_RANGE = 48.0  # anything this close is noticed, whichever way we face

_VIEW_COSINE = math.cos(math.radians(FIELD_OF_VIEW_DEG / 2))
_CHEST, _HEAD, _FEET = 8.0, 28.0, -20.0  # above a player's origin


class Senses:
    """The senses of `world.me`. If `omniscient`, everything is seen and heard."""

    def __init__(self, world: World, omniscient: bool) -> None:
        self._world = world
        self.omniscient = omniscient
        self.eye = ZERO
        self.facing = ZERO

    def refresh(self) -> None:
        self.eye, self.facing = self._world.me.eye, self._world.me.facing

    def in_view(self, point: Vec3) -> bool:
        (eye_x, eye_y, eye_z), (ahead_x, ahead_y, ahead_z) = self.eye, self.facing
        x, y, z = point[0] - eye_x, point[1] - eye_y, point[2] - eye_z
        distance = math.hypot(x, y, z)
        return distance < TOUCH_RANGE or x * ahead_x + y * ahead_y + z * ahead_z >= _VIEW_COSINE * distance

    def sees(self, point: Vec3) -> bool:
        return self.omniscient or (self.in_view(point) and self._world.terrain.line_of_sight(self.eye, point))

    def sees_player(self, position: Vec3) -> bool:
        if self.omniscient:
            return True
        eye, chest, is_clear = self.eye, position.raised(_CHEST), self._world.terrain.line_of_sight
        return self.in_view(chest) and (
            is_clear(eye, chest) or is_clear(eye, position.raised(_HEAD)) or is_clear(eye, position.raised(_FEET))
        )

    def hears(self, point: Vec3) -> bool:
        return self.omniscient or math.dist(self.eye, point) <= HEARING_RANGE

    def by_ear(self, point: Vec3) -> Vec3:
        """Blur a place as hearing does. The height stays, so that the point keeps to its floor."""
        return Vec3(round(point.x / HEARING_GRID) * HEARING_GRID, round(point.y / HEARING_GRID) * HEARING_GRID, point.z)
