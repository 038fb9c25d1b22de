"""Reinforcement by PPO, with checkpoints."""

import time
from collections.abc import Mapping
from typing import Any

from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from botclient.games.library import Progress
from botclient.training.run_folder import Point, RunFolder

CHECKPOINT_FILE = "ppo.zip"
CHECKPOINT_INTERVAL_S = 60.0


def reinforce(
    envs: VecEnv,
    folder: RunFolder,
    steps: int,
    settings: Mapping[str, Any],
    progress: Progress,
    steps_per_action: int = 1,
) -> PPO:
    """Train until the folder has had so many steps. An interruption leaves a checkpoint."""
    envs, state = VecMonitor(envs), folder.state
    if state.reinforcement_steps:
        learner = PPO.load(folder.path / CHECKPOINT_FILE, envs, device="cpu")
    else:
        learner = PPO("MlpPolicy", envs, device="cpu", **settings)
    watcher = _Watcher(folder, steps, steps_per_action, progress)
    if (actions_left := steps // steps_per_action - learner.num_timesteps) > 0:
        try:
            learner.learn(actions_left, watcher, reset_num_timesteps=False)
        finally:
            watcher.save()
    return learner


class _Watcher(BaseCallback):
    def __init__(self, folder: RunFolder, steps: int, steps_per_action: int, progress: Progress) -> None:
        super().__init__()
        self._folder = folder
        self._steps = steps
        self._steps_per_action = steps_per_action
        self._progress = progress
        self._saved_s = time.monotonic()

    def save(self) -> None:
        if self.num_timesteps:
            self._folder.write(CHECKPOINT_FILE, self.model.save)
            self._folder.state.reinforcement_steps = self.num_timesteps * self._steps_per_action
            self._folder.save_state()
        self._saved_s = time.monotonic()

    def _on_step(self) -> bool:
        steps = self.num_timesteps * self._steps_per_action
        for info in self.locals["infos"]:
            if "episode" in info:
                self._folder.state.reinforcement_curve.append(Point(steps, round(float(info["episode"]["r"]), 3)))
        self._progress("reinforcement", min(steps / self._steps, 0.999))
        return True

    def _on_rollout_start(self) -> None:
        if time.monotonic() - self._saved_s > CHECKPOINT_INTERVAL_S:
            self.save()
