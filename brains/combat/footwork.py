"""Learning which rhythm of sidesteps each opponent finds hardest to hit."""

import math
import random
from typing import NamedTuple

from botclient import STEP_MS, Character, DamageTaken, Display, Memory, Player, Vec3, Weapon, World
from brains.combat.settings import FootworkSettings, RhythmName
from brains.game_time import is_recent
from brains.parts import Part
from brains.tallies import OpponentTallies, Tallies


class Rhythm(NamedTuple):
    """How often a bot changes the side that it steps to."""

    shortest_ms: int
    """The least time to one side."""
    longest_ms: int
    """The most."""
    is_strict: bool
    """If false, the side is drawn at random and only breaks ties, so that the bot mostly runs on."""


RHYTHMS: dict[RhythmName, Rhythm] = {
    "run": Rhythm(400, 1200, is_strict=False),
    "weave": Rhythm(250, 500, is_strict=True),
    "jink": Rhythm(150, 350, is_strict=True),
}
"""By name."""

_STEP_S = STEP_MS / 1000
_BOUT_MS = 2000  # a rhythm is kept this long, so that the damage can be put down to it
_FACING_COSINE = 0.85
_USUAL_HIT_SHARE = 0.3
_UNUSUAL_RHYTHM_FACTOR = 1.25  # on the damage that is expected before there is evidence
_NOISE = 0.5  # of one second's damage, as a share of the usual


class Footwork(Part):
    """Steps from side to side, in the rhythm in which this opponent's kind of weapon has hurt us least."""

    settings: FootworkSettings
    """Its own."""
    rhythm: Rhythm
    """The one in force."""

    def __init__(self, settings: FootworkSettings, character: Character, rng: random.Random, memory: Memory) -> None:
        self.settings = settings
        self.rng = rng
        self.rhythm = RHYTHMS[settings.rhythm]
        self._rhythm_name = settings.rhythm
        self._enemy: Player | None = None
        self._chosen_ms = 0
        self._side = 1.0
        self._side_until_ms = 0
        self._hurt = OpponentTallies(
            memory,
            f"footwork/{character.name}",
            ["share of its weapon's full damage"],
            learn=settings.learn,
            kept_s=settings.kept_s,
            pooled_s=settings.prior_s,
            explain=self._explain,
        )

    def observe(self, world: World) -> None:
        """Put the damage from the enemy that we face down to the rhythm."""
        self._hurt.save_if_due(world)
        enemy = self._enemy
        if enemy is None or not is_recent(world, self._chosen_ms, _BOUT_MS):
            return
        weapon = world.weapons.get(enemy.weapon)
        if weapon and weapon.damage_per_second and _threatens_us(world, enemy, weapon):
            damage = sum(each.amount for each in world.events_of(DamageTaken) if each.attacker == enemy.id)
            full_fire_s = damage / (weapon.damage_per_second * weapon.damage_factor(enemy.powerups))
            self._hurt.add(world, enemy.id, _situation(_kind(weapon), self._rhythm_name), full_fire_s, _STEP_S)

    def side(self, world: World, enemy: Player) -> float:
        """Return the side to step to now: 1 for left, -1 for right."""
        if enemy is not self._enemy or not is_recent(world, self._chosen_ms, _BOUT_MS):
            self._choose_rhythm(world, enemy)
        rhythm = self.rhythm
        is_in_force = 0 < self._side_until_ms - world.time_ms <= rhythm.longest_ms
        if not is_in_force:
            self._side = -self._side if rhythm.is_strict else self.rng.choice((-1.0, 1.0))
            self._side_until_ms = world.time_ms + self.rng.randint(rhythm.shortest_ms, rhythm.longest_ms)
        return self._side

    def show(self, world: World, display: Display) -> None:
        """Plot how often each opponent hits us in each rhythm."""
        for name, tallies in self._hurt.met(world).items():
            shares = {str(rhythm): share for rhythm, share in self._hit_shares(tallies, "instant").items()}
            display.series("Share of instant fire that hits us in each rhythm", shares, panel=name)

    def finish(self) -> None:
        """Store what was learned."""
        self._hurt.save()

    def _choose_rhythm(self, world: World, enemy: Player) -> None:
        """Take the rhythm that could well be the safest, so that one with little evidence gets its turn."""
        self._enemy, self._chosen_ms = enemy, world.time_ms
        weapon = world.weapons.get(enemy.weapon)
        tallies, kind = self._hurt.of(world, enemy.id), _kind(weapon) if weapon else "instant"
        hopes = {}
        for name, share in self._hit_shares(tallies, kind).items():
            evidence_s = self._hurt.tally(tallies, _situation(kind, name)).seconds + self.settings.prior_s
            hopes[name] = share * math.exp(-_NOISE / math.sqrt(evidence_s))
        self._rhythm_name = min(hopes, key=hopes.__getitem__)
        self.rhythm = RHYTHMS[self._rhythm_name]

    def _hit_shares(self, tallies: Tallies, kind: str) -> dict[RhythmName, float]:
        """Each rhythm's prior is scaled by how well this opponent hits in all of them."""
        prior_s = self.settings.prior_s
        by_rhythm = {name: self._hurt.tally(tallies, _situation(kind, name)) for name in RHYTHMS}
        total = sum(tally.totals.item() for tally in by_rhythm.values()) + _USUAL_HIT_SHARE * prior_s
        level = total / (sum(tally.seconds for tally in by_rhythm.values()) + prior_s)
        shares = {}
        for name, tally in by_rhythm.items():
            prior = level if name == self.settings.rhythm else level * _UNUSUAL_RHYTHM_FACTOR
            shares[name] = tally.mean(prior, prior_s).item()
        return shares

    def _explain(self, tallies: Tallies) -> list[str]:
        return [
            f"{situation}: it hits {tally.totals.item() / tally.seconds:.0%} ({tally.seconds:.0f} s seen)"
            for situation, tally in sorted(tallies.items())
            if tally.seconds
        ]


def _threatens_us(world: World, enemy: Player, weapon: Weapon) -> bool:
    offset = (world.me.position - enemy.position).flat()
    is_facing = Vec3.from_angles(enemy.yaw_deg).dot(offset.unit()) > _FACING_COSINE
    return world.me.alive and enemy.visible and is_facing and offset.length <= weapon.reach


def _kind(weapon: Weapon) -> str:
    return "instant" if weapon.is_hitscan else "missile"


def _situation(kind: str, rhythm: RhythmName) -> str:
    return f"{kind} fire while we {rhythm}"
