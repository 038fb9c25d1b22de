"""Things to destroy: overload's obelisks."""

import math
from collections.abc import Sequence

import numpy as np

from botclient import Intent, Navigation, Objective, ObjectiveKind, Player, Vec3, Weapon, World, opposite
from brains.objectives.errands import Errands, seconds_to
from brains.objectives.play import Play, find
from brains.objectives.roles import Role
from brains.plans import Plan

_NEAREST_STAND, _FURTHEST_STAND = 200.0, 420.0  # clear of our own splash, and near enough for any weapon
_STANDS_TRIED = 40
_AT_STAND = 64.0
_FIRING_RANGE = 1500.0
_TARGET_RADIUS = 20.0
_GOOD_ENOUGH_SHARE = 0.8  # of the best weapon's damage, for which the one in hand is kept
_SPLASH_MARGIN = 60.0
_LEAST_DAMAGE_TO_SET_OUT, _LEAST_DAMAGE_TO_STAY = 900, 100  # that our ammunition can do
_SHOOTING_URGENCY = 0.3
_ALARMING_HEALTH, _NEARLY_DOWN_HEALTH = 0.6, 0.2
_THREAT_DISTANCE = 800.0  # an enemy further off is less pressing than the target


class DestroyPlay(Play):
    """Gathers ammunition, takes a stand in sight of the enemy's thing, and shoots it whenever nobody is in the way."""

    def __init__(self, errands: Errands) -> None:
        super().__init__(errands)
        self._stands: dict[Vec3, list[Vec3]] = {}
        self._stand_number = 0
        self._is_armed = False

    def suits(self, objectives: Sequence[Objective]) -> bool:
        return any(each.kind is ObjectiveKind.DESTROY for each in objectives)

    def duty(self, world: World, navigation: Navigation, role: Role, objectives: Sequence[Objective]) -> Plan | None:
        me = world.me
        target, ours = (find(objectives, ObjectiveKind.DESTROY, team) for team in (me.team, opposite(me.team)))
        if target is None or ours is None:
            return None
        is_losing = ours.health < min(target.health, _ALARMING_HEALTH)
        if ours.active and (role is Role.DEFEND or (role is Role.COVER and is_losing)):
            return self.errands.guard(world, navigation, ours.position, "defending")
        enough = _LEAST_DAMAGE_TO_STAY if self._is_armed else _LEAST_DAMAGE_TO_SET_OUT
        self._is_armed = _damage_in_hand(world) >= enough or not any(item.weapon for item in world.items)
        if not (target.active and self._is_armed):
            return None
        stand = self._stand(world, navigation, target.position)
        if seconds_to(world, navigation, stand) > self.errands.settings.near_s:
            return self.errands.attack(world, navigation, role, (ours.position, stand), f"going for {target.name}")
        return Plan(stand, f"shooting {target.name}", _SHOOTING_URGENCY)

    def _stand(self, world: World, navigation: Navigation, target: Vec3) -> Vec3:
        """Return a place to shoot from. A bot that has reached one moves on to the next, to be harder to hit."""
        if target not in self._stands:
            self._stands = {target: _stands_around(world, navigation, target)}
        stands = self._stands[target]
        stand = stands[(self._stand_number + world.me.id) % len(stands)]
        if world.me.position.distance_to(stand) < _AT_STAND or navigation.is_taboo(stand):
            self._stand_number += 1
        return stand


def shoot_at_target(world: World, intent: Intent) -> None:
    """Aim and fire at a thing to destroy that is in sight, unless an enemy is near."""
    me = world.me
    target = find(world.known_objectives, ObjectiveKind.DESTROY, me.team)
    if target is None or not target.active:
        return
    is_threatened = isinstance(intent.aim, Player) and intent.aim.position.distance_to(me.position) < _THREAT_DISTANCE
    if is_threatened and target.health > _NEARLY_DOWN_HEALTH:
        return
    distance = me.eye.distance_to(target.position)
    weapons = [world.weapons[name] for name in me.ammo if me.can_fire(name)]
    best = max(weapons, key=lambda weapon: _damage_per_second(weapon, distance), default=None)
    if not best or not _damage_per_second(best, distance) or not world.terrain.line_of_sight(me.eye, target.position):
        return
    held_rate = _damage_per_second(world.weapons[me.weapon], distance) if me.can_fire(me.weapon) else 0.0
    intent.aim = target.position
    intent.weapon = me.weapon if held_rate > _GOOD_ENOUGH_SHARE * _damage_per_second(best, distance) else best.name
    is_on_target = (me.eye + me.facing * distance).distance_to(target.position) < 2 * _TARGET_RADIUS
    intent.fire = is_on_target and me.weapon == intent.weapon
    intent.use |= me.holdable == "invulnerability" and intent.fire and distance < _FURTHEST_STAND


def _damage_per_second(weapon: Weapon, distance: float) -> float:
    if weapon.gravity or not weapon.splash_radius + _SPLASH_MARGIN < distance < min(weapon.reach, _FIRING_RANGE):
        return 0.0
    scatter = distance * math.radians(weapon.spread_deg)
    return weapon.damage_per_second * min(1.0, _TARGET_RADIUS / max(scatter, 1.0))


def _damage_in_hand(world: World) -> float:
    total = 0.0
    for name, rounds in world.me.ammo.items():
        weapon = world.weapons[name]
        if per_second := _damage_per_second(weapon, _NEAREST_STAND + 1):
            total += rounds * per_second * weapon.refire_ms / 1000
    return total


def _stands_around(world: World, navigation: Navigation, target: Vec3) -> list[Vec3]:
    """Return points with a clear shot at a target, in order around it. With none, the nearest point must do."""
    distances = np.linalg.norm(navigation.points - target, axis=1)
    ring = np.flatnonzero(navigation.roamable & (distances > _NEAREST_STAND) & (distances < _FURTHEST_STAND))
    tried = [navigation.position(point) for point in ring[:: max(1, len(ring) // _STANDS_TRIED)].tolist()]
    stands = [stand for stand in tried if world.terrain.line_of_sight(stand.raised(world.me.eye_height), target)]
    return sorted(stands, key=lambda stand: (stand - target).yaw_deg) or [
        navigation.position(navigation.nearest(target))
    ]
