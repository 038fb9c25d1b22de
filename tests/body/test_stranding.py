"""A bot takes its life when it is out of the map or trapped for good, and only then."""

import pytest

from botclient.body.body import Body
from botclient.body.stranding import TRAPPED_MS
from botclient.navigation.navigator import Navigator
from botclient.world.intent import Intent
from botclient.world.state import STEP_MS, World
from botclient.world.vector import Vec3
from characteristics import load_character
from tests.toy_maps import ToyMap, on_floor

HOME, PIT, BELOW, OUT_OF_REACH = on_floor(-200, 0), on_floor(96, 0, -200), on_floor(900, 0, -999), Vec3(-200, 0, 900)


def gives_up(position, intent, on_ground=True):
    """Tell whether a bot that stays at a position asks to respawn."""
    toy = ToyMap().floor(-512, -96, 0, 96).floor(32, -96, 160, 96, -200).floor(800, -96, 999, 96, -999)
    level = toy.spawn(-200, 0).level()
    terrain = level.terrain()
    world = World(terrain=terrain, navigation=Navigator(level.build_graph(), terrain.line_of_sight))
    world.me.alive, world.me.position, world.me.on_ground = True, position, on_ground
    body, respawns = Body(load_character()), False
    for world.time_ms in range(0, 2 * TRAPPED_MS, STEP_MS):
        respawns |= body.drive(world, intent).respawn
    return respawns


@pytest.mark.parametrize(
    ("position", "intent", "on_ground"),
    [(BELOW, Intent(), True), (PIT, Intent(goal=HOME), True), (HOME.raised(99), Intent(), False)],
    ids=["below the map", "in a pit", "wedged"],
)
def test_a_stranded_bot_takes_its_life(position, intent, on_ground):
    assert gives_up(position, intent, on_ground)


@pytest.mark.parametrize(
    ("position", "intent"),
    [(HOME, Intent()), (HOME, Intent(goal=OUT_OF_REACH)), (PIT, Intent())],
    ids=["camping", "with a goal out of reach", "content in a pit"],
)
def test_any_other_lives_on(position, intent):
    assert not gives_up(position, intent)
