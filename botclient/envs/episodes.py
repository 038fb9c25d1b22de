"""What both environments are made of: episodes on one server, for a list of agents."""

import random
import weakref
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from botclient.arena.driving import play_frame
from botclient.arena.match import Match
from botclient.arena.plan import MAX_MINUTES, Entrant, MatchPlan, Native, PracticePlan
from botclient.arena.seats.bot import ReadyBrain
from botclient.arena.seats.driven import Driven
from botclient.bot.registry import make_brain
from botclient.envs.agent import Agent, Outcome
from botclient.envs.drawing import Drawing
from botclient.envs.opponents import Opponent, planned
from botclient.envs.rewards import RewardFunction, Rewards
from botclient.envs.scenario import MAX_EPISODE_SECONDS, Scenario, StartOptions, draw_starts, for_each
from botclient.envs.session import Session
from botclient.envs.staging import stage
from botclient.envs.teacher import Teacher
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.registry import default_game
from botclient.policy.interface import PolicyInterface
from botclient.world.brain import Brain
from botclient.world.mode import Mode
from botclient.world.state import STEP_MS, World
from botclient.world.things import Team
from characteristics import nearest_name

SEED_BITS = 20  # of the seed that an environment draws for each episode

_has_ended = attrgetter("has_ended")
_EPISODE_OPTIONS = ("map", "opponent", "opponents", *Scenario.model_fields)
_LASTING_OPTIONS = (
    "actions", "senses", "reward", "frame_skip", "character", "cvars", "data", "render_mode", "record", "teacher",
)  # fmt: skip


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
        character: str = "human",
        cvars: Mapping[str, object] | None = None,
        data: str | Path | None = None,
        render_mode: str | None = None,
        record: str | Path | None = None,
        teacher: str | Brain | None = None,
        **scenario: Any,
    ) -> None:
        _check_names(scenario, [*_EPISODE_OPTIONS, *_LASTING_OPTIONS])
        if render_mode not in (None, "rgb_array"):
            raise UsageError("`render_mode` must be None or 'rgb_array'.")
        if isinstance(teacher, Brain) and len(agents) > 1:
            raise UsageError("One Brain cannot teach several agents; give `teacher` a brain's name.")
        if record:
            default_game().check_record_path(Path(record))
        self.interface = PolicyInterface(actions, frame_skip, senses)
        self.render_mode = render_mode
        self.frames_per_second = 1000 / STEP_MS / frame_skip
        """Steps in a game second."""
        self._reward = reward if callable(reward) else Rewards.of(reward or {})
        self._record = Path(record) if record else None
        self._has_recorded = False
        self._players = [Driven(character=character, name=f"bot-{name}", team=team) for name, team in agents.items()]
        self._server = ServerOptions(map, mode, "max", cvars=cvars or {}, data=Path(data) if data else None)
        self._opponents = [planned(each) for each in opponents]
        self._plan = self._plan_for({})
        self._usual_options = scenario
        self._scenario = self._scenario_for({}, self._plan)
        self._teacher = teacher
        self._teachers = self._make_teachers()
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
        return vars(self) | {"_session": None, "_closer": None, "_agents": [], "_teachers": [], "_record": None}

    @property
    def has_ended(self) -> bool:
        """Whether any agent has met a death, a kill or a goal that ends the episode."""
        return any(map(_has_ended, self._agents))

    @property
    def is_over(self) -> bool:
        """Whether the episode has run its length."""
        return self._elapsed_ms >= self._scenario.seconds * 1000

    @property
    def worlds(self) -> list[World]:
        """What each agent knows."""
        return [agent.world for agent in self._running().agents]

    def reset(self, seed: int, options: Mapping[str, Any]) -> list[Outcome]:
        """Begin an episode. The options hold for it alone."""
        _check_names(options, _EPISODE_OPTIONS)
        plan = self._plan_for(options)
        self._scenario = self._scenario_for(options, plan)
        self._agents = []
        session = self._restart(plan, seed)
        self._teachers = self._teachers or self._make_teachers()
        self._scenario.check_goal(session.agents[0].world)
        self._stage(session, random.Random(seed))
        teachers = dict(enumerate(self._teachers))
        self._agents = [
            Agent(seat, self.interface, seed + number, self._scenario, teachers.get(number))
            for number, seat in enumerate(session.agents)
        ]
        self._elapsed_ms = 0
        return [agent.outcome(reward=None) for agent in self._agents]

    def step(self, actions: Sequence[Any]) -> list[Outcome]:
        """Play one action for each agent. One that is interrupted is played out, and its reward joins the next."""
        session = self._running()
        for agent, action in zip(self._agents, actions, strict=True):
            agent.pilot.choose(action)
        session.call(partial(self._start_playing, session))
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
        self._session = self._closer = self._drawing = None

    def _plan_for(self, options: Mapping[str, Any]) -> MatchPlan:
        opponents = self._opponents
        if named := options.keys() & {"opponent", "opponents"}:
            given = options[named.pop()]
            opponents = [planned(each) for each in (given if isinstance(given, list | tuple) else [given]) if each]
        server = replace(self._server, map=str(options.get("map", self._server.map)))
        kind = MatchPlan if opponents else PracticePlan
        return kind([*self._players, *opponents], MAX_MINUTES, server=server)

    def _scenario_for(self, options: Mapping[str, Any], plan: MatchPlan) -> Scenario:
        given = {name: value for name, value in options.items() if name in Scenario.model_fields}
        scenario = Scenario.of(self._usual_options | given)
        for player, start in zip(plan.players, self._start_options(scenario, plan), strict=True):
            if isinstance(player, Native) and start != StartOptions():
                raise UsageError("A built-in bot cannot be given a start; use a brain, or `opponent_start=None`.")
        return scenario

    def _start_options(self, scenario: Scenario, plan: MatchPlan) -> list[StartOptions]:
        agents = len(self._players)
        own = for_each(scenario.start, agents, "start")
        return own + for_each(scenario.opponent_start, len(plan.players) - agents, "opponent_start")

    def _make_teachers(self) -> list[Teacher]:
        if self._teacher is None:
            return []
        if isinstance(self._teacher, Brain):
            return [Teacher(self._teacher, seed=0)]
        brain, data = Entrant.parse(self._teacher).brain, self._server.data
        return [
            Teacher(make_brain(brain, player.character, number, data=data), number)
            for number, player in enumerate(self._players)
        ]

    def _restart(self, plan: MatchPlan, seed: int) -> Session:
        """It takes a new server if there is none for this plan, or that has run for a game day."""
        session = self._session
        if (
            session is None
            or session.has_ended
            or plan != self._plan
            or session.match.elapsed_ms > MAX_EPISODE_SECONDS * 1000
        ):
            session = Session(replace(plan, seed=seed), self._record, self._has_recorded)
            self.close()
            self._session, self._plan, self._has_recorded = session, plan, True
            self._closer = weakref.finalize(self, session.close)
        session.restart()
        if unknown := default_game().hosting().unknown_settings(session.match.server):
            self.close()
            raise UsageError(f"The server does not know the setting {unknown[0]!r} in `cvars`; check its spelling.")
        return session

    def _stage(self, session: Session, rng: random.Random) -> None:
        def teach() -> None:
            for teacher, seat in zip(self._teachers, session.agents, strict=False):
                teacher.look(seat.world)

        teach()
        if not (self._scenario.start or self._scenario.opponent_start):
            return
        pairs = zip(self._plan.players, self._start_options(self._scenario, self._plan), strict=True)
        wishes = [start for player, start in pairs if not isinstance(player, Native)]
        seats = session.match.seats
        starts = draw_starts(wishes, [seat.link.world for seat in seats if seat.link], rng)
        session.call(partial(stage, session.match, seats, starts, teach))

    def _running(self) -> Session:
        if self._session is None or not self._agents:
            raise UsageError("The environment is not running; call reset first.")
        return self._session

    def _start_playing(self, session: Session) -> Awaitable[None]:
        """The first controls are sent before the loop runs, so that they leave in its first turn."""
        self._send_controls(session)
        return self._play(session)

    def _send_controls(self, session: Session) -> None:
        for agent, seat in zip(self._agents, session.agents, strict=True):
            seat.send(agent.controls())

    async def _play(self, session: Session) -> None:
        for frames_left in reversed(range(self.interface.frame_skip)):
            await play_frame(session.match, session.agents)
            self._elapsed_ms += STEP_MS
            for agent in self._agents:
                agent.take_in_frame()
            if not frames_left or self.has_ended:
                return
            self._send_controls(session)


def _check_names(options: Mapping[str, Any], known: Sequence[str]) -> None:
    for name in options:
        if name in _LASTING_OPTIONS and name not in known:
            raise UsageError(f"`{name}` cannot change at a reset; give it when you make the environment.")
        if name not in known:
            raise UsageError(f"There is no option {name!r}. {nearest_name(str(name), list(known))}")
