"""The Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from botclient.envs.episodes import SEED_BITS, Episodes
from botclient.envs.opponents import Opponent
from botclient.envs.spaces import action_space, observation_space
from botclient.policy.interface import Observation
from botclient.world.mode import Mode
from botclient.world.state import World


class DuelEnv(gymnasium.Env[Observation, Any]):
    """One agent against one opponent. docs/guides/rl.md lists the options.

    An episode is truncated after its `seconds`. Only `ends_on` or a `goal` terminates it: else the dead respawn.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 20}  # noqa: RUF012 - as Gymnasium has it
    """The render modes, and `render_fps`: the steps in a game second."""

    def __init__(self, opponent: Opponent | None = "Sarge:3", **options: Any) -> None:
        self._episodes = Episodes({"agent": None}, [] if opponent is None else [opponent], Mode.DUEL, **options)
        self.interface = self._episodes.interface
        """What a policy trained here sees and does, for `PolicyBrain` and `save_policy`."""
        self.observation_space = observation_space(self.interface)
        """The numbers that `interface.observation_names` names, each from -1 to 1."""
        self.action_space = action_space(self.interface)
        """A `MultiDiscrete`, or a `Box` for `continuous` and `pointing` actions."""
        self.render_mode = self._episodes.render_mode
        """None, or "rgb_array"."""
        self.metadata = self.metadata | {"render_fps": self._episodes.frames_per_second}

    @property
    def world(self) -> World:
        """All that the agent knows, for observations of your own."""
        return self._episodes.worlds[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode, with `options` for it alone. The first call starts the server; `seed` seeds our side."""
        super().reset(seed=seed)
        ((observation, _, info),) = self._episodes.reset(int(self.np_random.integers(1 << SEED_BITS)), options or {})
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play an action for `frame_skip` frames of 50 ms. The info holds the episode's `kills` and `deaths`."""
        ((observation, reward, info),) = self._episodes.step([action])
        return observation, reward, self._episodes.has_ended, self._episodes.is_over, info

    def render(self) -> NDArray[np.uint8] | None:
        """Return the map from above as RGB pixels; None without a render mode."""
        return self._episodes.render()

    def close(self) -> None:
        """End the server."""
        self._episodes.close()
