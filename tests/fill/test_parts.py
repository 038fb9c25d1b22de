"""The service's decisions, on situations built by hand."""

import random
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import Chat, Intent, Kill, Mode, Party, Player, Team, Vec3, make_world
from botclient.body.lapses import Lapses
from botclient.bot.characters import find_character
from botclient.fill import head_count
from botclient.fill.chat import QUIET_MS, Talk, asks_about_bots
from botclient.fill.courtesy import Courtesy
from botclient.fill.difficulty import FIRST_LEVEL, LevelMatcher, Levels
from botclient.fill.head_count import Census, Other, Seated
from botclient.fill.roster import read_roster
from botclient.games.link import Room
from botclient.games.quake3.votes import Count, passes_lightly, verdict_of
from botclient.world.plain_memory import PlainMemory

PERSON, WATCHER = Other(Team.FREE, True), Other(Team.SPECTATOR, True)


def census(others=(), ours=(), mode=Mode.FFA, slots=16, private=0, places=0):
    return Census(mode, Room(slots, private, places), list(others), list(ours))


@pytest.mark.parametrize(
    ("situation", "bots"),
    [
        (census([PERSON, Other(Team.FREE, False)]), 4),
        (census([WATCHER]), 6),
        (census([WATCHER], slots=6), 4),
        (census([Other(Team.FREE, True, has_private_slot=True)], slots=6, private=2), 3),
        (census(places=4), 3),
        (census([PERSON] * 9), 0),
        (census(mode=Mode.DUEL), 2),
        (census([WATCHER], mode=Mode.DUEL), 1),
        (census([PERSON, WATCHER], mode=Mode.DUEL), 0),
    ],
)
def test_how_many_bots_make_six_players(situation, bots):
    assert head_count.bots_wanted(situation, 6) == bots


def test_the_larger_team_loses_a_bot_but_never_its_carrier():
    red, blue = Seated("red", Team.RED), Seated("blue", Team.BLUE)
    people = [Other(Team.RED, True)] * 2
    assert head_count.next_to_leave(census(people, [red, blue])) == red
    assert head_count.next_to_change_sides(census(people, [red, blue])) == (red, Team.BLUE)
    carrier = red._replace(is_carrying=True)
    assert head_count.next_to_leave(census(people, [carrier, blue])) == blue
    assert head_count.next_to_change_sides(census(people, [carrier, blue])) is None


@given(st.integers(1, 20), st.integers(1, 20), st.integers(0, 20), st.integers(1, 20))
def test_bots_that_wait_and_then_agree_never_change_a_vote(people, yes, no, bots):
    yes = min(yes, people)
    no = min(no, people - yes)
    alone = verdict_of(Count(yes, no), people)
    with_bots = Count(yes + bots * (alone is True), no + bots * (alone is False))
    assert verdict_of(with_bots, people + bots) is alone


def test_light_voting_passes_a_vote_that_few_oppose():
    assert passes_lightly(Count(1, 0), 4)
    assert not passes_lightly(Count(1, 1), 6)


def test_a_person_who_takes_a_bots_name_is_still_a_person():
    party = Party()
    party.enrol("guid", "[bot]A", 3)
    assert not party.is_person(Player(3, "[bot]A"))
    assert party.is_person(Player(4, "[bot]A"))
    party.note_departure(3, "[bot]A")
    assert party.is_person(Player(3, "[bot]A"))


def test_each_level_is_less_limited_than_the_one_below_up_to_the_champion():
    ladder = [find_character(f"level:{level}") for level in range(1, 11)]
    assert all(a.reaction_ms > b.reaction_ms and a.accuracy < b.accuracy for a, b in pairwise(ladder))
    naming = {"name", "description"}
    assert ladder[-1].model_dump(exclude=naming) == find_character("champion").model_dump(exclude=naming)


def test_a_bot_of_no_judgement_does_not_dodge_and_one_of_full_judgement_does():
    world = make_world(enemies=[(600, 0, 0)])
    dodge = Intent(move=Vec3(0, 1, 0), aim=world.enemies[0], fire=True)
    poor = Lapses(random.Random(0)).amend(world, dodge, judgement=0)
    assert (poor.move, poor.lead, poor.fire, poor.aim) == (None, 0, True, dodge.aim)
    assert Lapses(random.Random(0)).amend(world, dodge, judgement=1) == dodge


def people_world(*events):
    people = [
        Player(1, "weak", visible=True, position=Vec3(500, 0, 0)),
        Player(2, "strong", visible=True, position=Vec3(0, 500, 0)),
    ]
    return make_world(enemies=people, events=events)


def test_levels_follow_frags_in_small_steps_and_are_remembered_by_name():
    memory = PlainMemory()
    levels = Levels(memory, Party())
    for _ in range(5):
        before = levels.of("strong")
        levels.observe(people_world(Kill(0, 2, 1, "MOD_RAILGUN"), Kill(0, 2, 2, "MOD_ROCKET_SPLASH")))
        assert 0 < levels.of("strong") - before < 0.7
    returning = Levels(memory, Party())
    assert returning.of("weak") < FIRST_LEVEL == returning.of("new") < returning.of("strong") == levels.of("strong")


def test_a_bot_takes_the_level_of_the_person_in_front_of_it():
    levels, world, became = Levels(PlainMemory(), Party()), people_world(), []
    for _ in range(4):
        levels.observe(people_world(Kill(0, 2, 1, "MOD_RAILGUN")))
    matcher = LevelMatcher(SimpleNamespace(link=SimpleNamespace(world=world), become=became.append), None, levels)
    for facing in (2, 1):
        for player in world.players:
            player.visible = player.id == facing
        matcher(world, Intent())
    against_strong, against_weak = became
    assert against_strong.accuracy > 2 * against_weak.accuracy


def test_a_person_who_has_just_come_back_is_spared_until_it_fires():
    courtesy, world = Courtesy(Party(), random.Random(0)), people_world(Kill(10_000, 0, 1, "MOD_RAILGUN"))
    courtesy(world, Intent())
    world.events, world.time_ms, person = [], 12_000, world.players_by_id[1]
    for is_firing in (False, True):
        person.visible, person.firing = True, is_firing
        intent = Intent(aim=person, fire=True)
        courtesy(world, intent)
        assert intent.fire is is_firing


@pytest.mark.parametrize("text", ["are you a bot", "BOTS?", "r u human", "is [bot]Juno real", "anyone real here"])
def test_these_ask_about_bots(text):
    assert asks_about_bots(text)


@pytest.mark.parametrize("text", ["gg", "are you there?", "nice shot [bot]Juno, how did you?", "bottom floor?"])
def test_these_do_not(text):
    assert not asks_about_bots(text)


def test_remarks_are_rare_and_an_answer_is_not_held_back_by_them():
    talk, bots = Talk(Party(), random.Random(0)), read_roster(None).bots[:1]
    world, said_ms = people_world(), []
    world.me.name = bots[0].name
    for world.time_ms in range(0, 1_200_000, 1000):
        world.events = [Kill(world.time_ms, 1, 0, "MOD_RAILGUN")]
        said_ms += [world.time_ms] * len(talk.remarks(world, bots, has_match_ended=False))
    assert len(said_ms) > 1
    assert all(later - earlier >= QUIET_MS for earlier, later in pairwise(said_ms))
    world.events = [Chat(world.time_ms, 1, "weak", "bots?")]
    assert "a bot" in talk.remarks(world, bots, has_match_ended=False)[0].text
