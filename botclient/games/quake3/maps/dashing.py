"""Kernels that try a few ways to strafe along a course in the movement model, and keep the soonest that is safe."""

import math
from typing import NamedTuple

from botclient.games.quake3.maps.collision import STANDING, Solids
from botclient.games.quake3.maps.course import is_leap, nearest_leg, place_ahead, point, seconds_from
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
from botclient.games.quake3.maps.steering import ARRIVE, flying_move
from botclient.games.quake3.maps.strafing import falls_short, gaining_in_air, gaining_on_ground, running_speed
from botclient.games.quake3.maps.strides import ARRIVED, MAX_WALK_DROP, WARY, floor_below, is_firm, walk
from botclient.games.quake3.maps.triples import NOTHING, Triple, dot, flat, minus, norm, raised, turned, unit
from protocol.kernels import kernel

MAX_COMMANDS = 80
TRACK_COLUMNS = 7
"""A row of a track is one command: the position before it, the move's x and y, the lift, and the row to head for."""

_LEAST_COMMANDS = 11  # as long as a jump on the level, so that runs and jumps are judged over the same time
_AT_END = 36.0
_LEAST_TAKEOFF_SHARE = 0.9  # of the running speed; on the level, a slower player gains more by running on
_MOST_SECONDS_LOST = 0.4  # against a runner who never slows; the plain moves then do as well

# A tactic must still work, and lose little, with a hand that is this far off to either side.
_SLIP_RAD = math.radians(5.0)
_MOST_SLIP_SECONDS = 0.3
_LAST_RESORT_SECONDS = 5.0
_GRAZE_SPEED = 24.0  # a change in one command that steering does not explain
_DEEPEST_PIT = 512.0

# For how long a speed above or below a run's lasts. One above may be carried into the next jump.
_GRIP_SECONDS, _CARRIED_SECONDS = 0.12, 0.2

_SAME_FLOOR_HEIGHT = 24.0
_REJOIN_LEGS = 2
_LEAP_NOTICE = 256.0

# Each tactic: how far along the course to steer, and how far along it to land.
_ANYWHERE, _AT_NEXT_LEAP = 0.0, -1.0
_RUNS = (
    (32.0, _ANYWHERE),
    (64.0, _ANYWHERE),
    (112.0, _ANYWHERE),
    (176.0, _ANYWHERE),
    (288.0, _ANYWHERE),
    (64.0, _AT_NEXT_LEAP),
    (48.0, 96.0),
    (96.0, 200.0),
    (96.0, 320.0),
)
_JUMPS = (
    (112.0, _ANYWHERE),
    (176.0, _ANYWHERE),
    (256.0, _ANYWHERE),
    (400.0, _ANYWHERE),
    (64.0, _AT_NEXT_LEAP),
    (64.0, 150.0),
    (96.0, 220.0),
    (96.0, 320.0),
    (96.0, 512.0),
)
# The best tactic is tried again with a swerve at the start, which takes a corner wider or tighter.
_SWERVES_RAD = (0.15, -0.15, 0.35, -0.35)
_SWERVE_COMMANDS = 5


class Runner(NamedTuple):
    """Who dashes, and what is allowed."""

    skill: float
    """The share of the possible gain in speed that the player gets."""
    may_jump: bool
    """Whether it may."""
    may_land_hard: bool
    """Whether it may take damage from a fall."""
    must_stop: bool
    """Whether it must be able to stop at the course's end. If not, a pad or a teleporter is there."""


class _Setting(NamedTuple):
    rules: Rules
    runner: Runner
    course: Floats
    track: Floats


class _Tactic(NamedTuple):
    sight: float  # how far along the course to steer
    lands: bool  # whether a flight is steered to `landing`
    landing: Triple
    lift: float  # of the first command
    swerve_rad: float


