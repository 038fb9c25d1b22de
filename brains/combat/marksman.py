"""Learning how each opponent moves in the time that our reaction and a missile's flight take."""

from typing import NamedTuple

import numpy as np

from botclient import STEP_MS, Character, Display, Intent, Memory, Player, World
from brains.combat.settings import AimSettings
from brains.combat.trial_shots import FLIGHTS_MS, LEADS, Track, Trial, nearest_flight_ms
from brains.parts import Part
from brains.tallies import Floats, OpponentTallies, Tallies

_MOST_TRACKED = 3
_STEP_S = STEP_MS / 1000
_PRIOR_HIT_SHARES = np.array([0.8, 0.68, 0.5, 0.36, 0.26, 0.32])  # of LEADS, on players that mostly keep going
_INSTANT_WIDTH = 22.0  # the standard deviation of a miss that still hits, given a hand's own error
_MISSILE_WIDTH = 45.0  # the same with splash


class Miss(NamedTuple):
    """How an imagined shot came out, with the lead that we would have used."""

    enemy: int
    """The target's id."""
    flight_ms: int
    """One of FLIGHTS_MS."""
    distance: float
    """How far to the side it missed, in game units."""


class Marksman(Part):
    """Leads each opponent in the way that would have hit it most often. `lead` is as in `Intent`."""

    settings: AimSettings
    """Its own."""
    misses: list[Miss]
    """The imagined shots that this step decided."""

    def __init__(self, settings: AimSettings, character: Character, memory: Memory, lead: float) -> None:
        self.settings = settings
        self.character = character
        self.misses = []
        self._lead = lead
        self._tracks: dict[int, Track] = {}
        self._hits = OpponentTallies(
            memory,
            f"aim/{character.name}",
            [lead.name for lead in LEADS],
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
        for enemy in enemies[:_MOST_TRACKED]:
            track = self._tracks[enemy.id] = earlier.get(enemy.id) or Track(self.character.reaction_ms, self._lead)
            for trial in track.follow(world, enemy):
                self._learn(world, enemy, trial)
        self._hits.save_if_due(world)

    def adjust(self, world: World, enemy: Player, intent: Intent) -> None:
        """Give an intent that aims at this enemy the best lead for the weapon in hand."""
        weapon, track = world.weapons.get(world.me.weapon), self._tracks.get(enemy.id)
        if weapon is None or track is None:
            return
        flight_ms = 0 if weapon.is_hitscan else 1000 * world.me.position.distance_to(enemy.position) / weapon.speed
        situation = _situation(nearest_flight_ms(flight_ms), enemy.on_ground)
        lead = LEADS[int(self._hit_shares(self._hits.of(world, enemy.id), situation).argmax())]
        intent.aim_offset = track.offset(enemy, lead)
        intent.lead = self._lead * lead.run

    def show(self, world: World, display: Display) -> None:
        """Plot how well each lead does on each opponent."""
        for name, tallies in self._hits.met(world).items():
            shares = self._hit_shares(tallies, _situation(FLIGHTS_MS[0], on_ground=True))
            by_lead = {lead.name: share for lead, share in zip(LEADS, shares.tolist(), strict=True)}
            display.series("Share of instant shots that each aim would hit", by_lead, panel=name)

    def finish(self) -> None:
        """Store what was learned."""
        self._hits.save()

    def _learn(self, world: World, enemy: Player, trial: Trial) -> None:
        situation = _situation(trial.flight_ms, trial.on_ground)
        used = self._hit_shares(self._hits.of(world, enemy.id), situation).argmax()
        self.misses.append(Miss(enemy.id, trial.flight_ms, trial.misses.item(used)))
        width = _MISSILE_WIDTH if trial.flight_ms else _INSTANT_WIDTH
        hits = np.exp(-((trial.misses / width) ** 2) / 2)
        self._hits.add(world, enemy.id, situation, hits * _STEP_S, _STEP_S)

    def _hit_shares(self, tallies: Tallies, situation: str) -> Floats:
        return self._hits.tally(tallies, situation).mean(_PRIOR_HIT_SHARES, self.settings.prior_s)

    def _explain(self, tallies: Tallies) -> list[str]:
        lines = []
        for situation, tally in sorted(tallies.items()):
            shares = self._hit_shares(tallies, situation)
            best = f"aim {LEADS[int(shares.argmax())].name}, which hits {shares.max():.0%}"
            lines.append(f"{situation}: {best}; {LEADS[0].name} hits {shares[0]:.0%} ({tally.seconds:.0f} s seen)")
        return lines


def _situation(flight_ms: int, on_ground: bool) -> str:
    shot = f"a flight of {flight_ms} ms" if flight_ms else "an instant shot"
    return f"{shot} at one {'on the ground' if on_ground else 'in the air'}"
