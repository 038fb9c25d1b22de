"""A kernel that follows the steering through the movement model, to see whether it arrives."""

from botclient.games.quake3.maps.collision import STANDING, Solids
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
from botclient.games.quake3.maps.movement.triggers import touch
from botclient.games.quake3.maps.simulation import PlayerFields, fields_of, settled
from botclient.games.quake3.maps.steering import AIR, ARRIVE, FLOOR, LAUNCHER, WATER, steer
from botclient.games.quake3.maps.strides import ARRIVED, MAX_WALK_DROP, WARY, walk
from botclient.games.quake3.maps.triples import NOTHING, Triple, minus, norm
from protocol.kernels import kernel

FAILED = 0.0  # in place of a cost

# How near to its aim a player has arrived.
ITEM_REACH = 32.0  # along each axis; the game gives 36
_FLOOR_REACH = 20.0
_WATER_REACH = 48.0
_LAUNCHER_REACH = 128.0
_MAX_REST_HEIGHT = 40.0  # above or below the aim, once the player has stopped

_MAX_COMMANDS = 200
_MAX_COMMANDS_NOT_FLYING = 40
_STARTING_COMMANDS = 3  # in which a slow player has not stalled
_STALLED_DISTANCE = 0.5  # in one command
_HOPELESS_DEPTH = 80.0  # below the aim, and falling
_FALL_DAMAGE_SECONDS = 1.5  # what a bot would rather walk than take fall damage


@kernel
def rehearse(
    solids: Solids, player: Player, rules: Rules, aim: Triple, style: int, arrival: int
) -> tuple[float, PlayerFields]:
    """Follow `steer`. Return the cost in seconds, or FAILED, and the player at the end."""
    _, starting_pad = touch(solids.shapes, player.position, STANDING)
    underfoot = UNKNOWN_UNDERFOOT
    cost_seconds, commands_not_flying = 0.0, 0
    has_arrived = False
    for _ in range(_MAX_COMMANDS):
        move, jumps = steer(solids, player, rules, aim, style, arrival)
        if jumps:
            style = ARRIVE
        before = player.position
        command = Command(move, 1.0 if jumps else 0.0, COMMAND_SECONDS)
        player, underfoot = next_command(solids, player, underfoot, rules, command)
        cost_seconds += COMMAND_SECONDS + (_FALL_DAMAGE_SECONDS if player.flags & FALL_DAMAGE else 0.0)
        if player.flags & HAZARD:
            break
        if player.effect and player.effect != starting_pad:
            has_arrived = arrival == LAUNCHER and norm(minus(aim, before)) < _LAUNCHER_REACH
            break
        if _is_at(solids, player, aim, arrival):
            has_arrived = arrival != FLOOR or _can_stop(solids, player, rules, aim)
            break
        if player.flags & (ON_GROUND | SWIMMING):
            commands_not_flying += 1
            is_slow = norm(minus(player.position, before)) < _STALLED_DISTANCE
            if commands_not_flying > (_STARTING_COMMANDS if is_slow else _MAX_COMMANDS_NOT_FLYING):
                break
        elif player.velocity[2] < 0.0 and aim[2] - player.position[2] > _HOPELESS_DEPTH:
            break
    return (cost_seconds if has_arrived else FAILED), fields_of(player)


@kernel
def _is_at(solids: Solids, player: Player, aim: Triple, arrival: int) -> bool:
    offset = minus(aim, player.position)
    if arrival == AIR:
        return max(abs(offset[0]), abs(offset[1]), abs(offset[2])) < ITEM_REACH
    if arrival == WATER:
        return player.flags & SWIMMING != 0 and norm(offset) < _WATER_REACH
    if arrival == FLOOR and player.flags & ON_GROUND and norm(offset) < _FLOOR_REACH:
        ending, _, _ = walk(solids, player.position, aim, STANDING, MAX_WALK_DROP, WARY)
        return ending == ARRIVED
    return False


@kernel
def _can_stop(solids: Solids, player: Player, rules: Rules, aim: Triple) -> bool:
    rest = settled(solids, player, rules, NOTHING)
    return not rest.flags & HAZARD and abs(rest.position[2] - aim[2]) <= _MAX_REST_HEIGHT