@kernel
def plan_dash(solids: Solids, player: Player, rules: Rules, course: Floats, runner: Runner, track: Floats) -> int:
    """Write the best dash to `track`, and return the number of its commands: 0 if there is none."""
    if _is_at_end(player, course):
        return 0
    setting, run_speed = _Setting(rules, runner, course, track), running_speed(rules, runner.skill)
    leap_row = _end_of_next_leap(course)
    is_fast = norm(flat(player.velocity)) >= _LEAST_TAKEOFF_SHARE * run_speed
    may_jump = runner.may_jump and player.flags & ON_GROUND != 0 and (is_fast or leap_row != 0)
    limit_seconds = seconds_from(course, 0, run_speed) + _MOST_SECONDS_LOST if player.flags & ON_GROUND else math.inf
    best, least_seconds = _Tactic(0.0, False, NOTHING, 0.0, 0.0), limit_seconds
    for lift, tactics in ((0.0, _RUNS), (1.0, _JUMPS)):
        for sight, reach in tactics:
            flies = lift != 0.0 or leap_row != 0 or not player.flags & ON_GROUND
            if (lift and not may_jump) or (reach == _AT_NEXT_LEAP and not leap_row) or (reach and not flies):
                continue
            landing = point(course, leap_row) if reach < 0.0 else place_ahead(course, 0, player.position, reach)
            tactic = _Tactic(sight, reach != _ANYWHERE, landing, lift, 0.0)
            seconds = _judge(solids, player, setting, tactic, least_seconds)
            if seconds < least_seconds:
                best, least_seconds = tactic, seconds
    if least_seconds == limit_seconds:
        return 0
    for swerve_rad in _SWERVES_RAD:
        tactic = _Tactic(best.sight, best.lands, best.landing, best.lift, swerve_rad)
        seconds = _judge(solids, player, setting, tactic, least_seconds)
        if seconds < least_seconds:
            best, least_seconds = tactic, seconds
    count, leg, after = _follow(solids, player, setting, best, 0.0)
    track[count - 1, TRACK_COLUMNS - 1] = _rejoin(solids, after, course, leg)
    return count


@kernel
def _judge(solids: Solids, player: Player, setting: _Setting, tactic: _Tactic, seconds_to_beat: float) -> float:
    """Return the time to the course's end with a tactic. One that a slip would spoil will do only in the air."""
    seconds = _seconds_with(solids, player, setting, tactic, 0.0, seconds_to_beat)
    if seconds >= seconds_to_beat:
        return seconds
    for slip_rad in (_SLIP_RAD, -_SLIP_RAD):
        if _seconds_with(solids, player, setting, tactic, slip_rad, seconds + _MOST_SLIP_SECONDS) == math.inf:
            return math.inf if player.flags & ON_GROUND else seconds + _LAST_RESORT_SECONDS
    return seconds


@kernel
def _seconds_with(
    solids: Solids, player: Player, setting: _Setting, tactic: _Tactic, slip_rad: float, limit_seconds: float
) -> float:
    """Return the time to the course's end, or infinity if it is over a limit or the player ends up unsafe."""
    rules, runner, course, _ = setting
    count, leg, after = _follow(solids, player, setting, tactic, slip_rad)
    run_speed, spent_seconds = running_speed(rules, runner.skill), count * COMMAND_SECONDS
    if (
        not count
        or spent_seconds + _seconds_left(after, course, _furthest_row(course, leg), run_speed) >= limit_seconds
    ):
        return math.inf
    onward = _rejoin(solids, after, course, leg)
    seconds = spent_seconds + _seconds_left(after, course, onward, run_speed) if onward else math.inf
    return seconds if seconds < limit_seconds and _can_stop(solids, after, rules, course, runner) else math.inf


@kernel
def _follow(
    solids: Solids, player: Player, setting: _Setting, tactic: _Tactic, slip_rad: float
) -> tuple[int, int, Player]:
    """Write a tactic's track. Return the number of commands, or 0 after a mishap, and the last leg and player."""
    rules, runner, course, track = setting
    mishaps = HAZARD | SWIMMING | (0 if runner.may_land_hard else FALL_DAMAGE)
    underfoot, leg = UNKNOWN_UNDERFOOT, nearest_leg(course, 0, player.position)
    for index in range(MAX_COMMANDS):
        lift = 0.0 if index else tactic.lift
        to_aim = minus(place_ahead(course, leg, player.position, tactic.sight), player.position)
        if index < _SWERVE_COMMANDS:
            to_aim = turned(to_aim, tactic.swerve_rad)
        move = turned(_move(player, rules, to_aim, tactic, lift, runner.skill), slip_rad)
        track[index, 0], track[index, 1], track[index, 2] = player.position
        before = player
        player, underfoot = next_command(solids, player, underfoot, rules, Command(move, lift, COMMAND_SECONDS))
        if player.effect or player.flags & mishaps or _grazes_over_hazard(solids, before, player):
            break
        leg = nearest_leg(course, leg, player.position)
        track[index, 3], track[index, 4], track[index, 5] = move[0], move[1], lift
        track[index, 6] = _row_to_head_for(course, leg, player.position)
        if player.flags & ON_GROUND and (index + 1 >= _LEAST_COMMANDS or _is_at_end(player, course)):
            return index + 1, leg, player
    return 0, leg, player


