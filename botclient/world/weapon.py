"""What a weapon does, in any game."""

from collections.abc import Collection
from dataclasses import dataclass

from botclient.world.things import Me


@dataclass(frozen=True, slots=True)
class Weapon:
    """What a weapon does: one row of a game's weapon table."""

    name: str
    """Its key in `World.weapons` and `Me.ammo`."""
    role: str
    """The Quake III weapon that plays the same part: "rocket", "railgun" and so on."""
    damage: float
    """The points that one pellet, or a direct hit, takes."""
    refire_ms: int
    """The game time from one shot to the next."""
    pellets: int = 1
    """How many one shot fires."""
    speed: float = 0.0
    """Of its missile, in units a second; 0 if it hits at once."""
    reach: float = 8192.0
    """The furthest that it hits, in game units."""
    spread_deg: float = 0.0
    """How far its shots stray from the aim."""
    splash_damage: float = 0.0
    """The points that a burst takes at its centre."""
    splash_radius: float = 0.0
    """How far a burst hurts, in game units; 0 if there is none."""
    gravity: float = 0.0
    """How fast its missile falls, in units a second squared."""
    lift: float = 0.0
    """What the game adds to the upward part of the aim's unit vector when it throws the missile."""
    fuse_ms: int = 10_000
    """The game time after which its missile ends by itself."""
    pickup_ammo: int = 0
    """The rounds that it comes with."""
    max_ammo: int = 200
    """The most rounds that a player can carry."""
    alternate: "Weapon | None" = None
    """What it does with `Intent.alt_fire`, in a game that has a second way to fire."""
    self_damage_share: float = 0.5
    """The share of its splash that the shooter takes, from 0 to 1."""
    damage_powerup: str = "quad"
    """The name of the powerup that multiplies its damage."""
    powerup_factor: float = 3.0
    """What `damage_powerup` multiplies its damage by."""

    @property
    def is_hitscan(self) -> bool:
        """Whether it hits at once, with no missile."""
        return self.speed == 0.0

    @property
    def damage_per_second(self) -> float:
        """In points, with every shot a direct hit."""
        return (self.damage or self.splash_damage) * self.pellets * 1000.0 / self.refire_ms

    def damage_factor(self, powerups: Collection[str]) -> float:
        """Return what its damage is multiplied by for a shooter with these powerups."""
        return self.powerup_factor if self.damage_powerup in powerups else 1.0

    def self_damage_at(self, distance: float, me: Me) -> float:
        """Return the points that our own missile costs us if it bursts `distance` game units from our body.

        The damage falls in a straight line to 0 at `splash_radius`. For a negative distance that line is continued.
        """
        if not self.splash_radius or distance >= self.splash_radius:
            return 0.0
        splash = self.splash_damage * (1 - distance / self.splash_radius)
        return splash * self.self_damage_share * self.damage_factor(me.powerups)
