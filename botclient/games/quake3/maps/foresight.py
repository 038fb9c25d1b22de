"""Kernels that look ahead: where a move leads, whether it dooms the player, and how far one can walk."""

import math

from botclient.games.quake3.maps.collision import FEET, STANDING, TRAPPED, overlap, sweep, sweep_player
from botclient.games.quake3.maps.layout import BLOCKS_PLAYER, HARMFUL, Floats, opaque
from botclient.games.quake3.maps.physics import (
    COMMAND_SECONDS,
    FLOOR_NORMAL,
    HAZARD,
    ON_GROUND,
    STEP_HEIGHT,
    SWIMMING,
    UNFELT,
    Player,
    Rules,
    next_command,
    touch,
)
from botclient.games.quake3.maps.triples import NOTHING, UP, Triple, along, norm, resized
from protocol.kernels import kernel

MAX_WALK_DROP = 40.0
_MAX_FALL_COMMANDS = 120
_STRIDE = 16.0

# How a walk ended.
ARRIVED, WALL, LEDGE, DANGER, LAUNCHER, DEEP_WATER = range(6)
# How to walk: stopping at walls, sliding along them, or stopping also where the floor is not firm.
STRAIGHT, SLIDING, WARY = map(opaque, range(3))


@kernel
def settle(shapes: Floats, movers: Floats, player: Player, rules: Rules, air_move: Triple) -> Player:
    """Fly on with `air_move`, and brake on the ground, until at rest, swimming or in a hazard."""
    underfoot = UNFELT
    for _ in range(_MAX_FALL_COMMANDS):
        velocity, flags = player[1], player[2]
        speed = math.hypot(velocity[0], velocity[1])
        grounded = flags & ON_GROUND != 0 and player[4] == 0
        if flags & (HAZARD | SWIMMING) or (grounded and speed < 30.0 and velocity[2] < 100.0):
            break
        move = resized((-velocity[0], -velocity[1], 0.0), min(1.0, speed / 240.0)) if grounded else air_move
        player, underfoot = next_command(shapes, movers, player, underfoot, rules, move, 0.0, COMMAND_SECONDS)
    return player


@kernel
def run(
    shapes: Floats,
    movers: Floats,
    player: Player,
    rules: Rules,
    move: Triple,
    lift: float,
    duration_ms: int,
    track: Floats,
) -> tuple[Player, bool]:
    """Hold a move, writing each command's position to `track` while it has room. The flag tells of any hazard."""
    hazard, underfoot = False, UNFELT
    for index, elapsed_ms in enumerate(range(0, duration_ms, 50)):
        seconds = min(50, duration_ms - elapsed_ms) / 1000
        player, underfoot = next_command(shapes, movers, player, underfoot, rules, move, lift, seconds)
        hazard |= player[2] & HAZARD != 0
        if index < len(track):
            track[index, 0], track[index, 1], track[index, 2] = player[0]
    return player, hazard


@kernel
def run_many(
    shapes: Floats,
    movers: Floats,
    player: Player,
    rules: Rules,
    moves: Floats,
    lift: float,
    duration_ms: int,
    tracks: Floats,
    hazards: Floats,
) -> None:
    for index in range(len(moves)):
        move = (moves[index, 0], moves[index, 1], moves[index, 2])
        after, hazard = run(shapes, movers, player, rules, move, lift, duration_ms, tracks[index])
        hazards[index] = hazard or settle(shapes, movers, after, rules, NOTHING)[2] & HAZARD != 0


@kernel
def is_firm(shapes: Floats, movers: Floats, position: Triple) -> bool:
    """Tell whether there is safe floor under a player's middle, not just under the rim of its box."""
    feet = along(position, UP, FEET + 2.0)
    fraction = sweep(shapes, movers, feet, along(feet, UP, -30.0), (5.0, 5.0, 1.0), BLOCKS_PLAYER)[0]
    return fraction < 1.0 and overlap(shapes, along(feet, UP, -30.0 * fraction), (5.0, 5.0, 0.0), HARMFUL)[0] == 0


@kernel
def walk(
    shapes: Floats, movers: Floats, position: Triple, goal: Triple, top: float, max_drop: float, manner: int
) -> tuple[int, Triple, int]:
    """Walk straight toward a goal's x and y, far more cheaply than by commands.

    Returns how it ended, where, and the effect of the pad or teleporter that ended it.
    """
    cut_short = 0  # steps in a row that were too narrow for a stride
    for _ in range(1024):
        ahead = (goal[0] - position[0], goal[1] - position[1], 0.0)
        left = norm(ahead)
        if left < 0.5:
            return ARRIVED, position, 0
        stride = resized(ahead, min(left, _STRIDE))
        fraction, normal, surface, reached = sweep_player(shapes, movers, position, along(position, stride, 1.0), top)
        if surface == TRAPPED:
            break
        if fraction < 1.0:
            raised = sweep_player(shapes, movers, position, along(position, UP, STEP_HEIGHT), top)[3]
            fraction, normal, _, reached = sweep_player(shapes, movers, raised, along(raised, stride, 1.0), top)
            if fraction < 1.0 and manner == SLIDING:
                rest = along(stride, normal, -1.001 * (stride[0] * normal[0] + stride[1] * normal[1]))
                rest = resized((rest[0], rest[1], 0.0), 4.0 if norm(rest) > 1.0 else 0.0)
                reached = sweep_player(shapes, movers, reached, along(reached, rest, 1.0), top)[3]
        below = (reached[0], reached[1], position[2] - max_drop)
        dropped, floor, _, landed = sweep_player(shapes, movers, reached, below, top)
        flags, effect = touch(shapes, landed if dropped < 1.0 else reached, top)
        if flags & HAZARD:
            return DANGER, position, 0
        if effect:
            return LAUNCHER, landed if dropped < 1.0 else reached, effect
        if dropped == 1.0:
            return LEDGE, position, 0
        if floor[2] < FLOOR_NORMAL:
            return WALL if landed[2] > position[2] else LEDGE, position, 0
        if flags & SWIMMING:
            return DEEP_WATER, landed, 0
        if manner == WARY and not is_firm(shapes, movers, landed):
            return LEDGE, position, 0
        if math.hypot(goal[0] - landed[0], goal[1] - landed[1]) > left - 0.2:
            break
        cut_short = cut_short + 1 if fraction < 0.4 and landed[2] > position[2] + 4.0 else 0
        if cut_short > 1:
            break
        position = landed
    return WALL, position, 0


@kernel
def floor_below(shapes: Floats, movers: Floats, position: Triple, depth: float) -> tuple[int, Triple, int]:
    """Let a standing player sink straight down by up to `depth`. Returns what `walk` does."""
    fraction, normal, surface, landed = sweep_player(shapes, movers, position, along(position, UP, -depth), STANDING)
    if surface == TRAPPED:
        return WALL, position, 0
    height = position[2]
    while True:
        height = max(height - 24.0, landed[2])
        here = (landed[0], landed[1], height)
        flags, effect = touch(shapes, here, STANDING)
        if flags & (HAZARD | SWIMMING) or effect:
            return DANGER if flags & HAZARD else LAUNCHER if effect else DEEP_WATER, here, effect
        if not height > landed[2]:
            return ARRIVED if fraction < 1.0 and normal[2] >= FLOOR_NORMAL else LEDGE, landed, 0
