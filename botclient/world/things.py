"""The things in a world. Each is updated in place, so a brain may hold on to one while the map lasts."""

from dataclasses import dataclass, field
from enum import StrEnum

from botclient.world.vector import ZERO, Vec3

NEVER = -(10**9)
"""A game time before anything happened, in milliseconds."""
EYE_HEIGHT = 26.0
"""Of a standing player, in game units above its position."""
UNLIMITED = 999
"""The ammunition of a weapon that needs none."""


class Team(StrEnum):
    """The side that a player is on."""

    FREE = "free"
    """Playing, in a mode without teams."""
    RED = "red"
    """The red team."""
    BLUE = "blue"
    """The blue team."""
    SPECTATOR = "spectator"
    """Watching."""


class ItemKind(StrEnum):
    """What an item gives."""

    WEAPON = "weapon"
    """A weapon, with some ammunition."""
    AMMO = "ammo"
    """Ammunition for one weapon."""
    HEALTH = "health"
    """Health."""
    ARMOR = "armor"
    """Armour."""
    POWERUP = "powerup"
    """An advantage that begins at once."""
    HOLDABLE = "holdable"
    """Something that is kept until `Intent.use`."""
    OBJECTIVE = "objective"
    """What the mode is played for, such as a flag."""
    RUNE = "rune"
    """A powerup that lasts until its taker dies. A player can have only one."""


@dataclass(slots=True, eq=False)
class Me:
    """The bot's own player. On a slow link, its place and view already include the moves still on their way."""

    id: int = 0
    """The number by which events name us."""
    name: str = ""
    """Our name on the server."""
    team: Team = Team.FREE
    """Our side."""
    alive: bool = True
    """False from a death until the next spawn."""
    position: Vec3 = ZERO
    """In game units, 24 above the feet."""
    velocity: Vec3 = ZERO
    """In game units a second."""
    eye_height: float = EYE_HEIGHT
    """In game units above `position`."""
    yaw_deg: float = 0.0
    """Where we look, anticlockwise from +X."""
    pitch_deg: float = 0.0
    """Where we look, upward from level."""
    on_ground: bool = True
    """Whether we stand on something."""
    health: int = 100
    """In points."""
    max_health: int = 100
    """The points that ordinary health items heal up to."""
    armor: int = 0
    """In points."""
    weapon: str = ""
    """The name of the one in hand."""
    ammo: dict[str, int] = field(default_factory=dict)
    """The rounds for each weapon owned, by name; 999 for one that needs none."""
    weapon_ready_in_ms: int = 0
    """The game time until the weapon in hand can fire."""
    powerups: frozenset[str] = frozenset()
    """The names of those in force, such as "quad"."""
    holdable: str | None = None
    """The name of the item that `Intent.use` would use."""
    score: int = 0
    """As on the scoreboard."""
    carrying: int = 0
    """How many things that score we carry: a flag, or skulls."""

    @property
    def eye(self) -> Vec3:
        """The point that we look and shoot from."""
        return self.position.raised(self.eye_height)

    @property
    def facing(self) -> Vec3:
        """The unit vector along our view."""
        return Vec3.from_angles(self.yaw_deg, self.pitch_deg)

    def can_fire(self, weapon: str) -> bool:
        """Tell whether that weapon is owned and has ammunition."""
        return self.ammo.get(weapon, 0) > 0


