import gc
import os
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

from botclient import DamageTaken, Kill, ServerError, Team, UsageError, Vec3, make_world
from botclient.envs import OBSERVATION_NAMES, ArenaEnv, DuelEnv, Rewards
from botclient.policy.observations import observe

DUEL = "botclient.envs:botclient/Duel-v0"
NOTHING = [0] * 7


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_an_observation_is_relative_to_the_view():
    world = make_world(enemies=[(0, 500, 0)], items=[("red_armor", (-200, 0, 0))])
    seen = dict(zip(OBSERVATION_NAMES, observe(world, [DamageTaken(0, 50, 1, Vec3(0, -1, 0))]), strict=True))
    wanted = {"enemy0.left": 1, "enemy0.distance": 0.25, "enemy1.known": 0, "armor_item.ahead": -1, "damage.left": -1}
    assert {name: seen[name] for name in wanted} == pytest.approx(wanted)


def test_rewards():
    world = make_world(enemies=[(500, 0, 0)])
    events = [Kill(0, 0, 1, "MOD_ROCKET"), Kill(0, 0, 0, "MOD_ROCKET_SPLASH"), DamageTaken(0, 50, 0, None)]
    assert Rewards(kill=3, damage_taken=-0.01)(world, events) == 1.5


@pytest.mark.usefixtures("game_data")
class TestOnTheServer:
    @pytest.mark.parametrize("actions", ["raw", "intents"])
    def test_gymnasiums_own_check(self, actions):
        with gymnasium.make(DUEL, actions=actions, render_mode="rgb_array") as env:
            check_env(env.unwrapped)

    @pytest.mark.parametrize(("mode", "opponents"), [("ffa", ["breaker"]), ("tdm", [])])
    def test_pettingzoos_own_check(self, mode, opponents):
        env = ArenaEnv(2, opponents, mode, seconds=2, frame_skip=2)
        parallel_api_test(env, 50)
        teams = [world.me.team for world in env.worlds.values()]
        env.close()
        assert teams == ([Team.RED, Team.BLUE] if mode == "tdm" else [Team.FREE] * 2)

    def test_each_step_is_its_frames_and_shows_its_action(self):
        with DuelEnv(frame_skip=3, seconds=0.6, reward=lambda world, events: world.time_ms) as env:
            env.reset()
            for _ in range(2):
                env.reset()
                start_ms, start_deg = env.world.time_ms, env.world.me.yaw_deg
                steps = [env.step([0, 0, 3, 0, 0, 0, 0]) for _ in range(4)]
                assert [reward - start_ms for _, reward, *_ in steps] == [150, 300, 450, 600]
                assert [truncated for *_, truncated, _ in steps] == [False, False, False, True]
                assert (env.world.me.yaw_deg - start_deg) % 360 == pytest.approx(48, abs=0.2)

    @pytest.mark.parametrize("mode", ["sync", "async"])
    def test_vectorised(self, mode):
        options = {"context": "spawn"} if mode == "async" else {}
        envs = gymnasium.make_vec(DUEL, 2, mode, options, seconds=0.5)
        envs.reset(seed=0)
        ends = [envs.step(envs.action_space.sample())[3] for _ in range(12)]
        envs.close()
        assert np.array(ends).sum(axis=0).tolist() == [1, 1]

    @pytest.mark.parametrize("ending", ["close", "forget"])
    def test_no_server_is_left(self, ending):
        env = DuelEnv()
        env.reset()
        server = env._episodes._session.match.server
        assert is_running(server.pid)
        if ending == "close":
            env.close()
        del env
        gc.collect()
        assert not is_running(server.pid)
        assert not Path(server.folder).exists()

    def test_a_dead_server_is_an_error_and_reset_starts_another(self):
        with DuelEnv() as env:
            env.reset()
            os.kill(env._episodes._session.match.server.pid, 9)
            with pytest.raises(ServerError):
                env.step(NOTHING)
            env.reset()
            env.step(NOTHING)

    def test_mistakes(self):
        with pytest.raises(UsageError, match="Did you mean 'aggressor'"):
            DuelEnv(map="agressor")
        with DuelEnv() as env:
            with pytest.raises(UsageError, match="call reset"):
                env.step(NOTHING)
            env.reset()
            with pytest.raises(UsageError, match="7 whole numbers"):
                env.step([9] * 7)
