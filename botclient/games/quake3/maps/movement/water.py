"""How deep a player is in liquid, and when it hops out."""

from botclient.games.quake3.maps.collision import FEET, STANDING, contents_at
from botclient.games.quake3.maps.layout import BLOCKS_PLAYER, LIQUID, SOLID, Floats
from botclient.games.quake3.maps.triples import Triple, along, raised, scaled
from protocol.kernels import kernel

DRY, FEET_DEEP, WAIST_DEEP, EYES_DEEP = range(4)
HOP_SECONDS = 2.0  # at most

# Heights above the feet.
_SOLES = 1.0
_STANDING_EYES = 50.0
_CROUCHING_EYES = 36.0

_BANK_DISTANCE = 30.0
_BANK_SOLID_HEIGHT = 4.0  # above the origin, as is the next
_BANK_CLEAR_HEIGHT = 20.0
_HOP_FORWARD_SPEED = 200.0
_HOP_UPWARD_SPEED = 350.0


@kernel
def immersion(shapes: Floats, position: Triple, top: float) -> tuple[int, int]:
    """Return how deep a player is, from DRY to EYES_DEEP, and the contents of the liquids that it is in."""
    eyes = _STANDING_EYES if top == STANDING else _CROUCHING_EYES
    depth, liquids = DRY, 0
    for height in (_SOLES, eyes / 2, eyes):
        contents = contents_at(shapes, raised(position, FEET + height), LIQUID)
        if contents == 0:
            break
        depth += 1
        liquids |= contents
    return depth, liquids


@kernel
def faces_low_bank(shapes: Floats, position: Triple, forward: Triple) -> bool:
    """Tell whether a swimmer has a bank ahead that is low enough to hop onto."""
    bank = along(position, forward, _BANK_DISTANCE)
    if contents_at(shapes, raised(bank, _BANK_SOLID_HEIGHT), SOLID) == 0:
        return False
    return contents_at(shapes, raised(bank, _BANK_CLEAR_HEIGHT), BLOCKS_PLAYER) == 0


@kernel
def hop_velocity(forward: Triple) -> Triple:
    """Return the velocity with which a hop out of water begins."""
    return raised(scaled(forward, _HOP_FORWARD_SPEED), _HOP_UPWARD_SPEED)
