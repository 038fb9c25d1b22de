"""Running or swimming straight for a place, as the bot does between all other moves."""

import math

from botclient.body.moves.move import Context
from botclient.body.safety import brake
from botclient.world.state import STEP_MS
from botclient.world.terrain import Footing, Style
from botclient.world.vector import ZERO, Vec3

_MAX_STRAY_DROP = 40.0  # below both the bot and its aim
_MAX_SLIDE = 320.0  # a bot that would come to rest further away has met a pad
_STANDING_SPEED = 30.0  # units a second
_EFFORTS = (1.0, 0.4)  # shares of the full move


def approach(now: Context, aim: Vec3, style: Style, swimming: bool) -> Vec3:
    """Return a move toward an aim, as fast as still lets the bot stop short of hazards, ledges and pads."""
    motion, terrain = now.motion, now.terrain
    move, _ = terrain.steer(motion, aim, style, Footing.WATER if swimming else Footing.FLOOR)
    if swimming:
        return move
    lowest_z = min(motion.position.z, aim.z) - _MAX_STRAY_DROP
    if motion.velocity.length < _STANDING_SPEED:
        lowest_z = -math.inf  # standing still for fear of a harmless fall would get nowhere
    for effort in _EFFORTS:
        attempt = move * effort
        after, hazard, launched = terrain.simulate(motion, attempt, STEP_MS)
        if hazard or launched:
            continue
        rest, hazard, _ = terrain.settle(after, ZERO)
        if not hazard and rest.position.z > lowest_z and math.dist(rest.position, after.position) < _MAX_SLIDE:
            return attempt
    return brake(motion)
