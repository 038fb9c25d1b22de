"""Choosing a move in a fight: try several in the movement model, and take the one that scores best."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient import RUN_SPEED, Mutator, Player, Vec3, World
from brains.combat.footwork import Footwork
from brains.combat.settings import PredictiveSettings
from brains.combat.threats import Threat, compile_threats, expected_damage
from brains.plans import Directive, Plan

_TURNS_RAD = [math.radians(degrees) for degrees in range(0, 360, 45)]
_RELOAD_MS = 600  # a wait from this long is better spent out of sight
_LEDGE_DROP = 64.0
_CHEST_HEIGHT = 8  # above a player's position
_HAZARD_PENALTY = 100.0
_PATH_BONUS = 0.1  # for the plan's own path, which the body follows better than any straight move
_USUAL_RANGE = 400.0  # for a weapon role that the settings do not name
_OUTRANGED_FACTOR = 2.5
_USABLE_REACH_SHARE = 0.9
_FULL_CORRECTION_DISTANCE = 200  # this far from the wanted range, its weight counts in full
_JUMP_ABOVE_DAMAGE = 20
_LEAST_JUMP_SAVING = 15  # points of damage; a jump makes the next second predictable
_HAZARD_DAMAGE = 1000
_ONE_HIT_CAUTION = 4.0  # a factor on the weights of sidesteps and cover, where any hit kills

_Ends = list[list[float]]  # where each move leads; for so few, plain numbers are quicker than arrays


class Move(NamedTuple):
    """How to move for the next moment."""

    direction: Vec3 | None
    """A unit vector, or None to follow the plan's path."""
    jump: bool
    """Whether to jump."""
    reason: str
    """Why, in a few words."""


