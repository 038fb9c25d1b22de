"""What both environments are made of: episodes on one server, for a list of agents."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from botclient.arena.plan import MAX_MINUTES, Entrant, MatchPlan, Native
from botclient.bot.registry import registered_brains
from botclient.envs.actions import ACTIONS, IntentActions, RawActions
from botclient.envs.drawing import Drawing
from botclient.envs.observations import OBSERVATION_NAMES, observe
from botclient.envs.rewards import Rewards
from botclient.envs.session import AGENT, Session
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.world.events import Event, Kill
from botclient.world.state import STEP_MS, Mode, World
from botclient.world.things import Team

Observation = NDArray[np.float32]
Opponent = str | Entrant | Native
Reward = Callable[[World, Sequence[Event]], float] | Mapping[str, float]

MAX_EPISODE_SECONDS = 24 * 3600
MAX_FRAME_SKIP = 200


class Outcome(NamedTuple):
    observation: Observation
    reward: float
    info: dict[str, Any]


class Episodes:
    def __init__(
        self,
        agents: Mapping[str, Team | None],
        opponents: Sequence[Opponent],
        mode: Mode,
        *,
        map: str = "aggressor",
        actions: str = "raw",
        reward: Reward | None = None,
        frame_skip: int = 1,
        seconds: float = 60.0,
        character: str = "human",
        cvars: Mapping[str, object] | None = None,
        data: str | Path | None = None,
        render_mode: str | None = None,
    ) -> None:
        if actions not in ACTIONS or render_mode not in (None, "rgb_array"):
            raise UsageError("`actions` must be 'raw' or 'intents', and `render_mode` None or 'rgb_array'.")
        if not (1 <= frame_skip <= MAX_FRAME_SKIP and 0 < seconds <= MAX_EPISODE_SECONDS):
            raise UsageError(f"`frame_skip` is 1 to {MAX_FRAME_SKIP}, and `seconds` up to {MAX_EPISODE_SECONDS}.")
        self.render_mode = render_mode
        self.frames_per_second = 1000 / STEP_MS / frame_skip
        self._actions, self._frame_skip, self._length_ms = ACTIONS[actions], frame_skip, seconds * 1000
        self._reward = reward if callable(reward) else Rewards(**(reward or {}))
        players = [Entrant(AGENT, character, name=f"bot-{name}", team=team) for name, team in agents.items()]
        options = ServerOptions(map, mode, "max", cvars=cvars or {}, data=Path(data) if data else None)
        rivals = [replace(each, team=each.team or Team.BLUE) for each in [_opponent(given) for given in opponents]]
        self._plan = MatchPlan([*players, *rivals], MAX_MINUTES, server=options)
        self._session: Session | None = None
        self._closer: Callable[[], object] | None = None
        self._drawing: Drawing | None = None
        self._translators: list[RawActions | IntentActions] = []
        self._tallies: list[dict[str, int]] = []
        self._elapsed_ms = 0
        for seat in Session(self._plan).match.seats:  # a mistake shows now, though the server starts at the first reset
            seat.bot.brain.finish()

    @property
    def is_over(self) -> bool:
        return self._elapsed_ms >= self._length_ms

    @property
    def worlds(self) -> list[World]:
        return [agent.world for agent in self._running().agents]

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(-1, 1, (len(OBSERVATION_NAMES),), np.float32)

    def action_space(self) -> spaces.MultiDiscrete:
        return spaces.MultiDiscrete(list(self._actions.sizes))

    def reset(self, seed: int) -> list[Outcome]:
        session = self._session
        if session is None or session.has_ended or session.match.elapsed_ms > MAX_EPISODE_SECONDS * 1000:
            self.close()
            session = self._session = Session(replace(self._plan, seed=seed))
            self._closer = weakref.finalize(self, session.close)
        session.restart()
        self._translators = [self._actions(agent.brain.character, seed + n) for n, agent in enumerate(session.agents)]
        self._tallies = [{"kills": 0, "deaths": 0} for _ in session.agents]
        self._elapsed_ms = 0
        return [Outcome(observe(agent.world, ()), 0.0, {"kills": 0, "deaths": 0}) for agent in session.agents]

    def step(self, actions: Sequence[Any]) -> list[Outcome]:
        session = self._running()
        drivers = [each.driver(self._check(action)) for each, action in zip(self._translators, actions, strict=True)]
        session.advance(drivers, self._frame_skip)
        self._elapsed_ms += self._frame_skip * STEP_MS
        outcomes = []
        for agent, tally in zip(session.agents, self._tallies, strict=True):
            world, events = agent.world, agent.events
            for kill in (event for event in events if isinstance(event, Kill)):
                tally["kills"] += kill.killer == world.me.id != kill.victim
                tally["deaths"] += kill.victim == world.me.id
            outcomes.append(Outcome(observe(world, events), float(self._reward(world, events)), dict(tally)))
        return outcomes

    def render(self) -> NDArray[np.uint8] | None:
        navigation = self.worlds[0].navigation if self.render_mode else None
        if navigation is None:
            return None
        self._drawing = self._drawing or Drawing(navigation.points)
        return self._drawing.draw(self.worlds)

    def close(self) -> None:
        if self._closer:
            self._closer()
        self._session = self._closer = None

    def _running(self) -> Session:
        if self._session is None:
            raise UsageError("The environment is not running; call reset first.")
        return self._session

    def _check(self, action: Any) -> list[int]:
        choices, sizes = np.ravel(action).tolist(), self._actions.sizes
        if len(choices) != len(sizes) or not all(
            choice in range(size) for choice, size in zip(choices, sizes, strict=True)
        ):
            raise UsageError(f"An action is {len(sizes)} whole numbers from 0 up to below {sizes}, not {action!r:.80}.")
        return [int(choice) for choice in choices]


def _opponent(given: Opponent) -> Entrant | Native:
    if not isinstance(given, str):
        return given
    is_ours = ".py" in given.lower() or given.partition(":")[0].lower() in registered_brains()
    return Entrant.parse(given) if is_ours else Native.parse(given)
