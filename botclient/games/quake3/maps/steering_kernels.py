"""Kernels that steer a player to an aim. The graph is built by rehearsing them, and bots then follow them live."""

import math

from botclient.games.quake3.maps.collision import STANDING, sweep_player
from botclient.games.quake3.maps.foresight import ARRIVED, MAX_WALK_DROP, WARY, settle, walk
from botclient.games.quake3.maps.layout import Floats
from botclient.games.quake3.maps.physics import (
    COMMAND_SECONDS,
    FALL_DAMAGE,
    FRICTION,
    GROUND_ACCELERATION,
    HAZARD,
    JUMP_SPEED,
    ON_GROUND,
    STEP_HEIGHT,
    STOP_SPEED,
    SWIMMING,
    Player,
    Rules,
    command,
    touch,
)
from botclient.games.quake3.maps.triples import NOTHING, UP, Triple, along, dot, norm, resized
from botclient.world.terrain import Footing, Style
from protocol.kernels import kernel

ITEM_REACH = 32.0  # the game gives 36 along each axis
_FLOOR, _WATER, _LAUNCHER, _AIR = map(int, Footing)
_RUN, _ARRIVE, _JUMP, _LATE, _RISING, _COAST = map(int, Style)
_MAX_COMMANDS, _MAX_COMMANDS_NOT_FLYING = 200, 40
_FALL_DAMAGE_SECONDS = 1.5  # what a bot would rather walk than take fall damage


@kernel
def _flight_seconds(upward_speed: float, rise: float, gravity: float, side: float) -> float:
    """Return when a flight is `rise` higher, on the way up (`side` -1) or down (1). Out of reach, its apex."""
    root = math.sqrt(max(0.0, upward_speed * upward_speed - 2.0 * gravity * rise))
    return max(COMMAND_SECONDS, (upward_speed + side * root) / gravity)


@kernel
def _wish(velocity: Triple, change: Triple, gain: float, top_speed: float) -> Triple:
    """Return the move that comes nearest to changing a velocity by this much in one command."""
    direction, amount = resized(change, 1.0), norm(change)
    if amount < 0.5:
        return NOTHING
    wish_speed = max(amount / (gain * COMMAND_SECONDS), amount + dot(velocity, direction))
    return resized(direction, min(1.0, wish_speed / top_speed))


@kernel
def steer(
    shapes: Floats, movers: Floats, player: Player, rules: Rules, aim: Triple, style: int, arrival: int
) -> tuple[Triple, float]:
    """Return the next move and lift."""
    position, velocity, flags = player[:3]
    top_speed, gravity, _ = rules
    ahead, rise = (aim[0] - position[0], aim[1] - position[1], 0.0), aim[2] - position[2]
    distance, drift = norm(ahead), (velocity[0], velocity[1], 0.0)

    swimming = touch(shapes, position, STANDING)[0] & SWIMMING
    if swimming and style >= _LATE and norm(velocity) > JUMP_SPEED:
        return NOTHING, 0.0
    if swimming:
        if arrival == _FLOOR and rise > -8.0:
            return resized(along(resized(ahead, 1.0), UP, 0.8), 1.0), 0.0
        wanted = resized(along(ahead, UP, rise), min(top_speed / 2, 6.0 * math.hypot(distance, rise)))
        return resized(along(wanted, velocity, -0.4), 1.0), 0.0

    if not flags & ON_GROUND or velocity[2] > JUMP_SPEED:
        if style == _RUN:
            return resized(along(resized(ahead, top_speed + 60.0), drift, -1.0), 1.0), 0.0
        if style == _COAST or (style == _LATE and velocity[2] > 0.0 and rise > 0.0):
            return NOTHING, 0.0
        seconds = _flight_seconds(velocity[2], rise, gravity, -1.0 if style == _RISING else 1.0)
        # Twice the even rate, which leaves time to mend what goes wrong.
        change = along(NOTHING, along(ahead, drift, -seconds), 4.0 * COMMAND_SECONDS / seconds**2)
        return _wish(drift, change, 1.0, top_speed), 0.0

    speed = top_speed
    if style != _RUN and style != _JUMP:
        if rise < -2 * STEP_HEIGHT:
            speed = min(speed, max(80.0, 1.1 * distance / _flight_seconds(0.0, rise, gravity, 1.0)))
        elif arrival == _FLOOR:
            speed = min(speed, 8.0 * distance)
    heading, pace = resized(ahead, 1.0), norm(drift)
    if style == _JUMP:
        closing = dot(drift, heading)
        raised = along(position, UP, STEP_HEIGHT)
        next_step = along(raised, heading, min(top_speed, 0.7 * max(closing, 0.0) + 160.0) * COMMAND_SECONDS + 2.0)
        if (
            closing * _flight_seconds(JUMP_SPEED, rise, gravity, 1.0) >= distance - 8.0
            or sweep_player(shapes, movers, raised, along(raised, heading, 4.0 + 0.2 * closing), STANDING)[0] < 1.0
            or sweep_player(shapes, movers, next_step, along(next_step, UP, -STEP_HEIGHT - 12.0), STANDING)[0] == 1.0
        ):
            return heading, 1.0
    coasting = resized(drift, max(0.0, pace - max(pace, STOP_SPEED) * FRICTION * COMMAND_SECONDS))
    return _wish(coasting, along(resized(ahead, speed), coasting, -1.0), GROUND_ACCELERATION, top_speed), 0.0


