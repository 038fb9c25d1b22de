"""Starts, ends, teachers and the registered tasks."""

import asyncio
import math

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

from botclient import UsageError, Vec3
from botclient.envs import OBSERVATION_NAMES, ArenaEnv, DuelEnv
from botclient.envs.tasks import Target
from tests.live import Scripted

pytestmark = pytest.mark.usefixtures("game_data")

NOTHING = [0] * 7


def play_out(env, observation, info, choose):
    while True:
        observation, reward, terminated, truncated, info = env.step(choose(observation, info))
        if terminated or truncated:
            return reward, terminated, info


@pytest.mark.parametrize("task", ["Aim", "Dodge", "Reach", "Fight"])
def test_gymnasiums_own_check_passes_on_each_task(task):
    with gymnasium.make(f"botclient/{task}-v0") as env:
        check_env(env.unwrapped, skip_render_check=True)


def test_an_agent_that_is_placed_on_a_spawn_does_not_telefrag_an_opponent_who_has_yet_to_leave_it():
    with DuelEnv(Scripted()) as env:
        env.reset()
        spawn = env.world.navigation.position(env.world.navigation.nearest(env.world.me.position))
        for _ in range(20):
            env.reset(options={"start": {"place": spawn}, "opponent_start": {"place": "anywhere"}})
            assert env.world.enemies[0].deaths == 0


def test_a_start_is_given_to_the_agent_and_the_opponent_for_one_episode():
    opponent = Scripted()
    opponent.script = lambda world: seen.append((world.me.position, world.me.health, set(world.me.ammo)))
    seen = []
    with DuelEnv(opponent, start={"health": 60}) as env:
        env.reset()
        assert (env.world.me.health, env.world.me.max_health) == (60, 100)
        navigation, items = env.world.navigation, env.world.items
        places = [navigation.position(point) for point in navigation.roamable.nonzero()[0]]
        here = next(place for place in places if not items.within(100, place))
        there = next(place for place in places if not items.within(100, place) and math.dist(here, place) > 300)
        own = {"place": here, "yaw_deg": 30, "health": 150, "armor": 85, "weapons": ["railgun", "plasma"]}
        env.reset(options={"start": own, "opponent_start": {"place": there, "health": 7, "weapons": "bfg"}})
        env.step(NOTHING)
        me = env.world.me
        assert me.position == pytest.approx(here, abs=2)
        assert (me.yaw_deg, me.health) == pytest.approx((30, 150), abs=2)
        assert (me.armor, me.weapon, me.ammo["plasma"]) == (85, "railgun", 50)
        position, health, weapons = seen[-1]
        assert (position, health, "bfg" in weapons) == (pytest.approx(there, abs=2), 7, True)
        env.reset()
        assert (env.world.me.health, env.world.me.armor) in {(60, 0), (60, 5)}  # a shard may lie at the spawn


def test_a_reset_changes_the_map_and_the_opponent():
    with DuelEnv("Sarge:1") as env:
        env.reset(options={"map": "oa_dm4", "opponent": "Major:2"})
        assert (env.world.map_name, [each.name for each in env.world.enemies]) == ("oa_dm4", ["Major"])
        env.reset(options={"opponent": None})
        assert (env.world.map_name, env.world.enemies) == ("aggressor", [])


def test_a_kill_ends_the_aiming_task():
    def point_and_fire(observation, info):
        seen = dict(zip(OBSERVATION_NAMES, observation, strict=True))
        rise = (seen["enemy0.height"] * 1000 - 22) / max(seen["enemy0.distance"] * 2000, 1)
        return [0, 0, seen["enemy0.ahead"], seen["enemy0.left"], rise, seen["enemy0.visible"], *[0] * 13]

    start = {"place": "in_view", "health": 1}
    with gymnasium.make("botclient/Aim-v0", character="champion", opponent=Scripted(), opponent_start=start) as env:
        _, terminated, info = play_out(env, *env.reset(), point_and_fire)
    assert terminated
    assert info["kills"] == 1


