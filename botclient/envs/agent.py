"""One agent through one episode."""

from typing import Any, NamedTuple

from botclient.arena.seats.driven import DrivenSeat
from botclient.body.body import Body
from botclient.envs.rewards import RewardFunction
from botclient.policy.interface import Observation, Pilot, PolicyInterface
from botclient.world.events import Kill
from botclient.world.intent import Controls


class Outcome(NamedTuple):
    """What one agent gets from a step."""

    observation: Observation
    reward: float
    """For all the frames of the step."""
    info: dict[str, Any]
    """Its `kills` and `deaths` in the episode so far."""


class Agent:
    """Does for a seat what `PolicyBrain` and a bot's own body do for a policy that plays as a bot."""

    def __init__(self, seat: DrivenSeat, interface: PolicyInterface, seed: int) -> None:
        self.pilot = Pilot(interface, seat.character, seed)
        self._seat = seat
        self._body = Body(seat.character, seed)
        self._kills = self._deaths = 0

    def controls(self) -> Controls:
        """Return those for the next frame."""
        world = self._seat.world
        return self._body.drive(world, self.pilot.intent(world))

    def take_in_frame(self) -> None:
        world = self._seat.world
        self._body.hide_aim_error(world)
        self.pilot.notice(world)
        for kill in world.events_of(Kill):
            self._kills += kill.is_by(world.me)
            self._deaths += kill.victim == world.me.id

    def outcome(self, reward: RewardFunction | None) -> Outcome:
        """Return what the frames since the last call have brought."""
        world = self._seat.world
        earned = float(reward(world, self.pilot.events)) if reward else 0.0
        return Outcome(self.pilot.observe(world), earned, {"kills": self._kills, "deaths": self._deaths})
