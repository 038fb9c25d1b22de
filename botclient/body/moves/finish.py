"""The last stretch of a trip, from the goal's point to the goal itself."""

import math

from botclient.body.distances import TOUCH, flat_distance, largest_offset
from botclient.body.moves.approach import approach
from botclient.body.moves.move import Context, Steering, stand
from botclient.body.route import Route
from botclient.body.safety import brake
from botclient.world.navigation import Trip, TripStatus
from botclient.world.terrain import Style, Terrain
from botclient.world.vector import Vec3

_AT_GOAL = 20.0
_AT_END = 6.0
_NEAR_END = 48.0
_JUMP_HEIGHT = 45.0


def is_at_goal(position: Vec3, goal: Vec3) -> bool:
    """Tell whether a trip is over."""
    return flat_distance(position, goal) < _AT_GOAL and abs(position.z - goal.z) <= TOUCH


def can_finish(terrain: Terrain, end: Vec3, goal: Vec3) -> bool:
    """Tell whether a goal lies beside or above the end of its route, and not in a wall or across a gap."""
    if largest_offset(end, goal) <= TOUCH:
        return True
    if not terrain.line_of_sight(end, goal):
        return False
    distance = flat_distance(end, goal)
    return distance < _NEAR_END or terrain.clearance(end, goal - end, distance) > distance - TOUCH


def finish(now: Context, route: Route, swimming: bool, goal_is_moving: bool) -> Steering | None:
    """Steer from the route's last point to the goal, or return None while that point is still the better aim."""
    position, goal, end = now.position, now.goal, route.waypoint
    goal_is_nearer = math.dist(position, goal) < math.dist(position, end)
    if not (swimming or goal_is_nearer or flat_distance(position, end) < _NEAR_END):
        return None
    if swimming:
        aim = goal
        is_free = now.terrain.line_of_sight(position, aim)
    else:
        aim = goal._replace(z=end.z)
        is_free = now.terrain.can_walk(position, aim)
    at_end = flat_distance(position, end) < _AT_END
    if largest_offset(position, goal) <= TOUCH and (at_end or not is_free):
        return stand(now, Trip(goal, TripStatus.REACHED))
    gets_no_nearer = flat_distance(position, goal) < _AT_GOAL or (at_end and not is_free)
    if gets_no_nearer and not swimming:
        return _reach_up(now, goal_is_moving)
    move = approach(now, aim if is_free else end, Style.ARRIVE, swimming)
    return Steering(now.trip_under_way(), move, crouch=route.crouching, ahead=goal)


def _reach_up(now: Context, goal_is_moving: bool) -> Steering:
    """Jump for a goal just overhead. Wait for any other if it moves, and else report that there is no path."""
    height = now.goal.z - now.position.z
    if flat_distance(now.position, now.goal) < TOUCH and TOUCH < height < TOUCH + _JUMP_HEIGHT:
        return Steering(now.trip_under_way(), brake(now.motion), jump=not now.motion.jump_held, ahead=now.goal)
    if goal_is_moving:
        now.excuse_delay()
        return stand(now, now.trip_under_way())
    return stand(now, Trip(now.goal, TripStatus.NO_PATH))
