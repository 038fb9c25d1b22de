"""Rounds, for learners that need them in a game that has none: stretches of game time, and how each went."""

from dataclasses import dataclass

from botclient import FlagAction, FlagEvent, Kill, MapStarted, World

_ALLIES_WEIGHT, _ENEMIES_WEIGHT = 0.3, 0.7
_FLAG_REWARDS = {FlagAction.CAPTURED: 1.0, FlagAction.TAKEN: 0.2}
_KILL_REWARD = 0.1


@dataclass(slots=True)
class Round:
    started_ms: int
    allies_lost: int = 0
    enemies_lost: int = 0
    flag_balance: float = 0.0

    def note(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, Kill):
                victim = world.players_by_id.get(event.victim)
                is_enemy = victim is not None and world.is_enemy(victim)
                self.enemies_lost += is_enemy
                self.allies_lost += not is_enemy
            elif isinstance(event, FlagEvent):
                self.flag_balance += _FLAG_REWARDS.get(event.action, 0.0) * (-1 if event.team is world.me.team else 1)

    def error(self, world: World) -> float:
        """From 0, with every enemy beaten and no ally lost, to 1."""
        lost = min(1.0, self.allies_lost / (len(world.teammates) + 1))
        unbeaten = 1 - min(1.0, self.enemies_lost / max(1, len(world.enemies)))
        return _ALLIES_WEIGHT * lost + _ENEMIES_WEIGHT * unbeaten

    @property
    def reward(self) -> float:
        """Above 0 if the round went our way."""
        return self.flag_balance + _KILL_REWARD * (self.enemies_lost - self.allies_lost)


def map_started(world: World) -> bool:
    return any(isinstance(event, MapStarted) for event in world.events)
