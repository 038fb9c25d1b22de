"""What the plays and the holdables make of objectives, on a toy map."""

from dataclasses import replace

import pytest

from botclient import Chat, FlagState, Mode, Objective, ObjectiveKind, Player, Team, make_world
from brains import Adaptive
from brains.holdables import should_use_holdable
from tests.toy_maps import ToyMap, on_floor

OURS, MIDDLE, THEIRS = on_floor(-1500, 0), on_floor(0, 0), on_floor(1500, 0)
RED, BLUE = (Team.RED,), (Team.BLUE,)
HARVEST = (
    Objective("skull_generator", ObjectiveKind.SOURCE, MIDDLE),
    Objective("red_obelisk", ObjectiveKind.DROP_OFF, OURS, BLUE, Team.RED),
    Objective("blue_obelisk", ObjectiveKind.DROP_OFF, THEIRS, RED, Team.BLUE),
)
OBELISKS = (
    Objective("red_obelisk", ObjectiveKind.DESTROY, OURS, BLUE, Team.RED),
    Objective("blue_obelisk", ObjectiveKind.DESTROY, THEIRS, RED, Team.BLUE),
)
PLACES = (Objective("A", ObjectiveKind.HOLD, OURS, team=Team.RED), Objective("B", ObjectiveKind.HOLD, THEIRS))


@pytest.fixture(scope="module")
def level():
    return ToyMap().floor(-1600, -200, 1600, 200).spawn(0, 0).level()


def world_with(level, mode, objectives, x=-600):
    world = make_world(mode=mode)
    world.terrain, world.navigation, world.known_objectives = level.terrain(), level.navigation(), objectives
    world.me.team, world.me.position = Team.RED, on_floor(x, 0)
    return world


def goal_x(world):
    return Adaptive().step(world).goal.x


def test_skulls_are_awaited_fetched_and_brought_in(level):
    world = world_with(level, Mode.HARVESTER, HARVEST, x=-1200)
    assert goal_x(world) == MIDDLE.x
    skull = Objective("blue_skull", ObjectiveKind.CARRY, on_floor(-150, 0), RED, Team.BLUE, state=FlagState.DROPPED)
    world.known_objectives += (skull,)
    assert goal_x(world) == skull.position.x
    world.me.carrying = 2
    assert goal_x(world) == THEIRS.x


@pytest.mark.parametrize(("active", "fires"), [(True, True), (False, False)])
def test_only_a_standing_obelisk_of_theirs_is_shot(level, active, fires):
    world = world_with(level, Mode.OVERLOAD, (OBELISKS[0], replace(OBELISKS[1], active=active)), x=1200)
    world.me.position = world.me.position.raised(-world.me.eye_height)
    assert Adaptive().step(world).fire == fires


@pytest.mark.parametrize(
    ("mode", "objectives"), [(Mode.HARVESTER, HARVEST), (Mode.OVERLOAD, OBELISKS), (Mode.DOMINATION, PLACES)]
)
def test_a_person_can_order_a_defence(level, mode, objectives):
    world = world_with(level, mode, objectives, x=-1100)
    world.players_by_id[7] = Player(7, "captain", Team.RED, alive=False)
    assert goal_x(world) >= 0
    world.events = [Chat(world.time_ms, 7, "captain", "order: defend", team_only=True)]
    assert goal_x(world) < -600


@pytest.mark.parametrize(
    ("holdable", "health", "enemy_x", "carrying", "is_used"),
    [
        ("medkit", 30, None, 0, True),
        ("medkit", 80, 300, 0, False),
        ("kamikaze", 30, 300, 0, True),
        ("kamikaze", 45, 300, 0, False),
        ("kamikaze", 30, 1500, 0, False),
        ("teleporter", 30, 300, 0, True),
        ("teleporter", 30, 300, 1, False),
        ("invulnerability", 70, 300, 0, True),
        ("invulnerability", 70, None, 0, False),
    ],
)
def test_each_holdable_has_its_moment(holdable, health, enemy_x, carrying, is_used):
    world = make_world(enemies=[(enemy_x, 0, 0)] if enemy_x else [])
    world.me.holdable, world.me.health, world.me.armor, world.me.carrying = holdable, health, 0, carrying
    assert should_use_holdable(world) == is_used