@kernel
def _can_step_to(shapes: Floats, movers: Floats, position: Triple, aim: Triple) -> bool:
    return walk(shapes, movers, position, aim, STANDING, MAX_WALK_DROP, WARY)[0] == ARRIVED


@kernel
def rehearse(
    shapes: Floats, movers: Floats, player: Player, rules: Rules, aim: Triple, style: int, arrival: int
) -> tuple[float, Player]:
    """Follow `steer`. Returns the cost in seconds, or 0 for a failure, and the player at the end."""
    inside = touch(shapes, player[0], STANDING)[1]  # the pad that the flight starts on, if any
    cost, not_flying = 0.0, 0
    for _ in range(_MAX_COMMANDS):
        move, lift = steer(shapes, movers, player, rules, aim, style, arrival)
        if lift > 0.0:
            style = _ARRIVE
        before = player[0]
        player = command(shapes, movers, player, rules, move, lift, COMMAND_SECONDS)
        position, velocity, flags, _, effect = player
        cost += COMMAND_SECONDS + (_FALL_DAMAGE_SECONDS if flags & FALL_DAMAGE else 0.0)
        offset = along(aim, position, -1.0)
        if flags & HAZARD:
            break
        if effect and effect != inside:
            return cost if arrival == _LAUNCHER and norm(along(aim, before, -1.0)) < 128.0 else 0.0, player
        if arrival == _AIR and max(abs(offset[0]), abs(offset[1]), abs(offset[2])) < ITEM_REACH:
            return cost, player
        if arrival == _WATER and flags & SWIMMING and norm(offset) < 48.0:
            return cost, player
        if (
            arrival == _FLOOR
            and flags & ON_GROUND
            and norm(offset) < 20.0
            and _can_step_to(shapes, movers, position, aim)
        ):
            rest = settle(shapes, movers, player, rules, NOTHING)
            return 0.0 if rest[2] & HAZARD or abs(rest[0][2] - aim[2]) > 40.0 else cost, player
        if flags & (ON_GROUND | SWIMMING):
            not_flying += 1
            stalled = not_flying > 3 and norm(along(position, before, -1.0)) < 0.5
            if stalled or not_flying > _MAX_COMMANDS_NOT_FLYING:
                break
        elif velocity[2] < 0.0 and offset[2] > 80.0:
            break
    return 0.0, player
