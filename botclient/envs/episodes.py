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
from botclient.arena.seats.driven import Driven
from botclient.bot.registry import registered_brains
from botclient.envs.actions import ACTIONS, IntentActions, RawActions
from botclient.envs.drawing import Drawing
from botclient.envs.observations import OBSERVATION_NAMES, observe
from botclient.envs.rewards import Rewards
from botclient.envs.session import Session
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.world.events import Event, Kill
from botclient.world.mode import Mode
from botclient.world.state import STEP_MS, World
from botclient.world.things import Team

Observation = NDArray[np.float32]
Opponent = str | Entrant | Native
Reward = Callable[[World, Sequence[Event]], float] | Mapping[str, float]

MAX_EPISODE_SECONDS = 24 * 3600
MAX_FRAME_SKIP = 200
SEED_BITS = 20  # of the seed that an environment draws for each episode


class Outcome(NamedTuple):
    """What one agent gets from a step."""

    observation: Observation
    """The numbers that `OBSERVATION_NAMES` names."""
    reward: float
    """For all the frames of the step."""
    info: dict[str, Any]
    """Its `kills` and `deaths` in the episode so far."""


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
        """Steps in a game second."""
        self._actions = ACTIONS[actions]
        self._frame_skip = frame_skip
        self._length_ms = seconds * 1000
        self._reward = reward if callable(reward) else Rewards(**(reward or {}))
        players = [Driven(character=character, name=f"bot-{name}", team=team) for name, team in agents.items()]
        rivals = [_opponent(given) for given in opponents]
        options = ServerOptions(map, mode, "max", cvars=cvars or {}, data=Path(data) if data else None)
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
        """Whether the episode has run its length."""
        return self._elapsed_ms >= self._length_ms

    @property
    def worlds(self) -> list[World]:
        """What each agent knows."""
        return [agent.world for agent in self._running().agents]

    def observation_space(self) -> spaces.Space[Any]:
        """Return a new space of one agent's observations."""
        return spaces.Box(-1, 1, (len(OBSERVATION_NAMES),), np.float32)

    def action_space(self) -> spaces.MultiDiscrete:
        """Return a new space of one agent's actions."""
        return spaces.MultiDiscrete(list(self._actions.sizes))

    def reset(self, seed: int) -> list[Outcome]:
        """Begin an episode, on a new server if there is none or it has run for a game day."""
        session = self._session
        if session is None or session.has_ended or session.match.elapsed_ms > MAX_EPISODE_SECONDS * 1000:
            self.close()
            session = self._session = Session(replace(self._plan, seed=seed))
            self._closer = weakref.finalize(self, session.close)
        session.restart()
        self._translators = [self._actions(agent.character, seed + n) for n, agent in enumerate(session.agents)]
        self._tallies = [{"kills": 0, "deaths": 0} for _ in session.agents]
        self._elapsed_ms = 0
        return [Outcome(observe(agent.world, ()), 0.0, {"kills": 0, "deaths": 0}) for agent in session.agents]

    def step(self, actions: Sequence[Any]) -> list[Outcome]:
        """Play one action for each agent."""
        session = self._running()
        drivers = [each.driver(self._check(action)) for each, action in zip(self._translators, actions, strict=True)]
        all_events = session.advance(drivers, self._frame_skip)
        self._elapsed_ms += self._frame_skip * STEP_MS
        for translator, world in zip(self._translators, self.worlds, strict=True):
            translator.hide_aim_error(world)
        outcomes = []
        for world, events, tally in zip(self.worlds, all_events, self._tallies, strict=True):
            kills = [event for event in events if isinstance(event, Kill)]
            tally["kills"] += sum(kill.is_by(world.me) for kill in kills)
            tally["deaths"] += sum(kill.victim == world.me.id for kill in kills)
            outcomes.append(Outcome(observe(world, events), float(self._reward(world, events)), dict(tally)))
        return outcomes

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
        if self._session is None:
            raise UsageError("The environment is not running; call reset first.")
        return self._session

    def _check(self, action: Any) -> list[int]:
        choices = np.ravel(action).tolist()
        sizes = self._actions.sizes
        in_range = all(choice in range(size) for choice, size in zip(choices, sizes, strict=False))
        if len(choices) != len(sizes) or not in_range:
            raise UsageError(f"An action is {len(sizes)} whole numbers from 0 up to below {sizes}, not {action!r:.80}.")
        return [int(choice) for choice in choices]


def _opponent(given: Opponent) -> Entrant | Native:
    player = _parse_opponent(given) if isinstance(given, str) else given
    return replace(player, team=player.team or Team.BLUE)


def _parse_opponent(text: str) -> Entrant | Native:
    is_ours = ".py" in text.lower() or text.partition(":")[0].lower() in registered_brains()
    return Entrant.parse(text) if is_ours else Native.parse(text)
