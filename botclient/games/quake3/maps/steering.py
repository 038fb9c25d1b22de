"""Kernels that steer a player to an aim. The graph is built by rehearsing them, and bots then follow them live."""

import math

from botclient.games.quake3.maps.collision import STANDING, Solids, sweep_player
from botclient.games.quake3.maps.movement.ground import STEP_HEIGHT
from botclient.games.quake3.maps.movement.player import (
    COMMAND_MS,
    COMMAND_SECONDS,
    ON_GROUND,
    SWIMMING,
    Player,
    Rules,
    run_ms,
)
from botclient.games.quake3.maps.movement.triggers import touch
from botclient.games.quake3.maps.movement.velocity import FLY, JUMP_SPEED, STOP_SPEED, SWIMMING_SHARE, WALK, Gait
from botclient.games.quake3.maps.triples import (
    NOTHING,
    Triple,
    along,
    dot,
    flat,
    minus,
    norm,
    raised,
    resized,
    scaled,
    unit,
)
from botclient.world.terrain import Footing, Style
from protocol.kernels import kernel

# The enums as plain numbers, for kernels.
FLOOR, WATER, LAUNCHER, AIR = map(int, Footing)
RUN, ARRIVE, JUMP, LATE, RISING, COAST = map(int, Style)

ON_THE_WAY_UP, ON_THE_WAY_DOWN = -1.0, 1.0
_NEGLIGIBLE_SPEED = 0.5

_BANK_DEPTH = 8.0  # a floor no further below a swimmer than this is a bank to climb
_BANK_CLIMB_SLOPE = 0.8
_SWIM_APPROACH_PER_SECOND = 6.0  # the speed wanted for each unit left to go
_SWIM_DAMPING = 0.4

_AIR_EXTRA_SPEED = 60.0  # wanted above the top speed, so that a running flight keeps pushing ahead
_AIR_CORRECTION = 4.0  # twice the even rate, which leaves time to mend what goes wrong

_WALK_APPROACH_PER_SECOND = 8.0
_MIN_DROP = 2 * STEP_HEIGHT
_MIN_DROP_SPEED = 80.0
_DROP_SPEED_MARGIN = 1.1

_JUMP_SHORTFALL = 8.0  # a jump may land this far before its aim
_WALL_DISTANCE = 4.0
_WALL_SECONDS = 0.2
_EDGE_DISTANCE = 2.0  # beyond the next command's end
_EDGE_DEPTH = 12.0
# What one command on a floor keeps of a player's speed, and the share of the top speed that it adds at most.
_KEPT_SHARE = 0.7
_GAINED_SHARE = 0.5


@kernel
def steer(solids: Solids, player: Player, rules: Rules, aim: Triple, style: int, arrival: int) -> tuple[Triple, bool]:
    """Return the next move, and whether to jump. `style` is a Style, and `arrival` the Footing at the aim."""
    to_aim = minus(aim, player.position)
    flags, _ = touch(solids.shapes, player.position, STANDING)
    if flags & SWIMMING:
        return _swimming_move(player.velocity, to_aim, rules, style, arrival), False
    if not player.flags & ON_GROUND or player.velocity[2] > JUMP_SPEED:
        return flying_move(player.velocity, to_aim, rules, style), False
    if style == JUMP and _is_time_to_jump(solids, player, to_aim, rules):
        return unit(flat(to_aim)), True
    return walking_move(player.velocity, to_aim, rules, style, arrival), False


@kernel
def flight_seconds(upward_speed: float, rise: float, gravity: float, way: float) -> float:
    """Return when a flight is `rise` higher, on the way up or down. Out of reach, the time of its apex."""
    root = math.sqrt(max(0.0, upward_speed * upward_speed - 2.0 * gravity * rise))
    return max(COMMAND_SECONDS, (upward_speed + way * root) / gravity)


@kernel
def _move_for(velocity: Triple, change: Triple, gait: Gait, top_speed: float) -> Triple:
    """Return the move that comes nearest to changing a velocity by this much in one command."""
    direction, amount = unit(change), norm(change)
    if amount < _NEGLIGIBLE_SPEED:
        return NOTHING
    wished_speed = max(amount / (gait.acceleration * COMMAND_SECONDS), amount + dot(velocity, direction))
    return resized(direction, min(1.0, wished_speed / top_speed))


