"""One agent through one episode."""

from typing import Any, NamedTuple

import numpy as np

from botclient.arena.seats.driven import DrivenSeat
from botclient.body.body import Body
from botclient.envs.rewards import RewardFunction
from botclient.envs.scenario import Scenario
from botclient.envs.teacher import Teacher
from botclient.policy.actions import ACTIONS
from botclient.policy.interface import Observation, Pilot, PolicyInterface
from botclient.world.events import Kill
from botclient.world.intent import Controls

GOAL_REWARD = 1.0


class Outcome(NamedTuple):
    """What one agent gets from a step."""

    observation: Observation
    reward: float
    """For all the frames of the step."""
    info: dict[str, Any]
    """Its `kills` and `deaths` in the episode so far; with a goal `is_success`, and with a teacher `teacher_action`."""


class Agent:
    """Does for a seat what `PolicyBrain` and a bot's own body do for a policy that plays as a bot."""

    def __init__(
        self, seat: DrivenSeat, interface: PolicyInterface, seed: int, scenario: Scenario, teacher: Teacher | None
    ) -> None:
        self.pilot = Pilot(interface, seat.character, seed)
        self.has_ended = False
        """Whether it has met one of the scenario's ends."""
        self._seat = seat
        self._actions = ACTIONS[interface.actions]
        self._scenario = scenario
        self._teacher = teacher
        self._body = Body(seat.character, seed)
        self._kills = self._deaths = 0
        self._has_reached_goal = False

    def controls(self) -> Controls:
        """Return those for the next frame."""
        world = self._seat.world
        return self._body.drive(world, self.pilot.intent(world))

    def take_in_frame(self) -> None:
        world = self._seat.world
        self._body.hide_aim_error(world)
        self.pilot.notice(world)
        if self._teacher:
            self._teacher.look(world, self._body.owed_turn)
        for kill in world.events_of(Kill):
            self._kills += kill.is_by(world.me)
            self._deaths += kill.victim == world.me.id
        self._has_reached_goal = self._scenario.has_reached_goal(world)
        self.has_ended = self._has_reached_goal or self._scenario.has_fatal_end(world)

    def outcome(self, reward: RewardFunction | None) -> Outcome:
        """Return what the frames since the last call have brought."""
        world = self._seat.world
        earned = float(reward(world, self.pilot.events)) if reward else 0.0
        info: dict[str, Any] = {"kills": self._kills, "deaths": self._deaths}
        if self._scenario.goal is not None:
            info["is_success"] = self._has_reached_goal
            earned += GOAL_REWARD * self._has_reached_goal
        if self._teacher:
            info["teacher_action"] = np.array(self._actions.imitate(world, self._teacher.example), self._actions.dtype)
        return Outcome(self.pilot.observe(world), earned, info)
