"""What a terrain offers that can follow many looks in one go."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import Terrain
from botclient.world.things import Me
from botclient.world.vector import Vec3

_FURTHEST = 8192.0


class Camera(NamedTuple):
    """A view of 90 degrees across. The three directions are unit vectors at right angles."""

    eye: Vec3
    ahead: Vec3
    right: Vec3
    down: Vec3

    @classmethod
    def at(cls, eye: Vec3, yaw_deg: float, pitch_deg: float) -> "Camera":
        ahead, right = Vec3.from_angles(yaw_deg, pitch_deg), Vec3.from_angles(yaw_deg - 90)
        return cls(eye, ahead, right, Vec3.from_angles(yaw_deg, pitch_deg - 90))


class Feelers(NamedTuple):
    """Level rays that are spread evenly, anticlockwise from straight on, and how many game units they reach."""

    wall_rays: int
    wall_reach: float
    floor_rays: int
    floor_reach: float


class QuickSight(ABC):
    """A `Terrain` may also derive from this."""

    @abstractmethod
    def room_around(self, me: Me, feelers: Feelers) -> NDArray[np.float64]:
        """Return the share of its reach that a look gets along each wall ray, and then a walk along each floor ray."""

    @abstractmethod
    def nearness_seen(self, camera: Camera, width: int, height: int) -> NDArray[np.float32]:
        """Return rows of square pixels: one over the distance ahead of what each shows, or 0 where that is nothing."""


def room_around(terrain: Terrain, me: Me, feelers: Feelers) -> NDArray[np.float64]:
    """The same in any terrain."""
    if isinstance(terrain, QuickSight):
        return terrain.room_around(me, feelers)
    looks, walks = (
        [Vec3.from_angles(me.yaw_deg + 360 * ray / rays) for ray in range(rays)]
        for rays in (feelers.wall_rays, feelers.floor_rays)
    )
    walls = [terrain.trace(me.eye, me.eye + look * feelers.wall_reach).fraction for look in looks]
    floors = [terrain.clearance(me.position, walk, feelers.floor_reach) / feelers.floor_reach for walk in walks]
    return np.array(walls + floors)


def nearness_seen(terrain: Terrain, camera: Camera, width: int, height: int) -> NDArray[np.float32]:
    """The same in any terrain, though slowly."""
    if isinstance(terrain, QuickSight):
        return terrain.nearness_seen(camera, width, height)
    rows, columns = np.mgrid[:height, :width].reshape(2, -1) + 0.5
    slopes = np.column_stack([np.full_like(rows, width / 2), columns - width / 2, rows - height / 2]) / (width / 2)
    targets = slopes @ np.array(camera[1:]) * _FURTHEST + camera.eye
    fractions = np.array([terrain.trace(camera.eye, Vec3(*target)).fraction for target in targets.tolist()])
    nearness = np.where(fractions < 1, 1 / (fractions * _FURTHEST).clip(1), 0)
    return nearness.astype(np.float32).reshape(height, width)


def compass(count: int) -> NDArray[np.float64]:
    """Return so many level directions, anticlockwise from straight on, as their parts ahead and to the left."""
    angles_rad = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
