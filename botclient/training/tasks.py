"""Training one of the registered tasks from nothing."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import gymnasium
from stable_baselines3.common.utils import LinearSchedule

from botclient.games.library import Progress
from botclient.training.export import LikeliestAction, export
from botclient.training.focus import Focus, FocusedEnv, Unfocused
from botclient.training.reinforcement import reinforce
from botclient.training.run_folder import MODEL_FILE, RunFolder
from botclient.training.workers import vector_env

_ENEMY = {
    "enemy0.visible": 1, "enemy0.left": 2, "enemy0.ahead": 1, "enemy0.fine_yaw": 0.5, "enemy0.fine_pitch": 0.5,
    "enemy0.crossing": 1, "pitch": 4,
}  # fmt: skip
_THREAT = {"threat.known": 1, "threat.away_ahead": 1, "threat.away_left": 1, "speed_ahead": 2, "speed_left": 2}
_WAY = {f"way_to.rocket.{part}": 1 for part in ("ahead", "left", "up")} | {"speed_ahead": 2, "speed_left": 2}
_MOVING, _SHOOTING = ("move ahead", "move left"), ("look left", "look up", "fire")
_FOCUSES: dict[str, tuple[Mapping[str, float], Sequence[str]]] = {
    "aim": (_ENEMY, _SHOOTING),
    "dodge": (_THREAT | {"enemy0.left": 1, "enemy0.ahead": 1}, _MOVING),
    "reach": (_WAY, (*_MOVING, "jump")),
    "fight": (_ENEMY, (*_MOVING, *_SHOOTING)),
}
_ROLLOUT_STEPS = 512  # of all environments together
_SETTINGS = {
    "batch_size": 128,
    "n_epochs": 6,
    "gamma": 0.85,
    "gae_lambda": 0.9,
    "learning_rate": LinearSchedule(1e-2, 1e-3, 1.0),
    "policy_kwargs": {"log_std_init": -1.4, "net_arch": {"pi": [], "vf": [32, 32]}},
}


def train_task(task: str, folder: RunFolder, steps: int, cores: int, seed: int, progress: Progress) -> None:
    with _make(task) as env:
        interface = env.get_wrapper_attr("interface")
    focus = Focus(interface.observation_names, *_FOCUSES[task])
    with vector_env(partial(_make_focused, task, focus), cores, seed) as envs:
        settings = _SETTINGS | {"seed": seed, "n_steps": max(32, _ROLLOUT_STEPS // envs.num_envs)}
        learner = reinforce(envs, folder, steps, settings, progress)
    folder.write(MODEL_FILE, partial(export, Unfocused(LikeliestAction(learner), focus), interface))


def _make(task: str) -> gymnasium.Env[Any, Any]:
    return gymnasium.make(f"botclient.envs:botclient/{task.title()}-v0", disable_env_checker=True)


def _make_focused(task: str, focus: Focus) -> FocusedEnv:
    return FocusedEnv(_make(task), focus)