@dataclass(slots=True, eq=False)
class Player:
    """Another player, as last seen or heard."""

    id: int
    """The number by which events name it."""
    name: str = ""
    """Its name on the server."""
    team: Team = Team.FREE
    """Its side."""
    is_bot: bool = False
    """True for the game's built-in bots, as the scoreboard shows."""
    alive: bool = True
    """As far as we know."""
    visible: bool = False
    """Whether it is alive and in view now."""
    position: Vec3 = ZERO
    """In game units. It means nothing until `located`, and is as rough as `Sound.position` if only heard.

    A sound that any of several hidden players could have made is put down to the likeliest, so it may be another's.
    """
    velocity: Vec3 = ZERO
    """In game units a second, estimated from the last two sightings."""
    yaw_deg: float = 0.0
    """Where it looks, anticlockwise from +X, to the nearest 15."""
    pitch_deg: float = 0.0
    """Where it looks, upward from level, to the nearest 15."""
    on_ground: bool = True
    """Whether it stands on something."""
    crouched: bool = False
    """Whether it crouches."""
    firing: bool = False
    """Whether it holds the trigger."""
    weapon: str = ""
    """The name of the one in its hand, or empty if that is not known."""
    powerups: frozenset[str] = frozenset()
    """The names of those that it shows, such as "quad"."""
    health: float = 100.0
    """In points: an estimate, from our hits, which cry it gave, the items that it was noticed taking, and time."""
    armor: float = 0.0
    """In points: an estimate, like `health`."""
    last_seen_ms: int = NEVER
    """The game time at which it was last in view; far in the past if it never was."""
    last_sensed_ms: int = NEVER
    """The game time at which it was last seen or heard in its present life."""
    in_view_since_ms: int = NEVER
    """The game time at which the latest sighting began. A gap of under half a second does not end one."""
    score: int = 0
    """As on the scoreboard."""
    kills: int = 0
    """How many others we know it to have killed."""
    deaths: int = 0
    """How often we know it to have died."""
    ping_ms: int = 0
    """Its round trip to the server, as on the scoreboard."""
    predicted_shift: Vec3 = ZERO
    """How far `position` has been moved on from where it was sensed, to make up for our reaction. In game units."""
    carrying: int = 0
    """How many things that score it was last seen to carry: a flag, or skulls."""
    shielded_until_ms: int = NEVER
    """The game time before which no shot can hurt it, as the rules protect a player who has just come back to life."""

    @property
    def located(self) -> bool:
        """Whether it has been seen or heard in its present life, so that `position` means something."""
        return self.last_sensed_ms != NEVER


@dataclass(slots=True, eq=False)
class Item:
    """A place where an item appears, or an item that someone dropped."""

    id: int
    """Its key in `World.items_by_id`."""
    name: str
    """Such as "red_armor", "mega_health", "rocket" or "rocket_ammo"."""
    kind: ItemKind
    """What it gives."""
    position: Vec3
    """In game units."""
    amount: int = 0
    """How much it gives: points of health or armour, rounds of ammunition, or seconds of a powerup."""
    weapon: str | None = None
    """The weapon that it is, or feeds."""
    exceeds_max: bool = False
    """True for health that heals beyond `Me.max_health`."""
    respawn_ms: int = 0
    """The game time that it stays away once taken."""
    dropped: bool = False
    """Whether a player left it, so that it will not come back."""
    visible: bool = False
    """It is there, and in view."""
    available: bool = True
    """As far as we know: it was there when last seen, or is due back by now."""
    returns_at_ms: int = NEVER
    """The game time at which it is or was due back. Exact if `timed`, and otherwise a guess."""
    timed: bool = False
    """Whether we know when it was taken."""
    last_checked_ms: int = NEVER
    """The game time at which we last knew for certain whether it was there."""
    only_for: Team | None = None
    """The team that alone can take it, if there is one."""


@dataclass(slots=True, eq=False)
class Projectile:
    """A missile in flight. In Quake III, one that has left our view is carried on along its last known course."""

    id: int
    """Its key in `World.projectiles_by_id`. A later missile may get the same."""
    weapon: str
    """The name in `World.weapons` of what fired it."""
    position: Vec3
    """In game units."""
    velocity: Vec3
    """In game units a second."""
    owner: int | None = None
    """The id of who fired it, if we did, saw it fired, or have just one opponent."""
    noticed_ms: int = 0
    """The game time at which we first knew of it."""


class FlagState(StrEnum):
    """Where a flag is."""

    HOME = "home"
    """At its base."""
    CARRIED = "carried"
    """With a player who can score by it."""
    DROPPED = "dropped"
    """On the ground, away from its base."""


@dataclass(slots=True, eq=False)
class Flag:
    """A flag. `World.objectives` shows it too, beside the objectives of other modes."""

    team: Team
    """Whose it is: FREE for the one that both teams fight for."""
    home: Vec3
    """The position of its base."""
    state: FlagState = FlagState.HOME
    """Whether it is at home, carried or dropped."""
    position: Vec3 = ZERO
    """Where it, or its carrier, was last seen or heard."""
    carrier: int | None = None
    """The id of who carries it, if we know."""

    @property
    def name(self) -> str:
        """What it is called as an item, and among its carrier's powerups."""
        return "neutral_flag" if self.team is Team.FREE else f"{self.team}_flag"
