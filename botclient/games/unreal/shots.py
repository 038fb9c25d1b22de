"""Shot tracking. Ammunition tells that we fired, and HIT that we hurt someone; this ties the two together."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

from botclient.games import knowledge
from botclient.world.events import HitMade, Kill, ShotFired, ShotResolved, Situation
from botclient.world.state import World
from botclient.world.weapon import Weapon

MAX_SHOTS_IN_FLIGHT = 256
"""Further shots are not followed."""
MAX_HITS_WAITING = 256
"""Further hits of one batch are credited to no shot."""

_INSTANT_GRACE_MS = 100
_MISSILE_GRACE_MS = 700  # past the time to its target, in which a missile may still find a wall to burst on
_AFTERMATH_MS = 100  # a missile's further victims, its other chunks and the kill follow its first hit within this
_ARMOR_SHARE = 0.5
_USUAL_SPLASH_SHARE = 0.7  # of a direct hit's damage


class _Hit(NamedTuple):
    weapon: str | None
    victim: int | None
    self_damage: int


@dataclass(slots=True, eq=False)
class _Shot:
    number: int
    weapon: Weapon
    situation: Situation
    fired_ms: int
    arrives_ms: float
    closes_ms: float
    hits: int = 0
    damage: float = 0.0
    self_damage: float = 0.0
    victim: int | None = None
    killed: bool = False

    def resolved(self, time_ms: int) -> ShotResolved:
        return ShotResolved(
            time_ms,
            self.number,
            self.weapon.name,
            self.situation,
            fired_ms=self.fired_ms,
            damage=self.damage,
            self_damage=self.self_damage,
            victim=self.victim,
            killed=self.killed,
        )


class ShotTracker:
    """Credits our hits and kills to our shots. Hits arrive before the batch that shows the shot, so they wait."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._numbers = itertools.count()
        self._open: list[_Shot] = []
        self._hits: list[_Hit] = []
        self._killed: set[int] = set()
        self._situation = Situation(0, 0)
        self._ready_ms = 0

    def hit(self, weapon: str | None, victim: int | None, damage: int) -> None:
        """Take a hit of ours. `victim` is None if it is out of view. Only `damage` to ourselves is shown to us."""
        is_own = victim == self._world.me.id
        hit = _Hit(weapon, victim, damage if is_own else 0)
        is_unseen_again = victim is None and hit in self._hits  # nothing tells how many there were
        if len(self._hits) < MAX_HITS_WAITING and not is_unseen_again:
            self._hits.append(hit)

    def kill(self, kill: Kill) -> None:
        """Take a death, which counts if we caused it."""
        if kill.is_by(self._world.me):
            self._killed.add(kill.victim)

    def fired(self, count: int, is_alternate: bool) -> None:
        """Open so many shots of the weapon in hand."""
        world, weapon = self._world, self._world.weapons.get(self._world.me.weapon)
        if weapon is None:
            return
        if is_alternate and weapon.alternate:
            weapon = weapon.alternate
        now = world.time_ms
        if weapon.is_hitscan:
            flight_ms, grace_ms = 0.0, _INSTANT_GRACE_MS
        else:
            flight_ms, grace_ms = self._situation.distance / weapon.speed * 1000, _MISSILE_GRACE_MS
        arrives_ms = now + flight_ms
        closes_ms = arrives_ms + grace_ms
        for _ in range(min(count, MAX_SHOTS_IN_FLIGHT - len(self._open))):
            shot = _Shot(next(self._numbers), weapon, self._situation, now, arrives_ms, closes_ms)
            self._open.append(shot)
            self._ready_ms = now + weapon.refire_ms
            world.events.append(ShotFired(now, shot.number, weapon.name, shot.situation))

    def died(self) -> None:
        """No batch will show a shot of our last moment, but its hit gives it away."""
        weapon = self._world.me.weapon
        if any(hit.weapon == weapon for hit in self._hits) and all(shot.weapon.name != weapon for shot in self._open):
            self.fired(1, is_alternate=False)
        self.settle()

    def settle(self) -> None:
        """Credit the waiting hits, and resolve the shots that are over. Call it at the end of each batch."""
        world = self._world
        self._hits = [hit._replace(victim=self._unseen_victim()) if hit.victim is None else hit for hit in self._hits]
        for hit in self._hits:
            self._credit(hit)
        if on_others := [hit for hit in self._hits if hit.victim != world.me.id]:
            world.events.append(HitMade(world.time_ms, len(on_others), on_others[-1].victim))
        for shot in reversed(self._open):
            if shot.victim in self._killed:
                self._killed.remove(shot.victim)
                shot.killed = True
        self._hits, self._killed = [], set()
        for shot in [shot for shot in self._open if shot.closes_ms <= world.time_ms]:
            self._open.remove(shot)
            world.events.append(shot.resolved(world.time_ms))
        world.me.weapon_ready_in_ms = max(0, self._ready_ms - world.time_ms)
        self._situation = knowledge.shot_situation(world, world.me.weapon)  # for the shots that the brain fires next

    def _unseen_victim(self) -> int | None:
        """Return whom a hit must have hurt: one that we have just killed, or the only enemy alive."""
        suspects = list(self._killed) or [enemy.id for enemy in self._world.enemies if enemy.alive]
        return suspects[0] if len(suspects) == 1 else None

    def _credit(self, hit: _Hit) -> None:
        now, is_own = self._world.time_ms, hit.victim == self._world.me.id

        def unlikeliness(shot: _Shot) -> tuple[bool, float]:
            is_spent = shot.hits >= shot.weapon.pellets and not shot.weapon.splash_radius
            return is_spent, abs(now - shot.arrives_ms)

        shot = min((shot for shot in self._open if shot.weapon.name == hit.weapon), key=unlikeliness, default=None)
        if shot is None:
            return
        if not shot.hits:
            shot.arrives_ms, shot.closes_ms = now, now + _AFTERMATH_MS
        shot.hits += 1
        if is_own:
            shot.self_damage += hit.self_damage
            return
        damage = self._likely_damage(shot.weapon)
        shot.damage += damage
        if shot.victim is None or hit.victim in self._killed:
            shot.victim = hit.victim
        victim = None if hit.victim is None else self._world.players_by_id.get(hit.victim)
        if victim and victim.alive:
            knowledge.note_damage(victim, damage, _ARMOR_SHARE)

    def _likely_damage(self, weapon: Weapon) -> float:
        damage = weapon.splash_damage * _USUAL_SPLASH_SHARE or weapon.damage
        return damage * weapon.damage_factor(self._world.me.powerups)
