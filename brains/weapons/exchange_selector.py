"""Weapon selection by the whole exchange: the damage that a weapon deals, over the damage taken meanwhile."""

import math
from bisect import bisect
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from botclient import STEP_MS, Character, DamageTaken, Display, Memory, Player, ShotResolved, Weapon, World
from brains.combat.marksman import Marksman
from brains.parts import Aiming, WeaponSelector
from brains.tallies import Floats, OpponentTallies, Tallies
from brains.weapons.hit_model import MISS_LIMITS, damage_rates, hand_error_rad, tried_flight_ms, usual_misses
from brains.weapons.settings import ExchangeSettings

_STEP_S = STEP_MS / 1000
_USUAL_TASTES = Character()
_MISS_CLASSES = [*(f"under {limit}" for limit in MISS_LIMITS), "further"]
_ONE_MISS_OF_CLASS = np.eye(len(_MISS_CLASSES)) * _STEP_S
_MISSES_PRIOR_S = 2.0
_MISSES_KEPT_S = 30.0
_USUAL_SHARE_OF_MODEL = 0.5  # much of the time with an enemy in view goes to turning to it
_TAKEN_PRIOR_FACTOR = 8  # the damage that we take depends less on our weapon than the damage that we deal


class _Exchange(NamedTuple):
    """Points of damage while a weapon was held with an enemy in view: really, and by the hit model."""

    dealt: float = 0.0
    expected_dealt: float = 0.0
    taken: float = 0.0
    expected_taken: float = 0.0


