"""Sidestepping, and learning which rhythm of it each opponent finds hardest to hit.

An aim that leads misses a player who has just turned, and an aim that trails misses one who runs on. Every step under
fire tells which this opponent's is, whatever the rhythm, so none has to be tried out.
"""

import math
import random
from collections import deque
from typing import NamedTuple

from botclient import STEP_MS, Character, Display, Memory, Player, Vec3, World
from brains.attacks import damage_from
from brains.combat.hit_model import HitModel
from brains.combat.settings import FootworkSettings, RhythmName
from brains.contacts import enemies_in_view
from brains.game_time import Every
from brains.parts import Part
from brains.tallies import SAVE_CHECK_MS, OpponentTallies, Tallies


class Rhythm(NamedTuple):
    """How often a bot changes the side that it steps to."""

    shortest_ms: int
    """The least time to one side."""
    longest_ms: int
    """The most."""
    weight: float
    """In a move's score, for a full run to that side: 1 is a leaning, and 4 a rule. With 0 the side is a whim."""


RHYTHMS: dict[RhythmName, Rhythm] = {
    "run": Rhythm(400, 1200, weight=0.0),
    "sway": Rhythm(150, 350, weight=1.0),
    "jink": Rhythm(150, 250, weight=4.0),
}
"""By name."""

_STEP_S = STEP_MS / 1000
_TURNING, _RUNNING_ON = "just after a turn", "while running on"
_THEIR_REACTION_STEPS = 4  # what a turn is judged over
_TURNED_DISTANCE = 45.0  # game units to the side of where we were heading
_ON_COURSE_DISTANCE = 20.0
_RUN_DISTANCE = 35.0  # game units to the side of where we were
_JINK_BELOW, _RUN_ABOVE = 0.75, 1.33  # of the danger after a turn, over that while running on
_FACING_COSINE = 0.85
_LEAST_THREAT = 5.0  # points a second
_OUTGUNNED_SHARE = 0.5  # with less of the enemy's firepower, getting away counts for more than a rhythm


