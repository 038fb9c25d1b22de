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
from botclient.world.vector import Vec3, turn_deg
from botclient.world.weapon import Weapon
from characteristics import Character

CALIBRATION_DISTANCE = 500.0  # at which `accuracy` is the chance that a still shooter's aim lies on a player
BACKWARD_ERROR = 1.5  # running backward spoils the aim this much more than running forward
_TREMOR_MS = 250.0  # how long an aiming error persists
_MEAN_HALF_WIDTH = ballistics.HALF_WIDTH * 4 / math.pi  # of a player's box, over all the sides it is seen from


class View(NamedTuple):
    yaw_deg: float
    pitch_deg: float
    fire: bool


@lru_cache(maxsize=256)
def error_spread(accuracy: float) -> float:
    """Return the standard deviation, in units at the target, that leaves the aim on a player this often."""
    low, high = 0.0, 1000.0 if accuracy < 1 else 0.0
    while high - low > 0.01:
        middle = (low + high) / 2
        scale = middle * math.sqrt(2)
        on_target = math.erf(_MEAN_HALF_WIDTH / scale) * math.erf(ballistics.HALF_HEIGHT / scale)
        low, high = (middle, high) if on_target > accuracy else (low, middle)
    return low


class Aim:
    def __init__(self, character: Character, rng: random.Random) -> None:
        self._character = character
        self._rng = rng
        self._tremor = rng.gauss(0, 1), rng.gauss(0, 1)

    def step(self, world: World, intent: Intent, eye: Vec3, idle_point: Vec3 | None) -> View:
        """`eye` is where ours will be after this step's move, which is where a shot starts."""
        me, target = world.me, intent.aim
        weapon = world.weapons.get(me.weapon)
        weapon = weapon.alternate if intent.alt_fire and weapon and weapon.alternate else weapon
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
        miss = math.dist(facing * offset.length, offset)
        slack = weapon.splash_radius / 4 + offset.length * math.radians(weapon.spread_deg) / 2
        fire = miss <= ballistics.HALF_WIDTH * (1.5 if weapon.refire_ms <= 2 * STEP_MS else 0.7) + slack
        if fire and intent.careful and weapon.splash_radius:
            reach = min(weapon.splash_radius + 2 * ballistics.HALF_WIDTH, offset.length - 2 * ballistics.HALF_HEIGHT)
            fire = reach <= 0 or world.terrain.line_of_sight(eye, eye + facing * reach)
        if fire and intent.careful and world.mode.has_teams:
            fire = not _endangers_a_mate(world, eye, facing, offset.length)
        return View(yaw_deg, pitch_deg, fire)

    def _turn(self, world: World, eye: Vec3, point: Vec3 | None) -> tuple[float, float]:
        me = world.me
        if point is None or math.dist(point, eye) < 1:
            return me.yaw_deg, me.pitch_deg
        offset = point - eye
        yaw_turn, pitch_turn = turn_deg(me.yaw_deg, offset.yaw_deg), offset.pitch_deg - me.pitch_deg
        limit_deg = self._character.turn_rate_deg_s * STEP_MS / 1000
        share = min(1.0, limit_deg / (math.hypot(yaw_turn, pitch_turn) or 1.0))
        return turn_deg(0.0, me.yaw_deg + yaw_turn * share), me.pitch_deg + pitch_turn * share

    def _error(self, world: World, weapon: Weapon, offset: Vec3) -> Vec3:
        spread = error_spread(self._character.accuracy_with(weapon.role))
        if not spread:
            return Vec3(0.0, 0.0, 0.0)
        kept = math.exp(-STEP_MS / _TREMOR_MS)
        sideways, upward = (old * kept + self._rng.gauss(0, math.sqrt(1 - kept**2)) for old in self._tremor)
        self._tremor = sideways, upward
        velocity, ahead = world.me.velocity, offset.flat().unit()
        pace = min(velocity.length / RUN_SPEED, 2.0)
        backward = max(0.0, -velocity.unit().dot(ahead))
        spread *= 1 + self._character.moving_error * pace * (1 + (BACKWARD_ERROR - 1) * backward)
        spread *= math.sqrt(offset.length / CALIBRATION_DISTANCE)
        return (ahead.left() * sideways).raised(upward) * spread


def _endangers_a_mate(world: World, eye: Vec3, facing: Vec3, distance: float) -> bool:
    for mate in world.teammates.visible():
        along = (mate.position - eye).dot(facing)
        if 0 < along < distance and math.dist(eye + facing * along, mate.position) < ballistics.HALF_HEIGHT + 4:
            return True
    return False
