"""What a player works out from the little that it is shown."""

import pytest

from botclient import DamageTaken, HitMade, Pickup, ShotResolved, Sound, Vec3
from botclient.games.quake3 import numbering as game
from tests.games.quake3 import toy_game as toy
from tests.games.quake3.toy_game import ToyGame, entity, player
from tests.toy_maps import on_floor

BEHIND = on_floor(-300, 140)
EV_JUMP = 14


@pytest.mark.parametrize(
    ("models", "place", "event", "named"),
    [
        (["sarge"], BEHIND, game.EV_FOOTSTEP, 1),
        (["major", "sarge"], BEHIND, game.EV_FOOTSTEP, None),
        (["major", "sarge"], BEHIND, EV_JUMP, 1),
        (["sarge/red", "sarge"], BEHIND, EV_JUMP, None),
        (["sarge", "sarge"], on_floor(300, 0), game.EV_FOOTSTEP, 1),
    ],
)
def test_a_sound_names_its_maker_by_sight_by_voice_or_for_want_of_another(models, place, event, named):
    (sound,) = ToyGame(models).step(player(1, place, event=event)).events_of(Sound)
    assert sound.player == named
    assert sound.position == pytest.approx(place, abs=32)
    assert sound.position.z == pytest.approx(place.z, abs=1)


def test_a_nameless_sound_is_put_down_to_who_was_just_there():
    match = ToyGame(["sarge"] * 3)
    match.step(player(3, on_floor(100, 150)))
    world = match.step(player(3, on_floor(40, 150), event=game.EV_FOOTSTEP))
    assert [(each.id, each.last_sensed_ms) for each in world.players if each.located] == [(3, world.time_ms)]


@pytest.mark.parametrize(("health", "band"), [(1, (1, 24)), (25, (25, 49)), (74, (50, 74)), (75, (75, 200))])
def test_a_cry_bounds_health(health, band):
    (enemy,) = ToyGame().step(player(1, BEHIND, event=game.EV_PAIN, eventParm=health)).enemies
    assert band[0] <= enemy.health <= band[1]


def shoot(weapon, target_place):
    match = ToyGame(weapon=weapon)
    match.step(player(1, target_place))
    match.fire()
    match.hit()
    return match.step(player(1, target_place))


def test_a_hit_takes_what_the_weapon_table_says():
    world = shoot(toy.RAILGUN, on_floor(300, 0))
    (shot,) = world.events_of(ShotResolved)
    assert (shot.damage, shot.victim) == (100, 1)
    assert world.enemies[0].health == pytest.approx(25, abs=1)


def test_pellets_are_judged_by_distance_and_aim():
    places = on_floor(60, 0), on_floor(500, 0), on_floor(500, 55)
    near, far, grazed = (shoot(toy.SHOTGUN, place).events_of(HitMade)[0].hits for place in places)
    assert near > far > grazed == 1


def test_an_announced_powerup_is_timed_and_went_to_the_only_opponent():
    taken = entity(200, game.ET_EVENTS + game.EV_GLOBAL_ITEM_PICKUP, toy.QUAD_PLACE, eventParm=toy.QUAD)
    world = ToyGame().step(taken)
    assert [(pickup.player, pickup.item) for pickup in world.events_of(Pickup)] == [(1, "quad")]
    assert [item.returns_at_ms - world.time_ms for item in world.items if item.timed] == [120_000]


@pytest.mark.parametrize(("models", "armor"), [(["sarge"], 100), (["sarge", "major"], 0)])
def test_armor_that_has_gone_is_on_the_only_opponent(models, armor):
    match = ToyGame(models)
    match.face(180)
    for entities in [[toy.red_armor()]] * 5 + [[]] * 5:
        world = match.step(*entities)
    assert world.enemies[0].armor == pytest.approx(armor, abs=1)


def test_a_blow_names_the_attacker_and_a_rough_direction():
    match = ToyGame()
    match.hurt(attacker=1, yaw_byte=5)
    (blow,) = match.step().events_of(DamageTaken)
    assert (blow.attacker, blow.direction) == (1, pytest.approx((-1, 0, 0)))


def test_a_far_door_and_a_new_item_are_known_once_we_look():
    match = ToyGame()
    opened = entity(104, game.ET_MOVER, Vec3(0, 0, 120), modelindex=toy.DOOR)
    armor = entity(103, game.ET_ITEM, on_floor(-1000, 900), modelindex=toy.ARMOR)
    for yaw_deg, is_known in ((0, False), (180, True)):
        match.face(yaw_deg)
        for _ in range(5):
            world = match.step(opened, armor)
        assert world.terrain.line_of_sight(on_floor(-2900, 0), on_floor(-3100, 0)) == is_known
        assert len(world.items.visible()) == is_known
