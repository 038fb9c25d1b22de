"""What a weapon should do at a distance, by its row in the weapon table and by how far the aim misses."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from scipy.special import ndtr

from botclient import Character, Player, Weapon, World
from brains.combat.trial_shots import FLIGHTS_MS, nearest_flight_ms
from brains.tallies import Floats

MISS_LIMITS = (10, 20, 40, 65, 100, 170)
"""Misses are sorted into classes that end at these distances, in game units, and one beyond."""

_TYPICAL_MISSES = np.array([3.0, 15.0, 30.0, 52.0, 82.0, 135.0, 240.0])  # of each class
_HALF_WIDTH, _HALF_HEIGHT = 19.0, 28.0  # of a player, seen from any side
_ACCURACY_DISTANCE = 500.0  # at which a character's `accuracy` is stated
_PITCH_SHARE = 0.6  # of the hand's error to the side
_LEAST_ERROR = 1.0  # game units
_MISSES_PER_MS = 0.11  # game units by which a usual player's way is misjudged, in the mean
_REAL_MISSILE_SHARE = 0.45  # imagined missiles are not dodged, and always find a floor; real ones do this much
_LOBBED_SHARE = 0.3
_EXCHANGE_MS = 2000  # how long two players usually see each other
_FIRING_SHARE = 0.5  # much of the time with an enemy in view goes to turning to it
_DISTANCE_STEP, _FURTHEST = 32, 16_384


class HitModel:
    """The points a second that a character can expect of a weapon, while an enemy is in view."""

    def __init__(self, character: Character) -> None:
        self._error_rad = _hand_error_rad(character)
        self.usual_misses = _usual_misses(character.reaction_ms)
        """The share of shots in each class of miss against a usual player, for each of FLIGHTS_MS."""
        self._known: dict[tuple[str, int], tuple[Weapon, Floats, float]] = {}

    def rate(self, weapon: Weapon, distance: float, misses: Floats | None = None) -> float:
        """Return the points a second. `misses` has the share of shots in each class of miss, by default the usual."""
        key = weapon.name, max(1, round(min(distance, _FURTHEST) / _DISTANCE_STEP))
        known = self._known.get(key)
        if known is None or known[0] is not weapon:
            rates = _FIRING_SHARE * _damage_rates(weapon, key[1], self._error_rad)
            usual_misses = self.usual_misses[tried_flight_ms(weapon, key[1] * _DISTANCE_STEP)]
            known = self._known[key] = weapon, rates, float(usual_misses @ rates)
        _, rates, usual_rate = known
        return usual_rate if misses is None else float(misses.dot(rates))

    def threat(self, world: World, enemy: Player) -> float:
        """Return the points a second that an enemy would do to us, if it aimed as we do."""
        weapon = world.weapons.get(enemy.weapon)
        if weapon is None:
            return 0.0
        return self.rate(weapon, world.me.position.distance_to(enemy.position)) * weapon.damage_factor(enemy.powerups)


def _hand_error_rad(character: Character) -> float:
    """Return the standard deviation of a running character's aim, whatever the weapon."""
    if character.accuracy >= 1:
        return 0.0
    deviations = NormalDist().inv_cdf((1 + character.accuracy) / 2)
    return _HALF_WIDTH / _ACCURACY_DISTANCE / deviations * (1 + character.moving_error)


def _usual_misses(reaction_ms: int) -> dict[int, Floats]:
    shares = {}
    for flight_ms in FLIGHTS_MS:
        mean_miss = max(_LEAST_ERROR, _MISSES_PER_MS * (reaction_ms + flight_ms))
        beyond = np.exp(-np.array([0, *MISS_LIMITS, math.inf]) / mean_miss)
        shares[flight_ms] = -np.diff(beyond)
    return shares


def tried_flight_ms(weapon: Weapon, distance: float) -> int:
    """Return the one of FLIGHTS_MS that stands for a shot over this distance."""
    return 0 if weapon.is_hitscan else nearest_flight_ms(1000 * distance / weapon.speed)


@lru_cache(maxsize=4096)
def _damage_rates(weapon: Weapon, distance_steps: int, error_rad: float) -> Floats:
    """Return the points a second over an exchange of fire, for each class of miss."""
    distance = distance_steps * _DISTANCE_STEP
    if distance > weapon.reach + _DISTANCE_STEP:
        return np.zeros_like(_TYPICAL_MISSES)
    scatter = distance * math.radians(weapon.spread_deg) / 2
    error_across = max(_LEAST_ERROR, math.hypot(distance * error_rad, scatter))
    error_upward = max(_LEAST_ERROR, math.hypot(distance * error_rad * _PITCH_SHARE, scatter))
    within_width = ndtr((_HALF_WIDTH - _TYPICAL_MISSES) / error_across)
    within_width -= ndtr((-_HALF_WIDTH - _TYPICAL_MISSES) / error_across)
    direct = within_width * (2 * ndtr(_HALF_HEIGHT / error_upward) - 1)
    damage = direct * weapon.damage * weapon.pellets
    if weapon.splash_radius:
        gap = np.hypot(_TYPICAL_MISSES, 2 * error_across) - _HALF_WIDTH  # an error upward moves a burst far
        damage += (1 - direct) * weapon.splash_damage * np.clip(1 - gap / weapon.splash_radius, 0, 1)
    if not weapon.is_hitscan:
        damage *= _LOBBED_SHARE if weapon.gravity else _REAL_MISSILE_SHARE
        damage *= min(1.0, weapon.speed * max(FLIGHTS_MS) / 1000 / distance) ** 2
    shots = _EXCHANGE_MS / weapon.refire_ms + 0.5  # the first needs no reload
    rates: Floats = damage * shots * 1000 / _EXCHANGE_MS
    return rates
