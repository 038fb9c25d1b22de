"""Fighting as sqlitebot does: circle-strafe, pursue, hide when hurt, and answer missiles at random."""

import math

from botclient import DamageTaken, Intent, Player, Spawned, TripStatus, Vec3, World
from brains.navigation.places import find_cover
from brains.parts import Fighter, Plan, Stance

_ANSWERS = ("ignore", "dodge", "jump")
_ANSWER_MS = 400
_STRAFE_MS = (600, 1800)
_INCOMING_COSINE = 0.95
_HURT_MS = 600
_HIDE_MS = 3000


class CircleFighter(Fighter):
    def setup(self) -> None:
        self._side = 1.0
        self._side_until_ms = self._answer_until_ms = self._hurt_ms = 0
        self._answer, self._dodge = "ignore", Vec3(0.0, 0.0, 0.0)
        self._answered: set[int] = set()
        self._cover: Vec3 | None = None
        self._hurt_from: Vec3 | None = None
        self._given_up_ms: int | None = None

    def observe(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, Spawned):
                self._cover, self._hurt_from, self._answer_until_ms, self._side_until_ms = None, None, 0, 0
            elif isinstance(event, DamageTaken) and event.direction and event.attacker not in (None, world.me.id):
                self._hurt_from, self._hurt_ms = world.me.eye + event.direction.flat() * 500, event.time_ms

    def act(self, world: World, plan: Plan) -> Intent:
        enemy = world.enemies.visible().nearest()
        intent = None
        if plan.urgency < 1:
            intent = self._evade(world) or (self._circle(world, enemy) if enemy else self._pursue(world))
        intent = intent or Intent(goal=plan.goal, reason=plan.reason)
        if enemy:
            intent.aim, intent.fire, intent.at_feet = enemy, True, True
        elif 0 <= world.time_ms - self._hurt_ms < _HURT_MS:
            intent.aim = self._hurt_from
        self._answer_missiles(world, intent)
        return intent

    def _evade(self, world: World) -> Intent | None:
        settings, navigation = self.settings.circle, world.navigation
        contact = self.contacts.latest(world, _HIDE_MS)
        threshold = settings.evade_below * 2 * (1 - self.character.aggression) * world.me.max_health
        threshold = {Stance.RUSH: 0.0, Stance.RESTOCK: math.inf}.get(self.directive.stance or Stance.RANGE, threshold)
        if not (settings.evade and navigation and contact and world.me.health < threshold):
            self._cover = None
            return None
        is_exposed = (
            self._cover
            and navigation.visible_from(navigation.nearest(contact.position))[navigation.nearest(self._cover)]
        )
        if self._cover is None or is_exposed or (_has_arrived(world, self._cover) and contact.player.visible):
            self._cover = find_cover(world, navigation, contact.position)
        if self._cover is None or _has_arrived(world, self._cover):
            return None
        return Intent(goal=self._cover, reason=f"hiding from {contact.player.name}")

    def _circle(self, world: World, enemy: Player) -> Intent:
        me, weapon = world.me, world.weapons.get(world.me.weapon)
        offset = (enemy.position - me.position).flat()
        radius = min(self.settings.circle.radius * self.directive.range_factor, weapon.reach / 2 if weapon else 0)
        if offset.length > 2.5 * self.settings.circle.radius:
            return Intent(goal=enemy, reason=f"closing on {enemy.name}")
        side = offset.unit().left() * self._side
        if world.time_ms >= self._side_until_ms or world.terrain.clearance(me.position, side, 48.0) < 48.0:
            self._side, self._side_until_ms = -self._side, world.time_ms + self.rng.randint(*_STRAFE_MS)
        inward = min(max((offset.length - radius) / 200, -1.0), 1.0)
        return Intent(move=(side + offset.unit() * inward).unit(), reason=f"circling {enemy.name}")

    def _pursue(self, world: World) -> Intent | None:
        contact = self.contacts.latest(world, self.settings.circle.pursue_ms)
        if not contact or contact.player.last_seen_ms == self._given_up_ms or self._cover:
            return None
        if world.time_ms - contact.player.last_seen_ms > self.settings.circle.pursue_ms:
            return None
        if _has_arrived(world, contact.position):
            self._given_up_ms = contact.player.last_seen_ms
            return None
        return Intent(goal=contact.position, reason=f"pursuing {contact.player.name}")

    def _answer_missiles(self, world: World, intent: Intent) -> None:
        me, now = world.me, world.time_ms
        self._answered &= world.projectiles_by_id.keys()
        for missile in world.projectiles_by_id.values():
            is_due = (
                missile.id not in self._answered and now - missile.noticed_ms >= self.settings.circle.answer_delay_ms
            )
            is_incoming = (me.position - missile.position).unit().dot(missile.velocity.unit()) > _INCOMING_COSINE
            if is_due and is_incoming and missile.owner != me.id and now >= self._answer_until_ms:
                self._answered.add(missile.id)
                self._answer, self._answer_until_ms = self.rng.choice(_ANSWERS), now + _ANSWER_MS
                self._dodge = missile.velocity.flat().unit().left() * self.rng.choice((-1, 1))
        if now < self._answer_until_ms and self._answer != "ignore":
            intent.reason += f"; {self._answer} at a missile"
            if self._answer == "jump":
                intent.jump = True
            else:
                intent.move = self._dodge


def _has_arrived(world: World, place: Vec3) -> bool:
    """Failing to get there also ends a trip."""
    return world.trip is not None and world.trip.goal == place and world.trip.status is not TripStatus.MOVING
