import itertools

import pytest

from botclient import ShotFired, ShotResolved, Situation, SqliteMemory, UsageError, Vec3
from botclient.world.plain_memory import PlainMemory
from brains.adaptive import Adaptive
from brains.sqlitebot import Sqlitebot
from characteristics import load_character
from tests.worlds import duel

LEARNERS = ["fuzzy", "tree"]
DAMAGE = {"plasma": [20] + [0] * 9, "rocket": [90]}


def misguided(selector, memory=None):
    return Sqlitebot(character=load_character("misguided"), settings={"weapons": selector}, memory=memory)


def armed():
    return duel("plasma", (400, 0, 0), {"plasma": 100, "rocket": 12})


def fight(brain, world, seconds):
    """Fire the chosen weapon as fast as it goes: plasma hits one time in ten, and rockets always."""
    numbers, ready_ms, choices = itertools.count(), 0, []
    for _ in range(seconds * 20):
        world.time_ms += 50
        weapon = brain.step(world).weapon
        world.me.weapon = weapon
        choices.append(weapon)
        world.events = []
        if world.time_ms >= ready_ms:
            shot, now = next(numbers), world.time_ms
            situation = Situation(100, world.me.ammo[weapon], 1, 400, 0, True, 100)
            damage = DAMAGE[weapon][shot % len(DAMAGE[weapon])]
            world.events = [
                ShotFired(now, shot, weapon, situation),
                ShotResolved(now, shot, weapon, situation, now, damage),
            ]
            ready_ms = now + world.weapons[weapon].refire_ms
    return [weapon for weapon, _ in itertools.groupby(choices)]


@pytest.mark.parametrize(
    ("selector", "choices"), [("fixed", ["plasma"]), *((name, ["plasma", "rocket"]) for name in LEARNERS)]
)
def test_learners_give_up_a_favourite_that_misses_and_do_not_dither(selector, choices):
    assert fight(misguided(selector), armed(), 30) == choices


@pytest.mark.parametrize("selector", LEARNERS)
def test_what_is_learned_carries_to_the_next_match_and_to_new_opponents(selector, tmp_path):
    with SqliteMemory(tmp_path / "memory.sqlite") as memory:
        brain = misguided(selector, memory)
        fight(brain, armed(), 30)
        brain.finish()
    with SqliteMemory(tmp_path / "memory.sqlite") as memory:
        assert list(memory.recall(f"weapons.{selector}/misguided")) == [("flat", "enemy")]
        assert misguided(selector, memory).step(armed()).weapon == "rocket"
        elsewhere = armed()
        elsewhere.map_name, elsewhere.players_by_id[1].name = "other", "stranger"
        assert misguided(selector, memory).step(elsewhere).weapon == "rocket"


@pytest.mark.parametrize("selector", LEARNERS)
def test_a_value_from_a_later_version_is_left_alone(selector):
    with SqliteMemory(":memory:") as memory:
        memory.store(f"weapons.{selector}/misguided", "flat", "enemy", {"version": 2})
        brain = misguided(selector, memory)
        fight(brain, armed(), 5)
        brain.finish()
        assert memory.recall(f"weapons.{selector}/misguided") == {("flat", "enemy"): {"version": 2}}


@pytest.fixture
def hopeless_plasma(monkeypatch):
    """One hit in ten is more than the hit model expects of a late eye."""
    monkeypatch.setitem(DAMAGE, "plasma", [20] + [0] * 99)


@pytest.mark.usefixtures("hopeless_plasma")
def test_the_default_selector_gives_up_a_favourite_that_misses_unless_it_may_not_learn():
    def choices(learning):
        brain = Adaptive(character=load_character("misguided"), settings={"learning": learning})
        return fight(brain, armed(), 30)

    assert choices(learning=True) == ["plasma", "rocket"]
    assert choices(learning=False) == ["plasma"]


@pytest.mark.usefixtures("hopeless_plasma")
def test_what_the_default_selector_learned_decides_what_is_fetched_and_holds_on_other_maps():
    character, memory = load_character("misguided"), PlainMemory()
    brain = Adaptive(character=character, memory=memory)
    fight(brain, armed(), 30)
    brain.finish()
    elsewhere, successor = armed(), Adaptive(character=character, memory=memory)
    elsewhere.map_name = "other"
    assert successor.step(elsewhere).weapon == "rocket"
    tastes = successor.selector.tastes(elsewhere, 1)
    assert tastes.preference_for("rocket") > tastes.preference_for("plasma")
    summary = memory.recall("weapons.exchange/misguided")["", "enemy"]["summary"]
    assert [line.partition(":")[0] for line in summary] == ["plasma", "rocket"]


def test_a_favourite_that_does_well_stays_the_favourite(monkeypatch):
    """It does what the hit model expects without any taste, which must not make untried weapons look better."""
    monkeypatch.setitem(DAMAGE, "lightning", [8, 0, 0, 0])
    human = load_character("human")
    brain, world = Adaptive(character=human), duel("lightning", (400, 0, 0), {"lightning": 100, "shotgun": 10})
    assert fight(brain, world, 90) == ["lightning"]
    assert brain.selector.tastes(world, 1).preference_for("lightning") == human.preference_for("lightning")


def test_a_shot_teaches_the_situation_in_which_it_was_fired():
    brain, world = misguided("fuzzy"), armed()
    world.events = [ShotResolved(world.time_ms, 0, "rocket", Situation(100, 12, 1, 1500, 0, True), 0)]
    brain.step(world)
    close, medium, far, very_far = brain.selector.models.model_for(world, 1)["rocket"].weights[:4]
    assert (close, medium, far) == (0.5, 0.5, 0.5)
    assert very_far < 0.5


@pytest.mark.parametrize("selector", ["fixed", *LEARNERS])
def test_a_weapon_that_cannot_reach_is_not_taken(selector):
    world = duel("machinegun", (900, 0, 0), {"machinegun": 5, "lightning": 200, "gauntlet": 999})
    assert Sqlitebot(settings={"weapons": selector}).step(world).weapon == "machinegun"


def test_a_switch_waits_for_its_delay():
    brain, world = Sqlitebot(), duel(ammo={"machinegun": 50})
    brain.step(world)
    world.me.ammo["railgun"], choices = 10, []
    world.time_ms += 2000
    for _ in range(8):
        choices.append(brain.step(world).weapon)
        world.time_ms += 50
    assert (set(choices[:4]), choices[-1]) == ({"machinegun"}, "railgun")


@pytest.mark.parametrize(("distance", "weapon"), [(100, "machinegun"), (400, "rocket"), (1400, "machinegun")])
def test_adaptive_keeps_rockets_for_the_middle_distance(distance, weapon):
    assert Adaptive().step(duel("rocket", Vec3(distance, 0, 0), {"machinegun": 50, "rocket": 10})).weapon == weapon


def test_a_selector_of_ones_own(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from brains import WeaponSelector\nclass Worst(WeaponSelector):\n"
        "    def rate(self, world, aiming, weapons): return {name: -world.weapons[name].damage for name in weapons}\n"
    )
    assert Adaptive(settings={"weapons": f"{tmp_path}/mine.py:Worst"}).step(armed()).weapon == "plasma"
    with pytest.raises(UsageError, match="Did you mean 'fuzzy'"):
        Adaptive(settings={"weapons": "fuzy"})
