"""Fighting by prediction: of missiles, of our own moves, and of where an enemy will appear."""

import math
from collections.abc import Collection

from botclient import DamageTaken, Display, Intent, Player, Vec3, Weapon, World
from brains.combat.footwork import Footwork, Step
from brains.combat.lookout import Lookout
from brains.combat.threats import find_threats
from brains.navigation.odds import stack
from brains.parts import Aiming, Fighter, Plan

_RETHINK_MS = 100
_GLIMPSE_MS = 300  # an enemy out of view for less is still being fought
_GRUDGE_MS = 2000
_SPLASH_MARGIN = 40.0
_WAY_AHEAD = 64.0


class PredictiveFighter(Fighter):
    def setup(self) -> None:
        self._footwork = Footwork(self.settings.predictive, self.directive, self.rng)
        self._lookout = Lookout(self.contacts, self.character.turn_rate_deg_s)
        self._target: Player | None = None
        self._step: Step | None = None
        self._stepped_ms = 0
        self._hurt_by_ms: dict[int | None, int] = {}

    def observe(self, world: World) -> None:
        self._lookout.observe(world)
        for hurt in world.events_of(DamageTaken):
            self._hurt_by_ms[hurt.attacker] = hurt.time_ms

    def show(self, world: World, display: Display) -> None:
        if world.me.alive and self._lookout.expected and not world.enemies.visible():
            display.mark(self._lookout.expected, "expects an enemy")

    def act(self, world: World, plan: Plan) -> Intent:
        settings = self.settings.predictive
        target = self._target = self._choose_target(world)
        intent = Intent(goal=plan.goal, reason=plan.reason, lead=settings.lead, at_feet=settings.at_feet)
        intent.use = world.me.holdable is not None and target is not None and world.me.health < 50
        if target and target.visible:
            intent.aim, intent.fire = target, not self._would_hurt_us(world, target)
        elif settings.lookout:
            intent.aim = self._lookout.point(world)

        threats = find_threats(world, self.character.reaction_ms) if settings.dodging else []
        if not (target or threats) or world.terrain.is_swimming(world.me.position):
            self._step = None
            return intent
        if threats or self._step is None or not 0 <= world.time_ms - self._stepped_ms < _RETHINK_MS:
            self._step = self._footwork.choose(world, plan, target, threats, _way(world, plan))
            self._stepped_ms = world.time_ms
        intent.move, intent.jump = self._step.move, self._step.jump
        intent.reason = f"fighting {target.name}: {self._step.reason}" if target else self._step.reason
        return intent

    def aiming(self, world: World, intent: Intent) -> Aiming:
        if self._target:
            offset = self._target.position - world.me.position
            return Aiming(self._target, offset.length, offset.z, True)
        aiming = super().aiming(world, intent)
        if expected := self._lookout.expected:
            return aiming._replace(distance=max(250.0, world.me.position.distance_to(expected)), visible=True)
        return aiming._replace(visible=True)

    def unsuited_weapons(self, world: World, aiming: Aiming) -> Collection[str]:
        return [name for name in world.me.ammo if not self._suits(world.weapons[name], aiming.distance)]

    def _suits(self, weapon: Weapon, distance: float) -> bool:
        settings = self.settings.predictive
        if settings.avoid_self_damage and weapon.splash_radius > max(0.0, distance - _SPLASH_MARGIN):
            return False
        is_too_slow = not weapon.is_hitscan and distance > weapon.speed * settings.longest_flight_s
        is_too_wide = weapon.pellets > 1 and distance * math.radians(weapon.spread_deg) > settings.widest_spread
        return not (is_too_slow or is_too_wide)

    def _choose_target(self, world: World) -> Player | None:
        visible = world.enemies.visible()
        if not visible:
            held = self._target
            return held if held and held.alive and 0 <= world.time_ms - held.last_seen_ms < _GLIMPSE_MS else None
        if len(visible) == 1:
            return visible[0]
        if not self.settings.predictive.choose_targets:
            return visible.nearest()
        return max(visible, key=lambda enemy: self._priority(world, enemy))

    def _priority(self, world: World, enemy: Player) -> float:
        """Go for whoever is quickest to kill and most dangerous to leave."""
        me = world.me
        distance, yaw = math.dist(me.position, enemy.position), math.radians(enemy.yaw_deg)
        ahead = (me.position.x - enemy.position.x) * math.cos(yaw) + (me.position.y - enemy.position.y) * math.sin(yaw)
        danger = 1 + (ahead > 0.95 * distance) + 2 * bool(enemy.powerups)
        danger += 0 <= world.time_ms - self._hurt_by_ms.get(enemy.id, -_GRUDGE_MS) < _GRUDGE_MS
        effort = (stack(enemy.health, enemy.armor) + 30) * (distance + 400)
        return danger / effort * (1.6 if enemy is self._target else 1.0)

    def _would_hurt_us(self, world: World, target: Player) -> bool:
        """Hold a splash weapon's fire if the burst would cost us most of what we have."""
        me, weapon = world.me, world.weapons.get(world.me.weapon)
        if not (self.settings.predictive.avoid_self_damage and weapon and weapon.splash_radius):
            return False
        gap = me.position.distance_to(target.position) - 2 * _SPLASH_MARGIN
        self_damage = weapon.splash_damage * (1 - gap / weapon.splash_radius) / 2 * (3 if "quad" in me.powerups else 1)
        return self_damage > 0.6 * stack(me.health, me.armor)


def _way(world: World, plan: Plan) -> Vec3 | None:
    """Return the direction in which the plan's path leaves here."""
    navigation, here, place = world.navigation, world.me.position, plan.place
    if navigation is None or place is None:
        return None
    point, goal, ahead = navigation.nearest(here), navigation.nearest(place), place
    for _ in range(4):
        if point == goal or not (exits := navigation.exits(point, goal)):
            ahead = place
            break
        point, ahead = exits[0].end, exits[0].aim
        if math.dist(ahead[:2], here[:2]) >= _WAY_AHEAD:
            break
    return (ahead - here).flat().unit()
