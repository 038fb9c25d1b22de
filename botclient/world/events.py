"""What just happened. A brain finds each event in `World.events` exactly once. Players are named by id."""

from dataclasses import dataclass
from enum import StrEnum

from botclient.world.things import ItemKind, Me, Player, Team
from botclient.world.vector import Vec3


@dataclass(frozen=True, slots=True)
class Event:
    """The base of all that happens."""

    time_ms: int
    """The game time at which we learned of it."""


@dataclass(frozen=True, slots=True)
class MapStarted(Event):
    """A map began, or began again. Game time may have gone back, and all places are to be forgotten."""

    map_name: str
    """As in `World.map_name`."""


@dataclass(frozen=True, slots=True)
class Spawned(Event):
    """We began a new life."""

    position: Vec3
    """Where we appeared."""


@dataclass(frozen=True, slots=True)
class Kill(Event):
    """Someone died, by any cause."""

    killer: int | None
    """The killer's id. It is None for the map itself, and equals `victim` for a player's own weapon."""
    victim: int
    """The id of the player that died."""
    means: str
    """In the game's own words, such as "MOD_ROCKET_SPLASH"."""
    weapon: str | None = None
    """The weapon's name in `World.weapons`, if it was one."""
    position: Vec3 | None = None
    """Where, if we died or saw it. It is rough, or None, if we killed someone out of view."""

    @property
    def is_suicide(self) -> bool:
        """Whether no other player caused it: the victim's own weapon did, or the map."""
        return self.killer in (None, self.victim)

    def is_by(self, player: Me | Player) -> bool:
        """Tell whether that player killed someone else: `if kill.is_by(world.me)`."""
        return self.killer == player.id and self.victim != player.id


@dataclass(frozen=True, slots=True)
class DamageTaken(Event):
    """We were hurt."""

    amount: int
    """Points of health and armour together."""
    attacker: int | None
    """The id of who did it, if that is known and was a player."""
    direction: Vec3 | None
    """A unit vector toward where it came from, if that is known. In Quake III it is to the nearest 45 degrees."""


@dataclass(frozen=True, slots=True)
class HitMade(Event):
    """We hurt an enemy."""

    hits: int
    """How many times, as far as we can tell. Each pellet counts as a hit."""
    victim: int | None
    """The enemy's id, if it was in view, died of it, or is the only enemy alive."""


@dataclass(frozen=True, slots=True)
class Pickup(Event):
    """We took an item, or saw or heard someone take one."""

    player: int | None
    """The id of who took it, if it was in view or could have been no other."""
    item: str
    """As in `Item.name`. If we only heard it, this is the likeliest of the items there that sound alike."""
    kind: ItemKind
    """What sort of item it was."""
    position: Vec3
    """Where it was taken."""


class SoundKind(StrEnum):
    """What a `Sound` was."""

    FOOTSTEP = "footstep"
    """A player ran."""
    JUMP = "jump"
    """A player jumped."""
    LANDING = "landing"
    """A player landed."""
    JUMP_PAD = "jump_pad"
    """A jump pad threw a player."""
    WATER = "water"
    """A player moved into, in or out of water."""
    PICKUP = "pickup"
    """A player took an item."""
    WEAPON_SWITCH = "weapon_switch"
    """A player changed weapons."""
    SHOT = "shot"
    """A player fired."""
    PAIN = "pain"
    """A player cried out."""
    TELEPORT = "teleport"
    """A player vanished or appeared."""
    EXPLOSION = "explosion"
    """A missile burst."""
    ITEM_RETURN = "item_return"
    """An item came back."""


@dataclass(frozen=True, slots=True)
class Sound(Event):
    """Something that others did within earshot."""

    kind: SoundKind
    """What it was."""
    position: Vec3
    """Where: the middle of a cell 64 units wide, or 128 beyond 512 units away. Its height is right to within 64."""
    player: int | None = None
    """The id of who made it, if it is in view, has a voice of its own, or could have been no other."""


@dataclass(frozen=True, slots=True)
class Chat(Event):
    """A line of chat, ours included, without colour codes or control characters."""

    player: int | None
    """The speaker's id, or None if no player is known to have said it."""
    name: str
    """The speaker's name."""
    text: str
    """What was said."""
    team_only: bool = False
    """Whether it went to our team alone."""


@dataclass(frozen=True, slots=True)
class PlayerJoined(Event):
    """Someone came onto the server."""

    player: int
    """The newcomer's id."""
    name: str
    """The newcomer's name."""


@dataclass(frozen=True, slots=True)
class PlayerLeft(Event):
    """Someone left the server."""

    player: int
    """The id that it had, which a newcomer may get."""
    name: str
    """The name that it had."""


@dataclass(frozen=True, slots=True)
class Situation:
    """How things stood when a shot was fired."""

    health: int
    """Our health, in points."""
    ammo: int
    """Our ammunition for the weapon, in rounds."""
    target: int | None = None
    """The id of the enemy that the shot was probably meant for. If None, the fields below mean nothing."""
    distance: float = 0.0
    """To the target, in game units."""
    height: float = 0.0
    """How far the target stood above us, in game units."""
    target_visible: bool = False
    """Whether the target was in view."""
    target_health: float = 0.0
    """Our estimate, in points."""


@dataclass(frozen=True, slots=True)
class ShotFired(Event):
    """We fired. A `ShotResolved` with the same `shot` number follows, unless the map ends first."""

    shot: int
    """A number that tells this shot from our others."""
    weapon: str
    """The weapon's name in `World.weapons`."""
    situation: Situation
    """How things stood."""


@dataclass(frozen=True, slots=True)
class ShotResolved(Event):
    """One of our shots has hit or missed. Missiles resolve in any order."""

    shot: int
    """The number from its `ShotFired`."""
    weapon: str
    """The weapon's name in `World.weapons`."""
    situation: Situation
    """How things stood when it was fired."""
    fired_ms: int
    """The game time at which it was fired."""
    damage: float = 0.0
    """Points off enemies' health and armour together: an estimate, from the weapon table and what we saw."""
    self_damage: float = 0.0
    """Points off our own health and armour together."""
    victim: int | None = None
    """The id of an enemy that it hurt, if we can tell."""
    killed: bool = False
    """Whether it killed an enemy."""

    @property
    def hit(self) -> bool:
        """Whether it hurt an enemy."""
        return self.damage > 0


class FlagAction(StrEnum):
    """What happened to a flag."""

    TAKEN = "taken"
    """An enemy of its team picked it up."""
    DROPPED = "dropped"
    """Its carrier lost it."""
    RETURNED = "returned"
    """It went home, with no score."""
    CAPTURED = "captured"
    """Its carrier scored with it."""


@dataclass(frozen=True, slots=True)
class FlagEvent(Event):
    """Something happened to a flag."""

    team: Team
    """Whose flag it is."""
    action: FlagAction
    """What happened."""
    player: int | None = None
    """The id of who did it, if we can tell."""


@dataclass(frozen=True, slots=True)
class TeamScored(Event):
    """A team scored, in a mode in which frags do not."""

    team: Team
    """Which."""
    points: int
    """How many it gained."""
