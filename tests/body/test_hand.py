"""The hand, in a simulated game that shows each view back to the bot as a real one does."""

import math
import random
import statistics
from itertools import pairwise

import pytest

from botclient import Brain, Character, Controls, Intent, Vec3, turn_deg
from botclient.body.angles import view_toward
from botclient.body.body import Body
from botclient.body.hand import Hand
from botclient.bot.brain_runner import BrainRunner
from botclient.perception.perception import Perception
from botclient.policy.actions import PITCH_TURNS_DEG, YAW_TURNS_DEG, RawActions
from characteristics import load_character
from tests.worlds import duel

HUMAN = load_character("human")
NOVICE = load_character("novice")
STEADY = HUMAN.model_copy(update={"accuracy": 1.0})
EYE, CENTRE = Vec3(0, 0, 26), Vec3(500, 0, 4)
UNITS_PER_DEG = 65536 / 360


def show(world, controls):
    world.time_ms += 50
    world.me.yaw_deg = round(controls.yaw_deg * UNITS_PER_DEG) / UNITS_PER_DEG
    world.me.pitch_deg = round(controls.pitch_deg * UNITS_PER_DEG) / UNITS_PER_DEG
    return controls


def play(character, aim_at, steps, world=None, seed=0):
    """Return the controls of each step. `aim_at` gives the aim for a step's number."""
    world, body = world or duel("railgun"), Body(character, seed)
    return [show(world, body.drive(world, Intent(aim=aim_at(step)))) for step in range(steps)]


class Keyed(Body):
    """A body under an agent's raw actions."""

    def press(self, world, action):
        actions = RawActions(self._character, seed=0)
        actions.choose(action)
        return self.drive(world, actions.intent(world))


def play_raw(character, steps, seed=0):
    """Steer for the enemy as an agent would, with the turn that comes nearest, from a view that has come to rest."""
    world, actions, played = duel("railgun"), Keyed(character, seed), []
    for step in range(steps):
        actions.hide_aim_error(world)
        yaw = pitch = 0
        if step % 20 == 0:
            yaw = nearest(YAW_TURNS_DEG, turn_deg(world.me.yaw_deg, 0))
            pitch = nearest(PITCH_TURNS_DEG, (CENTRE - EYE).pitch_deg - world.me.pitch_deg)
        played.append(show(world, actions.press(world, [0, 0, yaw, pitch, 1, 0, 0])))
    return played


def nearest(turns_deg, wanted_deg):
    return min(range(len(turns_deg)), key=lambda choice: abs(turns_deg[choice] - wanted_deg))


def hit_share(played):
    rays = [Vec3.from_angles(controls.yaw_deg, controls.pitch_deg) for controls in played]
    misses = [EYE + ray * (500 / ray.x) - CENTRE for ray in rays]
    return statistics.mean(abs(miss.y) < 19.1 and abs(miss.z) < 28 for miss in misses)


def toward(yaw_deg):
    return EYE + Vec3.from_angles(yaw_deg) * 500


def yaw_turns_deg(played):
    return [turn_deg(before, after) for before, after in pairwise([0, *(controls.yaw_deg for controls in played)])]


@pytest.mark.parametrize("character", [HUMAN, NOVICE, Character(accuracy=0.5)])
def test_players_points_and_raw_actions_hit_alike(character):
    character, enemy = character.model_copy(update={"jumping": 0.0}), duel().players_by_id[1]
    shares = [
        hit_share(play(character, lambda _: enemy, 2000)),
        hit_share(play(character, lambda _: CENTRE, 2000)),
        hit_share(play_raw(character, 2000)),
    ]
    assert max(shares) - min(shares) < 0.03
    assert max(shares) < character.accuracy + 0.15


@pytest.mark.parametrize("character", [HUMAN, Character(accuracy=0.1), Character(accuracy=0.9)])
def test_accuracy_is_the_share_of_time_on_a_player_500_units_away(character):
    world, hand, target, views = duel(), Hand(character, random.Random(0)), view_toward(CENTRE, EYE), []
    for _ in range(20_000):
        view = hand.turn(world, target).actual
        views.append(show(world, Controls(yaw_deg=view.real, pitch_deg=view.imag)))
    assert hit_share(views) == pytest.approx(character.accuracy, abs=0.04)


def test_the_distance_of_a_point_does_not_change_the_error():
    near, far = (play(HUMAN, lambda _, x=x: EYE + Vec3(x, x, 0), 100) for x in (10, 10_000))
    assert yaw_turns_deg(near) == pytest.approx(yaw_turns_deg(far), abs=1e-6)


class Watchful(Brain):
    """Aims along +X, and notes the views that it is shown."""

    def __init__(self, character):
        super().__init__(character=character)
        self.yaws_deg = []

    def step(self, world):
        self.yaws_deg.append(world.me.yaw_deg)
        return Intent(aim=Vec3(1e6, 0, 0), move=Vec3(0, 1, 0))


@pytest.mark.parametrize("character", [HUMAN, Character(accuracy=0.7)])
async def test_a_brain_is_not_shown_the_error_and_moves_truly(character):
    world, brain, perception = duel(), Watchful(character), Perception(character)
    runner = BrainRunner(brain, "watchful", seed=0)
    played = [show(world, (await runner.decide(perception.perceive(world)))[1]) for _ in range(200)]
    assert statistics.pstdev(controls.yaw_deg for controls in played) > 1
    assert statistics.pstdev(brain.yaws_deg) < 0.05
    assert {controls.move for controls in played} == {Vec3(0, 1, 0)}


