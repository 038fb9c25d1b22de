"""Choosing where to point the hand, and when to pull the trigger."""

import math

from botclient.body import ballistics
from botclient.body.angles import Angles, view_toward
from botclient.body.hand import Hand
from botclient.world.intent import Intent
from botclient.world.state import STEP_MS, World
from botclient.world.things import Item, Player
from botclient.world.vector import Vec3
from botclient.world.weapon import Weapon

_MIN_LOOK_DISTANCE = 1.0
_MATE_CLEARANCE = ballistics.HALF_HEIGHT + 4

# How far off a shot may seem and still be fired.
_RAPID_REFIRE_MS = 2 * STEP_MS
_RAPID_TOLERANCE, _SLOW_TOLERANCE = 1.5 * ballistics.HALF_WIDTH, 0.7 * ballistics.HALF_WIDTH
_SPLASH_TOLERANCE_SHARE = 0.25  # of the splash's radius


def aim(hand: Hand, world: World, intent: Intent, eye: Vec3, idle_point: Vec3 | None) -> tuple[Angles, bool]:
    """Turn the hand for one step, and return the view and whether to fire.

    `eye` is where ours will be after this step's move, which is where a shot starts. With nothing to aim at, the hand
    turns toward `idle_point`.
    """
    target = intent.aim
    weapon = world.weapons.get(world.me.weapon)
    if weapon and weapon.alternate and intent.alt_fire:
        weapon = weapon.alternate
    if isinstance(target, Player) and target.visible and weapon:
        if any(intent.aim_offset):
            target = _shifted(target, intent.aim_offset)
        solution = ballistics.solve(world, eye, target, weapon, intent.lead, intent.at_feet)
        turned = hand.turn(world, _view_of(solution.point, eye))
        # The bot does not know its own error: it fires when it believes itself on target.
        facing = Vec3.from_angles(turned.believed.real, turned.believed.imag)
        fire = intent.fire and solution.clear and _is_good_shot(world, intent, eye, facing, solution.point, weapon)
        return turned.actual, fire
    if isinstance(target, Player):
        point = target.position if target.located else None
        fire = False
    else:
        point = target.position if isinstance(target, Item) else target
        fire = intent.fire
    return hand.turn(world, _view_of(point or idle_point, eye)).actual, fire


def _shifted(target: Player, offset: Vec3) -> Player:
    """Return all that a shot depends on, for a fraction of what `dataclasses.replace` costs."""
    shifted = Player(target.id, position=target.position + offset, velocity=target.velocity)
    shifted.on_ground, shifted.crouched = target.on_ground, target.crouched
    return shifted


def _view_of(point: Vec3 | None, eye: Vec3) -> Angles | None:
    if point is None or math.dist(point, eye) < _MIN_LOOK_DISTANCE:
        return None
    return view_toward(point, eye)


def _is_good_shot(world: World, intent: Intent, eye: Vec3, facing: Vec3, point: Vec3, weapon: Weapon) -> bool:
    distance = math.dist(eye, point)
    if math.dist(eye + facing * distance, point) > tolerance(weapon, distance):
        return False
    if not intent.careful:
        return True
    if weapon.splash_radius and _bursts_near_us(world, eye, facing, distance, weapon):
        return False
    return not (world.mode.has_teams and _endangers_a_mate(world, eye, facing, distance))


def tolerance(weapon: Weapon, distance: float) -> float:
    """Return by how many units a shot at this distance may seem to miss, and still be worth firing."""
    slack = weapon.splash_radius * _SPLASH_TOLERANCE_SHARE + distance * math.radians(weapon.spread_deg) / 2
    return (_RAPID_TOLERANCE if weapon.refire_ms <= _RAPID_REFIRE_MS else _SLOW_TOLERANCE) + slack


def _bursts_near_us(world: World, eye: Vec3, facing: Vec3, distance: float, weapon: Weapon) -> bool:
    """Tell whether a missile would meet a wall short of its target, and within its splash of us."""
    reach = min(weapon.splash_radius + 2 * ballistics.HALF_WIDTH, distance - 2 * ballistics.HALF_HEIGHT)
    return reach > 0 and not world.terrain.line_of_sight(eye, eye + facing * reach)


def _endangers_a_mate(world: World, eye: Vec3, facing: Vec3, distance: float) -> bool:
    for mate in world.teammates.visible():
        along = (mate.position - eye).dot(facing)
        if 0 < along < distance and math.dist(eye + facing * along, mate.position) < _MATE_CLEARANCE:
            return True
    return False
