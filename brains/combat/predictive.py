"""Fighting by prediction: of missiles, of our own moves, and of where an enemy will appear."""

import math
from collections.abc import Collection

from botclient import Character, DamageTaken, Display, Intent, Player, Vec3, Weapon, World
from brains.combat.footwork import Footwork
from brains.combat.lookout import Lookout
from brains.combat.marksman import Marksman
from brains.combat.move_chooser import Move, MoveChooser
from brains.combat.settings import PredictiveSettings
from brains.combat.threats import find_threats
from brains.contacts import Contacts, enemies_in_view
from brains.game_time import Every, is_recent
from brains.odds import effective_health
from brains.parts import Aiming, Fighter, likely_aiming
from brains.places.places import Places
from brains.plans import Directive, Plan

_RETHINK_MS, _DODGING_RETHINK_MS = 200, 100  # or sooner, at a new missile and when a sidestep is over
_GLIMPSE_MS = 300  # an enemy out of view for less is still being fought
_NEAREST_EXPECTED_DISTANCE = 250.0
_SPLASH_MARGIN = 40.0  # game units from a player's position within which a missile may burst on it
_AFFORDABLE_HEALTH_SHARE = 0.6
_SLOW_REFIRE_MS = 500
_WAY_AHEAD_DISTANCE = 64.0
_WAY_AHEAD_LINKS = 4

# Choosing a target
_FACING_COSINE = 0.95
_ATTACKER_MS = 2000  # how long an enemy that hurt us counts as more dangerous
_POWERUP_DANGER = 2
_EFFORT_HEALTH_OFFSET = 30
_EFFORT_DISTANCE_OFFSET = 400
_PRESENT_TARGET_FACTOR = 1.6
_SHIELDED_FACTOR = 0.1


