"""What reaches a brain late, what reaches it at once, and how it makes up for the wait."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import (
    RUN_SPEED,
    STEP_MS,
    Character,
    Chat,
    DamageTaken,
    Kill,
    MapStarted,
    Pickup,
    Projectile,
    Recording,
    ShotFired,
    ShotResolved,
    Situation,
    Sound,
    SoundKind,
    Vec3,
    make_world,
)
from botclient.games import knowledge
from botclient.perception.perception import ROLL_CALL_MS, Perception
from tests.recordings import DEMO

REACTION_MS = 200
LATE_STEPS = REACTION_MS // STEP_MS
SIDEWAYS = Vec3(0, RUN_SPEED, 0)


class Game:
    """An enemy ahead of us, who runs at `enemy.velocity`, and an armour."""

    def __init__(self, reaction_ms=REACTION_MS):
        self.world = make_world(enemies=[(500, 0, 0)], items=[("red_armor", (100, 0, 0))])
        self.enemy, self.armor = self.world.enemies[0], self.world.items[0]
        self.perception = Perception(Character(reaction_ms=reaction_ms))

    def step(self, *events):
        self.world.time_ms += STEP_MS
        self.world.events = list(events)
        self.enemy.position += self.enemy.velocity * (STEP_MS / 1000)
        if self.enemy.visible:
            knowledge.note_sighting(self.enemy, self.world.time_ms)
        return self.perception.perceive(self.world)

    def settle(self):
        for _ in range(2 * LATE_STEPS):
            seen = self.step()
        return seen

    def steps_until(self, condition, *events):
        seen = self.step(*events)
        for late_steps in range(100):
            if condition(seen):
                return late_steps
            seen = self.step()
        raise AssertionError("it never came")


def test_with_no_reaction_the_brain_has_the_games_own_world():
    game = Game(reaction_ms=0)
    assert game.step() is game.world


@pytest.mark.parametrize(("reaction_ms", "late_steps"), [(1, 1), (200, 4), (230, 5)])
def test_an_enemy_is_noticed_no_sooner_than_the_reaction_even_as_a_map_starts(reaction_ms, late_steps):
    game = Game(reaction_ms)
    assert game.steps_until(lambda seen: seen.enemies.visible(), MapStarted(0, "any")) == late_steps


def test_a_glimpse_away_does_not_spare_the_reaction():
    game = Game()
    game.settle()
    game.enemy.visible = False
    assert game.steps_until(lambda seen: not seen.enemies.visible()) == LATE_STEPS
    game.enemy.visible = True
    assert game.steps_until(lambda seen: seen.enemies.visible()) == LATE_STEPS


def test_a_steady_runner_is_where_it_is_thought_to_be_and_a_dodge_is_not():
    game = Game()
    game.enemy.velocity = SIDEWAYS
    seen = game.settle()
    believed = seen.enemies[0]
    assert believed.position.distance_to(game.enemy.position) < 1
    assert believed.last_seen_ms == seen.time_ms
    game.enemy.velocity = -SIDEWAYS
    for _ in range(LATE_STEPS):
        game.step()
    assert believed.position.distance_to(game.enemy.position) == pytest.approx(2 * RUN_SPEED * 0.2, abs=1)
    game.step()
    assert believed.position.distance_to(game.enemy.position) < 1


def test_a_missile_is_noticed_late_and_then_where_it_has_got_to():
    game = Game()
    game.settle()
    game.world.projectiles_by_id[7] = Projectile(7, "rocket", Vec3(500, 0, 0), Vec3(-900, 0, 0))
    assert game.steps_until(lambda seen: seen.projectiles) == LATE_STEPS
    assert game.step().projectiles[0].position.x == pytest.approx(500 - 900 * 0.2)


def test_damage_and_the_health_that_it_costs_come_together():
    game = Game()
    game.world.me.armor = 50
    game.settle()
    game.world.me.health, game.world.me.armor = 80, 10
    damage = DamageTaken(0, 60, 1, None)
    history = [game.step(damage).me.health] + [game.step().me.health for _ in range(LATE_STEPS - 1)]
    assert history == [100] * LATE_STEPS
    seen = game.step()
    assert (seen.me.health, seen.me.armor, seen.events) == (80, 10, [damage])


@pytest.mark.parametrize(("taker", "late_steps"), [(0, 0), (1, LATE_STEPS)])
def test_only_our_own_pickup_is_known_at_once(taker, late_steps):
    game = Game()
    game.settle()
    knowledge.note_taken(game.armor, game.world.time_ms)
    pickup = Pickup(0, taker, game.armor.name, game.armor.kind, game.armor.position)
    assert game.steps_until(lambda seen: not seen.items.available(), pickup) == late_steps
    assert not game.settle().items.available()


@pytest.mark.parametrize("steps_before", range(10))
def test_a_change_with_no_event_is_never_early_and_at_most_a_little_later(steps_before):
    game = Game()
    game.enemy.visible, game.enemy.last_sensed_ms = False, 0
    for _ in range(2 * LATE_STEPS + steps_before):
        game.step()
    game.armor.available = False
    late_ms = STEP_MS * game.steps_until(lambda seen: not seen.items.available())
    assert REACTION_MS <= late_ms < REACTION_MS + knowledge.SURVEY_INTERVAL_MS
    game.enemy.score = 3
    late_ms = STEP_MS * game.steps_until(lambda seen: seen.enemies[0].score == 3)
    assert REACTION_MS <= late_ms < REACTION_MS + ROLL_CALL_MS


def test_the_death_of_an_unseen_player_comes_together_with_its_obituary():
    game = Game()
    game.enemy.visible, game.enemy.last_sensed_ms = False, 0
    game.settle()
    knowledge.note_death(game.enemy, 100)
    assert game.steps_until(lambda seen: not seen.enemies[0].alive, Kill(0, None, game.enemy.id, "any")) == LATE_STEPS


def test_a_shot_and_its_late_result_share_the_situation_that_the_brain_saw():
    game = Game()
    game.settle()
    game.enemy.position = Vec3(900, 0, 0)
    truth = Situation(100, 100, target=1, distance=900)
    [fired] = game.step(ShotFired(0, 3, "machinegun", truth), ShotResolved(0, 3, "machinegun", truth, 0, 7)).events
    assert fired.situation.distance == 500
    results = [game.step().events for _ in range(LATE_STEPS)]
    assert results == [[]] * (LATE_STEPS - 1) + [[ShotResolved(0, 3, "machinegun", fired.situation, 0, 7)]]


EVENTS = [
    Sound(0, SoundKind.SHOT, Vec3(0, 0, 0)),
    Kill(0, 0, 1, "any"),
    Chat(0, 1, "enemy", "hello"),
    MapStarted(0, "any"),
]


@given(st.lists(st.tuples(st.lists(st.sampled_from(EVENTS), max_size=3), st.booleans()), max_size=20))
def test_every_event_comes_exactly_once_through_deaths_and_restarts(steps):
    game, sent, received = Game(), [], []
    for events, game.world.me.alive in steps:
        numbered = [replace(event, time_ms=len(sent) + index) for index, event in enumerate(events)]
        sent += numbered
        received += game.step(*numbered).events
    for _ in range(LATE_STEPS):
        received += game.step().events
    assert sorted(received, key=lambda event: event.time_ms) == sent


def test_on_a_real_recording_the_brains_world_holds_nothing_of_the_games_that_others_change():
    perception, enemies_seen = Perception(Character(reaction_ms=REACTION_MS)), 0
    visible_ids = []
    alive_steps = 0
    for world, events in Recording(DEMO).steps(use_map=False):
        seen = perception.perceive(world)
        things = [seen.me, *seen.players, *seen.items, *seen.projectiles]
        assert not {*map(id, things)} & {*map(id, [world.me, *world.players, *world.items, *world.projectiles])}
        assert seen.me.position == world.me.position
        visible_ids.append({player.id for player in world.players.visible()})
        is_unbroken = world.me.alive and not any(isinstance(event, MapStarted) for event in events)
        alive_steps = alive_steps + 1 if is_unbroken else 0
        if alive_steps > 2 * LATE_STEPS:
            assert {player.id for player in seen.players.visible()} == visible_ids[-1 - LATE_STEPS]
            enemies_seen += len(seen.players.visible())
    assert enemies_seen > 20
