"""Shot tracking. A beep tells that we hit; this works out, from what is in view, which shot did and how hard."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from botclient.games import knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import Entity
from botclient.games.quake3.myself import OwnNews
from botclient.games.quake3.tables import (
    ARMOR_SHARE,
    FULL_HEALTH,
    MUZZLE_AHEAD,
    QUAD_FACTOR,
    SELF_DAMAGE_SHARE,
    WEAPON_NAMES,
    box_distance,
)
from botclient.world.events import HitMade, Kill, ShotFired, ShotResolved, Situation
from botclient.world.state import World
from botclient.world.things import Player
from botclient.world.vector import Vec3
from botclient.world.weapon import Weapon

MAX_SHOTS_IN_FLIGHT = 256
_GRACE_MS = 100  # how long past its expected impact an unseen missile may still claim a hit
_HEAD_START_MS = 50  # the game moves a new missile on by this at once
_SLOWEST_PELLET_SHARE, _FASTEST_PELLET_FACTOR = 1 / 3, 2  # nails fly at speeds of their own
_SPREAD_ALLOWANCE = 1.5
_OFF_THE_LINE = 48.0  # how far from a shot's line its explosion may be; the muzzle and the impact are both rounded
_BODY_HALF_WIDTH, _BODY_HALF_HEIGHT = 19.0, 28.0  # a player's box, whose width is a mean over the ways to face it
_BODY_CENTRE_Z = 4.0
_UNSEEN_PELLET_SHARE = 0.25


@dataclass(slots=True, eq=False)
class _Shot:
    number: int
    weapon: Weapon
    situation: Situation
    fired_ms: int
    strength: float  # quad damage and handicap
    origin: Vec3
    direction: Vec3
    target_place: Vec3 | None  # where an instant shot finds its target; None if none was in view
    due_ms: float = 0.0
    entities: set[int] = field(default_factory=set)  # its missiles in flight
    missiles_seen: int = 0
    impacts: int = 0
    damage: float = 0.0
    self_damage: float = 0.0
    victim: int | None = None


def _overlap(miss: float, half_size: float, scatter: float) -> float:
    """Return the share of pellets, strewn evenly up to `scatter` each way, on a body that is `miss` off the aim."""
    covered = min(scatter, miss + half_size) - max(-scatter, miss - half_size)
    return max(0.0, covered) / (2 * scatter)


def _share_on_target(shot: _Shot, target_place: Vec3) -> float:
    """Return the share of an instant shot's pellets that its aim should put on a player."""
    offset = target_place.raised(_BODY_CENTRE_Z) - shot.origin
    depth = offset.dot(shot.direction)
    if not 0 < depth < shot.weapon.reach + _BODY_HALF_WIDTH:
        return 0.0
    miss = offset - shot.direction * depth
    scatter = max(1.0, depth * math.tan(math.radians(shot.weapon.spread_deg)))
    return _overlap(miss.flat().length, _BODY_HALF_WIDTH, scatter) * _overlap(miss.z, _BODY_HALF_HEIGHT, scatter)


