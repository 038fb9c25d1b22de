"""Turning the view and pulling the trigger, as well as the character can."""

import math
import random
from functools import lru_cache
from typing import NamedTuple

from botclient.body import ballistics
from botclient.world.intent import Intent
from botclient.world.state import STEP_MS, World
from botclient.world.terrain import RUN_SPEED
from botclient.world.things import Item, Player
from botclient.world.vector import ZERO, Vec3, turn_deg
from botclient.world.weapon import Weapon
from characteristics import Character

_CALIBRATION_DISTANCE = 500.0  # at which `accuracy` is the chance that a still shooter's aim lies on a player
_BACKWARD_ERROR = 1.5  # running backward spoils the aim this much more than running forward
_TREMOR_MS = 250.0  # how long an aiming error persists
_MEAN_HALF_WIDTH = ballistics.HALF_WIDTH * 4 / math.pi  # of a player's box, over all the sides it is seen from
_MAX_SPREAD, _SPREAD_PRECISION = 1000.0, 0.01
_MAX_PACE = 2.0  # in running speeds: going faster spoils the aim no further
_MIN_LOOK_DISTANCE = 1.0
_MATE_CLEARANCE = ballistics.HALF_HEIGHT + 4

# How far off a shot may seem and still be fired.
_RAPID_REFIRE_MS = 2 * STEP_MS
_RAPID_TOLERANCE, _SLOW_TOLERANCE = 1.5 * ballistics.HALF_WIDTH, 0.7 * ballistics.HALF_WIDTH
_SPLASH_TOLERANCE_SHARE = 0.25  # of the splash's radius


class View(NamedTuple):
    """Where to look in one step, and whether to fire."""

    yaw_deg: float
    """Anticlockwise from +X."""
    pitch_deg: float
    """Positive upward."""
    fire: bool
    """Whether to pull the trigger."""


@lru_cache(maxsize=256)
def _error_spread(accuracy: float) -> float:
    """Return the standard deviation, in units at the target, that leaves the aim on a player this often."""
    if accuracy >= 1:
        return 0.0
    low, high = 0.0, _MAX_SPREAD
    while high - low > _SPREAD_PRECISION:
        middle = (low + high) / 2
        scale = middle * math.sqrt(2)
        on_target = math.erf(_MEAN_HALF_WIDTH / scale) * math.erf(ballistics.HALF_HEIGHT / scale)
        if on_target > accuracy:
            low = middle
        else:
            high = middle
    return low


class Aim:
    """Turns one bot's view and pulls its trigger, with its character's reaction time, turn rate and error."""

    def __init__(self, character: Character, rng: random.Random) -> None:
        self._character = character
        self._rng = rng
        self._tremor = rng.gauss(0, 1), rng.gauss(0, 1)

    def step(self, world: World, intent: Intent, eye: Vec3, idle_point: Vec3 | None) -> View:
        """Return this step's view. With nothing to aim at, it turns toward `idle_point`.

        `eye` is where ours will be after this step's move, which is where a shot starts.
        """
        me, target = world.me, intent.aim
        weapon = world.weapons.get(me.weapon)
        if weapon and weapon.alternate and intent.alt_fire:
            weapon = weapon.alternate
        if isinstance(target, Player) and target.visible and weapon:
            if world.time_ms - target.in_view_since_ms < self._character.reaction_ms:
                return View(me.yaw_deg, me.pitch_deg, False)
            return self._track(world, intent, eye, target, weapon)
        if isinstance(target, Player):
            return View(*self._turn(world, eye, target.position if target.located else idle_point), False)
        point = target.position if isinstance(target, Item) else target
        return View(*self._turn(world, eye, point or idle_point), intent.fire)

    def _track(self, world: World, intent: Intent, eye: Vec3, target: Player, weapon: Weapon) -> View:
        solution = ballistics.solve(world, eye, target, weapon, intent.lead, intent.at_feet)
        point = solution.point + self._error(world, weapon, solution.point - eye)
        yaw_deg, pitch_deg = self._turn(world, eye, point)
        if not intent.fire or not solution.clear:
            return View(yaw_deg, pitch_deg, False)
        # The bot does not know its own error: it fires when it believes itself on target.
        facing, offset = Vec3.from_angles(yaw_deg, pitch_deg), point - eye
        fire = math.dist(facing * offset.length, offset) <= _tolerance(weapon, offset.length)
        if fire and intent.careful and weapon.splash_radius:
            fire = not _bursts_near_us(world, eye, facing, offset.length, weapon)
        if fire and intent.careful and world.mode.has_teams:
            fire = not _endangers_a_mate(world, eye, facing, offset.length)
        return View(yaw_deg, pitch_deg, fire)

    def _turn(self, world: World, eye: Vec3, point: Vec3 | None) -> tuple[float, float]:
        me = world.me
        if point is None or math.dist(point, eye) < _MIN_LOOK_DISTANCE:
            return me.yaw_deg, me.pitch_deg
        offset = point - eye
        yaw_turn, pitch_turn = turn_deg(me.yaw_deg, offset.yaw_deg), offset.pitch_deg - me.pitch_deg
        limit_deg = self._character.turn_rate_deg_s * STEP_MS / 1000
        share = min(1.0, limit_deg / (math.hypot(yaw_turn, pitch_turn) or 1.0))
        return turn_deg(0.0, me.yaw_deg + yaw_turn * share), me.pitch_deg + pitch_turn * share

    def _error(self, world: World, weapon: Weapon, offset: Vec3) -> Vec3:
        spread = _error_spread(self._character.accuracy_with(weapon.role))
        if not spread:
            return ZERO
        kept = math.exp(-STEP_MS / _TREMOR_MS)
        sideways, upward = (old * kept + self._rng.gauss(0, math.sqrt(1 - kept**2)) for old in self._tremor)
        self._tremor = sideways, upward
        velocity, ahead = world.me.velocity, offset.flat().unit()
        pace = min(velocity.length / RUN_SPEED, _MAX_PACE)
        backward = max(0.0, -velocity.unit().dot(ahead))
        spread *= 1 + self._character.moving_error * pace * (1 + (_BACKWARD_ERROR - 1) * backward)
        spread *= math.sqrt(offset.length / _CALIBRATION_DISTANCE)
        return (ahead.left() * sideways).raised(upward) * spread


def _tolerance(weapon: Weapon, distance: float) -> float:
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