class ExchangeSelector(WeaponSelector):
    """Rates a weapon by how often it would hit this opponent from here, corrected by how its real fights have gone."""

    settings: ExchangeSettings
    """Its own."""

    def __init__(self, settings: ExchangeSettings, character: Character, memory: Memory, marksman: Marksman) -> None:
        self.settings = settings
        self.character = character
        self._marksman = marksman
        self._error_rad = hand_error_rad(character)
        self._usual_misses = usual_misses(character.reaction_ms)
        self._misses = OpponentTallies(
            memory,
            f"weapons.misses/{character.name}",
            _MISS_CLASSES,
            learn=settings.learn,
            kept_s=_MISSES_KEPT_S,
            pooled_s=_MISSES_PRIOR_S,
            explain=_explain_misses,
        )
        self._exchanges = OpponentTallies(
            memory,
            f"weapons.exchange/{character.name}",
            _Exchange._fields,
            learn=settings.learn,
            kept_s=settings.kept_s,
            pooled_s=settings.pooled_s,
            explain=self._explain_exchanges,
        )
        self.setup()

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        """Return for each weapon the points a second that it may well deal, lowered if it gets us hurt."""
        opponent = aiming.enemy.id if aiming.enemy else None
        exchanges = self._exchanges.of(world, opponent)
        corrections = self._corrections(exchanges, weapons)
        fought_s = sum(tally.seconds for tally in exchanges.values())
        taste_power = self.settings.taste_s / (self.settings.taste_s + fought_s)
        ratings = {}
        for name in weapons:
            weapon = world.weapons[name]
            rate = self._expected_rate(world, opponent, weapon, aiming.distance)
            ratings[name] = rate * corrections[name] * self._taste(weapon) ** taste_power
        return ratings

    def observe(self, world: World) -> None:
        """Learn from the imagined shots, from the real ones, and from the damage that we take."""
        if not self.settings.learn:
            return
        for miss in self._marksman.misses:
            totals = _ONE_MISS_OF_CLASS[bisect(MISS_LIMITS, miss.distance)]
            self._misses.add(world, miss.enemy, _flight_name(miss.flight_ms), totals, _STEP_S)
        for shot in world.events_of(ShotResolved):
            if shot.situation.target is not None and shot.situation.target_visible:
                dealt = shot.damage / world.weapons[shot.weapon].damage_factor(world.me.powerups)
                result = _Exchange(dealt=dealt, taken=shot.self_damage)
                self._exchanges.add(world, shot.situation.target, shot.weapon, result, 0.0)
        if world.me.alive and (enemy := world.enemies.visible().nearest()):
            self._note_exposure(world, enemy)
        self._misses.save_if_due(world)
        self._exchanges.save_if_due(world)

    def show(self, world: World, display: Display) -> None:
        """Plot how each weapon has done against each opponent."""
        for name, exchanges in self._exchanges.met(world).items():
            corrections = self._corrections(exchanges, sorted(exchanges))
            display.series("Each weapon's worth, as a multiple of the hit model's", corrections, panel=name)

    def finish(self) -> None:
        """Store what was learned."""
        self._misses.save()
        self._exchanges.save()

    def _note_exposure(self, world: World, enemy: Player) -> None:
        ours, theirs = world.weapons.get(world.me.weapon), world.weapons.get(enemy.weapon)
        if ours is None:
            return
        distance = world.me.position.distance_to(enemy.position)
        their_rate = 0.0
        if theirs:  # as if it aimed as we do
            misses = self._usual_misses[tried_flight_ms(theirs, distance)]
            their_rate = self._rate_with(misses, theirs, distance) * theirs.damage_factor(enemy.powerups)
        step = _Exchange(
            expected_dealt=self._expected_rate(world, enemy.id, ours, distance) * _STEP_S,
            taken=sum(each.amount for each in world.events_of(DamageTaken) if each.attacker == enemy.id),
            expected_taken=their_rate * _STEP_S,
        )
        self._exchanges.add(world, enemy.id, ours.name, step, _STEP_S)

    def _expected_rate(self, world: World, opponent: int | None, weapon: Weapon, distance: float) -> float:
        flight_ms = tried_flight_ms(weapon, distance)
        tally = self._misses.tally(self._misses.of(world, opponent), _flight_name(flight_ms))
        return self._rate_with(tally.mean(self._usual_misses[flight_ms], _MISSES_PRIOR_S), weapon, distance)

    def _rate_with(self, misses: Floats, weapon: Weapon, distance: float) -> float:
        return _USUAL_SHARE_OF_MODEL * float(misses @ damage_rates(weapon, distance, self._error_rad))

    def _corrections(self, exchanges: Tallies, weapons: Collection[str]) -> dict[str, float]:
        """Return factors on the hit model. Each starts from that of all weapons, with a bonus for the doubt."""
        known = {name: _Exchange(*tally.totals.tolist()) for name, tally in exchanges.items()}
        overall = _Exchange(*map(sum, zip(*known.values(), strict=True)))
        dealt_prior = self.settings.prior_damage
        taken_prior = dealt_prior * _TAKEN_PRIOR_FACTOR
        usual_skill = (overall.dealt + taken_prior) / (overall.expected_dealt + taken_prior)
        usual_danger = (overall.taken + taken_prior) / (overall.expected_taken + taken_prior)
        corrections = {}
        for name in weapons:
            own = known.get(name, _Exchange())
            skill = (own.dealt + usual_skill * dealt_prior) / (own.expected_dealt + dealt_prior)
            danger = (own.taken / usual_danger + taken_prior) / (own.expected_taken + taken_prior)
            doubt = math.sqrt(dealt_prior / (own.expected_dealt + dealt_prior))
            corrections[name] = skill / danger * (1 + self.settings.optimism * doubt)
        return corrections

    def _taste(self, weapon: Weapon) -> float:
        usual = _USUAL_TASTES.preference_for(weapon.role)
        return self.character.preference_for(weapon.role) / usual if usual else 1.0

    def _explain_exchanges(self, exchanges: Tallies) -> list[str]:
        lines = []
        for name, correction in self._corrections(exchanges, sorted(exchanges)).items():
            own = _Exchange(*exchanges[name].totals.tolist())
            lines.append(
                f"{name}: dealt {own.dealt:.0f} of an expected {own.expected_dealt:.0f}, and took {own.taken:.0f} of "
                f"{own.expected_taken:.0f}, in {exchanges[name].seconds:.0f} s; rated {correction:.2f} times the model"
            )
        return lines


def _flight_name(flight_ms: int) -> str:
    return f"a flight of {flight_ms} ms"


def _explain_misses(misses: Tallies) -> list[str]:
    lines = []
    for flight, tally in sorted(misses.items()):
        if tally.seconds:
            shares = zip(_MISS_CLASSES, (tally.totals / tally.seconds).tolist(), strict=True)
            lines.append(f"{flight} misses by: {', '.join(f'{name} {share:.0%}' for name, share in shares)}")
    return lines
