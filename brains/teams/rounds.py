"""Rounds, for learners that need them in a game that has none: stretches of game time, and how each went."""

from dataclasses import dataclass

from botclient import FlagAction, FlagEvent, Kill, Mode, TeamScored, World

KEPT_ROUNDS = 10_000
"""How many rounds a learner keeps the outcome of."""

_ALLIES_WEIGHT = 0.3
_ENEMIES_WEIGHT = 0.7
_FLAG_REWARDS = {FlagAction.CAPTURED: 1.0, FlagAction.TAKEN: 0.2}
_KILL_REWARD = 0.1
_HOLDING_REWARD = 0.05  # for each of domination's many points


@dataclass(slots=True)
class Round:
    """The tally of one round."""

    started_ms: int
    """The game time at which it began."""
    allies_lost: int = 0
    """The deaths on our side, ours included."""
    enemies_lost: int = 0
    """The deaths on the other side."""
    flag_balance: float = 0.0
    """The reward for what we did with the objectives, less that for what they did. A capture is 1."""

    def note(self, world: World) -> None:
        """Count a step's deaths, flag events and scores."""
        for event in world.events:
            if isinstance(event, Kill):
                victim = world.players_by_id.get(event.victim)
                if victim and world.is_enemy(victim):
                    self.enemies_lost += 1
                else:
                    self.allies_lost += 1
            elif isinstance(event, FlagEvent) and world.mode is Mode.CTF:
                reward = _FLAG_REWARDS.get(event.action, 0.0)
                self.flag_balance += -reward if event.team is world.me.team else reward
            elif isinstance(event, TeamScored) and world.mode is not Mode.CTF:
                reward = event.points * (_HOLDING_REWARD if world.mode is Mode.DOMINATION else 1.0)
                self.flag_balance += reward if event.team is world.me.team else -reward

    def error(self, world: World) -> float:
        """Return from 0, with every enemy beaten and no ally lost, to 1."""
        lost = min(1.0, self.allies_lost / (len(world.teammates) + 1))
        unbeaten = 1 - min(1.0, self.enemies_lost / max(1, len(world.enemies)))
        return _ALLIES_WEIGHT * lost + _ENEMIES_WEIGHT * unbeaten

    @property
    def reward(self) -> float:
        """Above 0 if the round went our way. A capture is 1."""
        return self.flag_balance + _KILL_REWARD * (self.enemies_lost - self.allies_lost)
