"""Rewards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields

from botclient.errors import UsageError
from botclient.world.events import DamageTaken, Event, FlagAction, FlagEvent, Kill, Pickup, ShotResolved, TeamScored
from botclient.world.mode import Mode
from botclient.world.state import World
from characteristics import nearest_name

RewardFunction = Callable[[World, Sequence[Event]], float]


@dataclass(frozen=True)
class Rewards:
    """The default reward: what each thing is worth. Any function of (world, events) can take its place."""

    kill: float = 1.0
    """For killing an enemy, and as much against killing a team-mate."""
    death: float = -1.0
    """For dying, whoever caused it."""
    damage_dealt: float = 0.005
    """For each point of damage that our shots do."""
    damage_taken: float = 0.0
    """For each point of damage that we take."""
    pickup: float = 0.0
    """For each item that we take."""
    capture: float = 5.0
    """For each point that our team scores by an objective or a round, and as much against one of the other team's."""
    holding: float = 0.1
    """The same for each of domination's many points."""

    @classmethod
    def of(cls, weights: Mapping[str, float]) -> "Rewards":
        """Make one from weights by name. Raises UsageError."""
        known = [each.name for each in fields(cls)]
        for name in weights.keys() - known:
            raise UsageError(f"There is no reward {name!r}. {nearest_name(str(name), known)}")
        return cls(**weights)

    def __call__(self, world: World, events: Sequence[Event]) -> float:
        """Return the sum over the events of one step."""
        me = world.me
        total = 0.0
        for event in events:
            match event:
                case Kill() if event.victim == me.id:
                    total += self.death
                case Kill() if event.killer == me.id:
                    victim = world.players_by_id.get(event.victim)
                    total += self.kill if victim is None or world.is_enemy(victim) else -self.kill
                case ShotResolved():
                    total += self.damage_dealt * event.damage
                case DamageTaken():
                    total += self.damage_taken * event.amount
                case Pickup() if event.player == me.id:
                    total += self.pickup
                case FlagEvent(action=FlagAction.CAPTURED) if world.mode is Mode.CTF:
                    total += self.capture * (-1 if event.team is me.team else 1)
                case TeamScored() if world.mode is not Mode.CTF:
                    worth = self.holding if world.mode is Mode.DOMINATION else self.capture
                    total += worth * event.points * (1 if event.team is me.team else -1)
        return total
