"""What both environments are made of: episodes on one server, for a list of agents."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from botclient.arena.driving import drive
from botclient.arena.match import Match
from botclient.arena.plan import MAX_MINUTES, MatchPlan, PracticePlan
from botclient.arena.seats.bot import ReadyBrain
from botclient.arena.seats.driven import Driven
from botclient.envs.agent import Agent, Outcome
from botclient.envs.drawing import Drawing
from botclient.envs.opponents import Opponent, planned
from botclient.envs.rewards import RewardFunction, Rewards
from botclient.envs.session import Session
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.registry import default_game
from botclient.policy.actions import ACTIONS
from botclient.policy.interface import PolicyInterface
from botclient.world.mode import Mode
from botclient.world.state import STEP_MS, World
from botclient.world.things import Team

MAX_EPISODE_SECONDS = 24 * 3600
SEED_BITS = 20  # of the seed that an environment draws for each episode


class Episodes:
    """Episodes on one server, for agents given by name and team. The keywords are the environments' options."""

    def __init__(
        self,
        agents: Mapping[str, Team | None],
        opponents: Sequence[Opponent],
        mode: Mode,
        *,
        map: str = "aggressor",
        actions: str = "raw",
        senses: Sequence[str] = (),
        reward: RewardFunction | Mapping[str, float] | None = None,
        frame_skip: int = 1,
        seconds: float = 60.0,
        character: str = "human",
        cvars: Mapping[str, object] | None = None,
        data: str | Path | None = None,
        render_mode: str | None = None,
        record: str | Path | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise UsageError("`render_mode` must be None or 'rgb_array'.")
        if not 0 < seconds <= MAX_EPISODE_SECONDS:
            raise UsageError(f"`seconds` is more than 0, and up to {MAX_EPISODE_SECONDS}.")
        if record:
            default_game().check_record_path(Path(record))
        self.interface = PolicyInterface(actions, frame_skip, senses)
        self.render_mode = render_mode
        self.frames_per_second = 1000 / STEP_MS / frame_skip
        """Steps in a game second."""
        self._length_ms = seconds * 1000
        self._reward = reward if callable(reward) else Rewards(**(reward or {}))
        self._record = Path(record) if record else None
        self._has_recorded = False
        players = [Driven(character=character, name=f"bot-{name}", team=team) for name, team in agents.items()]
        options = ServerOptions(map, mode, "max", cvars=cvars or {}, data=Path(data) if data else None)
        kind = MatchPlan if opponents else PracticePlan
        self._plan = kind([*players, *(planned(each) for each in opponents)], MAX_MINUTES, server=options)
        self._session: Session | None = None
        self._closer: Callable[[], object] | None = None
        self._drawing: Drawing | None = None
        self._agents: list[Agent] = []
        self._elapsed_ms = 0
        for seat in Match(self._plan).seats:  # a mistake shows now, though the server starts at the first reset
            if not isinstance(seat.entrant, ReadyBrain):
                seat.bot.brain.finish()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the options but no server, and starts its own at `reset`. Only the original records."""
        return vars(self) | {"_session": None, "_closer": None, "_agents": [], "_record": None}

    @property
    def is_over(self) -> bool:
        """Whether the episode has run its length."""
        return self._elapsed_ms >= self._length_ms

    @property
    def worlds(self) -> list[World]:
        """What each agent knows."""
        return [agent.world for agent in self._running().agents]

    def observation_space(self) -> spaces.Space[Any]:
        """Return a new space of one agent's observations."""
        return spaces.Box(-1, 1, (len(self.interface.observation_names),), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        """Return a new space of one agent's actions."""
        actions = ACTIONS[self.interface.actions]
        if actions.sizes:
            return spaces.MultiDiscrete(list(actions.sizes))
        return spaces.Box(-1, 1, (actions.length,), np.float32)

    def reset(self, seed: int) -> list[Outcome]:
        """Begin an episode, on a new server if there is none or it has run for a game day."""
        self._agents = []
        session = self._session
        if session is None or session.has_ended or session.match.elapsed_ms > MAX_EPISODE_SECONDS * 1000:
            self.close()
            session = self._session = Session(replace(self._plan, seed=seed), self._record, self._has_recorded)
            self._has_recorded = True
            self._closer = weakref.finalize(self, session.close)
        session.restart()
        self._agents = [Agent(seat, self.interface, seed + number) for number, seat in enumerate(session.agents)]
        self._elapsed_ms = 0
        return [agent.outcome(reward=None) for agent in self._agents]

    def step(self, actions: Sequence[Any]) -> list[Outcome]:
        """Play one action for each agent. One that is interrupted is played out, and its reward joins the next."""
        session = self._running()
        checked = [ACTIONS[self.interface.actions].checked(action) for action in actions]
        session.call(partial(self._play, session.match, checked))
        return [agent.outcome(self._reward) for agent in self._agents]

    def render(self) -> NDArray[np.uint8] | None:
        """Return the map from above as RGB pixels; None without a render mode."""
        navigation = self.worlds[0].navigation if self.render_mode else None
        if navigation is None:
            return None
        self._drawing = self._drawing or Drawing(navigation.points)
        return self._drawing.draw(self.worlds)

    def close(self) -> None:
        """End the server. A later `reset` starts another."""
        if self._closer:
            self._closer()
        self._session = self._closer = None

    def _running(self) -> Session:
        if self._session is None or not self._agents:
            raise UsageError("The environment is not running; call reset first.")
        return self._session

    async def _play(self, match: Match, actions: Sequence[Any]) -> None:
        """This runs on the match's thread, which Ctrl-C does not reach."""
        for agent, action in zip(self._agents, actions, strict=True):
            agent.pilot.choose(action)
        for _ in range(self.interface.frame_skip):
            await drive(match, *(agent.controls() for agent in self._agents))
            self._elapsed_ms += STEP_MS
            for agent in self._agents:
                agent.take_in_frame()
