"""Weapon selection by the whole exchange: the damage that a weapon deals, over the damage taken meanwhile."""

import math
from bisect import bisect
from collections.abc import Collection
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from botclient import STEP_MS, Character, Display, Memory, Player, ShotResolved, Weapon, World
from brains.attacks import damage_from
from brains.combat.hit_model import MISS_LIMITS, HitModel, tried_flight_ms
from brains.combat.marksman import Marksman
from brains.contacts import enemies_in_view
from brains.game_time import Every
from brains.parts import Aiming, WeaponSelector
from brains.tallies import SAVE_CHECK_MS, Floats, OpponentTallies, Tallies
from brains.weapons.settings import ExchangeSettings
from characteristics import WeaponTraits

_STEPS_PER_SAMPLE = 4  # of what changes slowly in a fight: distances, misses and the damage to expect
_SAMPLE_S = _STEPS_PER_SAMPLE * STEP_MS / 1000
_USUAL_TASTES = Character()
_MISS_CLASSES = [*(f"under {limit}" for limit in MISS_LIMITS), "further"]
_ONE_MISS_OF_CLASS = np.eye(len(_MISS_CLASSES)) * _SAMPLE_S
_MISSES_PRIOR_S = 2.0
_MISSES_KEPT_S = 30.0
_DISTANCES = (100, 250, 400, 600, 900, 1400)  # game units; a fight is counted at the nearest
_DISTANCE_LIMITS = [(near + far) / 2 for near, far in pairwise(_DISTANCES)]
_ONE_SAMPLE_AT = np.eye(len(_DISTANCES)) * _SAMPLE_S
_USUAL_DISTANCE_SHARES = np.array([0.1, 0.25, 0.3, 0.2, 0.1, 0.05])
_DISTANCES_PRIOR_S = 5.0
_DISTANCES_KEPT_S = 60.0
_IN_VIEW = "in view"
_TASTES_KEPT_MS = 15_000
_WORTH_EXPONENT = 0.5  # `item_worth` squares a preference
_RETRY_S = 10.0
_TELLING_SURPRISE = 1.5  # a weapon that is nearer to what was presumed is fetched as before
_MOST_TASTE_FACTOR = 1.5
_MOST_PREFERENCE = 1000.0  # that a character can have
_TAKEN_PRIOR_FACTOR = 5  # the damage that we take depends less on our weapon than the damage that we deal


class _Exchange(NamedTuple):
    """Points of damage while a weapon was held with an enemy in view: really, and by the hit model."""

    dealt: float = 0.0
    expected_dealt: float = 0.0
    taken: float = 0.0
    expected_taken: float = 0.0


_UNTRIED = _Exchange()


class _Overall(NamedTuple):
    """With all weapons: the damage dealt and taken, each over the hit model's, and the time."""

    skill: float
    danger: float
    fought_s: float


