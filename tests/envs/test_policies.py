"""From an environment to a bot."""

import gc
import json
import pickle
import signal
import threading
import time

import gymnasium
import numpy as np
import onnx
import pytest
from gymnasium.utils.env_checker import check_env
from onnx import TensorProto, helper, numpy_helper
from pettingzoo.test.state_test import test_parallel_env as check_state

from botclient import (
    MapStarted,
    ModelPolicy,
    PolicyBrain,
    PolicyInterface,
    Recording,
    ServerError,
    UsageError,
    Vec3,
    make_world,
    save_policy,
)
from botclient.bot.registry import make_brain
from botclient.cli.options import settings_by_bot
from botclient.envs import ArenaEnv, DuelEnv
from botclient.envs.agent import Agent
from botclient.policy.senses import SENSES
from characteristics import load_character
from tests.commands import run
from tests.live import Scripted

SMOOTH = PolicyInterface("continuous", frame_skip=2, senses=["ways"])


def wall_follower(numbers=None):
    """A linear policy for SMOOTH that runs, and turns away from the nearer wall."""
    names = SMOOTH.observation_names
    weights = np.zeros((numbers or len(names), 18), np.float32)
    weights[names.index("alive"), 0] = 1
    weights[names.index("wall2"), 2], weights[names.index("wall14"), 2] = 2, -2
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["observation", "weights"], ["action"])],
        "policy",
        [helper.make_tensor_value_info("observation", TensorProto.FLOAT, [None, len(weights)])],
        [helper.make_tensor_value_info("action", TensorProto.FLOAT, [None, 18])],
        [numpy_helper.from_array(weights, "weights")],
    )
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])


@pytest.fixture
def model(tmp_path):
    save_policy(wall_follower(), SMOOTH, tmp_path / "Follower.ONNX")
    return tmp_path / "Follower.ONNX"


def test_a_model_says_what_it_was_trained_with(model):
    assert ModelPolicy(model).interface == SMOOTH


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"observation": "0"}, "trained on other observations"),
        ({"version": 2}, "newer than this botclient"),
        ({"senses": ["smell"]}, "no sense 'smell'"),
        ({"actions": "raw"}, "give a raw action"),
        ({"frame_skip": None}, "does not say what it was trained with"),
    ],
)
def test_a_mismatch_is_refused(model, change, said):
    loaded = onnx.load(model)
    helper.set_model_props(loaded, {"botclient": json.dumps(json.loads(loaded.metadata_props[0].value) | change)})
    onnx.save(loaded, model)
    with pytest.raises(UsageError, match=said):
        ModelPolicy(model)


def test_a_model_of_another_width_or_a_cut_one_is_refused(model):
    save_policy(wall_follower(numbers=500), SMOOTH, model)
    with pytest.raises(UsageError, match="input of shape"):
        ModelPolicy(model)
    model.write_bytes(model.read_bytes()[:1000])
    with pytest.raises(UsageError, match="not a whole ONNX model"):
        ModelPolicy(model)


def test_senses_add_their_numbers_after_the_usual_ones():
    world = make_world(enemies=[(0, 500, 0)], items=[("red_armor", (-200, 0, 0))], time_ms=0)
    world.me.position, world.me.powerups, world.me.score = Vec3(1024, 0, 0), frozenset({"quad"}), 5
    (armor,) = world.items
    armor.available, armor.returns_at_ms = False, 7000
    interface = PolicyInterface(senses=list(SENSES))
    observation = interface.observe(world, ())
    seen = dict(zip(interface.observation_names, observation, strict=True))
    wanted = {"position.x": 0.25, "red_armor.wait": 0.2, "score.lead": 0.1, "powerup.quad": 1, "quad.on_map": 0}
    assert {name: seen[name] for name in wanted} == pytest.approx(wanted)
    assert seen["enemy0.holding.machinegun"] == 1
    usual = PolicyInterface().observe(world, ())
    assert (observation[: len(usual)] == usual).all()


def test_a_setting_can_name_its_bot():
    dealt = settings_by_bot({"a": "1", "2:a": "2", "Policy:model": "m"}, ["policy", "adaptive"])
    assert dealt == [{"a": "1", "model": "m"}, {"a": "2"}]
    with pytest.raises(UsageError, match="names no bot"):
        settings_by_bot({"3:a": "1"}, ["policy", "adaptive"])


