"""Wayfinders and fighters on a real map, with players placed by the test and no server."""

import pytest

from botclient import Character, DamageTaken, Item, ItemKind, Kill, Player, Projectile, Vec3, item_worth
from botclient.body.body import Body
from botclient.games.quake3.maps.level import load_level
from brains.adaptive import Adaptive
from brains.destinations import find_cover
from brains.sqlitebot import Sqlitebot
from tests.worlds import duel


@pytest.fixture
def world(game_data):
    """We stand at the most exposed point of a map, and know of no enemy."""
    level = load_level(game_data, "aggressor")
    world = duel(enemy_at=None)
    world.terrain = level.terrain()
    navigation = world.navigation = level.navigation()
    world.me.position = navigation.position(int((navigation.exposure * navigation.roamable).argmax()))
    return world


def place(world, seconds, seen=None):
    """Return the point that is most nearly this far off, in or out of our sight if that is given."""
    navigation = world.navigation
    misfit = abs(navigation.seconds_from(world.me.position) - seconds) + 100 * ~navigation.roamable
    if seen is not None:
        misfit = misfit + 100 * (navigation.visible_from(navigation.nearest(world.me.position)) != seen)
    return navigation.position(int(misfit.argmin()))


def add_enemy(world, position, number=1, **traits):
    known = {"visible": True, "last_seen_ms": world.time_ms, "last_sensed_ms": world.time_ms} | traits
    world.players_by_id[number] = Player(number, f"enemy{number}", position=position, **known)
    return world.players_by_id[number]


def add_item(world, name, kind, position, amount, **traits):
    number = len(world.items_by_id)
    world.items_by_id[number] = Item(number, name, ItemKind(kind), position, amount, **traits)
    return world.items_by_id[number]


def test_sqlitebot_goes_to_one_of_the_three_newest_fights(world):
    places, goals = [place(world, seconds) for seconds in (2, 2.5, 3, 3.5)], set()
    for seed in range(20):
        world.events = [
            Kill(world.time_ms - 8000 + 2000 * age, 0, 1, "MOD_ROCKET", "rocket", at) for age, at in enumerate(places)
        ]
        goals.add(Sqlitebot(seed=seed).step(world).goal)
    assert goals == set(places[1:])


def test_with_nothing_recent_it_goes_by_heat_and_with_nothing_at_all_it_roams(world):
    brain = Sqlitebot()
    assert Sqlitebot().step(world).reason == "roaming"
    brain.memory.record_fight(world, Kill(world.time_ms, 0, 1, "MOD_ROCKET", "rocket", place(world, 3)))
    world.time_ms += 46_000
    assert brain.step(world).reason == "going to an old hotspot"


def test_cover_is_hidden_and_nearer_to_us_than_to_the_enemy(world):
    navigation, enemy_at = world.navigation, place(world, 1.5, seen=True)
    cover = navigation.nearest(find_cover(world, navigation, enemy_at))
    assert not navigation.visible_from(navigation.nearest(enemy_at))[cover]
    assert navigation.seconds_from(world.me.position)[cover] < navigation.seconds_from(enemy_at)[cover]


@pytest.mark.parametrize(
    ("health", "aggression", "doing"), [(60, 0.5, "circling"), (40, 0.5, "hiding"), (40, 0.9, "circling")]
)
def test_sqlitebot_hides_below_half_health_unless_it_is_aggressive(world, health, aggression, doing):
    add_enemy(world, place(world, 1.5, seen=True))
    world.me.health = health
    assert Sqlitebot(character=Character(aggression=aggression)).step(world).reason.startswith(doing)


def test_sqlitebot_pursues_a_lost_enemy(world):
    enemy, brain = add_enemy(world, place(world, 2)), Sqlitebot()
    brain.step(world)
    enemy.visible, world.time_ms = False, world.time_ms + 500
    assert brain.step(world).goal == enemy.position


def test_sqlitebot_answers_a_missile_late_and_at_random():
    answers = set()
    for seed in range(20):
        world, brain = duel(), Sqlitebot(seed=seed)
        world.projectiles_by_id[9] = Projectile(9, "rocket", Vec3(400, 0, 0), Vec3(-900, 0, 0), 1, world.time_ms)
        assert "missile" not in brain.step(world).reason
        world.time_ms += 200
        answers.add(brain.step(world).reason.partition("; ")[2])
    assert answers == {"", "dodge at a missile", "jump at a missile"}


