"""Choosing a move in a fight: try several in the movement model, and take the one that scores best."""

import math
import random
from typing import NamedTuple

import numpy as np

from botclient import Player, Vec3, World
from brains.combat.threats import Threat, expected_damage
from brains.parts import Directive, Plan
from brains.settings import PredictiveSettings

_TURNS = np.radians(np.arange(0, 360, 45))
_RUN_SPEED = 320.0
_WHIM_MS = (400, 1200)
_RELOAD_MS = 600  # a wait from this long is better spent out of sight
_LEDGE_DROP = 64.0
_HAZARD = 100.0


class Step(NamedTuple):
    move: Vec3 | None  # None to follow the plan's path
    jump: bool
    reason: str


class Footwork:
    def __init__(self, settings: PredictiveSettings, directive: Directive, rng: random.Random) -> None:
        self._directive = directive
        self._settings = settings
        self._rng = rng
        self._whim, self._whim_until_ms = 1.0, 0

    def choose(self, world: World, plan: Plan, enemy: Player | None, threats: list[Threat], way: Vec3 | None) -> Step:
        """`way` is the direction of the plan's path."""
        settings, here = self._settings, world.me.position
        base = (enemy.position - here) if enemy else threats[0].velocity
        angles = _TURNS + math.radians(base.yaw_deg)
        if way:
            angles = np.append(angles, math.radians(way.yaw_deg))
        moves = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])
        tracks, hazards = world.terrain.simulate_many(world.motion, moves, settings.horizon_ms)
        travel = (tracks[:, -1] - here) / (_RUN_SPEED * settings.horizon_ms / 1000)
        score = -_HAZARD * hazards
        if way:
            pull = plan.urgency if enemy else 1.0
            score += settings.goal_weight * pull * (travel[:, :2] @ way[:2])
            score[-1] += 0.1 * pull
        if enemy:
            score += self._against(world, enemy, tracks, travel, plan.urgency)
        damage = expected_damage(threats, here, tracks) if threats else np.zeros(len(moves))
        best, unthreatened = int((score - settings.damage_weight * damage).argmax()), int(score.argmax())

        if damage[best] > 20 and world.me.on_ground:
            leaps, leap_hazards = world.terrain.simulate_many(world.motion, moves, settings.horizon_ms, True)
            leap_damage = expected_damage(threats, here, leaps) + 1000 * leap_hazards
            if leap_damage.min() < damage[best] - 15:
                return Step(Vec3(*moves[leap_damage.argmin()].tolist()), True, "jumping a missile")
        if (way and best == len(moves) - 1) or hazards[best]:
            return Step(None, False, plan.reason)
        return Step(Vec3(*moves[best].tolist()), False, "strafing" if best == unthreatened else "dodging a missile")

    def _against(
        self, world: World, enemy: Player, tracks: np.ndarray, travel: np.ndarray, urgency: float
    ) -> np.ndarray:
        settings, me, now = self._settings, world.me, world.time_ms
        offset, ends = enemy.position - me.position, tracks[:, -1]
        score = -settings.ledge_weight * (ends[:, 2] < me.position.z - _LEDGE_DROP) * (1 - urgency)
        if settings.strafing:
            if not 0 < self._whim_until_ms - now <= _WHIM_MS[1]:
                self._whim, self._whim_until_ms = self._rng.choice((-1.0, 1.0)), now + self._rng.randint(*_WHIM_MS)
            across = travel @ offset.flat().unit().left()
            score += settings.strafe_weight * np.abs(across) + settings.whim_weight * self._whim * across
        weapon = world.weapons.get(me.weapon)
        if settings.hold_range and weapon:
            wanted = settings.ranges.get(weapon.role, 400.0)
            wanted = min(wanted * self._directive.range_factor, 0.9 * weapon.reach)
            closing = travel @ offset.unit()
            score += settings.range_weight * closing * min(max((offset.length - wanted) / 200, -1.0), 1.0)
        hides = settings.cover and (me.weapon_ready_in_ms >= _RELOAD_MS or urgency >= 1)
        sight, their_eye = world.terrain.line_of_sight, enemy.position.raised(me.eye_height)
        seen = np.array([sight(their_eye, Vec3(x, y, z + 8)) for x, y, z in ends.tolist()])
        return score + (-settings.cover_weight if hides else settings.sight_weight) * seen  # type: ignore[no-any-return]