@pytest.mark.parametrize("actions", ["raw", "continuous", "pointing"])
def test_a_teachers_actions_reach_the_goal(actions, tmp_path):
    (tmp_path / "fetcher.py").write_text(
        "from botclient import Brain, Intent\n"
        "class Fetcher(Brain):\n"
        "    def step(self, world):\n"
        "        return Intent(goal=world.items.where(lambda item: item.name == 'rocket').nearest())\n"
    )
    options = {"actions": actions, "frame_skip": 1, "teacher": f"{tmp_path}/fetcher.py", "reward": {}}
    with gymnasium.make("botclient/Reach-v0", **options) as env:
        env.reset()
        navigation, items = env.unwrapped.world.navigation, env.unwrapped.world.items
        seconds = navigation.seconds_to(items.where(lambda item: item.name == "rocket")[0].position)
        start = {"place": navigation.position(int(abs(seconds - 1.0).argmin()))}
        reward, terminated, info = play_out(
            env, *env.reset(options={"start": start}), lambda _, info: info["teacher_action"]
        )
    assert (reward, terminated, info["is_success"]) == (1, True, True)


def test_a_goal_ends_an_episode_for_all_agents():
    env = ArenaEnv(2, start=[{"place": "anywhere"}, {"place": "in_view"}], seconds=1, teacher="breaker")
    parallel_api_test(env, 30)
    env.reset(options={"goal": lambda world, events: world.me.name.endswith("1")})
    _, rewards, terminations, _, infos = env.step(dict.fromkeys(env.agents, NOTHING))
    env.close()
    assert rewards == {"player_0": 0, "player_1": 1}
    assert all(terminations.values())
    assert not env.agents
    assert env.action_space("player_0").contains(infos["player_0"]["teacher_action"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"mpa": "oa_dm4"}, "Did you mean 'map'"),
        ({"start": {"helth": 1}}, "Did you mean 'health'"),
        ({"start": {"weapons": "rail"}}, "Did you mean 'railgun'"),
        ({"start": [{}, {}]}, "for 2 players, and there are 1"),
        ({"opponent_start": {"health": 1}}, "built-in bot cannot be given a start"),
        ({"reward": {"kills": 1}}, "Did you mean 'kill'"),
        ({"seconds": 0}, "seconds"),
    ],
)
def test_a_wrong_option_is_refused_when_the_environment_is_made(options, said):
    with pytest.raises(UsageError, match=said):
        DuelEnv(**options)


def test_a_wrong_option_is_refused_at_a_reset():
    mistakes = {
        "Did you mean 'start'": {"strat": {}},
        "cannot change at a reset": {"senses": ["ways"]},
        "No player can stand": {"start": {"place": Vec3(0, 0, 9000)}},
        "no item of aggressor": {"goal": "red_armor"},
    }
    with DuelEnv(Target()) as env:
        for said, options in mistakes.items():
            with pytest.raises(UsageError, match=said):
                env.reset(options=options)
        env.reset()
        env.step(NOTHING)


def test_a_server_setting_that_nothing_reads_is_refused():
    with DuelEnv(cvars={"g_gravity": 400, "G_Gravty": 400}) as env, pytest.raises(UsageError, match="'G_Gravty'"):
        env.reset()


def test_server_settings_that_are_read_by_name_are_not_refused():
    cvars = {"disable_weapon_rocketlauncher": 1, "nextmap": "vstr again", "again": "map_restart 0"}
    with DuelEnv(cvars=cvars) as env:
        env.reset()
        names = {item.name for item in env.world.items}
        assert "railgun" in names
        assert "rocket" not in names


def test_an_environment_works_inside_a_running_loop_as_in_a_notebook():
    async def cell():
        with DuelEnv() as env:
            env.reset()
            start_ms = env.world.time_ms
            env.step(NOTHING)
            return env.world.time_ms - start_ms

    assert asyncio.run(cell()) == 50
