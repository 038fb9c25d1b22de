import math

import pytest

from botclient import Character, Intent, Vec3
from botclient.body.body import Body
from botclient.world.state import Latency
from tests.worlds import duel


def drive(world, character=None, **intent):
    return Body(character or Character()).drive(world, Intent(aim=world.players_by_id[1], fire=True, **intent))


def test_the_turn_rate_limits_each_step_and_the_bot_holds_fire_until_it_is_there():
    controls = drive(duel(enemy_at=(0, 500, 22)), Character(turn_rate_deg_s=360))
    assert controls.yaw_deg == pytest.approx(18)
    assert not controls.fire
    assert drive(duel(enemy_at=(0, 500, 22))).fire


@pytest.mark.parametrize("hitscan_ms", [-50, 0, 50])
def test_hitscan_aims_where_the_server_will_put_the_target(hitscan_ms):
    world = duel("railgun", velocity=Vec3(0, 320, 0))
    world.latency = Latency(hitscan_ms=hitscan_ms)
    assert 500 * math.tan(math.radians(drive(world).yaw_deg)) == pytest.approx(0.32 * hitscan_ms, abs=0.1)


def test_a_rocket_is_led_and_can_go_for_the_feet():
    world = duel("rocket", velocity=Vec3(0, 320, 0))
    assert drive(world).yaw_deg == pytest.approx(math.degrees(math.asin(320 / 900)), abs=1.5)
    assert drive(world, lead=0).yaw_deg == 0
    assert drive(world, at_feet=True).pitch_deg < drive(world).pitch_deg - 2


def test_a_grenade_lands_on_its_target():
    throw = Vec3.from_angles(0, drive(duel("grenade")).pitch_deg).raised(0.2).unit() * 700
    seconds = 500 / throw.x
    assert -24 < 26 + throw.z * seconds - 400 * seconds**2 < 0


def test_no_fire_out_of_reach_or_at_the_unseen():
    assert not drive(duel("lightning", (900, 0, 0))).fire
    assert not drive(duel(visible=False)).fire


def test_preference_picks_the_weapon_unless_the_brain_does():
    world = duel(ammo={"machinegun": 10, "shotgun": 5, "railgun": 0})
    assert drive(world).weapon == "shotgun"
    assert drive(world, Character(weapons={"machinegun": {"preference": 500}})).weapon == "machinegun"
    assert drive(world, weapon="machinegun").weapon == "machinegun"
    assert drive(world, weapon="railgun").weapon == "shotgun"


@pytest.mark.parametrize(("jumping", "least", "most"), [(0, 0, 0), (1, 20, 60)])
def test_jumping_in_a_fight(jumping, least, most):
    world, body = duel(), Body(Character(jumping=jumping))
    assert least <= sum(body.drive(world, Intent(aim=world.players_by_id[1])).jump for _ in range(200)) <= most
