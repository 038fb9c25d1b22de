"""Kernels that gain speed beyond a run.

The game caps only the part of a velocity that lies along the push. A push from the side therefore still adds speed, and
adds most at the angle at which the cap just lets all of it through. `skill` is the share of it that a player gets.
"""

import math

from botclient.games.quake3.maps.movement.player import COMMAND_SECONDS, Rules
from botclient.games.quake3.maps.movement.velocity import FLY, WALK
from botclient.games.quake3.maps.steering import FLOOR, ON_THE_WAY_DOWN, RUN, flight_seconds, flying_move, walking_move
from botclient.games.quake3.maps.triples import Triple, flat, norm, turned, unit
from protocol.kernels import kernel

_KEPT_ON_GROUND = 1.0 - WALK.grip * COMMAND_SECONDS
_GROUND_SWERVE_RAD = math.radians(19.0)  # by which the best push turns a runner in one command
_MOST_GROUND_ERROR_RAD = math.radians(50.0)  # a runner who is further off course turns as usual
_MOST_AIR_ERROR_RAD = math.radians(14.0)
_TURNING_PUSH_RAD = math.radians(80.0)


@kernel
def running_speed(rules: Rules, skill: float) -> float:
    """Return the speed at which the floor takes from a runner what its push adds."""
    push = _ground_push(rules, skill)
    return max(rules.top_speed, math.sqrt(push * (2.0 * rules.top_speed - push) / (1.0 - _KEPT_ON_GROUND**2)))


@kernel
def falls_short(velocity: Triple, to_aim: Triple, rules: Rules) -> bool:
    """Tell whether a player in the air would come down before an aim, at its present speed."""
    seconds = flight_seconds(velocity[2], to_aim[2], rules.gravity, ON_THE_WAY_DOWN)
    return norm(flat(velocity)) * seconds < norm(flat(to_aim))


@kernel
def gaining_in_air(velocity: Triple, to_aim: Triple, rules: Rules, skill: float) -> Triple:
    """Return the move that gains most speed in the air, while it turns toward an aim."""
    speed = norm(flat(velocity))
    speed_along_push = rules.top_speed * (1.0 - FLY.acceleration * COMMAND_SECONDS)
    if speed <= speed_along_push:
        return flying_move(velocity, to_aim, rules, RUN)
    # Two degrees inside the best angle lose the whole push, so the less skilled keep wide of it.
    angle_rad = math.acos(skill * speed_along_push / speed)
    error_rad = _error_rad(velocity, to_aim)
    if abs(error_rad) > _MOST_AIR_ERROR_RAD:
        angle_rad = max(angle_rad, _TURNING_PUSH_RAD)
    return turned(unit(flat(velocity)), math.copysign(angle_rad, error_rad))


@kernel
def gaining_on_ground(velocity: Triple, to_aim: Triple, rules: Rules, skill: float) -> Triple:
    """Return the same for a runner."""
    speed = _KEPT_ON_GROUND * norm(flat(velocity))
    speed_along_push = rules.top_speed - _ground_push(rules, skill)
    error_rad = _error_rad(velocity, to_aim)
    if speed <= speed_along_push or abs(error_rad) > _MOST_GROUND_ERROR_RAD:
        return walking_move(velocity, to_aim, rules, RUN, FLOOR)
    best_rad = math.acos(speed_along_push / speed)
    if abs(error_rad) > _GROUND_SWERVE_RAD:
        return turned(unit(flat(velocity)), math.copysign(best_rad + abs(error_rad) - _GROUND_SWERVE_RAD, error_rad))
    share = min(1.0, 0.5 + abs(error_rad) / _GROUND_SWERVE_RAD)  # so that it swerves as far to each side
    return turned(unit(flat(velocity)), math.copysign(share * best_rad, error_rad))


@kernel
def _ground_push(rules: Rules, skill: float) -> float:
    """Return what one command adds along the push. With no skill, that only makes up for the floor's grip."""
    least = (1.0 - _KEPT_ON_GROUND) * rules.top_speed
    most = WALK.acceleration * COMMAND_SECONDS * rules.top_speed
    return least + (most - least) * skill


@kernel
def _error_rad(velocity: Triple, to_aim: Triple) -> float:
    """Return the angle from a velocity to an aim, anticlockwise."""
    (x, y, _), (aim_x, aim_y, _) = velocity, to_aim
    return math.atan2(x * aim_y - y * aim_x, x * aim_x + y * aim_y)
