"""The PettingZoo environment."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from botclient.envs.episodes import Episodes, Observation, Opponent
from botclient.errors import UsageError
from botclient.world.state import Mode, World
from botclient.world.things import Team

Infos = dict[str, dict[str, Any]]


class ArenaEnv(ParallelEnv[str, Observation, Any]):  # type: ignore[misc]
    """Several agents, all acting at once. docs/guides/rl.md lists the options.

    In team modes the agents are red and the opponents blue; with no opponents, the agents alternate.
    """

    metadata: dict[str, Any] = {"name": "botclient_arena_v0", "render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(self, agents: int = 2, opponents: Sequence[Opponent] = (), mode: str = "ffa", **options: Any) -> None:
        if mode not in list(Mode) or agents < 1:
            raise UsageError(f"`mode` must be one of {', '.join(Mode)}, and `agents` at least 1.")
        teams: dict[str, Team | None] = {}
        for number in range(agents):
            team = (Team.BLUE if number % 2 and not opponents else Team.RED) if Mode(mode).has_teams else None
            teams[f"{team or 'player'}_{sum(each is team for each in teams.values())}"] = team
        self._episodes = Episodes(
            teams, [opponents] if isinstance(opponents, str) else opponents, Mode(mode), **options
        )
        self.possible_agents = list(teams)
        self.agents: list[str] = []
        self.render_mode = self._episodes.render_mode
        self.observation_spaces = {name: self._episodes.observation_space() for name in teams}
        self.action_spaces = {name: self._episodes.action_space() for name in teams}
        self._rng = random.Random()

    @property
    def worlds(self) -> dict[str, World]:
        """All that each agent knows, for observations of your own."""
        return dict(zip(self.possible_agents, self._episodes.worlds, strict=True))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        if seed is not None:
            self._rng.seed(seed)
        outcomes = dict(zip(self.possible_agents, self._episodes.reset(self._rng.getrandbits(20)), strict=True))
        self.agents = list(self.possible_agents)
        return {name: each.observation for name, each in outcomes.items()}, {
            name: each.info for name, each in outcomes.items()
        }

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        names = self.possible_agents
        if not self.agents or actions.keys() != set(names):
            raise UsageError(f"Call reset to begin an episode, and give each of {', '.join(names)} an action.")
        outcomes = self._episodes.step([actions[name] for name in names])
        observations, rewards, infos = (dict(zip(names, column, strict=True)) for column in zip(*outcomes, strict=True))
        self.agents = [] if self._episodes.is_over else self.agents
        return observations, rewards, dict.fromkeys(names, False), dict.fromkeys(names, self._episodes.is_over), infos

    def render(self) -> NDArray[np.uint8] | None:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.close()
