"""What a weapon does, in any game."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weapon:
    """One row of a game's weapon table. Distances are game units."""

    name: str
    role: str
    """The Quake III weapon that plays the same part: "rocket", "railgun" and so on."""
    damage: float
    """Of one pellet, or of a direct hit."""
    refire_ms: int
    pellets: int = 1
    speed: float = 0.0
    """Of its missile, in units a second; 0 if it hits at once."""
    reach: float = 8192.0
    spread_deg: float = 0.0
    splash_damage: float = 0.0
    splash_radius: float = 0.0
    gravity: float = 0.0
    """How fast its missile falls, in units a second squared."""
    lift: float = 0.0
    """What the game adds to the upward part of the aim's unit vector when it throws the missile."""
    fuse_ms: int = 10_000
    pickup_ammo: int = 0
    max_ammo: int = 200
    alternate: "Weapon | None" = None
    """What it does with `Intent.alt_fire`, in a game that has a second way to fire."""

    @property
    def is_hitscan(self) -> bool:
        return self.speed == 0.0

    @property
    def damage_per_second(self) -> float:
        """With every shot a direct hit."""
        return (self.damage or self.splash_damage) * self.pellets * 1000.0 / self.refire_ms
