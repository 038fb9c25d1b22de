"""What the movement model takes and gives: a player, the server's rules, and one command."""

import math
from typing import NamedTuple

from botclient.games.quake3.maps.triples import Triple, flat, unit
from protocol.kernels import kernel

COMMAND_MS = 50
COMMAND_SECONDS = COMMAND_MS / 1000

# A player's flags.
ON_GROUND = 1 << 0
CROUCHED = 1 << 1
JUMP_HELD = 1 << 2  # the key has been down since the last jump, so it cannot start another
KNOCKED = 1 << 3  # by a hit or a teleporter, until the timer runs out
LEAVING_WATER = 1 << 4  # in a hop onto a bank
# These are only reported, and hold for one command.
SWIMMING = 1 << 5
SUBMERGED = 1 << 6
HAZARD = 1 << 7  # in lava, slime or a hurt trigger, or below the map
FALL_DAMAGE = 1 << 8


class Player(NamedTuple):
    """The state of a player between two commands."""

    position: Triple
    """Of its origin, in units."""
    velocity: Triple
    """In units a second."""
    flags: int
    """ON_GROUND and the others of this module."""
    timer_seconds: float
    """What is left of a knock, a hop out of water or a hard landing."""
    effect: int
    """The offset in `shapes` of the effect of the pad or teleporter just touched, or 0."""
    overrun_ms: int
    """How far the last slice ran past the end of its command, by which the next command is shorter."""


class Rules(NamedTuple):
    """What holds for a whole series of commands."""

    top_speed: float
    """In units a second."""
    gravity: float
    """In units a second squared."""
    yaw_rad: float
    """Where the player looks, or NaN to look along the move."""
    slice_ms: int
    """The length of the slices that commands are run in, or 0 to run each whole."""
    rounds_velocity: bool
    """Whether the velocity is rounded to whole units after each slice."""


class Command(NamedTuple):
    """What a player asks for, and for how long."""

    move: Triple
    """The wished direction in the world. Its length, up to 1, is the share of the top speed."""
    lift: float
    """Positive to jump or swim up, negative to crouch or swim down."""
    seconds: float
    """How long it is held."""


@kernel
def run_ms(player: Player, rules: Rules, duration_ms: int) -> int:
    """Return for how long the server moves a player in its next command. Slices are never cut short."""
    if not rules.slice_ms:
        return duration_ms
    return max(0, math.ceil((duration_ms - player.overrun_ms) / rules.slice_ms)) * rules.slice_ms


@kernel
def facing(rules: Rules, command: Command) -> Triple:
    """Return the level unit vector along which a player looks. It is zero with neither a yaw nor a move."""
    if math.isnan(rules.yaw_rad):
        return unit(flat(command.move))
    return math.cos(rules.yaw_rad), math.sin(rules.yaw_rad), 0.0