class ShotTracker:
    """Follows our shots on one map, from `ShotFired` to `ShotResolved`.

    With `counts_hits`, each hit is told. Without, one beep stands for all the hits of a frame.
    """

    def __init__(self, world: World, names_owners: bool, counts_hits: bool) -> None:
        self._world = world
        self._names_owners = names_owners
        self._counts_hits = counts_hits
        self._numbers = itertools.count()
        self._open: list[_Shot] = []
        self._weapon_in_hand = ""
        self._hits_left = self._hits_credited = 0
        self._last_hit: tuple[int | None, float] = None, 0.0

    def owns(self, entity_number: int) -> bool:
        return any(entity_number in shot.entities for shot in self._open)

    def fired(self, count: int) -> None:
        """Open shots. Call this on every snapshot, while the other players are still as the brain saw them."""
        world, me = self._world, self._world.me
        self._weapon_in_hand = me.weapon or self._weapon_in_hand  # the hand is empty if we died in this frame
        if not count or not (weapon := world.weapons.get(self._weapon_in_hand)):
            return
        situation = knowledge.shot_situation(world, weapon.name)
        handicap = min(me.max_health, FULL_HEALTH) / FULL_HEALTH
        strength = handicap * (QUAD_FACTOR if "quad" in me.powerups else 1)
        target_place = self._target_place(situation) if weapon.is_hitscan else None
        for _ in range(min(count, MAX_SHOTS_IN_FLIGHT - len(self._open))):
            shot = _Shot(
                next(self._numbers),
                weapon,
                situation,
                fired_ms=world.time_ms,
                strength=strength,
                origin=me.eye,
                direction=me.facing,
                target_place=target_place,
            )
            shot.due_ms = world.time_ms + self._flight_ms(shot)
            self._open.append(shot)
            world.events.append(ShotFired(world.time_ms, shot.number, weapon.name, situation))

    def resolve(
        self, news: OwnNews, missiles: Sequence[Entity], impacts: Sequence[Entity], kills: Sequence[Kill]
    ) -> None:
        """Share this snapshot's hits among the open shots. Call it once the other players have been seen."""
        if not self._open and not news.hits:
            return
        now = self._world.time_ms
        self._hits_left, self._hits_credited, self._last_hit = news.hits, 0, (None, 0.0)
        for missile in missiles:
            self._follow(missile)
        burst = []
        for impact in impacts:
            if impact.type == game.ET_GENERAL and (shot := self._shot_behind(impact)):
                self._explode(shot, impact, self._targets(kills), news)
                burst.append(shot)
        for shot in self._open:
            if shot.weapon.is_hitscan and news.hits:
                self._strike(shot, impacts, kills)
            if shot.weapon.is_hitscan:
                shot.impacts = shot.weapon.pellets
        for shot in burst:
            self._credit_unseen(shot, kills)
        for shot in self._open:
            if self._hits_left and shot.impacts < shot.weapon.pellets and abs(now - shot.due_ms) <= _GRACE_MS:
                shot.impacts += 1
                self._credit_unseen(shot, kills)
        if news.hits:
            self._report_hits(news)
        self._close(kills)

    def _target_place(self, situation: Situation) -> Vec3 | None:
        if situation.target is None or not situation.target_visible:
            return None
        target = self._world.players_by_id[situation.target]
        return target.position + target.velocity * (self._world.latency.hitscan_ms / 1000)

    def _targets(self, kills: Sequence[Kill]) -> dict[int, Vec3]:
        """Return the enemies that we could see a burst hurt: those in view, and those who just died."""
        world = self._world
        places = {enemy.id: enemy.position for enemy in world.enemies.visible()}
        for kill in kills:
            victim = world.players_by_id.get(kill.victim)
            if victim and kill.position and world.is_enemy(victim):
                places[kill.victim] = kill.position
        return places

    def _flight_ms(self, shot: _Shot) -> float:
        weapon = shot.weapon
        if weapon.is_hitscan:
            return 0.0
        if weapon.gravity:
            return weapon.fuse_ms
        wall = self._world.terrain.trace(shot.origin, shot.origin + shot.direction * weapon.reach)
        slowest = weapon.speed * _SLOWEST_PELLET_SHARE if weapon.pellets > 1 else weapon.speed
        distance = wall.fraction * weapon.reach - MUZZLE_AHEAD
        return max(0.0, distance / slowest * 1000 - _HEAD_START_MS)

    def _follow(self, missile: Entity) -> None:
        """Tie a missile to the shot that launched it, and keep that shot open while it flies."""
        now = self._world.time_ms
        if self._names_owners and missile.other != self._world.me.id:
            return
        shot = next((shot for shot in self._open if missile.number in shot.entities), None)
        if shot is None and (shot := self._launcher_of(missile)):
            shot.entities.add(missile.number)
            shot.missiles_seen += 1
        if shot:
            shot.due_ms = min(max(shot.due_ms, now), shot.fired_ms + shot.weapon.fuse_ms)

    def _launcher_of(self, entity: Entity) -> _Shot | None:
        """Return the latest shot that still lacks a missile, and whose line passes through this entity."""
        for shot in reversed(self._open):
            weapon = shot.weapon
            if weapon.name != WEAPON_NAMES.get(entity.weapon) or shot.missiles_seen >= weapon.pellets:
                continue
            offset = entity.position - shot.origin
            along = offset.dot(shot.direction)
            fastest = weapon.speed * _FASTEST_PELLET_FACTOR if weapon.pellets > 1 else weapon.speed
            furthest = fastest * (self._world.time_ms - shot.fired_ms + _HEAD_START_MS + _GRACE_MS) / 1000
            slack = _OFF_THE_LINE + along * (weapon.lift + math.radians(weapon.spread_deg) * _SPREAD_ALLOWANCE)
            if -_OFF_THE_LINE < along < furthest and (offset - shot.direction * along).length < slack:
                return shot
        return None

    def _shot_behind(self, explosion: Entity) -> _Shot | None:
        for shot in self._open:
            if explosion.number in shot.entities:
                shot.entities.remove(explosion.number)
                return shot
        if launcher := self._launcher_of(explosion):  # it burst before any snapshot showed it
            launcher.missiles_seen += 1
        return launcher

    def _explode(self, shot: _Shot, explosion: Entity, targets: Mapping[int, Vec3], news: OwnNews) -> None:
        weapon, centre = shot.weapon, explosion.position
        shot.impacts += 1
        struck = explosion.other if explosion.event == game.EV_MISSILE_HIT else None
        if struck in targets:
            self._credit(shot, struck, weapon.damage)
        if not weapon.splash_radius:
            return
        for number, position in sorted(targets.items(), key=lambda target: math.dist(target[1], centre)):
            falloff = 1 - box_distance(centre, position) / weapon.splash_radius
            if number != struck and falloff > 0:
                self._credit(shot, number, max(1.0, weapon.splash_damage * falloff))
        falloff = 1 - box_distance(centre, self._world.me.position) / weapon.splash_radius
        expected = weapon.splash_damage * falloff * shot.strength * SELF_DAMAGE_SHARE
        shot.self_damage += max(0.0, min(news.damage_taken, expected))

    def _strike(self, shot: _Shot, impacts: Sequence[Entity], kills: Sequence[Kill]) -> None:
        """Credit an instant shot in a frame with a beep."""
        world, pellets = self._world, shot.weapon.pellets
        if shot.target_place is None:
            victim, share = self._unseen_victim(kills), None
        else:
            victim, share = shot.situation.target, _share_on_target(shot, shot.target_place)
        for impact in impacts:
            if impact.event == game.EV_BULLET_HIT_FLESH and impact.other == world.me.id:
                bleeding = world.players_by_id.get(impact.parm)
                if bleeding and bleeding.visible:
                    victim, share = bleeding.id, 1.0
        if self._counts_hits:
            hits = min(self._hits_left, pellets)
        elif self._hits_left:
            hits = max(1, round(pellets * (_UNSEEN_PELLET_SHARE if share is None else share)))
        else:  # another shot explains the beep, so only a good aim counts
            hits = round(pellets * (share or 0.0))
        for _ in range(hits):
            self._credit(shot, victim, shot.weapon.damage)

    def _credit_unseen(self, shot: _Shot, kills: Sequence[Kill]) -> None:
        """Put a beep that nothing in view explains down to a missile, and guess its damage."""
        if self._hits_left:
            self._credit(shot, self._unseen_victim(kills), shot.weapon.splash_damage / 2 or shot.weapon.damage)

    def _unseen_victim(self, kills: Sequence[Kill]) -> int | None:
        """Return whom a hit must have hurt: one that we have just killed, or the only enemy alive."""
        world = self._world
        suspects = [kill.victim for kill in kills if kill.is_by(world.me)]
        suspects = suspects or [enemy.id for enemy in world.enemies if enemy.alive]
        return suspects[0] if len(suspects) == 1 else None

    def _credit(self, shot: _Shot, victim_id: int | None, damage: float) -> None:
        """Give a shot a hit, if what we were told of this frame allows one more."""
        shares_the_beep = self._hits_credited > 0 and not self._counts_hits
        if not self._hits_left and not shares_the_beep:
            return
        self._hits_left = max(0, self._hits_left - 1)
        self._hits_credited += 1
        damage *= shot.strength
        shot.damage += damage
        if shot.victim is None:
            shot.victim = victim_id
        self._last_hit = victim_id, damage
        if victim := self._living(victim_id):
            knowledge.note_damage(victim, damage, ARMOR_SHARE)

    def _living(self, player_id: int | None) -> Player | None:
        player = None if player_id is None else self._world.players_by_id.get(player_id)
        return player if player and player.alive else None

    def _report_hits(self, news: OwnNews) -> None:
        victim_id, damage = self._last_hit
        self._world.events.append(HitMade(self._world.time_ms, max(news.hits, self._hits_credited), victim_id))
        victim = self._living(victim_id)
        if victim and news.victim_health:
            victim.health, victim.armor = news.victim_health, news.victim_armor
            knowledge.note_damage(victim, damage, ARMOR_SHARE)

    def _close(self, kills: Sequence[Kill]) -> None:
        world = self._world
        unclaimed = [kill.weapon for kill in kills if kill.is_by(world.me)]
        still_open = []
        for shot in self._open:
            if shot.impacts < shot.weapon.pellets and world.time_ms <= shot.due_ms + _GRACE_MS:
                still_open.append(shot)
                continue
            name = shot.weapon.name
            killed = shot.damage > 0 and name in unclaimed
            if killed:
                unclaimed.remove(name)
            world.events.append(
                ShotResolved(
                    world.time_ms,
                    shot.number,
                    name,
                    shot.situation,
                    fired_ms=shot.fired_ms,
                    damage=round(shot.damage, 1),
                    self_damage=round(shot.self_damage, 1),
                    victim=shot.victim,
                    killed=killed,
                )
            )
        self._open = still_open
