"""Routes that need the view, followed with a hand that takes time and errs."""

import pytest

from botclient import Intent, Vec3, make_world
from botclient.body.body import Body
from botclient.navigation.navigator import Navigator
from botclient.world.navigation import TripStatus
from botclient.world.terrain import Motion
from botclient.world.vector import ZERO
from characteristics import load_character
from tests.body.test_steering import corridor, with_pool
from tests.toy_maps import on_floor

CHARACTERS = ("human", "novice")


def travel(toy, character, start, goal, looking_at):
    """Yield the world and the controls of each step for 15 seconds, while the brain wants to look elsewhere."""
    level, world, body = toy.level(), make_world(ammo={"machinegun": 100}), Body(load_character(character))
    world.terrain = level.terrain()
    world.navigation = Navigator(level.build_graph(), world.terrain.line_of_sight)
    me, motion = world.me, Motion(start, ZERO, False)
    me.weapon = "machinegun"
    for world.time_ms in range(0, 15_000, 50):
        world.exact_motion = motion
        me.position, me.velocity, me.on_ground = motion[:3]
        controls = body.drive(world, Intent(goal=goal, aim=looking_at))
        me.yaw_deg, me.pitch_deg = controls.yaw_deg, controls.pitch_deg
        motion = motion._replace(yaw_deg=controls.yaw_deg)
        motion = world.terrain.simulate(motion, controls.move, 50, controls.jump, controls.crouch).motion
        yield world, controls


@pytest.mark.parametrize("character", CHARACTERS)
def test_a_swimmer_faces_the_bank_and_climbs_out(character):
    steps = travel(with_pool(), character, Vec3(200, 0, -60), on_floor(600, 0), looking_at=Vec3(-999, 0, 0))
    assert any(world.trip.status is TripStatus.REACHED for world, _ in steps)


@pytest.mark.parametrize("character", CHARACTERS)
def test_a_switch_is_shot(character):
    toy = corridor().entity("func_door", box=((-8, -96, 0), (8, 96, 256)), targetname="door", angle=-1, wait=-1)
    for x in (-128, 128):
        toy.entity("func_button", box=((x - 16, 88, 100), (x + 16, 96, 132)), target="door", angle=90, health=1)
    steps = travel(toy, character, on_floor(-200, 0), on_floor(200, 0), looking_at=Vec3(0, -999, 0))

    def hits(world):
        eye, facing = world.me.eye, world.me.facing
        at_wall = eye + facing * ((88 - eye.y) / facing.y)
        return facing.y > 0 and -144 < at_wall.x < -112 and 100 < at_wall.z < 132

    assert any(controls.fire and hits(world) for world, controls in steps)
