"""What just happened. A brain finds each event in `World.events` exactly once. Players are named by id."""

from dataclasses import dataclass
from enum import StrEnum

from botclient.world.things import ItemKind, Team
from botclient.world.vector import Vec3


@dataclass(frozen=True, slots=True)
class Event:
    time_ms: int


@dataclass(frozen=True, slots=True)
class MapStarted(Event):
    """A map began, or began again. Game time may have gone back, and all places are to be forgotten."""

    map_name: str


@dataclass(frozen=True, slots=True)
class Spawned(Event):
    """We began a new life."""

    position: Vec3


@dataclass(frozen=True, slots=True)
class Kill(Event):
    """Anyone died. `killer` is None for the map itself, and equals `victim` for a player's own weapon."""

    killer: int | None
    victim: int
    means: str
    """In the game's own words, such as "MOD_ROCKET_SPLASH"."""
    weapon: str | None = None
    position: Vec3 | None = None
    """Where, if we took part or saw it."""


@dataclass(frozen=True, slots=True)
class DamageTaken(Event):
    amount: int
    """Health and armour together."""
    attacker: int | None
    direction: Vec3 | None
    """A unit vector toward where it came from."""


@dataclass(frozen=True, slots=True)
class HitMade(Event):
    """We hurt an enemy. Each pellet counts as a hit."""

    hits: int
    victim: int | None


@dataclass(frozen=True, slots=True)
class Pickup(Event):
    """We took an item, or saw or heard someone take one."""

    player: int | None
    item: str
    kind: ItemKind
    position: Vec3


class SoundKind(StrEnum):
    FOOTSTEP = "footstep"
    JUMP = "jump"
    LANDING = "landing"
    JUMP_PAD = "jump_pad"
    WATER = "water"
    PICKUP = "pickup"
    WEAPON_SWITCH = "weapon_switch"
    SHOT = "shot"
    PAIN = "pain"
    TELEPORT = "teleport"
    EXPLOSION = "explosion"
    ITEM_RETURN = "item_return"


@dataclass(frozen=True, slots=True)
class Sound(Event):
    """Something that others did within earshot, placed to within 32 units."""

    kind: SoundKind
    position: Vec3
    player: int | None = None


@dataclass(frozen=True, slots=True)
class Chat(Event):
    """A line of chat, ours included, without colour codes or control characters."""

    player: int | None
    name: str
    text: str
    team_only: bool = False


@dataclass(frozen=True, slots=True)
class PlayerJoined(Event):
    player: int
    name: str


@dataclass(frozen=True, slots=True)
class PlayerLeft(Event):
    player: int
    name: str


@dataclass(frozen=True, slots=True)
class Situation:
    """How things stood when a shot was fired. The target is the visible enemy nearest to the crosshair."""

    health: int
    ammo: int
    target: int | None = None
    distance: float = 0.0
    height: float = 0.0
    """How far the target stood above us."""
    target_visible: bool = False
    target_health: float = 0.0
    """Our estimate."""


@dataclass(frozen=True, slots=True)
class ShotFired(Event):
    """We fired. A `ShotResolved` with the same `shot` number follows, unless the map ends first."""

    shot: int
    weapon: str
    situation: Situation


@dataclass(frozen=True, slots=True)
class ShotResolved(Event):
    """One of our shots has hit or missed. Missiles resolve in any order."""

    shot: int
    weapon: str
    situation: Situation
    fired_ms: int
    damage: float = 0.0
    """To enemies' health and armour together; an estimate for splash."""
    self_damage: float = 0.0
    victim: int | None = None
    killed: bool = False

    @property
    def hit(self) -> bool:
        return self.damage > 0


class FlagAction(StrEnum):
    TAKEN = "taken"
    DROPPED = "dropped"
    RETURNED = "returned"
    CAPTURED = "captured"


@dataclass(frozen=True, slots=True)
class FlagEvent(Event):
    """Something happened to the flag that belongs to `team`."""

    team: Team
    action: FlagAction
    player: int | None = None