class MoveChooser:
    """Chooses among eight directions and the plan's path, by where each would lead."""

    def __init__(self, settings: PredictiveSettings, directive: Directive, footwork: Footwork) -> None:
        self._directive = directive
        self._settings = settings
        self._footwork = footwork
        compile_threats()

    def choose(self, world: World, plan: Plan, enemy: Player | None, threats: list[Threat], way: Vec3 | None) -> Move:
        """Return the best move. There must be an enemy or a threat. `way` is the direction of the plan's path."""
        here = world.me.position
        directions = _directions(enemy.position - here if enemy else threats[0].velocity, way)
        tracks, hazards = world.terrain.simulate_many(world.motion, directions, self._settings.horizon_ms)
        ends = tracks[:, -1].tolist()
        scores = [-_HAZARD_PENALTY * hazard for hazard in hazards.tolist()]
        if way:
            self._add_path_scores(scores, here, ends, way, pull=plan.urgency if enemy else 1.0)
        if enemy:
            for index, score in enumerate(self._fight_scores(world, enemy, ends, plan.urgency)):
                scores[index] += score

        best_if_unthreatened = scores.index(max(scores))
        best = best_if_unthreatened
        if threats:
            damage = expected_damage(threats, tracks)
            best = int((scores - self._settings.damage_weight * damage).argmax())
            if jump := self._saving_jump(world, threats, directions, damage[best]):
                return jump
        is_the_path = way is not None and best == len(directions) - 1
        if is_the_path or hazards[best]:
            return Move(None, False, plan.reason)
        reason = "strafing" if best == best_if_unthreatened else "dodging a missile"
        return Move(Vec3(*directions[best].tolist()), False, reason)

    def _saving_jump(
        self, world: World, threats: list[Threat], directions: NDArray[np.float64], damage_on_foot: float
    ) -> Move | None:
        """Return a jump that would take clearly less damage than the best move on foot, if there is one."""
        if damage_on_foot <= _JUMP_ABOVE_DAMAGE or not world.me.on_ground:
            return None
        tracks, hazards = world.terrain.simulate_many(world.motion, directions, self._settings.horizon_ms, jump=True)
        damage = expected_damage(threats, tracks) + _HAZARD_DAMAGE * hazards
        if damage.min() < damage_on_foot - _LEAST_JUMP_SAVING:
            return Move(Vec3(*directions[damage.argmin()].tolist()), True, "jumping a missile")
        return None

    def _add_path_scores(self, scores: list[float], here: Vec3, ends: _Ends, way: Vec3, pull: float) -> None:
        for index, progress in enumerate(self._progress(here, ends, way.flat())):
            scores[index] += self._settings.goal_weight * pull * progress
        scores[-1] += _PATH_BONUS * pull

    def _fight_scores(self, world: World, enemy: Player, ends: _Ends, urgency: float) -> list[float]:
        settings, me = self._settings, world.me
        offset = enemy.position - me.position
        side = self._footwork.side(world, enemy) if settings.strafing else 0.0
        rhythm_weight = self._footwork.rhythm.weight
        if world.flags or world.known_objectives:  # a carrier who keeps a rhythm never gets home
            rhythm_weight *= max(1 - urgency, 0.0)
        strafe_weight = settings.strafe_weight if settings.strafing else 0.0
        side_weight = side * (rhythm_weight or settings.whim_weight)
        # A rhythm would otherwise outweigh the range, as a diagonal step is less far to the side.
        closing_weight = self._closing_weight(world, offset.length) * (1 + rhythm_weight)
        is_reloading = me.weapon_ready_in_ms >= _RELOAD_MS or enemy.shielded_until_ms > world.time_ms
        wants_cover = settings.cover and (is_reloading or urgency >= 1 or self._is_outranged(world, enemy))
        sight_weight = -settings.cover_weight if wants_cover else settings.sight_weight
        if Mutator.INSTAGIB in world.mutators:
            strafe_weight *= _ONE_HIT_CAUTION
            sight_weight *= _ONE_HIT_CAUTION if wants_cover else 1.0
        ledge_weight = settings.ledge_weight * (1 - urgency + abs(side_weight))  # there is no sidestep in the air
        ledge_z = me.position.z - _LEDGE_DROP
        their_eye = enemy.position.raised(me.eye_height)
        sideways = self._progress(me.position, ends, offset.flat().unit().left())
        inward = self._progress(me.position, ends, offset.unit())

        scores = []
        for (x, y, z), across, closing in zip(ends, sideways, inward, strict=True):
            score = strafe_weight * abs(across) + side_weight * across + closing_weight * closing
            if world.terrain.line_of_sight(their_eye, Vec3(x, y, z + _CHEST_HEIGHT)):
                score += sight_weight
            if z < ledge_z:
                score -= ledge_weight
            scores.append(score)
        return scores

    def _is_outranged(self, world: World, enemy: Player) -> bool:
        """Tell whether the enemy's instant weapon reaches us, while we are well beyond our own weapon's distance."""
        ours, theirs = world.weapons.get(world.me.weapon), world.weapons.get(enemy.weapon)
        if ours is None or theirs is None or not theirs.is_hitscan:
            return False
        distance = world.me.position.distance_to(enemy.position)
        our_range = self._settings.ranges.get(ours.role, _USUAL_RANGE)
        their_range = self._settings.ranges.get(theirs.role, _USUAL_RANGE)
        return their_range > our_range and _OUTRANGED_FACTOR * our_range < distance <= theirs.reach

    def _closing_weight(self, world: World, distance: float) -> float:
        """Return the score of a full run toward the enemy. It is negative when we are too close."""
        weapon = world.weapons.get(world.me.weapon)
        if not self._settings.hold_range or weapon is None:
            return 0.0
        wanted = self._settings.ranges.get(weapon.role, _USUAL_RANGE) * self._directive.range_factor
        wanted = min(wanted, _USABLE_REACH_SHARE * weapon.reach)
        excess = (distance - wanted) / _FULL_CORRECTION_DISTANCE
        return self._settings.range_weight * min(max(excess, -1.0), 1.0)

    def _progress(self, here: Vec3, ends: _Ends, direction: Vec3) -> list[float]:
        """Return how far each move goes along a direction, where 1 is a run at full speed."""
        scaled = direction / (RUN_SPEED * self._settings.horizon_ms / 1000)
        start = here.dot(scaled)
        x, y, z = scaled
        return [end_x * x + end_y * y + end_z * z - start for end_x, end_y, end_z in ends]


def _directions(axis: Vec3, way: Vec3 | None) -> NDArray[np.float64]:
    """Return level unit vectors all around, starting along `axis`. The last is along `way`, if there is one."""
    axis_rad = math.atan2(axis.y, axis.x)
    angles = [axis_rad + turn for turn in _TURNS_RAD]
    if way:
        angles.append(math.atan2(way.y, way.x))
    return np.array([(math.cos(angle), math.sin(angle), 0.0) for angle in angles])
