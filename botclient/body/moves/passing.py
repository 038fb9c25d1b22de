"""Going round other players, who are as solid as walls."""

from botclient.body.moves.move import Context
from botclient.world.vector import Vec3

_CLEARANCE = 44.0  # between the middles of two players, whose boxes may meet corner to corner
_BERTH = 52.0
_SAME_FLOOR_HEIGHT = 56.0
_NOTICE_DISTANCE = 160.0


def is_in_the_way(other: Vec3, start: Vec3, end: Vec3) -> bool:
    """Tell whether a player who goes straight from `start` to `end` would run into another."""
    way, offset = (end - start).flat(), other - start
    if abs(offset.z) > _SAME_FLOOR_HEIGHT + abs(end.z - start.z):
        return False
    heading = way.unit()
    return 0 < offset.dot(heading) < way.length and abs(offset.dot(heading.left())) < _CLEARANCE


def way_round(now: Context, aim: Vec3) -> Vec3:
    """Return a place beside the nearest player in the way to an aim, or the aim if nobody is or there is no room."""
    position = now.position
    near = [other for other in now.manner.others if other.distance_to(position) < _NOTICE_DISTANCE]
    in_the_way = [other for other in near if is_in_the_way(other, position, aim)]
    if not in_the_way:
        return aim
    other = min(in_the_way, key=position.distance_to)
    left = (other - position).flat().unit().left()
    # Two who meet head-on both keep right.
    sides = (left, -left) if (aim - position).dot(left) > 1.0 else (-left, left)
    for side in sides:
        beside = (other + side * _BERTH)._replace(z=position.z)
        if now.terrain.can_walk(position, beside):
            return beside
    return aim
