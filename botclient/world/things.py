"""The things in a world. Each is updated in place, so a brain may hold on to one while the map lasts."""

from dataclasses import dataclass, field
from enum import StrEnum

from botclient.world.vector import ZERO, Vec3

NEVER = -(10**9)  # a game time before anything happened
EYE_HEIGHT = 26.0  # of a standing player, above its position
UNLIMITED = 999  # the ammunition of a weapon that needs none


class Team(StrEnum):
    FREE = "free"
    RED = "red"
    BLUE = "blue"
    SPECTATOR = "spectator"


class ItemKind(StrEnum):
    WEAPON = "weapon"
    AMMO = "ammo"
    HEALTH = "health"
    ARMOR = "armor"
    POWERUP = "powerup"
    HOLDABLE = "holdable"
    OBJECTIVE = "objective"


@dataclass(slots=True, eq=False)
class Me:
    """The bot's own player. On a slow link, its place and view already include the moves still on their way."""

    id: int = 0
    name: str = ""
    team: Team = Team.FREE
    alive: bool = True
    position: Vec3 = ZERO
    """24 units above the feet."""
    velocity: Vec3 = ZERO
    eye_height: float = EYE_HEIGHT
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    on_ground: bool = True
    health: int = 100
    max_health: int = 100
    """What ordinary health items heal up to."""
    armor: int = 0
    weapon: str = ""
    """The name of the one in hand."""
    ammo: dict[str, int] = field(default_factory=dict)
    """For each weapon owned, by name."""
    weapon_ready_in_ms: int = 0
    powerups: frozenset[str] = frozenset()
    holdable: str | None = None
    score: int = 0

    @property
    def eye(self) -> Vec3:
        return self.position.raised(self.eye_height)

    @property
    def facing(self) -> Vec3:
        return Vec3.from_angles(self.yaw_deg, self.pitch_deg)

    def can_fire(self, weapon: str) -> bool:
        """Tell whether that weapon is owned and has ammunition."""
        return self.ammo.get(weapon, 0) > 0


@dataclass(slots=True, eq=False)
class Player:
    """Another player, as last seen or heard."""

    id: int
    name: str = ""
    team: Team = Team.FREE
    is_bot: bool = False
    """True for the game's built-in bots."""
    alive: bool = True
    visible: bool = False
    position: Vec3 = ZERO
    """Means nothing until `located`. A player who was only heard is placed to within 32 units."""
    velocity: Vec3 = ZERO
    """Estimated from the last two sightings."""
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    on_ground: bool = True
    crouched: bool = False
    firing: bool = False
    weapon: str = ""
    powerups: frozenset[str] = frozenset()
    health: float = 100.0
    """An estimate, from our hits, its cries and the items that it was noticed taking."""
    armor: float = 0.0
    """An estimate, like `health`."""
    last_seen_ms: int = NEVER
    last_sensed_ms: int = NEVER
    """When it was last seen or heard in its present life."""
    in_view_since_ms: int = NEVER
    """The start of the latest sighting. A gap of under half a second does not end one."""
    score: int = 0
    kills: int = 0
    deaths: int = 0
    ping_ms: int = 0

    @property
    def located(self) -> bool:
        return self.last_sensed_ms != NEVER


@dataclass(slots=True, eq=False)
class Item:
    """A place where an item appears, or an item that someone dropped."""

    id: int
    name: str
    """Such as "red_armor", "mega_health", "rocket" or "rocket_ammo"."""
    kind: ItemKind
    position: Vec3
    amount: int = 0
    weapon: str | None = None
    """The weapon that it is, or feeds."""
    exceeds_max: bool = False
    """True for health that heals beyond `Me.max_health`."""
    respawn_ms: int = 0
    dropped: bool = False
    visible: bool = False
    """It is there, and in view."""
    available: bool = True
    """As far as we know: it was there when last seen, or is due back by now."""
    returns_at_ms: int = NEVER
    """When it is or was due back. Exact if `timed`, and otherwise a guess."""
    timed: bool = False
    last_checked_ms: int = NEVER
    """When we last knew for certain whether it was there."""


@dataclass(slots=True, eq=False)
class Projectile:
    id: int
    weapon: str
    position: Vec3
    velocity: Vec3
    owner: int | None = None
    """A player's id, where the game tells it."""
    noticed_ms: int = 0


class FlagState(StrEnum):
    HOME = "home"
    CARRIED = "carried"
    DROPPED = "dropped"


@dataclass(slots=True, eq=False)
class Flag:
    team: Team
    """Whose it is."""
    home: Vec3
    state: FlagState = FlagState.HOME
    position: Vec3 = ZERO
    """Where it, or its carrier, was last seen or heard."""
    carrier: int | None = None
