"""A player's one timer. While it runs, walls bend the player's path but take none of its velocity."""

from typing import NamedTuple

from botclient.games.quake3.maps.movement.player import KNOCKED, LEAVING_WATER, Player
from protocol.kernels import kernel

_ROUNDING_SECONDS = 1e-6


class Timer(NamedTuple):
    """The time left of a knock, a hop out of water or a hard landing."""

    seconds: float
    """0 if it does not run."""
    cause: int
    """The flag KNOCKED or LEAVING_WATER, or 0 after a hard landing."""


STOPPED = Timer(0.0, 0)


@kernel
def timer_after(player: Player, seconds: float) -> Timer:
    """Return a player's timer as it is this much later."""
    left = player.timer_seconds - seconds
    if left > _ROUNDING_SECONDS:
        return Timer(left, player.flags & (KNOCKED | LEAVING_WATER))
    return STOPPED
