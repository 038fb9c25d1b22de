"""When `adaptive` thinks, and when its last intent holds."""

import pytest

from botclient import STEP_MS, DamageTaken, Intent, Projectile, Sound, SoundKind, Vec3
from brains import Adaptive, Fighter
from brains.attention import CALM_THOUGHT_MS
from tests.worlds import duel

CALM_STEPS = CALM_THOUGHT_MS // STEP_MS


class Watched:
    """A brain whose only enemy is out of view, and a count of its plans."""

    def __init__(self):
        self.brain, self.world, self.thoughts = Adaptive(), duel(visible=False), 0
        self.world.time_ms = 60_000
        plan = self.brain.wayfinder.plan

        def counted(world):
            self.thoughts += 1
            return plan(world)

        self.brain.wayfinder.plan = counted

    def step(self, *events):
        self.world.time_ms += STEP_MS
        self.world.events = list(events)
        return self.brain.step(self.world)


def test_while_nothing_happens_an_intent_holds_and_the_caller_may_change_its_copy():
    watched = Watched()
    reason = watched.step().reason
    for _ in range(2 * CALM_STEPS - 1):
        intent = watched.step()
        assert intent.reason == reason
        intent.reason = "changed"
    assert watched.thoughts == 2


def test_an_enemy_is_answered_in_the_step_in_which_it_appears():
    watched = Watched()
    assert not watched.step().fire
    enemy = watched.world.players_by_id[1]
    enemy.visible = True
    assert watched.step().aim is enemy


def test_a_missile_is_dodged_in_the_step_in_which_it_appears():
    watched = Watched()
    assert watched.step().move is None
    watched.world.projectiles_by_id[0] = Projectile(0, "rocket", Vec3(500, 0, 0), Vec3(-900, 0, 0))
    assert watched.step().move is not None


@pytest.mark.parametrize("event", [DamageTaken(0, 10, 1, Vec3(0, 1, 0)), Sound(0, SoundKind.SHOT, Vec3(0, 500, 0))])
def test_news_is_thought_about_at_once(event):
    watched = Watched()
    watched.step()
    watched.step(event)
    assert watched.thoughts == 2


def test_a_second_step_at_the_same_time_is_thought_about():
    watched = Watched()
    watched.step()
    watched.brain.step(watched.world)
    assert watched.thoughts == 2


def test_beside_a_part_of_the_users_every_step_is_thought_about():
    class Idler(Fighter):
        def act(self, world, plan):
            return Intent()

    watched = Watched()
    watched.brain.fighter = Idler(watched.brain)
    for _ in range(CALM_STEPS):
        watched.step()
    assert watched.thoughts == CALM_STEPS
