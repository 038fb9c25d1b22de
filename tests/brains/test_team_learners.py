"""Personalities, the adapter and the strategist alone, with actions of a user's own."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import Chat, ShotResolved, Situation, make_world
from brains import Adapter, Personality, Strategist, TemporalPersonality
from brains.teams.adapter import Network
from brains.teams.radio import STRATEGIES, Order, read_order
from brains.teams.stance_gains import StanceGains


def test_weights_become_probabilities():
    chances = Personality({"melee": 0.6, "shoot": 0.8, "heal": 0.6}).probabilities()
    assert chances == pytest.approx({"melee": 0.3, "shoot": 0.4, "heal": 0.3})


def test_a_fixed_action_is_not_adapted():
    personality = Personality({"melee": 0.6, "idle": 0.1, "heal": 0.6}, fixed=["idle"])
    assert personality.adapted([0.2, 0.9]).weights == {"melee": 0.2, "idle": 0.1, "heal": 0.9}


def test_a_personality_is_counted_from_what_was_seen():
    assert Personality({"a": 1, "b": 1}).counted("aaab").weights == pytest.approx({"a": 4 / 6, "b": 2 / 6})
    assert TemporalPersonality.even("ab").counted("aaab").vector == pytest.approx([3 / 5, 2 / 5, 1 / 2, 1 / 2])


def test_a_temporal_personality_goes_by_the_previous_action():
    personality = TemporalPersonality({"a>a": 0.0, "a>b": 0.5, "b>a": 0.5, "b>b": 0.5})
    assert personality.probabilities("a")["b"] == pytest.approx(1 / (1 + math.exp(-2)))
    assert personality.probabilities("b")["b"] == 0.5


def test_back_propagation_with_momentum():
    network = Network([np.zeros((1, 2)), np.array([[1.0, -0.5]])], rate=0.7, momentum=0.9)
    network.train([1.0], [1.0])  # both units give 0.5, so their errors are 0.125 and 0.125 * 0.25
    assert network.layers[1][0].tolist() == pytest.approx([1 + 0.7 * 0.125 * 0.5, -0.5 + 0.7 * 0.125])
    assert network.layers[0][0].tolist() == pytest.approx([0.7 * 0.03125] * 2)
    network.train([1.0], network.predict([1.0]))  # no error, so only the momentum acts
    assert network.layers[0][0].tolist() == pytest.approx([1.9 * 0.7 * 0.03125] * 2)


def test_the_adapter_learns_to_complement_a_partner():
    adapter, rng = Adapter(1, 1, epsilon_decay=1.0), random.Random(0)
    for _ in range(2000):
        partner = rng.choice((0.0, 1.0))
        adapter.reinforce(abs(1 - partner - adapter.propose([partner])[0]))
    restored = Adapter(1, 1, seed=9)
    restored.restore(adapter.state())
    assert restored.network.predict([1.0])[0] < 0.3
    assert restored.network.predict([0.0])[0] > 0.7


def test_only_explorations_that_went_well_are_learned():
    adapter = Adapter(1, 1, epsilon=1.0, epsilon_decay=1.0)
    outcomes = []
    for error in (0.1, 0.9, 0.9, 0.9, 0.9, 0.9, 0.5):  # the last is over the threshold, but among the best
        adapter.propose([0.5])
        outcomes.append(adapter.reinforce(error))
    assert outcomes == [True, False, False, False, False, False, True]


def test_judged_actions_teach_where_the_rounds_tell_nothing():
    adapter = Adapter(1, 3, epsilon=0)
    for _ in range(20):
        adapter.propose([0.5])
        for action, gain in enumerate((-10, 20, 0)):
            adapter.judge(action, gain)
        adapter.reinforce(0.5)
    restored = Adapter(1, 3, seed=9)
    restored.restore(adapter.state())
    worst, best, middling = restored.network.predict([0.5])
    assert best > 3 * max(worst, middling)
    assert restored.mean_gains.tolist() == adapter.mean_gains.tolist()


def test_a_draw_gains_what_is_dealt_and_picked_up_in_the_seconds_after_it_less_what_is_taken():
    gains, world = StanceGains(), make_world()
    gains.note(world)
    gains.begin(world, action=2)
    world.time_ms += 1000
    world.me.health, world.me.armor = world.me.health - 30, world.me.armor + 50
    world.events = [ShotResolved(world.time_ms, 0, "rocket", Situation(100, 5), world.time_ms, damage=80)]
    assert gains.note(world) == []
    world.time_ms, world.events = world.time_ms + 4000, []
    assert [(draw.action, draw.gain) for draw in gains.note(world)] == [(2, 100)]


def test_reinforcement_moves_only_what_was_used():
    strategist = Strategist(["raid", "hold"], ["x"], strategy_step=0.5)
    first = strategist.decide().strategy
    strategist.reinforce(1.0)
    assert sorted(strategist.strategies.values()) == [0.0, 0.5]
    assert strategist.strategies[first] == 0.5
    strategist.decide()
    strategist.reinforce(1.0)  # no better than usual
    assert sorted(strategist.strategies.values()) == [0.0, 0.5]


def test_a_strategist_settles_on_what_wins_and_an_order_bends_it_for_one_round():
    strategist = Strategist(["raid", "hold"], ["x", "y"], {"hold": {"hold": 99, "y": 99}}, epsilon=0)
    for _ in range(200):
        strategist.reinforce(float(strategist.decide().strategy == "raid"))
    weights = dict(strategist.strategies)
    assert strategist.decide("hold") == ("hold", "y")
    assert strategist.strategies == weights
    assert sum(strategist.decide().strategy == "raid" for _ in range(100)) > 90


@given(st.sampled_from(STRATEGIES), st.none() | st.integers(1, 11))
def test_an_order_survives_chat(strategy, squad):
    order = Order(strategy, 3, 100, squad)
    assert read_order(Chat(100, 3, "bot", order.as_chat(), True)) == order


@given(st.text(max_size=30))
def test_other_chat_is_no_order(text):
    assert read_order(Chat(0, 3, "ann", f"no {text}", True)) is None
    assert read_order(Chat(0, 3, "enemy", "order defend", False)) is None
