"""Kernels that try strafe jumps along a route, to find one that is safe and saves time over running.

A course is a table with a row for each point ahead: x, y, z, and the seconds that the link into it takes beyond a run.
Its fifth column is filled in here, with the time that a runner has left from each point.
"""

import math

from botclient.games.quake3.maps.collision import STANDING, Solids
from botclient.games.quake3.maps.layout import Floats
from botclient.games.quake3.maps.movement.command import next_command
from botclient.games.quake3.maps.movement.ground import UNKNOWN_UNDERFOOT
from botclient.games.quake3.maps.movement.player import (
    COMMAND_SECONDS,
    FALL_DAMAGE,
    HAZARD,
    ON_GROUND,
    SWIMMING,
    Command,
    Player,
    Rules,
)
from botclient.games.quake3.maps.movement.velocity import JUMP_SPEED
from botclient.games.quake3.maps.simulation import settled
from botclient.games.quake3.maps.strafing import in_air, running_speed
from botclient.games.quake3.maps.strides import ARRIVED, MAX_WALK_DROP, WARY, is_firm, walk
from botclient.games.quake3.maps.triples import NOTHING, Triple, dot, flat, minus, norm, raised, unit
from protocol.kernels import kernel

NO_POINT = -1
_EXTRA_SECONDS, _SECONDS_LEFT = 3, 4  # columns of a course

_CUT_POINTS = 5  # how many points a runner cuts across
_REACHES = (2.0, 1.45, 1.1, 0.85)  # how far off to aim, in lengths of a jump at the present speed
_LEAST_TAKEOFF_SHARE = 0.92  # of the running speed; a slower player gains more by running on
_LEAST_SAVING_SECONDS = 0.03
_CLUMSY_SHARE = 0.6  # of its skill, with which a player must still land safely
_MAX_COMMANDS = 36
_CRASH_SHARE = 0.6  # of its speed; a flight that keeps less in one command has met a wall

# For how long a speed above or below a run's lasts. One above may be carried into the next jump.
_GRIP_SECONDS, _CARRIED_SECONDS = 0.12, 0.3

_REJOIN_POINTS = 3  # from the nearest to the furthest that a player heads for after landing
_SAME_FLOOR_HEIGHT = 24.0
_MAX_REJOIN_DISTANCE = 256.0


@kernel
def find_hop(solids: Solids, player: Player, rules: Rules, course: Floats, skill: float) -> tuple[int, int]:
    """Return the rows of the point to jump for now and of the one to head for on landing, or NO_POINT for both."""
    run_speed, speed = running_speed(rules, skill), norm(flat(player.velocity))
    if speed < _LEAST_TAKEOFF_SHARE * run_speed:
        return NO_POINT, NO_POINT
    _time_course(course, run_speed)
    seconds_to_beat = _seconds_left(player, course, 0, run_speed, _GRIP_SECONDS) - _LEAST_SAVING_SECONDS
    best_row = best_onward = tried = NO_POINT
    for reach in _REACHES:
        row = _first_beyond(course, player.position, reach * speed * 2.0 * JUMP_SPEED / rules.gravity)
        if row == tried:
            continue
        tried, aim = row, _point(course, row)
        flight_seconds, landed = _flight(solids, player, rules, aim, skill)
        onward = _rejoin(solids, landed, course) if flight_seconds < math.inf else NO_POINT
        if onward == NO_POINT:
            continue
        lasts_seconds = _CARRIED_SECONDS if onward < len(course) - 1 else 0.0
        seconds = flight_seconds + _seconds_left(landed, course, onward, run_speed, lasts_seconds)
        if seconds < seconds_to_beat and _can_stop(solids, landed, rules):
            clumsy_seconds, landed = _flight(solids, player, rules, aim, _CLUMSY_SHARE * skill)
            if clumsy_seconds < math.inf and _rejoin(solids, landed, course) != NO_POINT:
                best_row, best_onward, seconds_to_beat = row, onward, seconds
    return best_row, best_onward


