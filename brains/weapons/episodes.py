"""Fight episodes: stretches of fire with one weapon, and how fit the weapon proved in each."""

from dataclasses import dataclass, field

from botclient import ShotResolved
from brains.settings import TreeSettings
from brains.weapons.regression_tree import Features

_WORST_SELF_DAMAGE = 50.0
_LARGEST_HIT = 100.0


@dataclass(slots=True)
class Episode:
    features: Features
    opponent: int
    started_ms: int
    refire_ms: int
    own_health: float
    enemy_health: float
    enemy_faces_away: bool
    last_shot_ms: int = 0
    in_flight: set[int] = field(default_factory=set)
    shots: int = 0
    hits: int = 0
    damage: float = 0.0
    largest_hit: float = 0.0
    self_damage: float = 0.0

    @property
    def seconds(self) -> float:
        return (self.last_shot_ms - self.started_ms + self.refire_ms) / 1000

    def note(self, shot: ShotResolved) -> None:
        self.in_flight.remove(shot.shot)
        self.shots += 1
        self.hits += shot.hit
        self.damage += shot.damage
        self.largest_hit = max(self.largest_hit, shot.damage)
        self.self_damage += shot.self_damage

    def fitness(self, settings: TreeSettings) -> float:
        """Judge it from 0 to 100, by what mattered most when it began."""
        if self.own_health < settings.low_health:
            share = 1 - self.self_damage / _WORST_SELF_DAMAGE
        elif self.enemy_health < settings.low_enemy_health:
            share = self.hits / self.shots
        elif self.enemy_faces_away:
            share = self.largest_hit / _LARGEST_HIT
        else:
            share = self.damage / self.seconds / settings.top_damage_per_second
        return 100 * min(max(share, 0.0), 1.0)
