"""Learning how each opponent moves in the time that our reaction and a missile's flight take.

It is the guess-factor targeting of Robocode's players. A guess moves the aim to the side that the enemy is going to, as
a share of a full run in that time: 0 is the body's own aim, -1 about where a runner was, and -2 has it turn at once.
"""

import math
from functools import cache

import numpy as np

from botclient import RUN_SPEED, STEP_MS, Character, Display, Intent, Memory, Player, Vec3, World, kernel
from brains.combat.settings import AimSettings
from brains.combat.trial_shots import Track, Trial, nearest_flight_ms
from brains.contacts import enemies_in_view
from brains.game_time import Every
from brains.parts import Part
from brains.tallies import SAVE_CHECK_MS, Floats, OpponentTallies, Tallies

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


Miss = tuple[int, int, float]
"""How an imagined shot came out, with the guess that we would have used: the target's id, the flight, and by how many
game units it missed to the side."""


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
        _add_trial(np.zeros_like(_GUESSES), 1.0, 0.0, 0.0, _INSTANT_WIDTH)  # so that neither compiles during a game
        _choose(np.zeros_like(_GUESSES), 0.0)
        self._saving = Every(SAVE_CHECK_MS)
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
        enemies = enemies_in_view(world) if world.me.alive else []
        earlier, self._tracks = self._tracks, {}
        for enemy in enemies[: 1 if len(enemies) > _MELEE else _MOST_TRACKED]:
            track = self._tracks[enemy.id] = earlier.get(enemy.id) or Track(self.character.reaction_ms, self._lead)
            if trials := track.follow(world, enemy):
                self._learn(world, enemy, trials)
        if self._saving.is_due(world):
            self._hits.save_if_due(world)

    def adjust(self, world: World, enemy: Player, intent: Intent) -> None:
        """Move the aim of an intent at this enemy by the best guess for the weapon in hand."""
        weapon, track = world.weapons.get(world.me.weapon), self._tracks.get(enemy.id)
        if weapon is None or track is None:
            return
        flight_ms = 0 if weapon.is_hitscan else 1000 * world.me.position.distance_to(enemy.position) / weapon.speed
        tally = self._hits.of(world, enemy.id).get(_situation(nearest_flight_ms(flight_ms), track.latest.movement))
        if tally and (guess := _GUESSES.item(_choose(tally.totals, float(self.settings.prior_s)))):
            offset = track.latest.onward * guess * self._full_run(flight_ms)
            intent.aim_offset = Vec3(offset.real, offset.imag, 0.0)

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

    def _learn(self, world: World, enemy: Player, trials: list[Trial]) -> None:
        if not self.settings.learn:
            self.misses += [(enemy.id, flight_ms, abs(beyond)) for flight_ms, _, beyond in trials]
            return
        tallies = self._hits.to_train(world, enemy.id)
        prior_s, kept_s = float(self.settings.prior_s), self.settings.kept_s
        for flight_ms, movement, beyond in trials:
            situation, full_run = _situation(flight_ms, movement), self._full_run(flight_ms)
            tally = tallies[situation] = self._hits.tally(tallies, situation)
            aimed = _GUESSES.item(_choose(tally.totals, prior_s)) * full_run
            self.misses.append((enemy.id, flight_ms, abs(beyond - aimed)))
            kept_share = min(1.0, kept_s / (tally.seconds + _STEP_S))
            tally.seconds = (tally.seconds + _STEP_S) * kept_share
            _add_trial(tally.totals, kept_share, full_run, beyond, _MISSILE_WIDTH if flight_ms else _INSTANT_WIDTH)

    def _full_run(self, flight_ms: float) -> float:
        return RUN_SPEED * (self.character.reaction_ms + flight_ms) / 1000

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
def _add_trial(hit_seconds: Floats, kept_share: float, full_run: float, beyond: float, width: float) -> None:
    """Add for what part of a step each guess would have hit, and then forget a little."""
    for index, guess in enumerate(_GUESSES):
        hit_s = _STEP_S * math.exp(-(((guess * full_run - beyond) / width) ** 2) / 2)
        hit_seconds[index] = (hit_seconds[index] + hit_s) * kept_share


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


@cache
def _situation(flight_ms: int, movement: str) -> str:
    return f"{_shot_name(flight_ms)} at one {movement}"