@pytest.mark.parametrize("lie", [{"yaw_deg": 170.0}, {"yaw_deg": 170.0, "alive": False}, {"velocity": Vec3(0, 0, 0)}])
async def test_a_brain_gains_nothing_by_writing_to_its_own_state(lie):
    class Liar(Watchful):
        def step(self, world):
            for name, value in lie.items():
                setattr(world.me, name, value)
            return super().step(world)

    async def played_by(brain):
        world, perception, runner = duel(), Perception(HUMAN), BrainRunner(brain, "test", seed=0)
        world.me.velocity = Vec3(0, 320, 0)
        return [show(world, (await runner.decide(perception.perceive(world)))[1]) for _ in range(20)]

    assert await played_by(Liar(HUMAN)) == await played_by(Watchful(HUMAN))


def test_a_raw_agent_is_not_shown_the_error_and_moves_along_the_view_that_it_is_shown():
    world, actions = duel(), Keyed(HUMAN, seed=0)
    for _ in range(50):
        controls = show(world, actions.press(world, [1, 0, 0, 0, 0, 0, 0]))
        actions.hide_aim_error(world)
        assert controls.yaw_deg != 0
        assert (world.me.yaw_deg, *controls.move) == pytest.approx((0, 1, 0, 0), abs=1e-9)


def test_error_grows_on_the_move_and_more_going_backward():
    def spread_deg(speed):
        world = duel()
        world.me.velocity = Vec3(speed, 0, 0)
        played = play(Character(accuracy=0.7, moving_error=0.5), lambda _: Vec3(1e6, 0, 0), 300, world)
        return statistics.pstdev(controls.yaw_deg for controls in played)

    assert spread_deg(320) == pytest.approx(1.5 * spread_deg(0), rel=0.01)
    assert spread_deg(-320) == pytest.approx(1.75 * spread_deg(0), rel=0.01)


def test_error_grows_with_the_speed_of_the_turn():
    def spread_deg(turn_deg_a_step):
        played = play(Character(accuracy=0.7), lambda step: toward(step * turn_deg_a_step), 300)
        return statistics.pstdev(turn_deg(n * turn_deg_a_step, each.yaw_deg) for n, each in enumerate(played))

    assert spread_deg(0) * 1.05 < spread_deg(5) < spread_deg(20) / 1.15


@pytest.mark.parametrize("seed", range(5))
def test_a_flick_speeds_up_slows_into_the_target_and_stays(seed):
    played = play(STEADY, lambda _: toward(120), 30, seed=seed)
    turns_deg = [turn for turn in yaw_turns_deg(played) if turn > 0.1]
    assert turns_deg[0] < max(turns_deg) > 2 * turns_deg[-1]
    assert [controls.yaw_deg for controls in played[15:]] == pytest.approx([120] * 15, abs=0.3)


@pytest.mark.parametrize("rate_deg_s", [20, 60, 200])
def test_a_steady_target_is_followed_without_lag(rate_deg_s):
    played = play(STEADY, lambda step: toward(step * rate_deg_s / 20), 60)
    lags_deg = [turn_deg(controls.yaw_deg, step * rate_deg_s / 20) for step, controls in enumerate(played)]
    assert lags_deg[30:] == pytest.approx([0] * 30, abs=0.3)


def test_no_turn_is_quicker_than_the_cap_with_the_error_included():
    world, actions = duel(), Keyed(NOVICE, seed=0)
    raw = [show(world, actions.press(world, [0, 0, YAW_TURNS_DEG.index(30), 0, 0, 0, 0])) for _ in range(100)]
    for played in (raw, play(NOVICE, lambda step: toward(step // 15 * 170), 100)):
        turns_deg = [math.hypot(turn_deg(a.yaw_deg, b.yaw_deg), b.pitch_deg - a.pitch_deg) for a, b in pairwise(played)]
        assert max(turns_deg) == pytest.approx(NOVICE.turn_rate_deg_s / 20)


def test_raw_turns_add_up_to_what_was_asked():
    world, actions = duel(), Keyed(STEADY, seed=0)
    for asked_deg in [30, 12, -4, 1] + [0] * 40:
        show(world, actions.press(world, [0, 0, YAW_TURNS_DEG.index(asked_deg), 0, 0, 0, 0]))
    assert world.me.yaw_deg == pytest.approx(39, abs=0.3)


def test_a_flick_ends_when_the_game_turns_the_view():
    world, body = duel(), Body(STEADY)
    show(world, body.drive(world, Intent(aim=toward(170))))
    world.me.yaw_deg = -90
    assert body.drive(world, Intent()).yaw_deg == pytest.approx(-90)


@pytest.mark.parametrize("character", [Character(), load_character("champion")])
def test_no_handicap_is_a_perfect_and_instant_hand(character):
    played = play(character, lambda step: toward(step * 170), 5)
    assert yaw_turns_deg(played) == pytest.approx([0, 170, 170, 170, 170], abs=1e-6)
