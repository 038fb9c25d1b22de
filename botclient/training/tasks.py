"""Training one of the registered tasks from nothing."""

from functools import partial

import gymnasium

from botclient.training.export import LikeliestAction, export
from botclient.training.reinforcement import Progress, reinforce
from botclient.training.run_folder import MODEL_FILE, RunFolder
from botclient.training.workers import vector_env

_ROLLOUT_STEPS = 1024  # of all environments together
_SETTINGS = {
    "batch_size": 256,
    "n_epochs": 6,
    "gamma": 0.9,
    "gae_lambda": 0.9,
    "learning_rate": 1e-3,
    "policy_kwargs": {"log_std_init": -1.0},
}


def train_task(task: str, folder: RunFolder, steps: int, cores: int, seed: int, progress: Progress) -> None:
    make = partial(gymnasium.make, f"botclient.envs:botclient/{task.title()}-v0", disable_env_checker=True)
    with vector_env(make, cores, seed) as envs:
        settings = _SETTINGS | {"seed": seed, "n_steps": max(32, _ROLLOUT_STEPS // envs.num_envs)}
        learner = reinforce(envs, folder, steps, settings, progress)
        interface = envs.get_attr("interface", 0)[0]
    folder.write(MODEL_FILE, partial(export, LikeliestAction(learner), interface))
