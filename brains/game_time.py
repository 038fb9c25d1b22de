"""Questions about game time, which goes back when a map starts."""

from botclient import MapStarted, Spawned, World


def is_recent(world: World, time_ms: int, within_ms: float) -> bool:
    """Tell whether a game time lies less than `within_ms` back. One in the future is of an earlier map."""
    return 0 <= world.time_ms - time_ms < within_ms


def map_started(world: World) -> bool:
    """Tell whether a map began since the last step."""
    return any(isinstance(event, MapStarted) for event in world.events)


def life_started(world: World) -> bool:
    """Tell whether we spawned, or a map began, since the last step."""
    return any(isinstance(event, (Spawned, MapStarted)) for event in world.events)
