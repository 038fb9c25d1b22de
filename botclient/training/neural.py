"""The training of `neural`: it imitates `adaptive`, and PPO then learns which way to lean on what was imitated."""

import random
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
from torch import Tensor, nn

from botclient.envs.duel import DuelEnv
from botclient.games.library import Progress
from botclient.training.actor import INTERFACE, LEANINGS, Actor
from botclient.training.export import LikeliestAction, export
from botclient.training.imitation import TEACHERS_SHARES, imitate, load_actor
from botclient.training.reinforcement import reinforce
from botclient.training.run_folder import IMITATION_MODEL_FILE, MODEL_FILE, RunFolder
from botclient.training.workers import vector_env

MAPS = (
    "aggressor", "oa_dm4", "oa_rpg3dm2", "pul1duel-oa", "oa_shouse", "wrackdm17", "oa_dm1", "oa_dm2", "oa_dm3",
    "oa_dm5", "kaos2", "ce1m7", "oa_koth1", "czest1dm", "oa_pvomit",
)  # fmt: skip
OPPONENTS = ("Sarge:4", "Major:4", "Grunt:5", "Neko:4", "Rai:5")
TEACHER = "adaptive"

_EPISODE_SECONDS = 90
_REWARD = {"damage_dealt": 0.005, "damage_taken": -0.005}
_MOST_REWARD = 0.75  # of a leaning; the void deals a thousand points at once
_LEANING_STEPS = 10  # for which PPO holds an action: noise that changes in each step would cancel out
_ROLLOUT_ACTIONS = 1024
_SETTINGS = {
    "batch_size": 256,
    "n_epochs": 4,
    "gamma": 0.9,
    "gae_lambda": 0.7,
    "learning_rate": LinearSchedule(4e-3, 5e-4, 1.0),
    "policy_kwargs": {"log_std_init": -0.7, "net_arch": {"pi": [4], "vf": [64]}},
}


def train_neural(
    folder: RunFolder, imitation_steps: int, steps: int, cores: int, seed: int, progress: Progress
) -> None:
    seed += sum(folder.state.lesson_steps) + folder.state.reinforcement_steps  # other maps after each resuming
    if len(folder.state.lesson_steps) < len(TEACHERS_SHARES):
        with vector_env(partial(_Duels, TEACHER), cores, seed) as envs:
            imitate(envs, folder, imitation_steps, seed, progress)
    actor = load_actor(folder)
    folder.write(IMITATION_MODEL_FILE, partial(export, actor, INTERFACE))
    with vector_env(partial(_Duels, None), cores, seed + 1) as envs:
        settings = _SETTINGS | {"seed": seed, "n_steps": max(32, _ROLLOUT_ACTIONS // envs.num_envs)}
        learner = reinforce(_Leaning(envs, actor), folder, steps, settings, progress, _LEANING_STEPS)
    folder.write(MODEL_FILE, partial(export, _LeaningActor(actor, LikeliestAction(learner)), INTERFACE))


class _Duels(DuelEnv):
    """Each episode has a map and an opponent of its own."""

    def __init__(self, teacher: str | None) -> None:
        super().__init__(seconds=_EPISODE_SECONDS, reward=_REWARD, teacher=teacher, **vars(INTERFACE))
        self._rng = random.Random()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        if seed is not None:
            self._rng.seed(seed)
        return super().reset(
            seed=seed, options={"map": self._rng.choice(MAPS), "opponent": self._rng.choice(OPPONENTS)}
        )


class _Leaning(VecEnvWrapper):
    """The environments as PPO meets them: it sees the actor's inputs, and its actions are the actor's leanings."""

    def __init__(self, envs: VecEnv, actor: Actor) -> None:
        features = gymnasium.spaces.Box(-np.inf, np.inf, (actor.feature_count,), np.float32)
        super().__init__(envs, features, gymnasium.spaces.Box(-1, 1, (len(LEANINGS),), np.float32))
        self._actor = actor

    def reset(self) -> NDArray[np.float32]:
        self._observations = self.venv.reset()
        return self._features(self._observations)

    def step_async(self, actions: NDArray[np.float32]) -> None:
        self._leanings = torch.from_numpy(actions)

    def step_wait(self) -> tuple[Any, ...]:
        """All the episodes have one length, a multiple of a leaning's, so they end at the last of these steps."""
        total = np.zeros(self.num_envs)
        for _ in range(_LEANING_STEPS):
            with torch.inference_mode():
                actions = self._actor(torch.from_numpy(self._observations), self._leanings).numpy()
            self._observations, rewards, ends, infos = self.venv.step(actions)
            total += rewards
        for info in infos:
            if "terminal_observation" in info:
                info["terminal_observation"] = self._features(info["terminal_observation"][None])[0]
        return self._features(self._observations), total.clip(-_MOST_REWARD, _MOST_REWARD), ends, infos

    def _features(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        features: NDArray[np.float32] = self._actor.features(torch.from_numpy(observations)).numpy()
        return features


class _LeaningActor(nn.Module):
    def __init__(self, actor: Actor, leaner: nn.Module) -> None:
        super().__init__()
        self.actor, self.leaner = actor, leaner

    def forward(self, observations: Tensor) -> Tensor:
        return self.actor(observations, self.leaner(self.actor.features(observations)))
