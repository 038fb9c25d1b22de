"""The PettingZoo environment."""

import random
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from botclient.envs.episodes import SEED_BITS, Episodes
from botclient.envs.opponents import Opponent
from botclient.envs.spaces import action_space, observation_space
from botclient.errors import UsageError
from botclient.policy.interface import Observation, PolicyInterface
from botclient.world.mode import Mode
from botclient.world.state import World
from botclient.world.things import Team

Value = TypeVar("Value")
Infos = dict[str, dict[str, Any]]

_CHECKERS_OPTIONS = {"options": 1}  # PettingZoo's own test passes these


class ArenaEnv(ParallelEnv[str, Observation, Any]):  # type: ignore[misc]
    """Several agents, all acting at once. docs/guides/rl.md lists the options.

    In team modes the agents are red and the opponents blue; with no opponents, the agents alternate.
    """

    metadata: dict[str, Any] = {"name": "botclient_arena_v0", "render_modes": ["rgb_array"]}  # noqa: RUF012
    """The environment's name and its render modes."""

    def __init__(self, agents: int = 2, opponents: Sequence[Opponent] = (), mode: str = "ffa", **options: Any) -> None:
        if mode not in list(Mode) or agents < 1:
            raise UsageError(f"`mode` must be one of {', '.join(Mode)}, and `agents` at least 1.")
        if isinstance(opponents, str):
            opponents = [opponents]
        teams = _name_agents(agents, Mode(mode), has_opponents=bool(opponents))
        self._episodes = Episodes(teams, opponents, Mode(mode), **options)
        self.interface = self._episodes.interface
        """What a policy trained here sees and does, for `PolicyBrain` and `save_policy`."""
        self.possible_agents = list(teams)
        """The agents' names: `player_0` and so on, or in team modes `red_0`, `blue_0` and so on."""
        self.agents: list[str] = []
        """All of them during an episode, and none outside one."""
        self.render_mode = self._episodes.render_mode
        """None, or "rgb_array"."""
        self.observation_spaces = {name: observation_space(self.interface) for name in teams}
        """For each agent, the numbers that `interface.observation_names` names, each from -1 to 1."""
        self.action_spaces = {name: action_space(self.interface) for name in teams}
        """For each agent, a `MultiDiscrete`, or a `Box` for `continuous` and `pointing` actions."""
        self._state_interface = PolicyInterface(senses=list(dict.fromkeys([*self.interface.senses, "position"])))
        numbers = len(teams) * len(self._state_interface.observation_names)
        self.state_space = spaces.Box(-1, 1, (numbers,), np.float32)
        """That of `state`."""
        self._rng = random.Random()

    @property
    def worlds(self) -> dict[str, World]:
        """All that each agent knows, for observations of your own."""
        return self._by_agent(self._episodes.worlds)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return an agent's entry in `observation_spaces`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return an agent's entry in `action_spaces`."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Begin an episode, with `options` for it alone. The first call starts the server; `seed` seeds our side."""
        if seed is not None:
            self._rng.seed(seed)
        outcomes = self._episodes.reset(
            self._rng.getrandbits(SEED_BITS), {} if options == _CHECKERS_OPTIONS else options or {}
        )
        self.agents = list(self.possible_agents)
        return self._by_agent(each.observation for each in outcomes), self._by_agent(each.info for each in outcomes)

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play each agent's action for `frame_skip` frames of 50 ms. An episode ends for all at once."""
        names = self.possible_agents
        if not self.agents or actions.keys() != set(names):
            raise UsageError(f"Call reset to begin an episode, and give each of {', '.join(names)} an action.")
        outcomes = self._episodes.step([actions[name] for name in names])
        observations = self._by_agent(each.observation for each in outcomes)
        rewards = self._by_agent(each.reward for each in outcomes)
        infos = self._by_agent(each.info for each in outcomes)
        terminations = dict.fromkeys(names, self._episodes.has_ended)
        truncations = dict.fromkeys(names, self._episodes.is_over)
        if self._episodes.is_over or self._episodes.has_ended:
            self.agents = []
        return observations, rewards, terminations, truncations, infos

    def state(self) -> Observation:
        """Return for a central critic what all the agents observe, end to end, each with its place on the map."""
        return np.concatenate([self._state_interface.observe(world, world.events) for world in self._episodes.worlds])

    def render(self) -> NDArray[np.uint8] | None:
        """Return the map from above as RGB pixels; None without a render mode."""
        return self._episodes.render()

    def close(self) -> None:
        """End the server."""
        self._episodes.close()

    def _by_agent(self, values: Iterable[Value]) -> dict[str, Value]:
        return dict(zip(self.possible_agents, values, strict=True))


def _name_agents(count: int, mode: Mode, has_opponents: bool) -> dict[str, Team | None]:
    """Return each agent's team, by its name."""
    if not mode.has_teams:
        return {f"player_{number}": None for number in range(count)}
    sides = [Team.RED] if has_opponents else [Team.RED, Team.BLUE]
    teams: dict[str, Team | None] = {}
    for index in range(count):
        number, side = divmod(index, len(sides))
        teams[f"{sides[side]}_{number}"] = sides[side]
    return teams
