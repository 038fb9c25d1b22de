"""Fighting as sqlitebot does: circle-strafe, pursue, hide when hurt, and answer missiles at random."""

import math
import random

from botclient import Character, Intent, Navigation, Player, Projectile, Spawned, Vec3, World
from brains.attacks import attack_direction
from brains.combat.settings import CircleSettings
from brains.contacts import Contact, Contacts
from brains.destinations import find_cover, trip_has_ended
from brains.game_time import is_recent
from brains.parts import Aiming, Fighter, likely_aiming
from brains.plans import Directive, Plan, Stance

_ANSWERS = ("ignore", "dodge", "jump")
_ANSWER_MS = 400
_INCOMING_COSINE = 0.95
_STRAFE_MS = (600, 1800)
_STRAFE_ROOM = 48.0  # game units; with less to the side, it turns about
_CLOSE_IN_RADII = 2.5  # an enemy that is further off is approached by the map
_FULL_CORRECTION_DISTANCE = 200  # this far off the circle, it moves as much toward it as along it
_HURT_MS = 600
_LOOK_DISTANCE = 500
_HIDE_MS = 3000


class CircleFighter(Fighter):
    """Circles the nearest enemy, follows it when it is lost, and hides from it when hurt."""

    settings: CircleSettings
    """Its own."""

    def __init__(
        self,
        settings: CircleSettings,
        character: Character,
        rng: random.Random,
        contacts: Contacts,
        directive: Directive,
        expected_distance: float,
    ) -> None:
        self.settings = settings
        self.character = character
        self.rng = rng
        self.contacts = contacts
        self.directive = directive
        self._expected_distance = expected_distance
        self._side = 1.0  # 1 for left, -1 for right
        self._side_until_ms = 0
        self._answer = "ignore"
        self._answer_until_ms = 0
        self._dodge = Vec3(0.0, 0.0, 0.0)
        self._answered: set[int] = set()
        self._cover: Vec3 | None = None
        self._hurt_from: Vec3 | None = None
        self._hurt_ms = 0
        self._abandoned_sighting_ms: int | None = None
        self.setup()

    def observe(self, world: World) -> None:
        """Note where damage comes from."""
        for event in world.events:
            if isinstance(event, Spawned):
                self._cover = self._hurt_from = None
                self._answer_until_ms = self._side_until_ms = 0
            elif direction := attack_direction(world, event):
                self._hurt_from = world.me.eye + direction.flat() * _LOOK_DISTANCE
                self._hurt_ms = world.time_ms

    def act(self, world: World, plan: Plan) -> Intent:
        """Fight, unless the plan is more urgent; and fire at the nearest enemy in either case."""
        enemy = world.enemies.visible().nearest()
        intent = self._fighting_moves(world, enemy) if plan.urgency < 1 else None
        if intent is None:
            intent = Intent(goal=plan.goal, reason=plan.reason)
        if enemy:
            intent.aim = enemy
            intent.fire = intent.at_feet = True
        elif is_recent(world, self._hurt_ms, _HURT_MS):
            intent.aim = self._hurt_from
        self._answer_missiles(world, intent)
        return intent

    def aiming(self, world: World, intent: Intent) -> Aiming:
        """Say what the next shot will probably be at."""
        return likely_aiming(world, intent, self.contacts, self._expected_distance)

    def _fighting_moves(self, world: World, enemy: Player | None) -> Intent | None:
        if hiding := self._hide(world):
            return hiding
        return self._circle(world, enemy) if enemy else self._pursue(world)

    def _hide(self, world: World) -> Intent | None:
        navigation = world.navigation
        contact = self.contacts.latest(world, _HIDE_MS)
        wants_to_hide = self.settings.evade and world.me.health < self._hiding_health(world)
        if not wants_to_hide or navigation is None or contact is None:
            self._cover = None
            return None
        if self._needs_new_cover(world, navigation, contact):
            self._cover = find_cover(world, navigation, contact.position)
        if self._cover is None or trip_has_ended(world, self._cover):
            return None
        return Intent(goal=self._cover, reason=f"hiding from {contact.player.name}")

    def _hiding_health(self, world: World) -> float:
        """Return the health below which we hide."""
        if self.directive.stance == Stance.RUSH:
            return 0.0
        if self.directive.stance == Stance.RESTOCK:
            return math.inf
        caution = 2 * (1 - self.character.aggression)  # 1 for a character of middling aggression
        return self.settings.evade_below * caution * world.me.max_health

    def _needs_new_cover(self, world: World, navigation: Navigation, contact: Contact) -> bool:
        if self._cover is None:
            return True
        exposed = navigation.visible_from(navigation.nearest(contact.position))
        if exposed[navigation.nearest(self._cover)]:
            return True
        return trip_has_ended(world, self._cover) and contact.player.visible

    def _circle(self, world: World, enemy: Player) -> Intent:
        me = world.me
        offset = (enemy.position - me.position).flat()
        if offset.length > _CLOSE_IN_RADII * self.settings.radius:
            return Intent(goal=enemy, reason=f"closing on {enemy.name}")
        side = offset.unit().left() * self._side
        is_due = world.time_ms >= self._side_until_ms
        if is_due or world.terrain.clearance(me.position, side, _STRAFE_ROOM) < _STRAFE_ROOM:
            self._side = -self._side
            self._side_until_ms = world.time_ms + self.rng.randint(*_STRAFE_MS)
        weapon = world.weapons.get(me.weapon)
        half_reach = weapon.reach / 2 if weapon else 0
        radius = min(self.settings.radius * self.directive.range_factor, half_reach)
        inward = min(max((offset.length - radius) / _FULL_CORRECTION_DISTANCE, -1.0), 1.0)
        return Intent(move=(side + offset.unit() * inward).unit(), reason=f"circling {enemy.name}")

    def _pursue(self, world: World) -> Intent | None:
        contact = self.contacts.latest(world, self.settings.pursue_ms)
        if contact is None or self._cover:
            return None
        seen_ms = contact.player.last_seen_ms
        if seen_ms == self._abandoned_sighting_ms or world.time_ms - seen_ms > self.settings.pursue_ms:
            return None
        if trip_has_ended(world, contact.position):
            self._abandoned_sighting_ms = seen_ms
            return None
        return Intent(goal=contact.position, reason=f"pursuing {contact.player.name}")

    def _answer_missiles(self, world: World, intent: Intent) -> None:
        now = world.time_ms
        self._answered &= world.projectiles_by_id.keys()
        for missile in world.projectiles_by_id.values():
            if now >= self._answer_until_ms and self._needs_answer(world, missile):
                self._answered.add(missile.id)
                self._answer = self.rng.choice(_ANSWERS)
                self._answer_until_ms = now + _ANSWER_MS
                self._dodge = missile.velocity.flat().unit().left() * self.rng.choice((-1, 1))
        if now >= self._answer_until_ms or self._answer == "ignore":
            return
        intent.reason += f"; {self._answer} at a missile"
        if self._answer == "jump":
            intent.jump = True
        else:
            intent.move = self._dodge

    def _needs_answer(self, world: World, missile: Projectile) -> bool:
        if missile.id in self._answered or missile.owner == world.me.id:
            return False
        if world.time_ms - missile.noticed_ms < self.settings.answer_delay_ms:
            return False
        toward_us = (world.me.position - missile.position).unit()
        return toward_us.dot(missile.velocity.unit()) > _INCOMING_COSINE
