"""Where to look for an enemy."""

import numpy as np
import pytest

from botclient import Vec3
from brains.combat.views import Watcher, best_view

AHEAD = Vec3(1, 0, 0)
CELLS = np.array([[500, 0, 0], [0, 500, 0], [20, 500, 0], [-500, 0, 0]], np.float32)


def view_of(chances, seconds_per_degree=0.0, ground=(0, 0, 0, 0)):
    watcher = Watcher(Vec3(0, 0, 0), AHEAD, AHEAD, seconds_per_degree)
    return best_view(watcher, CELLS, np.array(chances, np.float32), np.array(ground, np.float32))


def test_two_cells_side_by_side_outweigh_a_likelier_one():
    view = view_of([0.3, 0.2, 0.2, 0])
    assert view.direction.yaw_deg == pytest.approx(89, abs=1)
    assert view.chance == pytest.approx(0.4, abs=0.01)


def test_a_slow_hand_does_not_turn_round_for_a_little_more():
    assert abs(view_of([0.3, 0, 0, 0.4]).direction.yaw_deg) == pytest.approx(180)
    assert view_of([0.3, 0, 0, 0.4], seconds_per_degree=0.005).direction.yaw_deg == pytest.approx(0)


def test_with_no_enemy_likely_the_ground_ahead_is_watched():
    assert view_of([0, 0, 0, 0], ground=(1, 0, 0, 1)).direction.yaw_deg == pytest.approx(0)
    assert view_of([0, 0, 0, 0]) is None