class PredictiveFighter(Fighter):
    """Picks its target, tries its moves out before it makes them, and watches where an enemy will appear."""

    settings: PredictiveSettings
    """Its own."""

    def __init__(
        self,
        settings: PredictiveSettings,
        character: Character,
        contacts: Contacts,
        directive: Directive,
        expected_distance: float,
        *,
        places: Places,
        marksman: Marksman,
        footwork: Footwork,
    ) -> None:
        self.settings = settings
        self.character = character
        self.contacts = contacts
        self._expected_distance = expected_distance
        self._move_chooser = MoveChooser(settings, directive, footwork)
        self._marksman = marksman
        self._footwork = footwork
        self._lookout = Lookout(contacts, character, places)
        self._target: Player | None = None
        self._choosing_target = Every(_RETHINK_MS)
        self._move: Move | None = None
        self._move_chosen_ms = 0
        self._is_dodging = False
        self._missiles_known: set[int] = set()
        self._hurt_by_ms: dict[int | None, int] = {}
        self.setup()

    def observe(self, world: World) -> None:
        """Note who hurts us, and from where."""
        self._lookout.observe(world)
        for damage in world.events_of(DamageTaken):
            self._hurt_by_ms[damage.attacker] = world.time_ms

    def show(self, world: World, display: Display) -> None:
        """Mark where an enemy is expected."""
        if world.me.alive and self._lookout.expected and not world.enemies.visible():
            display.mark(self._lookout.expected, "expects an enemy")

    def act(self, world: World, plan: Plan) -> Intent:
        """Follow the plan, with moves of our own while there is an enemy or a missile about."""
        settings = self.settings
        target = self._target = self._choose_target(world)
        intent = Intent(goal=plan.goal, reason=plan.reason, lead=settings.lead, at_feet=settings.at_feet)
        if target and target.visible:
            intent.aim = target
            self._marksman.adjust(world, target, intent)
            intent.fire = not self._would_hurt_us(world, target) and not _would_be_wasted(world, target)
        elif settings.lookout:
            intent.aim = self._lookout.point(world)

        move = self._move = self._choose_move(world, plan, target)
        if move:
            intent.move = move.direction
            intent.jump = move.jump
            intent.reason = f"fighting {target.name}: {move.reason}" if target else move.reason
        return intent

    def aiming(self, world: World, intent: Intent) -> Aiming:
        """Say what the next shot will be at. It counts as visible, since we fire at nothing else."""
        if self._target:
            here, there = world.me.position, self._target.position
            return Aiming(self._target, math.dist(here, there), there.z - here.z, visible=True)
        enemy, distance, height, _ = likely_aiming(world, intent, self.contacts, self._expected_distance)
        if self._lookout.expected:
            distance = max(_NEAREST_EXPECTED_DISTANCE, math.dist(world.me.position, self._lookout.expected))
        return Aiming(enemy, distance, height, visible=True)

    def unsuited_weapons(self, world: World, aiming: Aiming) -> Collection[str]:
        """Name the weapons that at this distance would hurt us, arrive too late, or scatter too widely."""
        return [name for name in world.me.ammo if not self._suits(world.weapons[name], aiming.distance)]

    def _suits(self, weapon: Weapon, distance: float) -> bool:
        settings = self.settings
        if settings.avoid_self_damage and weapon.splash_radius > max(0.0, distance - _SPLASH_MARGIN):
            return False
        is_too_slow = not weapon.is_hitscan and distance > weapon.speed * settings.longest_flight_s
        is_too_wide = weapon.pellets > 1 and distance * math.radians(weapon.spread_deg) > settings.widest_spread
        return not is_too_slow and not is_too_wide

    def _choose_move(self, world: World, plan: Plan, target: Player | None) -> Move | None:
        has_new_missile = not self._missiles_known.issuperset(world.projectiles_by_id)
        self._missiles_known = set(world.projectiles_by_id)
        if target is None and not self._missiles_known:
            return None
        is_due = (
            self._move is None
            or not is_recent(world, self._move_chosen_ms, _DODGING_RETHINK_MS if self._is_dodging else _RETHINK_MS)
            or (self._footwork.is_time_to_turn(world) if target else not self._is_dodging)
        )
        threats = find_threats(world) if self.settings.dodging and (is_due or has_new_missile) else []
        if not is_due and not threats:
            return self._move
        if (target is None and not threats) or world.terrain.is_swimming(world.me.position):
            return None
        self._move_chosen_ms, self._is_dodging = world.time_ms, bool(threats)
        return self._move_chooser.choose(world, plan, target, threats, _way(world, plan))

    def _choose_target(self, world: World) -> Player | None:
        visible = enemies_in_view(world)
        if not visible:
            last = self._target
            if last and last.alive and is_recent(world, last.last_seen_ms, _GLIMPSE_MS):
                return last
            return None
        if len(visible) == 1 or not self.settings.choose_targets:
            return visible[0]
        if not self._choosing_target.is_due(world) and self._target in visible:
            return self._target
        return max(visible, key=lambda enemy: self._priority(world, enemy))

    def _priority(self, world: World, enemy: Player) -> float:
        """Go for whoever is quickest to kill and most dangerous to leave."""
        distance = math.dist(world.me.position, enemy.position)
        toughness = effective_health(enemy.health, enemy.armor) + _EFFORT_HEALTH_OFFSET
        effort = toughness * (distance + _EFFORT_DISTANCE_OFFSET)
        priority = self._danger(world, enemy, distance) / effort
        if _would_be_wasted(world, enemy):
            priority *= _SHIELDED_FACTOR
        return priority * _PRESENT_TARGET_FACTOR if enemy is self._target else priority

    def _danger(self, world: World, enemy: Player, distance: float) -> int:
        danger = 1
        if Vec3.from_angles(enemy.yaw_deg).dot(world.me.position - enemy.position) > _FACING_COSINE * distance:
            danger += 1
        if enemy.powerups or enemy.carrying:
            danger += _POWERUP_DANGER
        if enemy.id in self._hurt_by_ms and is_recent(world, self._hurt_by_ms[enemy.id], _ATTACKER_MS):
            danger += 1
        return danger

    def _would_hurt_us(self, world: World, target: Player) -> bool:
        """Tell whether a burst on the target would cost us most of what we have."""
        me = world.me
        weapon = world.weapons.get(me.weapon)
        if not self.settings.avoid_self_damage or weapon is None or not weapon.splash_radius:
            return False
        gap = me.position.distance_to(target.position) - 2 * _SPLASH_MARGIN
        return weapon.self_damage_at(gap, me) > _AFFORDABLE_HEALTH_SHARE * effective_health(me.health, me.armor)


def _would_be_wasted(world: World, target: Player) -> bool:
    """Tell whether a shot that takes long to reload would arrive while its target cannot be hurt."""
    shielded_ms = target.shielded_until_ms - world.time_ms - world.latency.command_ms
    weapon = world.weapons.get(world.me.weapon)
    if shielded_ms < 0 or weapon is None or weapon.refire_ms < _SLOW_REFIRE_MS:
        return False
    return weapon.is_hitscan or 1000 * world.me.position.distance_to(target.position) / weapon.speed <= shielded_ms


def _way(world: World, plan: Plan) -> Vec3 | None:
    """Return the direction in which the plan's path leaves here."""
    navigation, here, place = world.navigation, world.me.position, plan.place
    if navigation is None or place is None:
        return None
    point, goal = navigation.nearest(here), navigation.nearest(place)
    ahead = place
    for _ in range(_WAY_AHEAD_LINKS):
        exits = navigation.exits(point, goal) if point != goal else []
        if not exits:
            ahead = place
            break
        point, ahead = exits[0].end, exits[0].aim
        if (ahead - here).flat().length >= _WAY_AHEAD_DISTANCE:
            break
    return (ahead - here).flat().unit()
