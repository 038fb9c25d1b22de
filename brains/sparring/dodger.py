"""A way of dodging."""

import random
from typing import get_args

from botclient import Display, Intent, Player, World
from brains.game_time import is_recent
from brains.plans import Plan
from brains.sparring.habit import Habit
from brains.sparring.settings import Dodge, SparringSettings

_BEATS_MS = range(400, 901, 50)
_FIGHT_GAP_MS = 1000  # after a longer pause, the rhythm starts anew
_ROOM = 32.0  # game units; with less to the side, it moves as usual
_CLOSING_SHARE = 0.6  # of its usual move toward or away from the enemy


class Dodger(Habit):
    """Crosses the line of fire in one fixed pattern, whatever is fired at it."""

    def __init__(self, settings: SparringSettings, seed: str) -> None:
        rng = random.Random(seed)
        dodge, side, beat_ms = rng.choice(get_args(Dodge)), rng.choice(("left", "right")), rng.choice(_BEATS_MS)
        self.dodge: Dodge = settings.dodge or dodge
        """The pattern."""
        self.side: str = settings.side or side
        """The way that it circles, or steps first."""
        self.beat_ms: int = settings.beat_ms or beat_ms
        """How long it keeps to one side."""
        self._began_ms = 0
        self._fought_ms: int | None = None

    def fight(self, world: World, enemy: Player, plan: Plan, intent: Intent) -> None:
        """Move to the side that the pattern asks for, and keep some of the usual move toward or from the enemy."""
        if self._fought_ms is None or not is_recent(world, self._fought_ms, _FIGHT_GAP_MS):
            self._began_ms = world.time_ms
        self._fought_ms = world.time_ms
        inward = (enemy.position - world.me.position).flat().unit()
        across = inward.left() if self._goes_left(world.time_ms) else inward.left() * -1
        if world.terrain.clearance(world.me.position, across, _ROOM) < _ROOM:
            return
        closing = intent.move.dot(inward) if intent.move else 0.0
        intent.move = (across + inward * (_CLOSING_SHARE * closing)).unit()
        intent.jump = self.dodge == "hop" and world.me.on_ground
        intent.reason = f"fighting {enemy.name}: dodging by habit"

    def show(self, world: World, display: Display) -> None:
        """Publish the pattern."""
        display.values("Way of dodging", {"dodge": self.dodge, "side": self.side, "beat_ms": self.beat_ms})

    def _goes_left(self, now_ms: int) -> bool:
        beats = 0 if self.dodge == "circle" else (now_ms - self._began_ms) // self.beat_ms
        is_first_side = beats % 2 == 0
        return is_first_side == (self.side == "left")
