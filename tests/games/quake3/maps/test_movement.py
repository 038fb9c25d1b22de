"""Single commands of the movement model, and what holds for any series of them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3
from tests.toy_maps import STANDING_Z, ToyMap, on_floor

EAST, NORTH = Vec3(1, 0, 0), Vec3(0, 1, 0)
COMMAND_MS = 50


def ground(block=0, water=0):
    """Return a floor at z = 0, with a block of this height from x = 20 on, and water of this depth."""
    toy = ToyMap().floor(-999, -999, 999, 999)
    if block:
        toy.box((20, -999, 0), (999, 999, block))
    if water:
        toy.box((-999, -999, 0), (999, 999, water), "water")
    return toy


def standing(*velocity, **more):
    return Motion(on_floor(0, 0), Vec3(*velocity), True, **more)


def aloft(height, *velocity, **more):
    return Motion(Vec3(0, 0, height), Vec3(*velocity), False, **more)


def one_command(toy, motion, move=ZERO, **keys):
    return toy.level().terrain().simulate(motion, move, COMMAND_MS, **keys).motion


COMMANDS = {
    "starting": (ground(), standing(0, 0, 0), EAST, (8, 0, STANDING_Z), (160, 0, 0)),
    "braking": (ground(), standing(320, 0, 0), ZERO, (11.2, 0, STANDING_Z), (224, 0, 0)),
    "stopping": (ground(), standing(50, 0, 0), ZERO, (1, 0, STANDING_Z), (20, 0, 0)),
    "skidding": (ground(), standing(320, 0, 0, knockback_ms=200), NORTH, (16.12, 0.81, STANDING_Z), (322.5, 16.1, 0)),
    "flying": (ground(), aloft(200, 320, 0, 0), NORTH, (16, 0.8, 199), (320, 16, -40)),
    "landing": (ground(), aloft(30, 100, 0, -300), ZERO, (5, 0, STANDING_Z), (100, 0, 0)),
    "up a step": (ground(block=16), standing(320, 0, 0), EAST, (16, 0, 16 + STANDING_Z), (320, 0, 0)),
    "along a wall": (ground(block=500), standing(300, 300, 0), ZERO, (4.87, 10.5, STANDING_Z), (0, 210, 0)),
    "knocked at a wall": (
        ground(block=500),
        aloft(200, 300, 100, 0, knockback_ms=200),
        ZERO,
        (4.87, 5, 199),
        (300, 100, -40),
    ),
    "rising at a ledge": (ground(block=100), aloft(115, 300, 0, 100), ZERO, (4.87, 0, 119), (0, 0, 60)),
    "falling at a ledge": (ground(block=100), aloft(115, 300, 0, -100), ZERO, (15, 0, 100 + STANDING_Z), (300, 0, 0)),
    "wading": (ground(water=10), standing(320, 0, 0), EAST, (13.33, 0, STANDING_Z), (266.7, 0, 0)),
    "sinking": (ground(water=500), aloft(200, 0, 0, 0), ZERO, (0, 0, 199.4), (0, 0, -12)),
    "swimming": (ground(water=500), aloft(200, 100, 0, 0), EAST, (5.85, 0, 200), (117, 0, 0)),
    "hopping out": (ground(block=105, water=100), aloft(90, 0, 0, 0), EAST, (4.87, 0, 106.5), (200, 0, 270)),
    "trapped": (ground(block=500), Motion(Vec3(99, 0, 99), Vec3(50, 0, 50), False), ZERO, (99, 0, 99), (50, 0, 0)),
}


@pytest.mark.parametrize(("toy", "motion", "move", "position", "velocity"), COMMANDS.values(), ids=COMMANDS)
def test_one_command(toy, motion, move, position, velocity):
    after = one_command(toy, motion, move)
    assert after.position == pytest.approx(position, abs=0.05)
    assert after.velocity == pytest.approx(velocity, abs=1)


@pytest.mark.parametrize(("falling_speed", "landing_ms"), [(150, 0), (300, 250)])
def test_a_hard_landing_starts_the_timer(falling_speed, landing_ms):
    after = one_command(ground(), aloft(30, 0, 0, -falling_speed))
    assert (after.on_ground, after.landing_ms) == (True, landing_ms)


def test_a_hop_out_of_water_ends_on_the_bank():
    terrain = ground(block=105, water=100).level().terrain()
    after = terrain.simulate(aloft(90, 0, 0, 0), EAST, 1000).motion
    assert (after.on_ground, after.water_jump_ms) == (True, 0)
    assert after.position.z == pytest.approx(105 + STANDING_Z)


def test_a_player_stays_crouched_under_a_low_ceiling():
    assert one_command(ground().box((-99, -99, 48), (99, 99, 64)), standing(0, 0, 0, crouched=True)).crouched
    assert not one_command(ground(), standing(0, 0, 0, crouched=True)).crouched


@settings(deadline=None)
@given(st.integers(0, 2**32))
def test_no_series_of_commands_leads_into_a_solid(seed):
    rng, toy = np.random.default_rng(seed), ground()
    lows = rng.integers((-200, -200, -40), (200, 200, 60), (25, 3))
    highs = lows + rng.integers(8, 60, (25, 3))
    for low, high in zip(lows, highs, strict=True):
        toy.box(low, high)
    terrain, motion = toy.level().terrain(), aloft(200, 0, 0, 0)
    for _ in range(40):
        move = Vec3.from_angles(rng.uniform(0, 360))
        motion = terrain.simulate(motion, move, int(rng.integers(1, 200)), jump=rng.random() < 0.3).motion
        low, high = motion.position - Vec3(15, 15, 24), motion.position + Vec3(15, 15, 32)
        assert not ((lows < high) & (highs > low)).all(axis=1).any()


@pytest.mark.parametrize(
    ("start_x", "end_x", "fraction"),
    [(0, 40, 0.496875), (0, 19.9, 0.998744), (0, 19.8, 1), (19.95, 30, 0), (19.95, 10, 1), (25, 30, 0), (25, 0, 1)],
)
def test_a_ray_stops_an_eighth_of_a_unit_before_a_face_and_may_always_leave(start_x, end_x, fraction):
    shot = ground(block=500).level().terrain().trace(Vec3(start_x, 0, 50), Vec3(end_x, 0, 50))
    assert shot.fraction == pytest.approx(fraction, abs=1e-6)
