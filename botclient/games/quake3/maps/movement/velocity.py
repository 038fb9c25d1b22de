"""The velocity that a command gives a walker, a swimmer or a player in the air, before anything is in the way.

All obey one law: drag acts on the incoming velocity, and thrust on what drag leaves. They differ in its coefficients,
and in what they make of the player's wish.
"""

from typing import NamedTuple

from botclient.games.quake3.maps.collision import CROUCHING
from botclient.games.quake3.maps.movement.contacts import laid_on, turned_along
from botclient.games.quake3.maps.movement.ground import is_floor
from botclient.games.quake3.maps.movement.player import Command, Rules, facing
from botclient.games.quake3.maps.movement.water import FEET_DEEP
from botclient.games.quake3.maps.triples import NOTHING, UP, Triple, along, cross, dot, flat, norm, raised, scaled, unit
from protocol.kernels import kernel

JUMP_SPEED = 270.0
STOP_SPEED = 100.0  # a floor brakes a slower player as hard as one of this speed
# Shares of the top speed.
CROUCHING_SHARE = 1 / 4
SWIMMING_SHARE = 1 / 2
_WADING_SHARE = 5 / 6

_REST_SPEED = 1.0
_SINKING_SPEED = 60.0


class Gait(NamedTuple):
    """The coefficients of one way to move."""

    grip: float
    """The share of its speed that the floor takes from a player, per second."""
    acceleration: float
    """The share of the wished speed that a player gains, per second."""


WALK = Gait(grip=6.0, acceleration=10.0)
SKID = Gait(grip=0.0, acceleration=1.0)
SWIM = Gait(grip=0.0, acceleration=4.0)
FLY = Gait(grip=0.0, acceleration=1.0)


class Stance(NamedTuple):
    """How a player stands at the start of a command."""

    support: Triple
    """The normal of the surface that bears it, or zero."""
    top: float
    """The height of its head above its origin, in units."""
    depth: int
    """In liquid, from DRY to EYES_DEEP."""
    skids: bool
    """Whether a floor gives it no grip, as the floor is slick or the player was knocked."""


class _Wish(NamedTuple):
    direction: Triple  # of length 1, or zero
    speed: float


@kernel
def walking_velocity(velocity: Triple, stance: Stance, rules: Rules, command: Command) -> Triple:
    """Return the velocity of a player on a floor. Slopes cost it no speed."""
    gait = SKID if stance.skids else WALK
    velocity = _driven(velocity, gait, _walking_wish(stance, rules, command), stance, command.seconds)
    if stance.skids:
        velocity = raised(velocity, -rules.gravity * command.seconds)
    return turned_along(velocity, stance.support)


@kernel
def swimming_velocity(velocity: Triple, stance: Stance, rules: Rules, command: Command) -> Triple:
    """Return the velocity of a player in liquid up to the waist or deeper."""
    velocity = _driven(velocity, SWIM, _swimming_wish(rules, command), stance, command.seconds)
    if dot(velocity, stance.support) < 0.0:
        return turned_along(velocity, stance.support)
    return velocity


@kernel
def flying_velocity(velocity: Triple, stance: Stance, rules: Rules, command: Command) -> Triple:
    """Return the velocity, before gravity, of a player in the air or on a surface too steep to stand on."""
    move = flat(command.move)
    wish = _Wish(unit(move), rules.top_speed * min(1.0, norm(move)))
    return laid_on(_driven(velocity, FLY, wish, stance, command.seconds), stance.support)


@kernel
def _driven(velocity: Triple, gait: Gait, wish: _Wish, stance: Stance, seconds: float) -> Triple:
    """Apply drag, and then thrust up to the wished speed along the wished direction."""
    speed = norm(flat(velocity)) if is_floor(stance.support) else norm(velocity)
    if speed < _REST_SPEED:
        velocity = (0.0, 0.0, velocity[2])
    else:
        drag = gait.grip * max(speed, STOP_SPEED) + stance.depth * speed
        velocity = scaled(velocity, max(0.0, 1.0 - drag * seconds / speed))
    shortfall = wish.speed - dot(velocity, wish.direction)
    thrust = min(gait.acceleration * seconds * wish.speed, shortfall)
    return along(velocity, wish.direction, max(0.0, thrust))


@kernel
def _walking_wish(stance: Stance, rules: Rules, command: Command) -> _Wish:
    move = flat(command.move)
    move = scaled(move, 1.0 / max(1.0, norm(move)))
    if stance.support != UP:
        # The keys push along the view's two axes, which a slope tilts each by itself.
        forward = facing(rules, command)
        left = cross(UP, forward)
        ahead = scaled(unit(laid_on(forward, stance.support)), dot(move, forward))
        move = along(ahead, unit(laid_on(left, stance.support)), dot(move, left))
    share = norm(move)
    if stance.top == CROUCHING:
        share = min(share, CROUCHING_SHARE)
    elif stance.depth == FEET_DEEP:
        share = min(share, _WADING_SHARE)
    return _Wish(unit(move), rules.top_speed * share)


@kernel
def _swimming_wish(rules: Rules, command: Command) -> _Wish:
    move = command.move
    if move[2] == 0.0:
        move = raised(move, command.lift)
    if move == NOTHING:
        return _Wish((0.0, 0.0, -1.0), _SINKING_SPEED)
    return _Wish(unit(move), rules.top_speed * min(SWIMMING_SHARE, norm(move)))