class ExchangeSelector(WeaponSelector):
    """Rates a weapon by how often it would hit this opponent from here, corrected by how its real fights have gone."""

    settings: ExchangeSettings
    """Its own."""

    def __init__(self, settings: ExchangeSettings, character: Character, memory: Memory, marksman: Marksman) -> None:
        self.settings = settings
        self.character = character
        self._marksman = marksman
        self._hit_model = HitModel(character)
        self._misses = OpponentTallies(
            memory,
            f"weapons.misses/{character.name}",
            _MISS_CLASSES,
            learn=settings.learn,
            kept_s=_MISSES_KEPT_S,
            pooled_s=_MISSES_PRIOR_S,
            explain=_explain_misses,
        )
        self._distances = OpponentTallies(
            memory,
            f"weapons.distances/{character.name}",
            [str(distance) for distance in _DISTANCES],
            learn=settings.learn,
            kept_s=_DISTANCES_KEPT_S,
            pooled_s=_DISTANCES_PRIOR_S,
            explain=_explain_distances,
        )
        self._exchanges = OpponentTallies(
            memory,
            f"weapons.exchange/{character.name}",
            _Exchange._fields,
            learn=settings.learn,
            kept_s=settings.kept_s,
            pooled_s=settings.pooled_s,
            explain=_explain_exchanges,
        )
        self._all_tallies = self._misses, self._distances, self._exchanges
        self._tastes, self._tasting = character, Every(_TASTES_KEPT_MS)
        self._saving = Every(SAVE_CHECK_MS)
        self._steps_in_view = 0
        self.setup()

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        """Return for each weapon the points a second that it may well deal, lowered if it gets us hurt."""
        opponent = aiming.enemy.id if aiming.enemy else None
        exchanges = self._exchanges.of(world, opponent)
        overall = self._overall(exchanges)
        flights_ms = {name: tried_flight_ms(world.weapons[name], aiming.distance) for name in weapons}
        misses = {flight_ms: self._usual_misses(world, opponent, flight_ms) for flight_ms in set(flights_ms.values())}
        ratings = {}
        for name in weapons:
            weapon = world.weapons[name]
            rate = self._expected_rate(weapon, aiming.distance, misses[flights_ms[name]])
            ratings[name] = rate * self._correction(exchanges, weapon, overall)
        return ratings

    def tastes(self, world: World, opponent: int | None) -> Character:
        """Return the character, with its preferences moved toward what each weapon does against this opponent."""
        if self.settings.learn and self._tasting.is_due(world):
            self._tastes = self._learned_tastes(world, opponent)
        return self._tastes

    def observe(self, world: World) -> None:
        """Learn from the imagined shots, from the real ones, and from the damage that we take."""
        if not self.settings.learn:
            return
        for shot in world.events_of(ShotResolved):
            if shot.situation.target is not None and shot.situation.target_visible:
                dealt = shot.damage / world.weapons[shot.weapon].damage_factor(world.me.powerups)
                result = _Exchange(dealt=dealt, taken=shot.self_damage)
                self._exchanges.add(world, shot.situation.target, shot.weapon, result, 0.0)
        if world.me.alive and (ours := world.weapons.get(world.me.weapon)) and (enemies := enemies_in_view(world)):
            if taken := damage_from(world, enemies[0]):
                self._exchanges.add(world, enemies[0].id, ours.name, _Exchange(taken=taken), 0.0)
            self._steps_in_view += 1
            if self._steps_in_view % _STEPS_PER_SAMPLE == 0:
                self._sample(world, enemies[0], ours)
        if self._saving.is_due(world):
            for tallies in self._all_tallies:
                tallies.save_if_due(world)

    def show(self, world: World, display: Display) -> None:
        """Plot how each weapon has done against each opponent."""
        for name, exchanges in self._exchanges.met(world).items():
            tried = [weapon for weapon in world.weapons.values() if weapon.name in exchanges]
            corrections = {weapon.name: self._correction(exchanges, weapon) for weapon in tried}
            display.series("Each weapon's worth, as a multiple of the hit model's", corrections, panel=name)

    def finish(self) -> None:
        """Store what was learned."""
        for tallies in self._all_tallies:
            tallies.save()

    def _learned_tastes(self, world: World, opponent: int | None) -> Character:
        """Scale each preference by what the weapon does at this opponent's distances, over what was presumed."""
        exchanges = self._exchanges.of(world, opponent)
        tally = self._distances.tally(self._distances.of(world, opponent), _IN_VIEW)
        shares = tally.mean(_USUAL_DISTANCE_SHARES, _DISTANCES_PRIOR_S)
        surprises = {}
        for weapon in world.weapons.values():
            rates = [self._hit_model.rate(weapon, distance) for distance in _DISTANCES]
            if presumed := self._correction({}, weapon) * float(_USUAL_DISTANCE_SHARES @ rates):
                surprises[weapon.role] = self._correction(exchanges, weapon) * float(shares @ rates) / presumed
        usual_surprise = median(surprises.values()) if surprises else 1.0
        traits = {}
        for role, surprise in surprises.items():
            if 1 / _TELLING_SURPRISE < surprise / usual_surprise < _TELLING_SURPRISE:
                continue
            factor = min((surprise / usual_surprise) ** _WORTH_EXPONENT, _MOST_TASTE_FACTOR)
            traits[role] = WeaponTraits(preference=min(self.character.preference_for(role) * factor, _MOST_PREFERENCE))
        return self.character.model_copy(update={"weapons": self.character.weapons | traits})

    def _sample(self, world: World, enemy: Player, ours: Weapon) -> None:
        for target, flight_ms, miss in self._marksman.misses:
            totals = _ONE_MISS_OF_CLASS[bisect(MISS_LIMITS, miss)]
            self._misses.add(world, target, _flight_name(flight_ms), totals, _SAMPLE_S)
        distance = world.me.position.distance_to(enemy.position)
        self._distances.add(world, enemy.id, _IN_VIEW, _ONE_SAMPLE_AT[bisect(_DISTANCE_LIMITS, distance)], _SAMPLE_S)
        misses = self._usual_misses(world, enemy.id, tried_flight_ms(ours, distance))
        expected = _Exchange(
            expected_dealt=self._expected_rate(ours, distance, misses) * _SAMPLE_S,
            expected_taken=self._hit_model.threat(world, enemy) * _SAMPLE_S,
        )
        self._exchanges.add(world, enemy.id, ours.name, expected, _SAMPLE_S)

    def _usual_misses(self, world: World, opponent: int | None, flight_ms: int) -> Floats:
        tally = self._misses.of(world, opponent).get(_flight_name(flight_ms))
        prior = self._hit_model.usual_misses[flight_ms]
        return tally.mean(prior, _MISSES_PRIOR_S) if tally else prior

    def _expected_rate(self, weapon: Weapon, distance: float, misses: Floats) -> float:
        """The character's taste counts as a belief about the damage, which fights then correct like any other."""
        return self._hit_model.rate(weapon, distance, misses) * self._taste(weapon)

    def _correction(self, exchanges: Tallies, weapon: Weapon, overall: _Overall | None = None) -> float:
        """Return a factor on the hit model. It starts from that of all weapons, and has a bonus for the doubt."""
        usual_skill, usual_danger, fought_s = overall or self._overall(exchanges)
        dealt_prior = self.settings.prior_damage
        taken_prior = dealt_prior * _TAKEN_PRIOR_FACTOR
        tally = exchanges.get(weapon.name)
        own = _Exchange._make(tally.totals.tolist()) if tally else _UNTRIED
        skill = (own.dealt + usual_skill * dealt_prior) / (own.expected_dealt + dealt_prior)
        danger = (own.taken / usual_danger + taken_prior) / (own.expected_taken + taken_prior)
        # It grows while other weapons are used, so that one that began badly is tried again.
        doubt = math.sqrt(math.log(math.e + fought_s / _RETRY_S) * dealt_prior / (own.expected_dealt + dealt_prior))
        return skill / danger * (1 + self.settings.optimism * doubt)

    def _overall(self, exchanges: Tallies) -> _Overall:
        each_weapon = [tally.totals.tolist() for tally in exchanges.values()]
        overall = _Exchange(*map(sum, zip(*each_weapon, strict=True)))
        prior = self.settings.prior_damage * _TAKEN_PRIOR_FACTOR
        skill = (overall.dealt + prior) / (overall.expected_dealt + prior)
        danger = (overall.taken + prior) / (overall.expected_taken + prior)
        return _Overall(skill, danger, sum(tally.seconds for tally in exchanges.values()))

    def _taste(self, weapon: Weapon) -> float:
        usual = _USUAL_TASTES.preference_for(weapon.role)
        return self.character.preference_for(weapon.role) / usual if usual else 1.0


