"""The depth image, and the rays around a player."""

import random

import numpy as np
import pytest

from botclient import Label, Mode, depth_image, make_world
from botclient.games.quake3.maps.level import load_level
from botclient.world.sight import Camera, Feelers, nearness_seen, room_around


class OnlyTraces:
    def __init__(self, terrain):
        self.trace, self.clearance = terrain.trace, terrain.clearance


@pytest.mark.parametrize("map_name", ["aggressor", "oa_dm1", "oasago2"])
def test_the_drawn_depth_is_that_of_a_trace_for_each_pixel(game_data, map_name):
    level, rng = load_level(game_data, map_name, 0), random.Random(0)
    terrain, graph = level.terrain(), level.graph()
    for _ in range(8):
        eye = graph.positions[rng.choice(graph.roamable_points)].raised(26)
        camera = Camera.at(eye, rng.uniform(0, 360), rng.uniform(-60, 60))
        drawn, traced = (nearness_seen(each, camera, 32, 24) for each in (terrain, OnlyTraces(terrain)))
        assert np.isclose(drawn, traced, rtol=0.03).mean() > 0.98


def test_the_room_around_is_that_of_a_trace_or_a_walk_for_each_ray(game_data):
    level, rng, me = load_level(game_data, "aggressor", 0), random.Random(0), make_world().me
    terrain, graph = level.terrain(), level.graph()
    for _ in range(50):
        me.position, me.yaw_deg = graph.positions[rng.choice(graph.roamable_points)], rng.uniform(-180, 180)
        felt, traced = (room_around(each, me, Feelers(16, 1000, 4, 128)) for each in (terrain, OnlyTraces(terrain)))
        assert felt == pytest.approx(traced, abs=1e-6)
        assert felt.min() < 1


def test_things_show_where_they_stand_and_hide_what_is_behind():
    world = make_world(mode=Mode.TDM, enemies=[(200, 100, 0), (3000, -900, 0)], teammates=[(100, 50, 0)])
    depth, labels = depth_image(world)
    assert (labels[0] == Label.NOTHING).all()
    assert (labels[-1] == Label.MAP).sum() > 40
    assert (labels[25, 16], depth[25, 16]) == (Label.TEAMMATE, pytest.approx(100))
    assert np.argwhere(labels == Label.ENEMY).tolist() == [[24, 41]]
    world.enemies[1].visible = False
    assert Label.ENEMY not in depth_image(world).labels
