import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3
from tests.toy_maps import ToyMap, on_floor, yard

EAST, WEST = Vec3(1, 0, 0), Vec3(-1, 0, 0)


def standing(x, y):
    return Motion(on_floor(x, y), ZERO, True)


@pytest.fixture(scope="module")
def terrain():
    return yard().level().terrain()


def test_a_shot_and_a_player_stop_short_of_a_wall(terrain):
    shot = terrain.trace(Vec3(-100, 0, 50), Vec3(100, 0, 50))
    assert (shot.end, shot.normal) == (pytest.approx((-16.125, 0, 50)), WEST)
    assert terrain.trace_player(on_floor(-100, 0), on_floor(100, 0)).end.x == pytest.approx(-31.125)
    assert terrain.line_of_sight(Vec3(-100, 200, 50), Vec3(100, 200, 50))


@given(st.integers(0, 2**32))
def test_the_tree_finds_the_same_hit_as_testing_every_box(seed):
    rng, toy = np.random.default_rng(seed), ToyMap()
    lows = rng.integers(-500, 500, (30, 3))
    highs = lows + rng.integers(8, 300, (30, 3))
    for low, high in zip(lows, highs, strict=True):
        toy.box(low, high)
    start, end = np.array([-900.0, 0, 0]) + rng.uniform(-300, 300, 3), rng.uniform(-500, 500, 3)
    sides = (np.array([lows - 0.125, highs + 0.125]) - start) / (end - start)
    enter, leave = sides.min(axis=0).max(axis=1), sides.max(axis=0).min(axis=1)
    grazing = np.abs(enter - leave) < 0.01
    expected = enter[enter < leave].min(initial=1.0)
    if not grazing.any():
        assert toy.level().terrain().trace(Vec3(*start), Vec3(*end)).fraction == pytest.approx(expected, abs=1e-3)


def test_a_clip_brush_stops_players_and_not_shots():
    terrain = yard().box((-200, -256, 0), (-190, 256, 99), "clip").level().terrain()
    assert terrain.trace_player(on_floor(-300, 0), on_floor(-100, 0)).blocked
    assert terrain.line_of_sight(on_floor(-300, 0), on_floor(-100, 0))


def test_a_curve_is_solid_from_its_front_only():
    hump = [[(x, y, z) for x, z in ((-400, 0), (-300, 200), (-200, 0))] for y in (-100, 0, 100)]
    terrain = yard().patch(hump).level().terrain()
    above, inside = Vec3(-300, 10, 300), Vec3(-300, 10, 30)
    assert terrain.trace(above, inside).end.z == pytest.approx(100, abs=0.5)
    assert terrain.trace_player(above, inside).end.z == pytest.approx(124, abs=0.5)
    assert terrain.line_of_sight(inside, above)


def test_each_bot_places_and_turns_its_own_movers():
    level = yard().entity("func_door", (-300, 0, 0), box=((-4, -64, 0), (4, 64, 96))).level()
    ours, theirs = level.terrain(), level.terrain()
    start, end = Vec3(-450, 0, 50), Vec3(-100, 0, 50)
    ours.place_movers([(1, Vec3(-300, 0, 0), Vec3(0, 90, 0)), (77, ZERO, ZERO)])
    assert ours.trace(start, end).end.x == pytest.approx(-364.125)
    ours.place_movers([(1, Vec3(-300, 0, 90), ZERO)])
    assert ours.line_of_sight(start, end)
    assert theirs.trace(start, end).end.x == pytest.approx(-304.125)


def test_running_jumping_and_crouching_have_the_games_figures(terrain):
    assert terrain.simulate(standing(-500, 0), EAST, 500).motion.velocity == pytest.approx((320, 0, 0), abs=0.01)
    assert terrain.simulate(standing(-500, 0), EAST, 500, crouch=True).motion.velocity.x == pytest.approx(80)
    assert terrain.simulate(standing(-500, 0), ZERO, 350, jump=True).motion.position == pytest.approx((-500, 0, 69.625))
    assert terrain.simulate(standing(-500, 0), ZERO, 1000, jump=True).motion.on_ground  # held, it jumps only once


@pytest.mark.parametrize(("height", "climbs"), [(18, True), (19, False)])
def test_a_player_walks_up_steps_of_at_most_18(height, climbs):
    terrain = yard().box((-300, -256, 0), (-16, 256, height)).level().terrain()
    assert (terrain.simulate(standing(-400, 0), EAST, 700).motion.position.x > -300) == climbs
    assert terrain.can_walk(on_floor(-400, 0), on_floor(-200, 0, height)) == climbs


def test_pads_reach_their_apex_and_teleporters_throw_forward():
    toy = yard().entity("trigger_push", box=((-432, -32, 0), (-368, 32, 8)), target="apex")
    toy.entity("target_position", (-400, 0, 204), targetname="apex")
    toy.entity("trigger_teleport", box=((-432, 168, 0), (-368, 232, 64)), target="exit")
    terrain = toy.entity("misc_teleporter_dest", (200, 0, 24), targetname="exit", angle="90").level().terrain()
    assert terrain.simulate(standing(-400, 0), ZERO, 750).motion.position.z == pytest.approx(224, abs=1)
    after, _, launched = terrain.simulate(standing(-400, 200), ZERO, 50)
    assert launched
    assert (after.position, after.velocity, after.knockback_ms) == ((200, 0, 25), pytest.approx((0, 400, 0)), 160)


def test_hazards_include_what_follows_a_move(terrain):
    moves = np.array([EAST, WEST, (0, 1, 0), ZERO])
    tracks, hazards = terrain.simulate_many(standing(480, 220), moves, 200)
    assert tracks.shape == (4, 4, 3)
    assert hazards.tolist() == [True, False, True, False]
    assert not terrain.simulate(standing(480, 220), Vec3(0, 1, 0), 200).hazard  # not yet


def test_clearance_ends_at_walls_edges_and_lava(terrain):
    assert terrain.clearance(on_floor(-200, 0), EAST, 500) == pytest.approx(169, abs=16)
    assert terrain.clearance(on_floor(-200, 0), WEST, 500) == pytest.approx(320, abs=16)
    assert terrain.clearance(on_floor(400, 0), EAST, 500) == pytest.approx(120, abs=16)
    assert terrain.clearance(on_floor(400, 0), WEST, 100) == 100
