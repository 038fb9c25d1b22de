"""Two games that differ only in what a player could not perceive give the same world.

A script is a list of moments. Each moment has a part that the player perceives, which both games share, and a secret,
which is drawn anew for each game.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from botclient import Vec3
from botclient.games.quake3 import numbering as game
from tests.games.everything_known import everything_known
from tests.games.quake3 import toy_game as toy
from tests.games.quake3.toy_game import ToyGame, entity, player
from tests.toy_maps import on_floor

MODELS = ("sarge", "sarge", "sarge")
SEEN = 1
IN_VIEW = on_floor(300, 0)
EV_JUMP = 14
MOD_RAILGUN = 10


def places(xs, ys, zs=(24, 300)):
    return st.builds(Vec3, st.integers(*xs), st.integers(*ys), st.integers(*zs))


FAR_AWAY = places((-3900, -1500), (-1000, 1000)) | places((1500, 3900), (-3000, 3000))
OUT_OF_VIEW = places((-1000, -100), (-500, 500)) | places((700, 1200), (-500, 500)) | FAR_AWAY
IN_ONE_CELL = places((-319, -289), (129, 159), (1, 30))
VELOCITIES = places((-300, 300), (-300, 300), (0, 0))
HIDDEN = st.sampled_from([2, 3])
WEAPONS = st.integers(1, 9)


def hidden_players(match, secret):
    fields = {"weapon": secret(WEAPONS), "eFlags": secret(st.sampled_from([0, game.EF_FIRING]))}
    return [player(secret(HIDDEN), secret(OUT_OF_VIEW), yaw_deg=secret(st.integers(0, 359)), **fields)]


def far_events(match, secret):
    event = secret(st.sampled_from([game.EV_FOOTSTEP, game.EV_FIRE_WEAPON, game.EV_PAIN, game.EV_ITEM_PICKUP]))
    return [player(secret(HIDDEN), secret(FAR_AWAY), event=event, eventParm=toy.ARMOR)]


def the_number_in_a_cry(match, secret):
    return [player(SEEN, IN_VIEW, event=game.EV_PAIN, eventParm=secret(st.integers(25, 49)))]


def who_made_a_sound(match, secret):
    return [player(secret(HIDDEN), on_floor(-300, 140), event=EV_JUMP)]


def where_a_sound_was(match, secret):
    return [player(2, secret(IN_ONE_CELL), event=game.EV_FOOTSTEP)]


def what_was_picked_up_unseen(match, secret):
    return [player(2, secret(IN_ONE_CELL), event=game.EV_ITEM_PICKUP, eventParm=secret(st.integers(9, 16)))]


def where_a_powerup_was_taken(match, secret):
    return [entity(200, game.ET_EVENTS + game.EV_GLOBAL_ITEM_PICKUP, secret(FAR_AWAY), eventParm=toy.QUAD)]


def an_opponents_exact_view(match, secret):
    return [player(SEEN, IN_VIEW, yaw_deg=secret(st.integers(173, 187)))]


def the_victims_health(match, secret):
    match.step(player(SEEN, IN_VIEW))
    match.fire()
    match.hit(victim_health=secret(st.integers(101, 120)), victim_armor=secret(st.integers(0, 200)))
    return [player(SEEN, IN_VIEW)]


def how_many_pellets_hit(match, secret):
    match.step(player(SEEN, IN_VIEW))
    match.fire()
    match.hit(times=secret(st.integers(1, 11)))
    return [player(SEEN, IN_VIEW)]


def who_stood_where_in_a_hidden_burst(match, secret):
    match.fire()
    match.hit()
    burst = entity(201, game.ET_GENERAL, Vec3(100, 0, 50), event=game.EV_EXPLOSIONS[1], weapon=toy.ROCKET)
    invisible = 1 << game.POWERUP_NAMES.index("invisibility")
    return [burst, player(secret(HIDDEN), secret(places((205, 230), (-20, 20), (24, 24))), powerups=invisible)]


def where_our_victim_died(match, secret):
    obituary = {"otherEntityNum": 3, "otherEntityNum2": 0, "eventParm": MOD_RAILGUN}
    return [entity(202, game.ET_EVENTS + game.EV_OBITUARY, secret(FAR_AWAY), **obituary)]


def the_exact_direction_of_a_blow(match, secret):
    match.hurt(attacker=2, yaw_byte=secret(st.integers(20, 44)))
    return []


def unseen_missiles(match, secret):
    missile = {"velocity": secret(VELOCITIES), "time_ms": match.world.time_ms + 50, "weapon": toy.ROCKET}
    return [entity(300, game.ET_MISSILE, secret(OUT_OF_VIEW), **missile)]


def a_seen_missiles_number_and_owner(match, secret):
    missile = {"weapon": toy.ROCKET, "otherEntityNum": secret(HIDDEN)}
    return [entity(secret(st.integers(400, 500)), game.ET_MISSILE, Vec3(200, 200, 50), **missile)]


def unseen_items(match, secret):
    items = [
        toy.red_armor(),
        entity(101, game.ET_ITEM, toy.QUAD_PLACE.raised(-9), modelindex=toy.QUAD),
        entity(102, game.ET_ITEM, secret(OUT_OF_VIEW), modelindex=toy.ROCKET_LAUNCHER, modelindex2=1),
        entity(103, game.ET_ITEM, on_floor(-1000, 900), modelindex=toy.ARMOR),
    ]
    return [item for item in items if secret(st.booleans())]


def a_far_door(match, secret):
    return [entity(104, game.ET_MOVER, Vec3(0, 0, secret(st.sampled_from([0, 120]))), modelindex=toy.DOOR)]


MOMENTS = [
    hidden_players,
    far_events,
    the_number_in_a_cry,
    who_made_a_sound,
    where_a_sound_was,
    what_was_picked_up_unseen,
    where_a_powerup_was_taken,
    an_opponents_exact_view,
    the_victims_health,
    how_many_pellets_hit,
    who_stood_where_in_a_hidden_burst,
    where_our_victim_died,
    the_exact_direction_of_a_blow,
    unseen_missiles,
    a_seen_missiles_number_and_owner,
    unseen_items,
    a_far_door,
]
QUIET_STEPS = 7  # an event that comes again sooner counts as the same one


def play(script, weapon, secret, omniscient=False):
    """Return all that is known after each step."""
    match, known = ToyGame(MODELS, weapon, omniscient), []
    for moment in script:
        for entities in [moment(match, secret), *[[]] * QUIET_STEPS]:
            world = match.step(*entities)
            through_the_door = world.terrain.trace(on_floor(-2900, 0), on_floor(-3100, 0))
            known.append({**everything_known(world), "door": through_the_door})
    return known


OUR_WEAPONS = st.sampled_from([toy.SHOTGUN, toy.ROCKET, toy.RAILGUN])


@pytest.mark.parametrize("moment", MOMENTS)
@settings(max_examples=20)
@given(weapon=OUR_WEAPONS, data=st.data())
def test_a_secret_leaves_no_trace(moment, weapon, data):
    assert play([moment], weapon, data.draw) == play([moment], weapon, data.draw)


@settings(max_examples=40)
@given(script=st.lists(st.sampled_from(MOMENTS), min_size=2, max_size=8), weapon=OUR_WEAPONS, data=st.data())
def test_nor_do_secrets_in_any_order(script, weapon, data):
    assert play(script, weapon, data.draw) == play(script, weapon, data.draw)


@given(data=st.data())
@settings(max_examples=20)
def test_a_missile_that_has_left_our_view_may_go_anywhere(data):
    def known():
        match = ToyGame(MODELS)
        match.step(entity(300, game.ET_MISSILE, Vec3(100, 100, 50), (-900, 0, 0), time_ms=100, weapon=toy.ROCKET))
        world = match.step(entity(300, game.ET_MISSILE, data.draw(OUT_OF_VIEW), weapon=toy.ROCKET))
        assert [missile.position for missile in world.projectiles] == [pytest.approx((55, 100, 50))]
        return everything_known(world)

    assert known() == known()


def test_the_omniscient_are_told_the_secrets():
    match = ToyGame(MODELS, toy.SHOTGUN, omniscient=True)
    match.step(player(2, on_floor(-300, 7), yaw_deg=93))
    match.fire()
    match.hit(times=3, victim_health=90, victim_armor=0)
    world = match.step(player(2, on_floor(-300, 7), yaw_deg=93), player(3, IN_VIEW, event=game.EV_PAIN, eventParm=33))
    victim, crier = world.players_by_id[2], world.players_by_id[3]
    assert (victim.position, victim.yaw_deg, victim.health, crier.health) == (on_floor(-300, 7), 93, 80, 33)
