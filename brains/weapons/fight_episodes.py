"""Fight episodes: stretches of fire with one weapon, and how fit the weapon proved in each."""

from dataclasses import dataclass, field

from botclient import ShotResolved
from brains.weapons.regression_tree import Features
from brains.weapons.settings import TreeSettings

TOP_FITNESS = 100
"""The fitness of an episode that could not have gone better."""
_WORST_SELF_DAMAGE = 50.0
_LARGEST_HIT = 100.0


@dataclass(slots=True, kw_only=True)
class Episode:
    """A stretch of fire with one weapon at one enemy. Health and damage are in points."""

    features: Features
    """How things stood when it began. The first is the weapon's name."""
    opponent: int
    """The enemy's id."""
    started_ms: int
    """The game time of the first shot."""
    refire_ms: int
    """The weapon's time from one shot to the next."""
    own_health: float
    """When it began."""
    enemy_health: float
    """Our estimate when it began."""
    enemy_faces_away: bool
    """When it began."""
    last_shot_ms: int = 0
    """The game time of the latest shot."""
    in_flight: set[int] = field(default_factory=set)
    """The numbers of the shots that have neither hit nor missed yet."""
    shots: int = 0
    """How many have hit or missed."""
    hits: int = 0
    """How many have hit."""
    damage: float = 0.0
    """Done to enemies."""
    largest_hit: float = 0.0
    """The damage of the best shot."""
    self_damage: float = 0.0
    """Done to ourselves."""

    @property
    def weapon(self) -> str:
        """The weapon's name."""
        return self.features[0]

    @property
    def seconds(self) -> float:
        """How long the weapon was kept busy."""
        return (self.last_shot_ms - self.started_ms + self.refire_ms) / 1000

    def note(self, shot: ShotResolved) -> None:
        """Count one of the shots in flight."""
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
        return TOP_FITNESS * min(max(share, 0.0), 1.0)
