"""What each drawn stance brought in the seconds after it: a far denser signal than the deaths of a round."""

from collections import deque
from dataclasses import dataclass

from botclient import Kill, ShotResolved, World
from brains.game_time import is_recent, life_started

_JUDGED_AFTER_MS = 5000
_FRAG_POINTS = 50.0  # on top of the damage


@dataclass(slots=True)
class Draw:
    """One drawing of a stance."""

    action: int
    """Its place in the personality's vector."""
    time_ms: int
    """The game time at which it was drawn."""
    gain: float = 0.0
    """The points of damage dealt since, and of health and armour won, less those lost. A frag counts too."""


class StanceGains:
    """Follows the latest draws until they can be judged."""

    def __init__(self) -> None:
        self._open: deque[Draw] = deque()
        self._stack = 0

    def begin(self, world: World, action: int) -> None:
        """Note a draw."""
        self._open.append(Draw(action, world.time_ms))

    def note(self, world: World) -> list[Draw]:
        """Count a step, and return the draws that it completes."""
        gain = self._step_gain(world)
        for draw in self._open:
            draw.gain += gain
        judged = []
        while self._open and not is_recent(world, self._open[0].time_ms, _JUDGED_AFTER_MS):
            judged.append(self._open.popleft())
        return judged

    def _step_gain(self, world: World) -> float:
        me = world.me
        earlier, self._stack = self._stack, me.health + me.armor if me.alive else 0
        gain = 0.0 if life_started(world) else self._stack - earlier
        gain += sum(shot.damage for shot in world.events_of(ShotResolved))
        for kill in world.events_of(Kill):
            if kill.victim == me.id:
                gain -= _FRAG_POINTS
            elif kill.is_by(me):
                gain += _FRAG_POINTS
        return gain
