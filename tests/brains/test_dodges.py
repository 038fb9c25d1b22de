"""Learning how an opponent dodges, and how to dodge it."""

import random
from itertools import pairwise

import pytest

from botclient import STEP_MS, Character, DamageTaken, Display, Flag, Team, Vec3
from botclient.world.plain_memory import PlainMemory
from brains.adaptive import Adaptive
from brains.combat.footwork import Footwork
from brains.combat.hit_model import HitModel
from brains.combat.move_chooser import MoveChooser
from brains.combat.settings import FootworkSettings, PredictiveSettings
from brains.plans import Directive, Plan
from tests.worlds import duel

LATE_STEPS = 4
SLOW_EYE = Character(name="slow", reaction_ms=LATE_STEPS * STEP_MS)
STEP_S = STEP_MS / 1000
HALF_WIDTH = 19


def hit_share(brain, beat_steps, steps=600, name="enemy"):
    """Show the brain, late, an enemy who turns on a beat. Return how often the aim was on it in the last half."""
    world = duel("lightning", (400, 0, 0))
    enemy = world.players_by_id[1]
    enemy.name, enemy.on_ground = name, True
    speeds = [320 * (-1) ** (step // beat_steps) for step in range(steps + LATE_STEPS)]
    places = [sum(speeds[:step]) * STEP_S for step in range(len(speeds))]
    hits = []
    for step in range(steps):
        world.time_ms += STEP_MS
        enemy.velocity = Vec3(0, speeds[step], 0)
        enemy.predicted_shift = enemy.velocity * (LATE_STEPS * STEP_S)
        enemy.position = Vec3(400, places[step], 0) + enemy.predicted_shift
        aimed_at = enemy.position + brain.step(world).aim_offset
        hits.append(abs(aimed_at.y - places[step + LATE_STEPS]) < HALF_WIDTH)
    return sum(hits[steps // 2 :]) / (steps - steps // 2)


@pytest.mark.parametrize("beat_steps", [3, 5, 7])
def test_the_aim_learns_the_beat_of_a_dodge(beat_steps):
    fixed = hit_share(Adaptive(character=SLOW_EYE, settings={"learning": False}), beat_steps)
    assert hit_share(Adaptive(character=SLOW_EYE), beat_steps) > fixed + 0.2


def test_the_aim_follows_an_opponent_who_changes_its_beat():
    brain = Adaptive(character=SLOW_EYE)
    hit_share(brain, beat_steps=4)
    assert hit_share(brain, beat_steps=9, steps=2400) > 0.75


def test_a_dodge_is_remembered_and_explained():
    memory = PlainMemory()
    brain = Adaptive(character=SLOW_EYE, memory=memory)
    hit_share(brain, beat_steps=4)
    brain.finish()
    assert "after a turn: aim -" in memory.recall("aim/slow")["", "enemy"]["summary"][0]
    newcomer = hit_share(Adaptive(character=SLOW_EYE), beat_steps=4, steps=24)
    assert hit_share(Adaptive(character=SLOW_EYE, memory=memory), beat_steps=4, steps=24) > newcomer + 0.3


def test_a_brain_that_may_not_learn_leaves_the_memory_alone():
    memory = PlainMemory()
    teacher = Adaptive(character=SLOW_EYE, memory=memory)
    hit_share(teacher, beat_steps=4)
    teacher.finish()
    stored = memory.recall("aim/slow")
    fixed = Adaptive(character=SLOW_EYE, memory=memory, settings={"learning": False})
    assert hit_share(fixed, beat_steps=4) < 0.3
    fixed.finish()
    assert memory.recall("aim/slow") == stored


@pytest.mark.parametrize("totals", [[1.0], [-1.0, 1.0], "text"])
def test_a_damaged_tally_is_left_alone_and_the_bot_plays_on(totals):
    memory = PlainMemory()
    damaged = {"version": 1, "columns": ["taken", "expected"], "tallies": {"any": {"totals": totals, "seconds": 1}}}
    memory.store("footwork/slow", "", "enemy", damaged)
    brain = Adaptive(character=SLOW_EYE, memory=memory)
    turns_a_second(brain, hurts=lambda has_just_turned: True, seconds=2)
    brain.finish()
    assert memory.recall("footwork/slow")["", "enemy"] == damaged


def turns_a_second(brain, hurts, seconds=60):
    """Stand under a beam that hits when `hurts` says so. Return how often the brain turned in the last half."""
    world = duel("lightning", (300, 0, 0))
    enemy = world.players_by_id[1]
    enemy.weapon, enemy.yaw_deg = "lightning", 180
    sides = []
    for _ in range(seconds * 1000 // STEP_MS):
        world.time_ms += STEP_MS
        has_just_turned = len(set(sides[-LATE_STEPS - 4 : -LATE_STEPS])) > 1
        world.events = [DamageTaken(world.time_ms, 8, 1, None)] if hurts(has_just_turned) else []
        move = brain.step(world).move or world.me.velocity / 320
        world.me.velocity = move * 320
        world.me.position += world.me.velocity * STEP_S
        enemy.position = world.me.position + Vec3(300, 0, 0)
        sides.append(move.y > 0)
    return sum(before != after for before, after in pairwise(sides[len(sides) // 2 :])) / (seconds / 2)


def test_the_footwork_jinks_under_an_aim_that_leads_and_runs_under_one_that_trails():
    under_leading = turns_a_second(Adaptive(character=SLOW_EYE), hurts=lambda has_just_turned: not has_just_turned)
    under_trailing = turns_a_second(Adaptive(character=SLOW_EYE), hurts=lambda has_just_turned: has_just_turned)
    assert under_leading > 4.5
    assert under_trailing < 2


def test_the_footwork_shows_what_it_has_learned():
    brain, display = Adaptive(character=SLOW_EYE), Display()
    turns_a_second(brain, hurts=lambda has_just_turned: has_just_turned, seconds=10)
    brain.show(duel(), display)
    assert any("that hits us" in str(chart) for chart in display.charts)


def test_the_hit_model_knows_each_weapons_distance():
    model, weapons = HitModel(Character(reaction_ms=200, accuracy=0.7)), duel().weapons
    assert model.rate(weapons["shotgun"], 100) > model.rate(weapons["railgun"], 100)
    assert model.rate(weapons["railgun"], 1200) > model.rate(weapons["shotgun"], 1200)
    assert model.rate(weapons["lightning"], 1200) == 0


@pytest.mark.parametrize("rhythm", ["sway", "jink"])
def test_a_flag_carrier_runs_home_whatever_its_rhythm(rhythm):
    world, way = duel("railgun", enemy_at=(200, 0, 0)), Vec3(1, 0, 0)
    home = way * 3000
    world.flags = {Team.RED: Flag(Team.RED, home)}
    footwork = Footwork(FootworkSettings(rhythm=rhythm), Character(), random.Random(0), PlainMemory())
    chooser = MoveChooser(PredictiveSettings(), Directive(), footwork)
    move = chooser.choose(world, Plan(home, "carrying", urgency=1.0), world.players_by_id[1], [], way)
    assert (move.direction or way).dot(way) > 0.5