def test_adaptive_sets_out_for_armor_in_time_for_its_return(world):
    armor = add_item(world, "red_armor", "armor", place(world, 3), 100, available=False, timed=True)
    armor.returns_at_ms = world.time_ms + 15_000
    assert Adaptive().step(world).goal is not armor
    armor.returns_at_ms = world.time_ms + 4000
    assert Adaptive().step(world).reason == "timing red_armor"
    assert Adaptive(settings={"control.timing": False}).step(world).goal is not armor


@pytest.mark.parametrize(
    ("health", "aggression", "doing"),
    [(200, 0.5, "cutting off"), (60, 0.5, "fetching"), (100, 0.0, "fetching"), (100, 1.0, "cutting off")],
)
def test_adaptive_picks_its_fights_by_stack_and_aggression(world, health, aggression, doing):
    add_enemy(world, place(world, 2, seen=False), visible=False)
    add_item(world, "armor_shard", "armor", place(world, 4), 5)
    world.me.health = health
    assert Adaptive(character=Character(aggression=aggression)).step(world).reason.startswith(doing)


def test_wishes_decide_between_items(world):
    world.me.health = 60
    health = add_item(world, "large_health", "health", place(world, 2), 50)
    armor = add_item(world, "yellow_armor", "armor", place(world, 2.2), 50)
    for wishes, wanted in (({"armor": 0.1}, health), ({"health": 0.1}, armor)):
        assert Sqlitebot(character=Character(items=wishes), settings={"navigation": "items"}).step(world).goal is wanted


def test_an_item_of_no_use_is_worth_nothing():
    world, character, here = duel(), Character(), Vec3(0, 0, 0)
    assert item_worth(world, Item(0, "health", ItemKind.HEALTH, here, 25), character) == 0
    assert item_worth(world, Item(0, "mega_health", ItemKind.HEALTH, here, 100, exceeds_max=True), character) > 0
    assert item_worth(world, Item(0, "rocket_ammo", ItemKind.AMMO, here, 5, "rocket"), character) == 0
    rocket = Item(0, "rocket", ItemKind.WEAPON, here, 10, "rocket")
    assert item_worth(world, rocket, character) > 0
    world.me.ammo["rocket"] = 10
    assert item_worth(world, rocket, character) == 0


def test_adaptive_turns_to_damage_from_behind():
    world = duel(enemy_at=None)
    world.events = [DamageTaken(world.time_ms, 10, 1, Vec3(-1, 0, 0))]
    assert Adaptive().step(world).aim.x < 0


def test_in_a_crowd_adaptive_takes_the_weak_one():
    world = duel(health=150, armor=150)
    weak = add_enemy(world, Vec3(600, 100, 0), 2, health=20)
    assert Adaptive().step(world).aim is weak
    assert Adaptive(settings={"predictive.choose_targets": False}).step(world).aim is not weak


def run_past_a_rocket(dodging, start, velocity):
    """Return where the bot is at each step, and the nearest that the rocket comes."""
    world = duel("lightning", (520, 0, 0))
    brain = Adaptive(character=Character(), settings={"predictive.dodging": dodging, "predictive.whim_weight": 0})
    body, path, closest = Body(Character()), [], float("inf")
    world.me.velocity = Vec3(0, 320, 0)
    for step in range(16):
        world.projectiles_by_id[9] = Projectile(9, "rocket", start + velocity * (step / 20), velocity, 1)
        path.append(world.me.position)
        closest = min(closest, world.projectiles_by_id[9].position.distance_to(world.me.position))
        controls = body.drive(world, brain.step(world))
        motion = world.terrain.simulate(world.motion, controls.move, 50, controls.jump).motion
        world.me.position, world.me.velocity, world.me.on_ground = motion[:3]
        world.time_ms += 50
    return path, closest


@pytest.mark.parametrize(("dodging", "is_hit"), [(True, False), (False, True)])
def test_adaptive_does_not_run_into_a_rocket_that_leads_it(dodging, is_hit):
    start, speed = Vec3(500, 0, 20), 900
    heedless_path, _ = run_past_a_rocket(False, start, velocity=Vec3(0, 0, speed))
    _, meeting = min(enumerate(heedless_path), key=lambda at: abs(at[1].distance_to(start) - speed * at[0] / 20))
    _, closest = run_past_a_rocket(dodging, start, (meeting.raised(-10) - start).unit() * speed)
    assert (closest < 30) == is_hit
