"""Each habit shows in what its brain asks for. benchmarks/sparring.py looks for them on the server."""

import pytest

from botclient import Display, Item, ItemKind, UsageError, Vec3, make_world
from botclient.games.quake3.maps.level import load_level
from brains.sparring import LEAGUE, Sparring

ARMED = {"lightning": 100, "railgun": 10, "machinegun": 100}
ITEMS = ("rocket", "railgun", "shotgun", "red_armor", "mega_health")


@pytest.fixture
def world(game_data):
    """A real map, with items of our own spread over it, and a bot that needs none of them."""
    level = load_level(game_data, "aggressor")
    navigation = level.navigation()
    floor = [navigation.position(point) for point in navigation.roamable.nonzero()[0].tolist()]
    places = floor[:: len(floor) // (len(ITEMS) + 1)]
    ammo = dict.fromkeys(("rocket", "railgun", "shotgun", "lightning"), 100)
    world = make_world(health=200, armor=200, ammo=ammo, items=zip(ITEMS, places[1:], strict=False))
    world.terrain, world.navigation = level.terrain(), navigation
    world.me.position = places[0]
    return world


def member(habit, seed=0, **settings):
    return Sparring(seed=seed, settings={"habit": habit, "restless": False, **settings})


def moves(brain, world, steps):
    for _ in range(steps):
        yield brain.step(world)
        world.time_ms += 50


def test_a_habit_seed_keeps_the_spot_and_without_one_it_varies(world):
    world.time_ms = 0
    assert len({member("camper", seed, habit_seed=7).step(world).goal for seed in range(5)}) == 1
    assert len({member("camper", seed).step(world).goal for seed in range(5)}) > 2


def test_the_camper_keeps_to_a_given_spot_until_it_is_hurt(world):
    spot = world.items_by_id[0].position
    brain = member("camper", spot=list(spot))
    goals = {intent.goal for intent in moves(brain, world, 200)}
    assert spot in goals
    assert all(goal.distance_to(spot) < 300 for goal in goals)
    world.me.health, world.time_ms = 20, world.time_ms + 1000
    assert brain.step(world).goal.kind is ItemKind.HEALTH


def test_the_collector_goes_round_in_order_and_leaves_out_what_the_map_lacks(world):
    brain = member("collector", round="Rocket, bfg,red_armor, shotgun")
    visited = []
    for intent in moves(brain, world, 6):
        assert isinstance(intent.goal, Item)
        visited.append(intent.goal.name)
        world.me.position = intent.goal.position
    assert "rocket red_armor shotgun" in " ".join(visited)
    assert visited[:3] == visited[3:]


@pytest.mark.parametrize(
    ("dodge", "sides", "jumps"),
    [("rhythm", "RRRRLLLLRRRR", False), ("circle", "R" * 12, False), ("hop", "RRRRLLLLRRRR", True)],
)
def test_the_dodger_keeps_its_pattern(dodge, sides, jumps):
    world = make_world(ammo=ARMED, enemies=[(400, 0, 0)])
    intents = list(moves(member("dodger", dodge=dodge, side="right", beat_ms=200), world, 12))
    assert "".join("L" if intent.move.y > 0 else "R" for intent in intents) == sides
    assert {intent.jump for intent in intents} == {jumps}


def test_at_one_distance_the_sniper_backs_off_with_the_railgun_and_the_rusher_closes_in():
    world = make_world(ammo=ARMED, enemies=[(700, 0, 0)])
    world.me.weapon = "railgun"
    sniping, rushing = member("sniper", distance=900).step(world), member("rusher").step(world)
    assert sniping.move.x < -0.5 < 0.5 < rushing.move.x
    assert (sniping.weapon, rushing.weapon) == ("railgun", "lightning")


def test_the_changer_has_each_habit_in_turn():
    world = make_world(ammo=ARMED, enemies=[(500, 0, 0)])
    brain, reasons = member("changer", change_s=10), {}
    for _ in range(5):
        reason = brain.step(world).reason
        reasons[brain.habit.present] = reason
        world.time_ms += 10_000
    assert set(reasons) == set(LEAGUE) - {"changer"}
    assert "dodging by habit" in reasons["dodger"]
    assert "backing off" in reasons["sniper"]
    assert "by habit" not in reasons["camper"]


@pytest.mark.parametrize("habit", LEAGUE)
def test_each_member_fights_and_shows_itself_with_no_nav_graph(habit):
    world, brain = make_world(ammo=ARMED, enemies=[(500, 0, 0)]), member(habit)
    intent = brain.step(world)
    brain.show(world, Display())
    assert intent.fire
    assert intent.aim.position == Vec3(500, 0, 0)


def test_an_unknown_habit_is_refused_with_the_nearest():
    with pytest.raises(UsageError, match="camper"):
        member("campre")
