"""A kernel that feels all around a player, for walls and for the end of the floor."""

import math

from botclient.games.quake3.maps.collision import STANDING, Solids, sweep
from botclient.games.quake3.maps.layout import SOLID, Floats
from botclient.games.quake3.maps.strides import ARRIVED, STRAIGHT, walk
from botclient.games.quake3.maps.triples import NOTHING, Triple, along, flat, minus, norm, raised
from botclient.world.sight import Feelers
from protocol.kernels import kernel

_MAX_DROP = 64.0  # as `Terrain.clearance` has it


@kernel
def feel(solids: Solids, position: Triple, eye_height: float, yaw_deg: float, feelers: Feelers, shares: Floats) -> None:
    """Write what `QuickSight.room_around` returns to `shares`."""
    eye = raised(position, eye_height)
    for ray in range(feelers.wall_rays):
        end = along(eye, _direction(yaw_deg + 360 * ray / feelers.wall_rays), feelers.wall_reach)
        shares[ray] = sweep(solids, eye, end, NOTHING, SOLID).fraction
    for ray in range(feelers.floor_rays):
        goal = along(position, _direction(yaw_deg + 360 * ray / feelers.floor_rays), feelers.floor_reach)
        ending, stop, _ = walk(solids, position, goal, STANDING, _MAX_DROP, STRAIGHT)
        walked_share = norm(flat(minus(stop, position))) / feelers.floor_reach
        shares[feelers.wall_rays + ray] = 1.0 if ending == ARRIVED else walked_share


@kernel
def _direction(yaw_deg: float) -> Triple:
    return math.cos(math.radians(yaw_deg)), math.sin(math.radians(yaw_deg)), 0.0
