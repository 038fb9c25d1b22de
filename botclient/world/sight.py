"""What a terrain offers that can follow many looks in one go."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import Terrain
from botclient.world.vector import Vec3


class QuickSight(ABC):
    """A `Terrain` may also derive from this."""

    @abstractmethod
    def fractions_seen(self, eye: Vec3, targets: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return how much of the way to each target, shaped (n, 3), a look gets."""


def fractions_seen(terrain: Terrain, eye: Vec3, targets: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same in any terrain."""
    if isinstance(terrain, QuickSight):
        return terrain.fractions_seen(eye, targets)
    return np.array([terrain.trace(eye, Vec3(*target)).fraction for target in targets.tolist()])


def compass(count: int) -> NDArray[np.float64]:
    """Return so many level directions, anticlockwise from straight on, as their parts ahead and to the left."""
    angles_rad = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
