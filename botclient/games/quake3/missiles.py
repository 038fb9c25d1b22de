"""Missiles: those in view, and where those that left it must have got to."""

import itertools
import math
from collections.abc import Sequence

from botclient.games import knowledge
from botclient.games.quake3.digest import Entity
from botclient.games.quake3.senses import Senses
from botclient.games.quake3.shots import ShotTracker
from botclient.games.quake3.tables import WEAPON_NAMES
from botclient.world.state import World
from botclient.world.things import Projectile
from botclient.world.vector import ZERO

_SAME_MISSILE = 512.0  # one that comes back into view further than this from where we expect it is another


class MissileWatcher:
    """Keeps `world.projectiles_by_id` current for one map.

    The ids are our own, as an entity's number tells how many others there are.
    """

    def __init__(self, world: World, senses: Senses, shots: ShotTracker, names_owners: bool) -> None:
        self._world = world
        self._senses = senses
        self._shots = shots
        self._names_owners = names_owners
        self._ids = itertools.count()
        self._by_entity: dict[int, Projectile] = {}
        world.projectiles_by_id = {}

    def see(self, missiles: Sequence[Entity], elapsed_ms: int) -> None:
        """Take the missiles of a snapshot."""
        senses = self._senses
        if missiles and not senses.omniscient:
            missiles = list(itertools.compress(missiles, senses.in_sight([each.position for each in missiles])))
        earlier, self._by_entity = self._by_entity, {}
        for entity in missiles:
            if entity.weapon in WEAPON_NAMES:
                self._by_entity[entity.number] = self._see_missile(entity, earlier.pop(entity.number, None))
        for number, projectile in earlier.items():
            if self._carry_on(projectile, elapsed_ms) and not senses.sees(projectile.position):
                self._by_entity[number] = projectile
        self._world.projectiles_by_id = {projectile.id: projectile for projectile in self._by_entity.values()}

    def _see_missile(self, entity: Entity, known: Projectile | None) -> Projectile:
        weapon = WEAPON_NAMES[entity.weapon]
        if known and known.weapon == weapon and math.dist(known.position, entity.position) < _SAME_MISSILE:
            known.position, known.velocity = entity.position, entity.velocity
            return known
        projectile = Projectile(next(self._ids), weapon, entity.position, entity.velocity)
        projectile.owner, projectile.noticed_ms = self._owner_of(entity, projectile), self._world.time_ms
        return projectile

    def _owner_of(self, entity: Entity, projectile: Projectile) -> int | None:
        world = self._world
        if self._shots.owns(entity.number) or (self._names_owners and entity.other == world.me.id):
            return world.me.id
        if self._names_owners and self._senses.omniscient:
            return entity.other
        return knowledge.shooter_of(world, projectile)

    def _carry_on(self, projectile: Projectile, elapsed_ms: int) -> bool:
        """Move an unseen missile along its course, and tell whether it is still about. A lobbed one comes to rest."""
        world = self._world
        weapon = world.weapons.get(projectile.weapon)
        if weapon is None or world.time_ms - projectile.noticed_ms >= weapon.fuse_ms:
            return False
        if projectile.velocity == ZERO:
            return True
        seconds = elapsed_ms / 1000
        fall = weapon.gravity * seconds
        goal = projectile.position + projectile.velocity.raised(-fall / 2) * seconds
        path = world.terrain.trace(projectile.position, goal)
        has_landed = path.fraction < 1
        projectile.position = path.end
        projectile.velocity = ZERO if has_landed else projectile.velocity.raised(-fall)
        return bool(weapon.gravity) or not has_landed
