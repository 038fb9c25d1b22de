"""Choosing a move in a fight: try several in the movement model, and take the one that scores best."""

import math
import operator
import random
from typing import NamedTuple

import numpy as np

from botclient import RUN_SPEED, Player, Vec3, World
from brains.combat.threats import Threat, expected_damage
from brains.parts import Directive, Plan
from brains.settings import PredictiveSettings

_TURNS = [math.radians(degrees) for degrees in range(0, 360, 45)]
_WHIM_MS = (400, 1200)
_RELOAD_MS = 600  # a wait from this long is better spent out of sight
_LEDGE_DROP = 64.0
_HAZARD = 100.0

Ends = list[list[float]]  # where each move leads; for so few, plain numbers are quicker than arrays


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
        base_x, base_y, _ = (enemy.position - here) if enemy else threats[0].velocity
        base = math.atan2(base_y, base_x)
        angles = [base + turn for turn in _TURNS] + ([math.atan2(way.y, way.x)] if way else [])
        moves = np.array([(math.cos(angle), math.sin(angle), 0.0) for angle in angles])
        tracks, hazards = world.terrain.simulate_many(world.motion, moves, settings.horizon_ms)
        ends = tracks[:, -1].tolist()
        score = [-_HAZARD * hazard for hazard in hazards.tolist()]
        if way:
            pull = plan.urgency if enemy else 1.0
            for index, progress in enumerate(self._travel(here, ends, way.flat())):
                score[index] += settings.goal_weight * pull * progress
            score[-1] += 0.1 * pull
        if enemy:
            score = list(map(operator.add, score, self._against(world, enemy, ends, plan.urgency)))
        best = unthreatened = score.index(max(score))
        if threats:
            damage = expected_damage(threats, here, tracks)
            best = int((score - settings.damage_weight * damage).argmax())
            if damage[best] > 20 and world.me.on_ground:
                leaps, leap_hazards = world.terrain.simulate_many(world.motion, moves, settings.horizon_ms, True)
                leap_damage = expected_damage(threats, here, leaps) + 1000 * leap_hazards
                if leap_damage.min() < damage[best] - 15:
                    return Step(Vec3(*moves[leap_damage.argmin()].tolist()), True, "jumping a missile")
        if (way and best == len(moves) - 1) or hazards[best]:
            return Step(None, False, plan.reason)
        return Step(Vec3(*moves[best].tolist()), False, "strafing" if best == unthreatened else "dodging a missile")

    def _travel(self, here: Vec3, ends: Ends, direction: Vec3) -> list[float]:
        """Return how far each move goes along a direction, where 1 is a run at full speed."""
        x, y, z = direction = direction / (RUN_SPEED * self._settings.horizon_ms / 1000)
        start = here.dot(direction)
        return [end_x * x + end_y * y + end_z * z - start for end_x, end_y, end_z in ends]

    def _against(self, world: World, enemy: Player, ends: Ends, urgency: float) -> list[float]:
        settings, me, now = self._settings, world.me, world.time_ms
        offset, weapon = enemy.position - me.position, world.weapons.get(me.weapon)
        strafe_weight = whim_weight = range_weight = 0.0
        if settings.strafing:
            if not 0 < self._whim_until_ms - now <= _WHIM_MS[1]:
                self._whim, self._whim_until_ms = self._rng.choice((-1.0, 1.0)), now + self._rng.randint(*_WHIM_MS)
            strafe_weight, whim_weight = settings.strafe_weight, settings.whim_weight * self._whim
        if settings.hold_range and weapon:
            wanted = settings.ranges.get(weapon.role, 400.0)
            wanted = min(wanted * self._directive.range_factor, 0.9 * weapon.reach)
            range_weight = settings.range_weight * min(max((offset.length - wanted) / 200, -1.0), 1.0)
        hides = settings.cover and (me.weapon_ready_in_ms >= _RELOAD_MS or urgency >= 1)
        sight_weight = -settings.cover_weight if hides else settings.sight_weight
        ledge_z, ledge_weight = me.position.z - _LEDGE_DROP, settings.ledge_weight * (1 - urgency)
        sight, their_eye = world.terrain.line_of_sight, enemy.position.raised(me.eye_height)
        sideways = self._travel(me.position, ends, offset.flat().unit().left())
        inward = self._travel(me.position, ends, offset.unit())
        return [
            strafe_weight * abs(across)
            + whim_weight * across
            + range_weight * closing
            + sight_weight * sight(their_eye, Vec3(x, y, z + 8))
            - ledge_weight * (z < ledge_z)
            for (x, y, z), across, closing in zip(ends, sideways, inward, strict=True)
        ]