@pytest.mark.usefixtures("game_data")
class TestOnTheServer:
    @pytest.mark.parametrize("actions", ["raw", "intents"])
    def test_a_policy_sees_and_does_the_same_as_an_agent_and_as_a_bot(self, actions, tmp_path, monkeypatch):
        """The character has no random error, which would go on from the frames before the episode in a replay."""
        character = tmp_path / "slow.toml"
        character.write_text("reaction_ms = 150\nturn_rate_deg_s = 400")
        driven, drive = [], Agent.controls
        monkeypatch.setattr(Agent, "controls", lambda agent: driven.append(drive(agent)) or driven[-1])

        def policy(observation):
            seen.append(observation)
            if len(seen) <= 1:  # just after a restart a live bot predicts its own fall, which a replay does not
                return [0] * (7 if actions == "raw" else 3)
            choice = int(observation[-50:].sum() * 1000)
            return [1, choice % 3, choice % 9, 0, choice % 2, 0, 0] if actions == "raw" else [2 + choice % 4, 1, 0]

        senses = [sense for sense in SENSES if sense not in ("objectives", "depth")]
        options = {"actions": actions, "frame_skip": 3, "senses": senses, "character": str(character)}
        with DuelEnv("Sarge:2", record=tmp_path / "episode.dm_71", **options) as env:
            seen, (observation, _) = [], env.reset()
            for _ in range(100):
                observation, *_ = env.step(policy(observation))
        as_agent, seen = seen, []

        class FromTheLastStart(PolicyBrain):
            def step(self, world):
                if world.events_of(MapStarted):
                    seen.clear()
                    replayed.clear()
                return super().step(world)

        brain, replayed = FromTheLastStart(policy, env.interface, character=load_character(character)), []
        for decision in Recording(tmp_path / "episode.dm_71").play(brain):
            replayed.append(decision.controls)
        assert np.ptp(as_agent, axis=0).max() > 1
        np.testing.assert_array_equal(seen[1:100], as_agent[1:])
        assert replayed[3:300] == driven[3:]

    def test_a_model_plays_a_match_beside_another_brain(self, model, tmp_path):
        bots = "--bot", "policy", "--bot", "breaker", "--set", f"policy:model={model}"
        done = run("match", *bots, "--minutes", "0.3", "--speed", "max", "--json", "--out", tmp_path)
        assert done.returncode == 0, done.stderr
        places = Recording(tmp_path / "recording.dm_71").positions()
        assert max(np.ptp(places[places["player"] == 0][axis]) for axis in "xy") > 150

    def test_an_opponent_is_a_model_a_brain_or_nobody(self, model):
        brain, options = Scripted(), {"actions": "continuous", "senses": list(SENSES)}
        for opponent, enemies in ((model, 1), (None, 0)):
            with gymnasium.make("botclient/Duel-v0", opponent=opponent, **options).unwrapped as env:
                env.reset()
                env.step(env.action_space.sample())
                assert len(env.world.enemies) == enemies
                if opponent is None:
                    check_env(env, skip_render_check=True)
        with DuelEnv(brain) as env:
            env.reset()
            env.step([0] * 7)
        assert brain.events

    def test_the_state_holds_every_agent(self):
        env = ArenaEnv(2, mode="harvester", map="oasago2", senses=["objectives"])
        observations, _ = env.reset()
        check_state(env)
        first, second = np.split(env.state(), 2)
        names = env.interface.observation_names
        env.close()
        assert len(first) == len(observations["red_0"]) + len(SENSES["position"].names)
        assert first[names.index("objective0.known")] == 1
        assert (first != second).any()

    def test_a_world_and_a_running_environment_can_be_pickled(self):
        with DuelEnv(map="oa_dm4") as env:
            env.reset()
            world, (twin, copy) = env.world, pickle.loads(pickle.dumps((env, env.world)))
            here, item = world.me.position, next(iter(world.items)).position
            assert copy.navigation.travel_seconds(here, item) == world.navigation.travel_seconds(here, item)
            assert copy.terrain.trace(here, item) == world.terrain.trace(here, item)
        with twin:
            twin.reset()
            assert twin.world.map_name == "oa_dm4"

    def test_an_interrupted_step_is_played_out(self, monkeypatch):
        drive = Agent.controls

        def interrupt_once(agent):
            monkeypatch.setattr(Agent, "controls", drive)
            signal.pthread_kill(main_thread, signal.SIGINT)
            return drive(agent)

        main_thread = threading.get_ident()
        with DuelEnv(frame_skip=100, seconds=10) as env:
            env.reset()
            start_ms = env.world.time_ms
            monkeypatch.setattr(Agent, "controls", interrupt_once)
            with pytest.raises(KeyboardInterrupt):
                env.step([0] * 7)
            assert env.world.time_ms == start_ms + 5000
            assert env.step([0] * 7)[3]
            assert env.world.time_ms == start_ms + 10_000

    def test_a_second_interruption_ends_the_match_and_logs_nothing(self, monkeypatch, caplog):
        def interrupt_twice(agent):
            signal.raise_signal(signal.SIGINT)
            signal.raise_signal(signal.SIGINT)

        with DuelEnv() as env:
            env.reset()
            monkeypatch.setattr(Agent, "take_in_frame", interrupt_twice)
            with pytest.raises(KeyboardInterrupt):
                env.step([0] * 7)
            with pytest.raises(ServerError, match="has ended"):
                env.step([0] * 7)
        gc.collect()
        assert "never retrieved" not in caplog.text


@pytest.mark.game_server(map="aggressor", speed="max")
def test_play_live_at_full_speed_drops_no_step_however_slow_the_brain(play_live):
    for _ in range(2):
        brain = Scripted()
        brain.script = lambda world: time.sleep(0.004)
        times_ms = [decision.time_ms for decision in play_live(brain, seconds=5)]
        assert np.diff(times_ms).tolist() == [50] * 100


def test_the_shipped_network_fits_todays_observations_and_turns_to_an_enemy_on_either_side():
    def yaw_toward(enemy_at):
        world = make_world(enemies=[enemy_at])
        return (make_brain("neural", "human").step(world).aim - world.me.eye).yaw_deg

    assert yaw_toward((400, 200, 0)) == pytest.approx(26.6, abs=5)
    assert yaw_toward((400, -200, 0)) == pytest.approx(-26.6, abs=5)