@kernel
def _grazes_over_hazard(solids: Solids, before: Player, after: Player) -> bool:
    """Tell whether a flight has met a wall above a hazard. Whether it really will is a matter of a unit or two."""
    is_flying = not (before.flags | after.flags) & ON_GROUND
    if not is_flying or norm(flat(minus(after.velocity, before.velocity))) < _GRAZE_SPEED:
        return False
    ending, _, _ = floor_below(solids, after.position, _DEEPEST_PIT)
    return ending != ARRIVED


@kernel
def _move(player: Player, rules: Rules, to_aim: Triple, tactic: _Tactic, lift: float, skill: float) -> Triple:
    velocity = raised(flat(player.velocity), JUMP_SPEED) if lift else player.velocity
    if player.flags & ON_GROUND and not lift:
        return gaining_on_ground(velocity, to_aim, rules, skill)
    if not tactic.lands:
        return gaining_in_air(velocity, to_aim, rules, skill)
    to_landing = minus(tactic.landing, player.position)
    if falls_short(velocity, to_landing, rules):
        return gaining_in_air(velocity, to_landing, rules, skill)
    return flying_move(velocity, to_landing, rules, ARRIVE)


@kernel
def _row_to_head_for(course: Floats, leg: int, position: Triple) -> int:
    is_nearer_start = norm(minus(point(course, leg), position)) < norm(minus(point(course, leg + 1), position))
    return leg if is_leap(course, leg) and is_nearer_start else leg + 1


@kernel
def _is_at_end(player: Player, course: Floats) -> bool:
    return norm(minus(point(course, len(course) - 1), player.position)) < _AT_END


@kernel
def _end_of_next_leap(course: Floats) -> int:
    """Return the row at which the first leap ends, if it starts nearby, or else 0."""
    for leg in range(len(course) - 1):
        if norm(minus(point(course, leg), point(course, 0))) > _LEAP_NOTICE:
            break
        if is_leap(course, leg):
            return leg + 1
    return 0


@kernel
def _seconds_left(player: Player, course: Floats, row: int, run_speed: float) -> float:
    """Return the time to the end of a course by way of one point, allowing for the speed that a player has."""
    ahead = flat(minus(point(course, row), player.position))
    seconds = norm(ahead) / run_speed + seconds_from(course, row, run_speed)
    surplus = dot(player.velocity, unit(ahead)) / run_speed - 1.0
    return seconds - surplus * min(seconds, _CARRIED_SECONDS if surplus > 0.0 else _GRIP_SECONDS)


@kernel
def _rejoin(solids: Solids, player: Player, course: Floats, leg: int) -> int:
    """Return the row of a point that a player on a leg can walk to, a little ahead if possible, or else 0."""
    if not is_firm(solids, player.position):
        return 0
    for row in (_furthest_row(course, leg), leg + 1, leg):
        target = point(course, row)
        ending, stop, _ = walk(solids, player.position, target, STANDING, MAX_WALK_DROP, WARY)
        if ending == ARRIVED and abs(stop[2] - target[2]) < _SAME_FLOOR_HEIGHT:
            return row
    return 0


@kernel
def _furthest_row(course: Floats, leg: int) -> int:
    row = leg + 1
    while row < min(len(course) - 1, leg + 1 + _REJOIN_LEGS) and not is_leap(course, row):
        row += 1
    return row


@kernel
def _can_stop(solids: Solids, player: Player, rules: Rules, course: Floats, runner: Runner) -> bool:
    if not runner.must_stop and _is_at_end(player, course):
        return True
    rest = settled(solids, player, rules, NOTHING)
    may_fall = not _is_at_end(player, course) and rest.position[2] < player.position[2]
    return not rest.flags & HAZARD and (may_fall or abs(rest.position[2] - player.position[2]) <= MAX_WALK_DROP)