def _explain_exchanges(exchanges: Tallies) -> list[str]:
    lines = []
    for name, tally in sorted(exchanges.items()):
        own = _Exchange(*tally.totals.tolist())
        dealt = f"dealt {own.dealt:.0f} of an expected {own.expected_dealt:.0f}"
        lines.append(f"{name}: {dealt}, and took {own.taken:.0f} of {own.expected_taken:.0f}, in {tally.seconds:.0f} s")
    return lines


def _flight_name(flight_ms: int) -> str:
    return f"a flight of {flight_ms} ms"


def _explain_distances(distances: Tallies) -> list[str]:
    if _IN_VIEW not in distances:
        return []
    shares = distances[_IN_VIEW].mean(_USUAL_DISTANCE_SHARES, _DISTANCES_PRIOR_S)
    listed = ", ".join(f"{distance} {share:.0%}" for distance, share in zip(_DISTANCES, shares, strict=True))
    return [f"we see it from about: {listed}"]


def _explain_misses(misses: Tallies) -> list[str]:
    lines = []
    for flight, tally in sorted(misses.items()):
        if tally.seconds:
            shares = zip(_MISS_CLASSES, (tally.totals / tally.seconds).tolist(), strict=True)
            lines.append(f"{flight} misses by: {', '.join(f'{name} {share:.0%}' for name, share in shares)}")
    return lines
