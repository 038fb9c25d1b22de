"""Going round other players, who are as solid as walls."""

import math

from botclient.body.moves.move import Context
from botclient.world.vector import Vec3

_CLEARANCE = 44.0  # between the middles of two players, whose boxes may meet corner to corner
_BERTH = 52.0
_SAME_FLOOR_HEIGHT = 56.0
_NOTICE_DISTANCE = 160.0
_OVERRUN = 96.0


def is_in_the_way(other: Vec3, start: Vec3, end: Vec3) -> bool:
    """Tell whether a player who goes straight from `start` to `end`, and a little beyond, would run into another."""
    way, offset = (end - start).flat(), other - start
    if abs(offset.z) > _SAME_FLOOR_HEIGHT + abs(end.z - start.z):
        return False
    heading = way.unit()
    return 0 < offset.dot(heading) < way.length + _OVERRUN and abs(offset.dot(heading.left())) < _CLEARANCE


def way_round(now: Context, aim: Vec3) -> Vec3:
    """Return a place that leads past the nearest player in the way, or the aim if nobody is or there is no room."""
    position = now.position
    near = [other for other in now.manner.others if other.distance_to(position) < _NOTICE_DISTANCE]
    in_the_way = [other for other in near if is_in_the_way(other, position, aim)]
    if not in_the_way:
        return aim
    toward = (min(in_the_way, key=position.distance_to) - position).flat()
    swerve_deg = math.degrees(math.asin(_BERTH / max(_BERTH, toward.length)))
    # Two who meet head-on both keep right.
    for side in (1, -1) if (aim - position).dot(toward.unit().left()) > 1.0 else (-1, 1):
        beside = position + Vec3.from_angles(toward.yaw_deg + side * swerve_deg) * max(_BERTH, toward.length)
        if now.terrain.can_walk(position, beside):
            return beside
    return aim