@kernel
def _swimming_move(velocity: Triple, to_aim: Triple, rules: Rules, style: int, arrival: int) -> Triple:
    if style in (LATE, RISING, COAST) and norm(velocity) > JUMP_SPEED:  # a flight that passes through water
        return NOTHING
    ahead, rise = flat(to_aim), to_aim[2]
    if arrival == FLOOR and rise > -_BANK_DEPTH:
        return unit(raised(unit(ahead), _BANK_CLIMB_SLOPE))
    speed = min(rules.top_speed * SWIMMING_SHARE, _SWIM_APPROACH_PER_SECOND * math.hypot(norm(ahead), rise))
    return unit(along(resized(to_aim, speed), velocity, -_SWIM_DAMPING))


@kernel
def flying_move(velocity: Triple, to_aim: Triple, rules: Rules, style: int) -> Triple:
    """Return the move of a player in the air."""
    ahead, rise = flat(to_aim), to_aim[2]
    drift, upward_speed = flat(velocity), velocity[2]
    if style == RUN:
        return unit(minus(resized(ahead, rules.top_speed + _AIR_EXTRA_SPEED), drift))
    if style == COAST or (style == LATE and upward_speed > 0.0 and rise > 0.0):
        return NOTHING
    way = ON_THE_WAY_UP if style == RISING else ON_THE_WAY_DOWN
    seconds = flight_seconds(upward_speed, rise, rules.gravity, way)
    miss = along(ahead, drift, -seconds)
    return _move_for(drift, scaled(miss, _AIR_CORRECTION * COMMAND_SECONDS / seconds**2), FLY, rules.top_speed)


@kernel
def walking_move(velocity: Triple, to_aim: Triple, rules: Rules, style: int, arrival: int) -> Triple:
    """Return the move of a player on a floor."""
    ahead, rise = flat(to_aim), to_aim[2]
    wanted_speed = rules.top_speed
    if style not in (RUN, JUMP):
        if rise < -_MIN_DROP:
            fall_seconds = flight_seconds(0.0, rise, rules.gravity, ON_THE_WAY_DOWN)
            wanted_speed = min(wanted_speed, max(_MIN_DROP_SPEED, _DROP_SPEED_MARGIN * norm(ahead) / fall_seconds))
        elif arrival == FLOOR:
            wanted_speed = min(wanted_speed, _WALK_APPROACH_PER_SECOND * norm(ahead))
    speed = norm(flat(velocity))
    after_drag = resized(flat(velocity), max(0.0, speed - max(speed, STOP_SPEED) * WALK.grip * COMMAND_SECONDS))
    return _move_for(after_drag, minus(resized(ahead, wanted_speed), after_drag), WALK, rules.top_speed)


@kernel
def _is_time_to_jump(solids: Solids, player: Player, to_aim: Triple, rules: Rules) -> bool:
    """Tell whether a jump now would reach the aim, or a wall or an edge leaves no later chance."""
    ahead, rise = flat(to_aim), to_aim[2]
    heading = unit(ahead)
    speed = dot(flat(player.velocity), heading)
    if speed * flight_seconds(JUMP_SPEED, rise, rules.gravity, ON_THE_WAY_DOWN) >= norm(ahead) - _JUMP_SHORTFALL:
        return True
    above = raised(player.position, STEP_HEIGHT)
    soon = along(above, heading, _WALL_DISTANCE + _WALL_SECONDS * speed)
    if sweep_player(solids, above, soon, STANDING).fraction < 1.0:
        return True
    next_speed = min(rules.top_speed, _KEPT_SHARE * max(speed, 0.0) + _GAINED_SHARE * rules.top_speed)
    next_seconds = run_ms(player, rules, COMMAND_MS) / 1000
    next_place = along(above, heading, next_speed * next_seconds + _EDGE_DISTANCE)
    return sweep_player(solids, next_place, raised(next_place, -STEP_HEIGHT - _EDGE_DEPTH), STANDING).fraction == 1.0
