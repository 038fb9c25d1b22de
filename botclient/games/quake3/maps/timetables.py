"""Where the platforms that keep a rhythm stop or turn back: trains, and bobbing and swinging platforms."""

import math
from typing import NamedTuple

from botclient.games.quake3.maps.entities import Entity, targets_of
from botclient.games.quake3.maps.fixtures import Mover
from botclient.world.vector import ZERO, Vec3

MAX_STOPS = 16  # of one train; a longer way is not ridden

# The game's defaults.
_TRAIN_SPEED = 100.0
_BOBBING_SECONDS = 4.0
_SWING_DEG = 30.0
_SHORTEST_PENDULUM = 8.0


class Stop(NamedTuple):
    """A place at which a platform can be boarded or left."""

    origin: Vec3
    """Of its model there, in units."""
    angles: Vec3
    """The engine's pitch, yaw and roll."""
    seconds_to_next: float
    """Until it is at the next stop. After the last comes the first."""


def stops_of(mover: Mover, gravity: float) -> list[Stop]:
    """Return a mover's stops in order, or none if it does not go round by itself."""
    entity = mover.entity
    match mover.kind:
        case "bobbing":
            seconds = abs(entity.number("speed") or _BOBBING_SECONDS) / 2
            return [Stop(mover.rest, ZERO, seconds), Stop(mover.away, ZERO, seconds)]
        case "pendulum":
            seconds = math.pi * math.sqrt(3 * max(abs(mover.low.z), _SHORTEST_PENDULUM) / gravity)
            swing = Vec3(0.0, 0.0, entity.number("speed", _SWING_DEG))
            return [Stop(mover.rest, entity.angles + roll, seconds) for roll in (swing, -swing)]
        case "train":
            return _train_stops(entity)
    return []


def _train_stops(train: Entity) -> list[Stop]:
    corners: list[Entity] = []
    corner = _next_corner(train)
    while corner is not None and not any(corner is known for known in corners):
        if len(corners) == MAX_STOPS:
            return []
        corners.append(corner)
        corner = _next_corner(corner)
    if len(corners) < 2 or corner is not corners[0]:
        return []
    stops = []
    for corner, following in zip(corners, [*corners[1:], corners[0]], strict=True):
        speed = max(1.0, corner.number("speed") or train.number("speed") or _TRAIN_SPEED)
        seconds = max(0.0, corner.number("wait")) + corner.origin.distance_to(following.origin) / speed
        stops.append(Stop(corner.origin, ZERO, seconds))
    return stops


def _next_corner(entity: Entity) -> Entity | None:
    return next((target for target in targets_of(entity) if target.classname == "path_corner"), None)
