"""Fair perception: which of the things that the server sends a player would really see or hear."""

import math

from botclient.maps.terrain import MapTerrain
from botclient.world.state import World
from botclient.world.vector import ZERO, Vec3

FIELD_OF_VIEW_DEG = 120.0
HEARING_RANGE = 1250.0  # about where the engine's mixer fades a sound out
HEARING_GRID = 64.0
TOUCH_RANGE = 48.0  # anything this close is noticed, whichever way we face

VIEW_COSINE = math.cos(math.radians(FIELD_OF_VIEW_DEG / 2))
_BODY_HEIGHTS = (8.0, 28.0, -20.0)  # chest, head and feet, from a player's origin


class Senses:
    """The senses of `world.me`. If `omniscient`, everything is seen and heard."""

    def __init__(self, world: World, terrain: MapTerrain | None, omniscient: bool) -> None:
        self._terrain = terrain
        self._world = world
        self.omniscient = omniscient
        self.eye = ZERO
        self.facing = ZERO

    def refresh(self) -> None:
        self.eye, self.facing = self._world.me.eye, self._world.me.facing

    def in_view(self, point: Vec3, above: float = 0.0) -> bool:
        (eye_x, eye_y, eye_z), (ahead_x, ahead_y, ahead_z) = self.eye, self.facing
        x, y, z = point[0] - eye_x, point[1] - eye_y, point[2] + above - eye_z
        distance = math.hypot(x, y, z)
        return distance < TOUCH_RANGE or x * ahead_x + y * ahead_y + z * ahead_z >= VIEW_COSINE * distance

    def sees(self, point: Vec3) -> bool:
        return self.omniscient or (self.in_view(point) and self._world.terrain.line_of_sight(self.eye, point))

    def sees_player(self, position: Vec3) -> bool:
        if self.omniscient:
            return True
        terrain = self._terrain
        return self.in_view(position, _BODY_HEIGHTS[0]) and (
            terrain is None or terrain.sees_any(self.eye, position, _BODY_HEIGHTS)
        )

    def hears(self, point: Vec3) -> bool:
        return self.omniscient or math.dist(self.eye, point) <= HEARING_RANGE

    def by_ear(self, point: Vec3) -> Vec3:
        """Blur a place as hearing does. The height stays, so that the point keeps to its floor."""
        x, y, z = point
        return Vec3((x / HEARING_GRID + 0.5) // 1 * HEARING_GRID, (y / HEARING_GRID + 0.5) // 1 * HEARING_GRID, z)
