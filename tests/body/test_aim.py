import math
import statistics

import pytest

from botclient import Character, Intent, Vec3
from botclient.body.body import Body
from botclient.world.state import Latency
from tests.worlds import duel


def drive(world, character=None, **intent):
    return Body(character or Character()).drive(world, Intent(aim=world.players_by_id[1], fire=True, **intent))


def misses(character, velocity=(0, 0, 0), steps=3000):
    """Return where the aim passes a target 500 units away, sideways and upward from its centre."""
    world, body, found = duel("railgun"), Body(character), []
    world.me.velocity = Vec3(*velocity)
    eye = world.terrain.simulate(world.motion, Vec3(0, 0, 0), 50).motion.position.raised(26)
    for _ in range(steps):
        controls = body.drive(world, Intent(aim=world.players_by_id[1]))
        ray = Vec3.from_angles(controls.yaw_deg, controls.pitch_deg)
        at = eye + ray * ((500 - eye.x) / ray.x)
        found.append((at.y, at.z - 4))
    return found


def test_the_turn_rate_limits_each_step_and_the_bot_holds_fire_until_it_is_there():
    controls = drive(duel(enemy_at=(0, 500, 22)), Character(turn_rate_deg_s=360))
    assert controls.yaw_deg == pytest.approx(18)
    assert not controls.fire
    assert drive(duel(enemy_at=(0, 500, 22))).fire


@pytest.mark.parametrize(("in_view_ms", "reacts"), [(150, False), (200, True)])
def test_a_new_enemy_is_ignored_for_the_reaction_time(in_view_ms, reacts):
    controls = drive(duel(enemy_at=(500, 50, 0), in_view_since_ms=10_000 - in_view_ms), Character(reaction_ms=200))
    assert (controls.fire, controls.yaw_deg != 0) == (reacts, reacts)


@pytest.mark.parametrize("accuracy", [0.1, 0.5, 0.9])
def test_accuracy_is_the_share_of_time_on_target(accuracy):
    on_target = [abs(y) < 19.1 and abs(z) < 28 for y, z in misses(Character(accuracy=accuracy))]
    assert statistics.mean(on_target) == pytest.approx(accuracy, abs=0.05)


def test_error_grows_with_speed_and_more_going_backward():
    character = Character(accuracy=0.7, moving_error=0.5)
    still, forward, backward = (
        statistics.pstdev(y for y, _ in misses(character, (x, 0, 0), 300)) for x in (0, 320, -320)
    )
    assert still * 1.3 < forward < backward / 1.1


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
