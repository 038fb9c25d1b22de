"""What every memory promises a brain, with a file or without."""

import math

import pytest

from botclient import Kill, SqliteMemory, UsageError, Vec3
from botclient.world.plain_memory import HALF_LIFE_FIGHTS, MAX_VALUE_CHARS, PlainMemory
from tests.live import Scripted
from tests.memory.fights import record_fight, world_in_match, x_of_each


@pytest.fixture(params=["plain", ":memory:", "file"])
def memory(request, tmp_path):
    if request.param == "plain":
        yield PlainMemory()
    else:
        with SqliteMemory(tmp_path / "m.sqlite" if request.param == "file" else ":memory:") as opened:
            yield opened


def test_the_three_newest_fights_of_the_last_45_seconds_show_at_once(memory):
    world = world_in_match()
    for time_s in (10, 20, 30, 40):
        record_fight(memory, world, time_s, x=time_s)
    assert x_of_each(memory.recent_hotspots(world)) == [40, 30, 20]
    world.time_ms = 75_000
    assert x_of_each(memory.recent_hotspots(world)) == [40, 30]
    assert x_of_each(memory.recent_hotspots(world, count=9, within_ms=99_000)) == [40, 30, 20, 10]


def test_another_match_has_the_heat_but_not_the_hotspots(memory):
    record_fight(memory, world_in_match("one"), 10, x=5)
    later = world_in_match("two")
    later.time_ms = 11_000
    assert not memory.recent_hotspots(later)
    assert x_of_each(memory.heat("ARENA")) == [5]
    assert not memory.heat("elsewhere")


def test_a_death_with_two_witnesses_counts_once(memory):
    record_fight(memory, world_in_match(me=0), 10)
    victims_world = world_in_match(me=1)
    record_fight(memory, victims_world, 10.05)
    assert len(memory.recent_hotspots(victims_world)) == 1
    assert memory.heat("arena")[0].weight == 1


def test_lava_and_suicides_are_no_hotspots(memory):
    world = world_in_match()
    record_fight(memory, world, 10, killer=None)
    record_fight(memory, world, 20, killer=1)
    assert not memory.recent_hotspots(world)
    assert not memory.heat("arena")


@pytest.mark.parametrize("position", [None, Vec3(math.nan, 0, 0), Vec3(0, math.inf, 0)])
def test_a_kill_with_no_place_is_left_out(memory, position):
    memory.record_fight(world_in_match(), Kill(0, 0, 1, "MOD_RAILGUN", position=position))
    memory.flush()
    assert not memory.heat("arena")


def test_heat_halves_as_the_map_sees_more_fights(memory):
    world = world_in_match()
    record_fight(memory, world, 0, x=-500)
    for count in range(HALF_LIFE_FIGHTS):
        record_fight(memory, world, 2 + 2 * count, x=500)
    hot, old = memory.heat("arena")
    assert (hot.position.x, old.position.x, old.weight) == (500, -500, pytest.approx(0.5))


def test_values_are_replaced_and_copied(memory):
    value = {"weights": [1, 2]}
    memory.store("t", "arena", "Sarge", "older")
    memory.store("t", "arena", "Sarge", value)
    value["weights"].append(3)
    memory.recall("t")["arena", "Sarge"]["weights"].append(4)
    memory.flush()
    assert dict(memory.recall("t")) == {("arena", "Sarge"): {"weights": [1, 2]}}
    assert not memory.recall("other")


@pytest.mark.parametrize("value", [math.nan, {1, 2}, "x" * MAX_VALUE_CHARS], ids=["nan", "set", "long"])
def test_a_value_that_cannot_be_kept_is_refused_at_once(memory, value):
    with pytest.raises(UsageError, match="'t'"):
        memory.store("t", "", "", value)


def test_brains_have_private_memories_by_default():
    first, second = Scripted(), Scripted()
    first.memory.store("t", "", "", 1)
    assert (len(first.memory.recall("t")), len(second.memory.recall("t"))) == (1, 0)
