"""Learning how each opponent moves in the time that our reaction and a missile's flight take.

It is the guess-factor targeting of Robocode's players. A guess moves the aim to the side that the enemy is going to, as
a share of a full run in that time: 0 is the body's own aim, -1 about where a runner was, and -2 has it turn at once.
"""

import math
from typing import NamedTuple

import numpy as np

from botclient import RUN_SPEED, STEP_MS, Character, Display, Intent, Memory, Player, World, kernel
from brains.combat.settings import AimSettings
from brains.combat.trial_shots import Track, Trial, nearest_flight_ms
from brains.parts import Part
from brains.tallies import Floats, OpponentTallies, Tallies

_GUESSES = np.arange(-18, 11) / 10
_NO_CORRECTION = int(np.abs(_GUESSES).argmin())
_PRIOR_HIT_SHARES = 0.6 * np.exp(-((_GUESSES / 0.6) ** 2) / 2)  # on players that mostly keep going
_MOST_TRACKED = 2
_MELEE = 3  # with more enemies in view, none is watched for long enough to follow two
_STEP_S = STEP_MS / 1000
_INSTANT_WIDTH = 24.0  # the standard deviation of a miss that still hits, given a hand's own error
_MISSILE_WIDTH = 45.0  # the same with splash
_LEAST_GAIN = 1.2
_EXPLAINED = 6


class Miss(NamedTuple):
    """How an imagined shot came out, with the guess that we would have used."""

    enemy: int
    """The target's id."""
    flight_ms: int
    """One of FLIGHTS_MS."""
    distance: float
    """How far to the side it missed, in game units."""


class Marksman(Part):
    """Aims where each opponent has most often gone from the same movement. `lead` is as in `Intent`."""

    settings: AimSettings
    """Its own."""
    misses: list[Miss]
    """The imagined shots that this step decided."""

    def __init__(self, settings: AimSettings, character: Character, memory: Memory, lead: float) -> None:
        self.settings = settings
        self.character = character
        self.misses = []
        self._lead = lead
        self._trial_hits = np.empty_like(_GUESSES)
        _rate_guesses(0.0, 0.0, _INSTANT_WIDTH, self._trial_hits)  # so that neither compiles during a game
        _choose(self._trial_hits, 0.0)
        self._tracks: dict[int, Track] = {}
        self._hits = OpponentTallies(
            memory,
            f"aim/{character.name}",
            [f"{guess:+.1f}" for guess in _GUESSES],
            learn=settings.learn,
            kept_s=settings.kept_s,
            pooled_s=settings.prior_s,
            explain=self._explain,
        )

    def observe(self, world: World) -> None:
        """Follow the nearest enemies in view, and learn from the imagined shots at them."""
        self.misses = []
        enemies = list(world.enemies.visible()) if world.me.alive else []
        enemies.sort(key=lambda enemy: enemy.position.distance_to(world.me.position))
        earlier, self._tracks = self._tracks, {}
        for enemy in enemies[: 1 if len(enemies) > _MELEE else _MOST_TRACKED]:
            track = self._tracks[enemy.id] = earlier.get(enemy.id) or Track(self.character.reaction_ms, self._lead)
            for trial in track.follow(world, enemy):
                self._learn(world, enemy, trial)
        self._hits.save_if_due(world)

    def adjust(self, world: World, enemy: Player, intent: Intent) -> None:
        """Move the aim of an intent at this enemy by the best guess for the weapon in hand."""
        weapon, track = world.weapons.get(world.me.weapon), self._tracks.get(enemy.id)
        if weapon is None or track is None:
            return
        flight_ms = 0 if weapon.is_hitscan else 1000 * world.me.position.distance_to(enemy.position) / weapon.speed
        guess = self._best_guess(world, enemy, _situation(nearest_flight_ms(flight_ms), track.latest.movement))
        intent.aim_offset = track.latest.onward * (guess * self._full_run(flight_ms))

    def show(self, world: World, display: Display) -> None:
        """Plot what the guesses gain on each opponent."""
        for name, tallies in self._hits.met(world).items():
            instant = [tally for situation, tally in tallies.items() if situation.startswith(_shot_name(0))]
            if seconds := sum(tally.seconds for tally in instant):
                shares = {
                    "by the best guesses": sum(tally.totals.max() for tally in instant) / seconds,
                    "as if it kept going": sum(tally.totals[_NO_CORRECTION] for tally in instant) / seconds,
                }
                display.series("Share of past instant shots that would have hit", shares, panel=name)

    def finish(self) -> None:
        """Store what was learned."""
        self._hits.save()

    def _learn(self, world: World, enemy: Player, trial: Trial) -> None:
        situation, full_run = _situation(trial.flight_ms, trial.movement), self._full_run(trial.flight_ms)
        aimed = self._best_guess(world, enemy, situation) * full_run
        self.misses.append(Miss(enemy.id, trial.flight_ms, abs(trial.beyond - aimed)))
        if self.settings.learn:
            width = _MISSILE_WIDTH if trial.flight_ms else _INSTANT_WIDTH
            _rate_guesses(full_run, trial.beyond, width, self._trial_hits)
            self._hits.add(world, enemy.id, situation, self._trial_hits, _STEP_S)

    def _full_run(self, flight_ms: float) -> float:
        return RUN_SPEED * (self.character.reaction_ms + flight_ms) / 1000

    def _best_guess(self, world: World, enemy: Player, situation: str) -> float:
        tally = self._hits.of(world, enemy.id).get(situation)
        return _GUESSES.item(_choose(tally.totals, float(self.settings.prior_s))) if tally else 0.0

    def _explain(self, tallies: Tallies) -> list[str]:
        """Name the situations in which the best guess has gained most."""
        lines = []
        for situation, tally in tallies.items():
            best = _choose(tally.totals, float(self.settings.prior_s))
            if best != _NO_CORRECTION:
                shares = tally.mean(_PRIOR_HIT_SHARES, self.settings.prior_s)
                plain = shares[_NO_CORRECTION]
                gain = f"aim {_GUESSES[best]:+.1f} of a run, which hits {shares[best]:.0%} and not {plain:.0%}"
                lines.append(((shares[best] - plain) * tally.seconds, f"{situation}: {gain}"))
        return [line for _, line in sorted(lines, reverse=True)[:_EXPLAINED]] or ["it keeps going as it was"]


@kernel
def _rate_guesses(full_run: float, beyond: float, width: float, hit_seconds: Floats) -> None:
    """Fill in for what part of a step each guess would have hit."""
    for index, guess in enumerate(_GUESSES):
        hit_seconds[index] = _STEP_S * math.exp(-(((guess * full_run - beyond) / width) ** 2) / 2)


@kernel
def _choose(hit_seconds: Floats, prior_s: float) -> int:
    """Return the place of the best guess, unless it gains too little to pay for a hand that has to jump to it."""
    best = _NO_CORRECTION
    most = _LEAST_GAIN * (hit_seconds[best] + _PRIOR_HIT_SHARES[best] * prior_s)
    for index, prior in enumerate(_PRIOR_HIT_SHARES):
        if hit_seconds[index] + prior * prior_s > most:
            best, most = index, hit_seconds[index] + prior * prior_s
    return best


def _shot_name(flight_ms: int) -> str:
    return f"a flight of {flight_ms} ms" if flight_ms else "an instant shot"


def _situation(flight_ms: int, movement: str) -> str:
    return f"{_shot_name(flight_ms)} at one {movement}"