class Footwork(Part):
    """Steps from side to side, in the rhythm that suits how this opponent aims its instant weapons."""

    settings: FootworkSettings
    """Its own."""
    rhythm: Rhythm
    """The one in force."""

    def __init__(self, settings: FootworkSettings, character: Character, rng: random.Random, memory: Memory) -> None:
        self.settings = settings
        self.rng = rng
        self.rhythm = RHYTHMS[settings.rhythm]
        self._hit_model = HitModel(character)
        late_steps = math.ceil(character.reaction_ms / STEP_MS)  # damage is felt this late
        self._trail: deque[tuple[Vec3, Vec3]] = deque(maxlen=late_steps + _THEIR_REACTION_STEPS + 1)
        self._saving = Every(SAVE_CHECK_MS)
        self._side = 1.0
        self._side_until_ms = 0
        self._hurt = OpponentTallies(
            memory,
            f"footwork/{character.name}",
            ["taken", "expected"],
            learn=settings.learn,
            kept_s=settings.kept_s,
            pooled_s=settings.pooled_s,
            explain=self._explain,
        )

    def observe(self, world: World) -> None:
        """Put the damage from the nearest enemy down to how we were moving."""
        if self._saving.is_due(world):
            self._hurt.save_if_due(world)
        self.note_movement(world)
        if len(self._trail) != self._trail.maxlen or not self.settings.learn:
            return
        for enemy in enemies_in_view(world)[:1]:
            if (threat := self._instant_threat(world, enemy)) and (movement := self._movement_seen_by(enemy)):
                self._hurt.add(world, enemy.id, movement, (damage_from(world, enemy), threat * _STEP_S), _STEP_S)

    def note_movement(self, world: World) -> None:
        """Call this in each step in which `observe` is not."""
        if world.me.alive:
            self._trail.append((world.me.position, world.me.velocity))
        else:
            self._trail.clear()

    def side(self, world: World, enemy: Player) -> float:
        """Return the side to step to now: 1 for left, -1 for right."""
        if self.is_time_to_turn(world):
            rhythm = self.rhythm = RHYTHMS[self._choose_rhythm(world, enemy)]
            leftward = world.me.velocity.dot((enemy.position - world.me.position).flat().left())
            self._side = -math.copysign(1.0, leftward) if rhythm.weight else self.rng.choice((-1.0, 1.0))
            self._side_until_ms = world.time_ms + self.rng.randrange(rhythm.shortest_ms, rhythm.longest_ms + 1, STEP_MS)
        return self._side

    def is_time_to_turn(self, world: World) -> bool:
        """Tell whether the last sidestep is over."""
        return not 0 < self._side_until_ms - world.time_ms <= self.rhythm.longest_ms

    def show(self, world: World, display: Display) -> None:
        """Plot when each opponent hits us."""
        for name, tallies in self._hurt.met(world).items():
            display.series("Instant fire that hits us, over the hit model's", self._dangers(tallies), panel=name)

    def finish(self) -> None:
        """Store what was learned."""
        self._hurt.save()

    def _instant_threat(self, world: World, enemy: Player) -> float:
        """Return the points a second to expect, or 0 unless an instant weapon that matters is pointed at us."""
        weapon = world.weapons.get(enemy.weapon)
        if weapon is None or not weapon.is_hitscan:
            return 0.0
        if math.cos(math.radians((world.me.position - enemy.position).yaw_deg - enemy.yaw_deg)) < _FACING_COSINE:
            return 0.0
        threat = self._hit_model.threat(world, enemy)
        return threat if threat >= _LEAST_THREAT else 0.0

    def _movement_seen_by(self, enemy: Player) -> str | None:
        """Tell how we were moving when the shots were fired that we feel now, if it was clearly one way."""
        (before, velocity), (hit_at, _) = self._trail[0], self._trail[_THEIR_REACTION_STEPS]
        across = (enemy.position - hit_at).flat().unit().left()
        moved = (hit_at - before).dot(across)
        off_course = abs(moved - velocity.dot(across) * _THEIR_REACTION_STEPS * _STEP_S)
        if off_course > _TURNED_DISTANCE:
            return _TURNING
        if off_course < _ON_COURSE_DISTANCE and abs(moved) > _RUN_DISTANCE:
            return _RUNNING_ON
        return None

    def _choose_rhythm(self, world: World, enemy: Player) -> RhythmName:
        weapon, threat = world.weapons.get(world.me.weapon), self._instant_threat(world, enemy)
        if weapon is None or not threat:
            return self.settings.rhythm
        if self._hit_model.rate(weapon, world.me.position.distance_to(enemy.position)) < _OUTGUNNED_SHARE * threat:
            return self.settings.rhythm
        return self._safest_rhythm(self._hurt.of(world, enemy.id))

    def _safest_rhythm(self, tallies: Tallies) -> RhythmName:
        dangers = self._dangers(tallies)
        if dangers[_TURNING] < _JINK_BELOW * dangers[_RUNNING_ON]:
            return "jink"
        if dangers[_TURNING] > _RUN_ABOVE * dangers[_RUNNING_ON]:
            return "run"
        return self.settings.rhythm

    def _dangers(self, tallies: Tallies) -> dict[str, float]:
        """Return the damage over the hit model's. The prior for each movement is how well the opponent hits in both."""
        prior = self.settings.prior_damage
        totals = {movement: self._hurt.tally(tallies, movement).totals for movement in (_TURNING, _RUNNING_ON)}
        all_taken, all_expected = totals[_TURNING] + totals[_RUNNING_ON]
        overall = (all_taken + prior) / (all_expected + prior)
        dangers = {}
        for movement, (taken, expected) in totals.items():
            dangers[movement] = float((taken + overall * prior) / (expected + prior))
        return dangers

    def _explain(self, tallies: Tallies) -> list[str]:
        lines = []
        for movement, tally in sorted(tallies.items()):
            taken, expected = tally.totals
            lines.append(f"{movement}: took {taken:.0f} of an expected {expected:.0f}, in {tally.seconds:.0f} s")
        return [*lines, f"so we {self._safest_rhythm(tallies)}"]
