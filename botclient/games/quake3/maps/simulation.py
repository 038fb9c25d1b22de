"""Kernels that run series of commands: where a move leads, and whether it ends in a hazard."""

import math
from typing import NamedTuple

from botclient.games.quake3.maps.collision import Solids
from botclient.games.quake3.maps.layout import Floats
from botclient.games.quake3.maps.movement.command import next_command
from botclient.games.quake3.maps.movement.ground import UNKNOWN_UNDERFOOT
from botclient.games.quake3.maps.movement.player import (
    COMMAND_MS,
    COMMAND_SECONDS,
    HAZARD,
    ON_GROUND,
    SWIMMING,
    Command,
    Player,
    Rules,
)
from botclient.games.quake3.maps.triples import NOTHING, Triple, flat, resized
from protocol.kernels import kernel

_MAX_SETTLING_COMMANDS = 120
_SETTLED_SPEED = 30.0
_SETTLED_UPWARD_SPEED = 100.0
_FULL_BRAKING_SPEED = 240.0  # a slower player brakes more gently, so as not to turn back

# The fields of a Player. Python gets a plain tuple from a kernel much sooner than a named one.
PlayerFields = tuple[Triple, Triple, int, float, int, int]


class Keys(NamedTuple):
    """What is held besides a move, and for how long."""

    lift: float
    """Positive to jump, negative to crouch."""
    duration_ms: int
    """It is cut into commands of COMMAND_MS, and a shorter one for the rest."""


class Results(NamedTuple):
    """The arrays that `run_many` fills, with one row for each move."""

    tracks: Floats
    """The position after each command, in units."""
    hazards: Floats
    """1 if the move meets a hazard, else 0."""


@kernel
def settled(solids: Solids, player: Player, rules: Rules, air_move: Triple) -> Player:
    """Fly on with `air_move`, and brake on the ground, until at rest, swimming or in a hazard."""
    underfoot = UNKNOWN_UNDERFOOT
    for _ in range(_MAX_SETTLING_COMMANDS):
        if player.flags & (HAZARD | SWIMMING):
            break
        move = air_move
        if player.flags & ON_GROUND and not player.effect:
            x, y, upward_speed = player.velocity
            speed = math.hypot(x, y)
            if speed < _SETTLED_SPEED and upward_speed < _SETTLED_UPWARD_SPEED:
                break
            move = resized(flat(player.velocity), -min(1.0, speed / _FULL_BRAKING_SPEED))
        player, underfoot = next_command(solids, player, underfoot, rules, Command(move, 0.0, COMMAND_SECONDS))
    return player


@kernel
def _hold(solids: Solids, player: Player, rules: Rules, move: Triple, keys: Keys, track: Floats) -> tuple[Player, bool]:
    """Write each command's position to `track` while that has room. The flag tells of any hazard on the way."""
    hazard, underfoot = False, UNKNOWN_UNDERFOOT
    for index, elapsed_ms in enumerate(range(0, keys.duration_ms, COMMAND_MS)):
        seconds = min(COMMAND_MS, keys.duration_ms - elapsed_ms) / 1000
        player, underfoot = next_command(solids, player, underfoot, rules, Command(move, keys.lift, seconds))
        hazard |= player.flags & HAZARD != 0
        if index < len(track):
            track[index, 0], track[index, 1], track[index, 2] = player.position
    return player, hazard


@kernel
def fields_of(player: Player) -> PlayerFields:
    """Return a player as a plain tuple."""
    return player.position, player.velocity, player.flags, player.timer_seconds, player.effect, player.overrun_ms


@kernel
def settle(solids: Solids, player: Player, rules: Rules, air_move: Triple) -> PlayerFields:
    """Return what `settled` does, to Python."""
    return fields_of(settled(solids, player, rules, air_move))


@kernel
def run(solids: Solids, player: Player, rules: Rules, move: Triple, keys: Keys) -> tuple[PlayerFields, bool]:
    """Hold a move. Return the player after it, and whether there was a hazard on the way."""
    no_track = solids.movers[:0]  # a kernel cannot make an array, even an empty one
    after, hazard = _hold(solids, player, rules, move, keys, no_track)
    return fields_of(after), hazard


@kernel
def run_many(solids: Solids, player: Player, rules: Rules, moves: Floats, keys: Keys, results: Results) -> None:
    """Hold each of the moves from the same start. A hazard counts also if the player meets it as it then stops."""
    for index in range(len(moves)):
        move = (moves[index, 0], moves[index, 1], moves[index, 2])
        after, hazard = _hold(solids, player, rules, move, keys, results.tracks[index])
        results.hazards[index] = hazard or settled(solids, after, rules, NOTHING).flags & HAZARD != 0
