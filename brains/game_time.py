"""Questions about game time, which goes back when a map starts."""

from botclient import MapStarted, Spawned, World


def is_recent(world: World, time_ms: int, within_ms: float) -> bool:
    """Tell whether a game time lies less than `within_ms` back. One in the future is of an earlier map."""
    return 0 <= world.time_ms - time_ms < within_ms


class Every:
    """A clock for work that is done now and then."""

    def __init__(self, interval_ms: int) -> None:
        self._interval_ms = interval_ms
        self._last_ms = -interval_ms

    def is_due(self, world: World) -> bool:
        """Tell whether the interval has passed since this last said so."""
        if 0 <= world.time_ms - self._last_ms < self._interval_ms:
            return False
        self._last_ms = world.time_ms
        return True


def map_started(world: World) -> bool:
    """Tell whether a map began since the last step."""
    return any(isinstance(event, MapStarted) for event in world.events)


def life_started(world: World) -> bool:
    """Tell whether we spawned, or a map began, since the last step."""
    return any(isinstance(event, (Spawned, MapStarted)) for event in world.events)
