"""What a place does to a player who is there: liquids, hurt triggers, the void, pads and teleporters."""

from botclient.games.quake3.maps.collision import overlap, player_box
from botclient.games.quake3.maps.convex import triple_at
from botclient.games.quake3.maps.layout import (
    DESTINATION,
    HURT,
    LAUNCH,
    LAVA,
    LIQUID,
    LOW_CORNER,
    SLIME,
    TELEPORTS,
    WORLD_ROOT,
    Floats,
)
from botclient.games.quake3.maps.movement.player import (
    CROUCHED,
    HAZARD,
    JUMP_HELD,
    KNOCKED,
    SUBMERGED,
    SWIMMING,
    Player,
)
from botclient.games.quake3.maps.movement.water import EYES_DEEP, WAIST_DEEP, immersion
from botclient.games.quake3.maps.triples import Triple, raised
from protocol.kernels import kernel

TELEPORT_KNOCK_SECONDS = 0.16
_VOID_DEPTH = 64.0  # below the lowest point of the map


@kernel
def touch(shapes: Floats, position: Triple, top: float) -> tuple[int, int]:
    """Return the flags that a player gets from being here, and the effect of a pad or teleporter that it touches."""
    middle, half = player_box(top)
    contents, effect = overlap(shapes, raised(position, middle), half, LIQUID | HURT | LAUNCH)
    _, _, lowest_z = triple_at(shapes, WORLD_ROOT + LOW_CORNER)
    flags = 0
    if contents & HURT or position[2] < lowest_z - _VOID_DEPTH:
        flags |= HAZARD
    if contents & LIQUID:
        depth, liquids = immersion(shapes, position, top)
        if liquids & (LAVA | SLIME):
            flags |= HAZARD
        if depth >= WAIST_DEEP:
            flags |= SWIMMING
        if depth == EYES_DEEP:
            flags |= SUBMERGED
    return flags, effect


@kernel
def launched(shapes: Floats, player: Player) -> Player:
    """Return a player as the pad or teleporter that it touches leaves it."""
    effect = player.effect
    velocity = triple_at(shapes, effect)
    if shapes[effect + TELEPORTS] == 0.0:
        return Player(player.position, velocity, player.flags, player.timer_seconds, effect, player.overrun_ms)
    flags = KNOCKED | (player.flags & (CROUCHED | JUMP_HELD))
    destination = triple_at(shapes, effect + DESTINATION)
    return Player(destination, velocity, flags, TELEPORT_KNOCK_SECONDS, effect, player.overrun_ms)
