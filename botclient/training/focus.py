"""The few numbers of an observation, and parts of an action, that a short task is learned with.

Left to explore all of them, a beginner spins and changes its weapon in every step, and learns nothing in minutes.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from botclient.policy.actions import PointingActions

_LOOK_AHEAD = 2
_PARTS = {  # the place of each in a `pointing` action, and its factor: a timid move would teach nothing
    "move ahead": (0, 3.0),
    "move left": (1, 3.0),
    "look left": (3, 0.7),
    "look up": (4, 0.4),
    "fire": (5, 1.0),
    "jump": (6, 1.0),
}


class Focus:
    """`inputs` has a factor for each number, which brings its usual values near 1."""

    def __init__(self, names: Sequence[str], inputs: Mapping[str, float], parts: Sequence[str]) -> None:
        self.reading = np.zeros((len(names), len(inputs)), np.float32)
        for column, (name, factor) in enumerate(inputs.items()):
            self.reading[names.index(name), column] = factor
        self.acting = np.zeros((len(parts), PointingActions.length), np.float32)
        for row, part in enumerate(parts):
            place, factor = _PARTS[part]
            self.acting[row, place] = factor
        self.rest = np.zeros(PointingActions.length, np.float32)
        self.rest[_LOOK_AHEAD] = 1


class FocusedEnv(gymnasium.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gymnasium.Env[Any, Any], focus: Focus) -> None:
        super().__init__(env)
        self._focus = focus
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, focus.reading.shape[1:], np.float32)
        self.action_space = gymnasium.spaces.Box(-1, 1, focus.acting.shape[:1], np.float32)

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**options)
        return observation @ self._focus.reading, info

    def step(self, action: NDArray[np.float32]) -> Any:
        observation, *outcome = self.env.step((action @ self._focus.acting + self._focus.rest).clip(-1, 1))
        return observation @ self._focus.reading, *outcome


class Unfocused(nn.Module):
    """A policy that was trained in a `FocusedEnv`, as one that takes whole observations and gives whole actions."""

    def __init__(self, policy: nn.Module, focus: Focus) -> None:
        super().__init__()
        self.policy = policy
        self.reading, self.acting, self.rest = map(torch.from_numpy, (focus.reading, focus.acting, focus.rest))

    def forward(self, observations: Tensor) -> Tensor:
        return (self.policy(observations @ self.reading) @ self.acting + self.rest).clamp(-1, 1)
