"""Slicing, speed and gravity: in the model, in the graph, and as they are read from a server."""

import numpy as np
import pytest

from botclient.games.quake3.maps import adapted_graphs
from botclient.games.quake3.maps.conditions import Slicing
from botclient.games.quake3.movement_settings import (
    MAX_GRAPH_CHANGES,
    STEADY_MS,
    MovementSettings,
    read_pad_gravity,
    read_slicing,
)
from botclient.world.state import STEP_MS, World
from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3
from protocol.quake3.fields import ENTITY, ENTITY_WORDS, PLAYER
from tests.toy_maps import ToyMap, on_floor

NO_BASELINES = np.zeros((0, ENTITY_WORDS), np.int32)
GAP_WIDTH = 320
ALOFT = Motion(Vec3(-200, 0, 500), ZERO, False)


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr("botclient.places.cache_dir", lambda: tmp_path)


def gap():
    return ToyMap().floor(-256, -96, 0, 96).floor(GAP_WIDTH, -96, GAP_WIDTH + 256, 96).spawn(-200, 0)


def with_pad():
    toy = gap().entity("trigger_push", box=((-128, -32, 0), (-64, 32, 8)), target="apex")
    return toy.entity("target_position", (-20, 0, 260), targetname="apex")


def terrain_under(level, **changes):
    terrain = level.terrain()
    terrain.adopt(level.geometry.conditions._replace(**changes))
    return terrain


def alive_on(level):
    world = World(navigation=level.navigation())
    world.me.alive = True
    return world, MovementSettings(world, level, level.terrain(), NO_BASELINES)


def state(speed=320, gravity=800):
    return {PLAYER["speed"]: speed, PLAYER["gravity"]: gravity}


@pytest.mark.parametrize(
    ("system_info", "slicing"),
    [
        ({"pmove_fixed": "0", "pmove_msec": "11", "pmove_float": "1"}, Slicing(0, False)),
        ({"pmove_fixed": "1", "pmove_msec": "11", "pmove_float": "0"}, Slicing(11, True)),
        ({"pmove_fixed": "1", "pmove_msec": "-5"}, Slicing(8, True)),
        ({"pmove_fixed": "1", "pmove_msec": "999"}, Slicing(33, True)),
    ],
)
def test_the_system_info_tells_the_slicing(system_info, slicing):
    assert read_slicing(system_info) == slicing


def test_slices_run_past_a_command_and_shorten_the_next():
    terrain, motion, seen = terrain_under(gap().level(), slicing=Slicing(11)), ALOFT, []
    for _ in range(3):
        motion = terrain.simulate(motion, ZERO, STEP_MS).motion
        seen.append((round(-motion.velocity.z / motion.gravity * 1000), motion.overrun_ms))
    assert seen == [(55, 5), (110, 10), (154, 4)]


def test_rounding_after_each_slice_weakens_gravity():
    terrain = terrain_under(gap().level(), slicing=Slicing(8, rounds_velocity=True))
    assert terrain.simulate(ALOFT, ZERO, 400).motion.velocity.z == -300


def test_pads_follow_the_gravity_that_the_server_aimed_them_for():
    level = with_pad().level()
    (pad,) = level.geometry.triggers.values()
    baselines = np.zeros((1, ENTITY_WORDS), np.int32)
    baselines[0, [ENTITY["eType"], ENTITY["modelindex"]]] = 8, pad.model
    for share, gravity in ((1.001, 800), (0.5, 200), (np.nan, 800), (1e30, 800)):
        baselines.view(np.float32)[0, ENTITY["origin2[2]"]] = pad.velocity.z * share
        assert read_pad_gravity(level.geometry, baselines) == gravity
    on_pad = Motion(on_floor(-96, 0), ZERO, True)
    for terrain, share in ((terrain_under(level, pad_gravity=200), 0.5), (level.terrain(), 1.0)):
        assert terrain.simulate(on_pad, ZERO, STEP_MS).motion.velocity == pytest.approx(pad.velocity * share)


@pytest.mark.parametrize("changed", [{"speed": 600}, {"gravity": 400}])
async def test_a_gap_that_is_too_wide_is_jumped_under_other_settings(changed):
    world, settings = alive_on(gap().level())
    assert world.navigation.points[:, 0].max() < GAP_WIDTH
    settings.read_state(state(**changed))
    assert settings.needs_new_graph
    await settings.fit_graph(None)
    assert not settings.needs_new_graph
    assert world.navigation.points[:, 0].max() > GAP_WIDTH


def test_rounding_haste_and_a_short_change_keep_the_graph():
    world, settings = alive_on(gap().level())
    settings.read_system_info({"pmove_float": "0"})
    for powerups, speed in (((), 0), (("haste",), 416), ((), 320), ((), 100), ((), 320), ((), 100)):
        world.time_ms += STEADY_MS - 1
        world.me.powerups = frozenset(powerups)
        settings.read_state(state(speed))
        assert not settings.needs_new_graph
    world.time_ms += STEADY_MS
    assert settings.needs_new_graph


async def test_a_server_that_keeps_changing_gets_only_so_many_graphs(monkeypatch, tmp_path):
    monkeypatch.setattr(adapted_graphs, "MAX_GRAPHS_ON_DISK", 3)
    world, settings = alive_on(gap().level())
    changes = 0
    for speed in range(300, 315):
        settings.read_state(state(speed))
        world.time_ms += STEADY_MS
        if settings.needs_new_graph:
            changes += 1
            await settings.fit_graph(None)
    assert changes == MAX_GRAPH_CHANGES
    assert len(list(tmp_path.glob("navigation/adapted/*"))) == 3
