"""Finding the points of a nav graph that lie nearest to a position."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from botclient.world.vector import Vec3
from protocol.kernels import kernel

_POINTS_TRIED = 12
_TRANSIENT_PENALTY = 48.0**2  # added to the squared distance of a place that may not be there
_STEP_HEIGHT = 18.0
_CLIMB_PENALTY = 2.0  # each unit of height above a step counts this many more

# The columns of the index.
_X, _Y, _Z, _PENALTY, _POINT = range(5)


class PointIndex:
    """Searches the points where a player can stay, by nearness. Floors above a position count as far from it."""

    def __init__(
        self, positions: NDArray[np.float64], can_stay: NDArray[np.bool_], transient: NDArray[np.bool_]
    ) -> None:
        points = np.flatnonzero(can_stay)
        points = points[np.argsort(positions[points, _X], kind="stable")]
        self._by_x = np.column_stack([positions[points], _TRANSIENT_PENALTY * transient[points], points])
        compile_search()

    def points_near(self, position: Vec3) -> Iterator[int]:
        """Yield a few points, the nearest first."""
        x, y, z = map(float, position)
        score, row = -1.0, -1
        for _ in range(_POINTS_TRIED):
            score, row, point = _next_nearest(self._by_x, x, y, z, score, row)
            if row < 0:
                return
            yield point


def compile_search() -> None:
    """Have the kernel ready before a game begins. The first call blocks."""
    _next_nearest(np.zeros((1, _POINT + 1)), 0.0, 0.0, 0.0, -1.0, -1)


@kernel
def _next_nearest(
    by_x: NDArray[np.float64], x: float, y: float, z: float, last_score: float, last_row: int
) -> tuple[float, int, int]:
    """Return the score, row and point that come next after the last ones found, by score and then by row."""
    low, high = 0, len(by_x)
    while low < high:
        middle = (low + high) // 2
        if by_x[middle, _X] < x:
            low = middle + 1
        else:
            high = middle
    best, best_row = math.inf, -1
    for step, first_row in ((1, low), (-1, low - 1)):
        row = first_row
        while 0 <= row < len(by_x) and (by_x[row, _X] - x) ** 2 <= best:
            above = by_x[row, _Z] - z
            height = above + _CLIMB_PENALTY * max(0.0, above - _STEP_HEIGHT)
            score = (by_x[row, _X] - x) ** 2 + (by_x[row, _Y] - y) ** 2 + height**2 + by_x[row, _PENALTY]
            after_last = score > last_score or (score == last_score and row > last_row)
            before_best = score < best or (score == best and row < best_row)
            if after_last and before_best:
                best, best_row = score, row
            row += step
    return best, best_row, int(by_x[best_row, _POINT])