@kernel
def lands_safely(solids: Solids, player: Player, rules: Rules, aim: Triple, skill: float) -> bool:
    """Tell whether a player in the air who strafes on toward an aim lands unhurt, and can stop there."""
    seconds, landed = _flight(solids, player, rules, aim, skill)
    return seconds < math.inf and _can_stop(solids, landed, rules)


@kernel
def _point(course: Floats, row: int) -> Triple:
    return course[row, 0], course[row, 1], course[row, 2]


@kernel
def _time_course(course: Floats, run_speed: float) -> None:
    last = len(course) - 1
    course[last, _SECONDS_LEFT] = 0.0
    for row in range(last - 1, -1, -1):
        least, extra_seconds = math.inf, 0.0
        for later in range(row + 1, min(last, row + _CUT_POINTS) + 1):
            extra_seconds += course[later, _EXTRA_SECONDS]
            distance = norm(flat(minus(_point(course, later), _point(course, row))))
            least = min(least, distance / run_speed + extra_seconds + course[later, _SECONDS_LEFT])
        course[row, _SECONDS_LEFT] = least


@kernel
def _seconds_left(player: Player, course: Floats, row: int, run_speed: float, lasts_seconds: float) -> float:
    """Return the time to the end of a course by way of one point, allowing for the speed that a player has."""
    ahead = flat(minus(_point(course, row), player.position))
    surplus = dot(player.velocity, unit(ahead)) / run_speed - 1.0
    head_start_seconds = surplus * (lasts_seconds if surplus > 0.0 else _GRIP_SECONDS)
    return norm(ahead) / run_speed + course[row, _SECONDS_LEFT] - head_start_seconds


@kernel
def _first_beyond(course: Floats, position: Triple, distance: float) -> int:
    for row in range(len(course)):
        if norm(flat(minus(_point(course, row), position))) >= distance:
            return row
    return len(course) - 1


@kernel
def _flight(solids: Solids, player: Player, rules: Rules, aim: Triple, skill: float) -> tuple[float, Player]:
    """Jump if on the ground, and strafe. Return the time to a harmless landing, or infinity, and the player then."""
    underfoot = UNKNOWN_UNDERFOOT
    for count in range(1, _MAX_COMMANDS):
        velocity, lift = player.velocity, 0.0
        if player.flags & ON_GROUND:
            velocity, lift = raised(flat(velocity), JUMP_SPEED), 1.0
        move = in_air(velocity, minus(aim, player.position), rules, skill)
        player, underfoot = next_command(solids, player, underfoot, rules, Command(move, lift, COMMAND_SECONDS))
        has_crashed = norm(flat(player.velocity)) < _CRASH_SHARE * norm(flat(velocity))
        if has_crashed or player.effect or player.flags & (HAZARD | SWIMMING | FALL_DAMAGE):
            break
        if player.flags & ON_GROUND:
            return count * COMMAND_SECONDS, player
    return math.inf, player


@kernel
def _rejoin(solids: Solids, player: Player, course: Floats) -> int:
    """Return the row of a point that a player can walk to, a little past the nearest if possible, or NO_POINT."""
    nearest, least = NO_POINT, _MAX_REJOIN_DISTANCE
    for row in range(len(course)):
        distance = norm(minus(_point(course, row), player.position))
        if distance < least:
            nearest, least = row, distance
    if nearest == NO_POINT or not is_firm(solids, player.position):
        return NO_POINT
    furthest = nearest
    while furthest < min(len(course) - 1, nearest + _REJOIN_POINTS) and not course[furthest + 1, _EXTRA_SECONDS]:
        furthest += 1
    for row in (furthest, nearest):
        point = _point(course, row)
        ending, stop, _ = walk(solids, player.position, point, STANDING, MAX_WALK_DROP, WARY)
        if ending == ARRIVED and abs(stop[2] - point[2]) < _SAME_FLOOR_HEIGHT:
            return row
    return NO_POINT


@kernel
def _can_stop(solids: Solids, player: Player, rules: Rules) -> bool:
    rest = settled(solids, player, rules, NOTHING)
    return not rest.flags & HAZARD and abs(rest.position[2] - player.position[2]) <= MAX_WALK_DROP
