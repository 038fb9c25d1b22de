"""What the server tells of a session and of play. Lines that only open or close a list need no class."""

from protocol.gamebots.records import Record, Rotator, Vector, message


@message("HELLO_BOT")
class BotHello(Record):
    """The greeting of the bots' port."""

    server_full: bool = False
    """If so, the server hangs up."""


@message("HELLO_CONTROL_SERVER")
class ControlHello(Record):
    """The greeting of the control port."""


@message("HELLO_OBSERVER")
class ObserverHello(Record):
    """The greeting of the observers' port."""


@message("PASSWORD")
class PasswordWanted(Record):
    """The server asks for its password."""


@message("PASSWDOK")
class PasswordRight(Record):
    """The password is accepted, and the handshake follows."""


@message("PASSWDWRONG")
class PasswordWrong(Record):
    """The password is refused, and the server hangs up."""


@message("INITED")
class Inited(Record):
    """Our player has been made."""

    bot_id: str
    """The id of our player."""
    health_start: int = 100
    """The health that a life starts with."""
    health_full: int = 100
    """The health that ordinary items heal up to."""
    health_max: int = 199
    """The most health that a player can have."""
    ground_speed: float = 440.0
    """The running speed, in Unreal's units a second."""
    jump_z: float = 340.0
    """The upward speed of a jump, in Unreal's units a second."""


@message("CONFCH")
class Configured(Record):
    """Our settings, as they stand after a change."""

    bot_id: str = ""
    """The id of our player."""
    name: str = ""
    """Our player's name."""
    manual_spawn: bool = False
    """Whether a new life waits for `Respawn`."""
    auto_trace: bool = False
    """Whether batches report the bot's rays."""
    vision_time: float = 0.25
    """The game seconds between batches."""
    loc_update_multiplier: int = 5
    """How many times a batch our pose is sent."""


@message("PONG")
class Pong(Record):
    """The answer to a ping."""

    time: float | None = None
    """The game time, in seconds. UT3 and the control port give none."""


@message("ALIVE")
class Alive(Record):
    """The control connection's sign of life."""

    time: float
    """The game time, in seconds."""


@message("PAUSED")
class Paused(Record):
    """The game has been paused."""


@message("RESUMED")
class Resumed(Record):
    """The pause is over."""


@message("MAPCHANGE")
class MapChange(Record):
    """The server is about to change its map."""

    map_name: str = ""
    """The next map."""


@message("FIN")
class Finished(Record):
    """The end of play: after `MapChange`, at the end of a match, and on a kick. It may come twice."""


@message("BEG")
class Begin(Record):
    """The start of a batch."""

    time: float
    """The game time, in seconds."""


@message("END")
class End(Record):
    """The end of a batch."""

    time: float
    """The game time, in seconds."""


@message("SLF")
class Myself(Record):
    """Our own player, in each batch."""

    id: str
    """SELF_, and then the id of our player."""
    bot_id: str = ""
    """The id of our player."""
    location: Vector
    """The centre of its body, in Unreal's units."""
    rotation: Rotator
    """Where it faces."""
    velocity: Vector
    """In Unreal's units a second."""
    name: str = ""
    """Its name."""
    team: int = 255
    """0 for red, 1 for blue, 255 for none."""
    health: int = 0
    """In points."""
    weapon: str = ""
    """The inventory id of the weapon in hand."""
    shooting: bool = False
    """Whether a trigger is held."""
    alt_firing: bool = False
    """Whether that of alternate fire is."""
    armor: int = 0
    """In points."""
    adrenaline: int = 0
    """In points."""
    crouched: bool = False
    """Whether it crouches."""
    floor_location: Vector | None = None
    """The floor beneath, in Unreal's units."""
    u_damage_time: float = 0.0
    """The game time at which double damage ends, in seconds. UT3 has `power_up` instead."""
    primary_ammo: int = 0
    """Rounds for primary fire."""
    secondary_ammo: int = 0
    """Rounds for alternate fire."""
    power_up: str = ""
    """The name of the power-up that we hold, in UT3."""


@message("UPD")
class Pose(Record):
    """Our own pose, between batches. UT3 has none."""

    loc: Vector
    """The centre of our body, in Unreal's units."""
    rot: Rotator
    """Where we face."""
    vel: Vector
    """In Unreal's units a second."""


@message("PRJ")
class Projectile(Record):
    """A missile in view."""

    id: str
    """Its id."""
    type: str = ""
    """Its class."""
    location: Vector
    """Where it is, in Unreal's units."""
    velocity: Vector
    """In Unreal's units a second."""
    origin: Vector | None = None
    """Where its shooter is now, in Unreal's units."""
    damage_radius: float = 0.0
    """Of its splash, in Unreal's units."""


@message("FLG")
class Flag(Record):
    """A team's flag."""

    id: str
    """Its id."""
    team: int
    """0 for red, 1 for blue, 255 for none."""
    state: str = ""
    """Such as home or held, in either case."""
    visible: bool = False
    """Whether it is in view."""
    location: Vector | None = None
    """Where it is, in Unreal's units, if it is seen or we carry it."""
    holder: str = ""
    """The carrier's id, if it is seen or is us."""


@message("BOM")
class Bomb(Record):
    """The ball of a bombing run."""

    id: str
    """Its id."""
    state: str = ""
    """Such as home or held, in either case."""
    visible: bool = False
    """Whether it is in view."""
    location: Vector | None = None
    """Where it is, in Unreal's units."""
    holder: str = ""
    """The carrier's id, if it is seen or is us."""


@message("HRN")
class Noise(Record):
    """Something that we hear."""

    source: str = ""
    """The id of what made it."""
    type: str = ""
    """The class of what made it."""
    rotation: Rotator
    """Its bearing, in world axes."""
    distance: float | None = None
    """In Unreal's units. UT3 gives none."""


@message("HRP")
class PickupNoise(Record):
    """The sound of an item being taken."""

    source: str = ""
    """The item's id."""
    type: str = ""
    """The item's class."""


@message("PLS")
class PlayerScore(Record):
    """A player's score."""

    id: str
    """The player's id."""
    score: int = 0
    """Its points."""
    deaths: int = 0
    """How often it has died."""


@message("TES")
class TeamScore(Record):
    """A team's score."""

    team: int
    """0 for red, 1 for blue, 255 for none."""
    score: int = 0
    """Its points."""


@message("ATR")
class Ray(Record):
    """What one of our rays meets, in each batch."""

    id: str
    """As given in `AddRay`."""
    from_: Vector
    """Where the line starts, in Unreal's units."""
    to: Vector
    """Where the line ends, in Unreal's units."""
    result: bool
    """True if the line is blocked."""
    fast_trace: bool = False
    """Whether it tells only if the line is blocked, and not where."""
    hit_location: Vector | None = None
    """Where it was blocked, in Unreal's units."""
    hit_normal: Vector | None = None
    """The direction that faces out of what was hit."""
    hit_id: str = ""
    """The id of what was hit."""


@message("TRC")
class Traced(Record):
    """The answer to a `Trace`."""

    id: str
    """As given in the question."""
    from_: Vector
    """Where the line starts, in Unreal's units."""
    to: Vector
    """Where the line ends, in Unreal's units."""
    result: bool
    """True if the line is blocked."""
    hit_location: Vector | None = None
    """Where it was blocked, in Unreal's units."""
    hit_normal: Vector | None = None
    """The direction that faces out of what was hit."""
    hit_id: str = ""
    """The id of what was hit."""


@message("FTR")
class FastTraced(Record):
    """The answer to a `FastTrace`."""

    id: str
    """As given in the question."""
    from_: Vector
    """Where the line starts, in Unreal's units."""
    to: Vector
    """Where the line ends, in Unreal's units."""
    result: bool
    """True if the line is blocked."""


@message("RCH")
class Reach(Record):
    """The answer to a `CheckReach`."""

    id: str
    """As given in the question."""
    reachable: bool
    """Whether we could run straight there."""


@message("SPTH")
class PathBegin(Record):
    """The start of the answer to a `GetPath`."""

    message_id: str = ""
    """As given in the question."""


@message("IPTH")
class PathStep(Record):
    """One point of a path."""

    route_id: str
    """The id of its nav point."""
    location: Vector
    """Where it is, in Unreal's units."""


@message("SPW")
class Spawn(Record):
    """We have started a life."""


@message("DAM")
class Damaged(Record):
    """We have been hurt."""

    damage: int
    """In health points, after armour."""
    damage_type: str = ""
    """The class of the damage."""
    instigator: str = ""
    """The attacker's id, only if it is in view."""


@message("HIT")
class Hit(Record):
    """We have hurt a player, perhaps ourselves."""

    id: str
    """The victim's id."""
    damage: int
    """In health points, after armour."""
    damage_type: str = ""
    """The class of the damage."""


@message("DIE")
class Died(Record):
    """We have died."""

    killer: str = ""
    """The killer's id, if there is one."""
    damage_type: str = ""
    """The class of the damage."""


@message("KIL")
class Killed(Record):
    """Another player has died."""

    id: str
    """The victim's id."""
    killer: str = ""
    """The killer's id, if there is one."""
    damage_type: str = ""
    """The class of the damage, only if we saw it."""


@message("IPK")
class PickedUp(Record):
    """We have taken an item."""

    id: str
    """Its id."""
    inventory_id: str = ""
    """Its id in our inventory."""
    location: Vector | None = None
    """Where it is, in Unreal's units."""
    type: str
    """Its class."""
    amount: int = 0
    """The points or rounds that it gave."""
    amount_sec: int = 0
    """The rounds that it gave for alternate fire."""
    dropped: bool = False
    """Whether a player dropped it."""


@message("AIN")
class InventoryAdded(Record):
    """Something new is in our inventory."""

    id: str
    """Its id."""
    type: str
    """Its class."""
    pickup_type: str = ""
    """Its class while it lies in the map."""


@message("LIN")
class InventoryLost(Record):
    """Something is gone from our inventory."""

    id: str
    """Its id."""


@message("THROWN")
class Thrown(Record):
    """We have thrown a weapon away."""

    id: str
    """Its id."""


@message("CWP")
class WeaponRaised(Record):
    """A weapon is now in our hand."""

    id: str
    """Its id."""
    type: str = ""
    """Its class."""
    primary_ammo: int = 0
    """Rounds for primary fire."""
    secondary_ammo: int = 0
    """Rounds for alternate fire."""


@message("WUP")
class WeaponLowered(Record):
    """A weapon has been put away."""

    id: str
    """Its id."""
    inventory_type: str = ""
    """Its class."""
    primary_ammo: int = 0
    """Rounds for primary fire."""
    secondary_ammo: int = 0
    """Rounds for alternate fire."""


@message("WAL")
class WallHit(Record):
    """We have run into a wall."""

    id: str = ""
    """Its id."""
    normal: Vector
    """The direction that faces out of it."""
    location: Vector
    """Where it is, in Unreal's units."""


@message("BMP")
class Bumped(Record):
    """We have run into a player or a thing."""

    id: str
    """Its id."""
    location: Vector | None = None
    """Where it is, in Unreal's units."""


@message("FAL")
class Ledge(Record):
    """We have come to a ledge."""

    fell: bool = False
    """Whether we went over it."""
    location: Vector | None = None
    """Where it is, in Unreal's units."""


@message("LAND")
class Landed(Record):
    """We have landed."""

    hit_normal: Vector | None = None
    """The direction that faces out of what was hit."""


@message("VCH")
class VolumeChanged(Record):
    """We have entered another volume of the map."""

    id: str = ""
    """Its id."""
    water_volume: bool = False
    """Whether it is water."""
    pain_causing: bool = False
    """Whether it hurts."""


@message("VMS")
class GlobalChat(Record):
    """A line of chat for everyone."""

    id: str = ""
    """The speaker's id."""
    name: str = ""
    """The speaker's name."""
    text: str
    """What was said."""


@message("VMT")
class TeamChat(Record):
    """A line of chat for our team, or for us alone if its text starts with `Private:`."""

    id: str = ""
    """The speaker's id."""
    name: str = ""
    """The speaker's name."""
    text: str
    """What was said."""


@message("JOIN")
class Joined(Record):
    """A player has joined. UT3 does not tell."""

    id: str
    """Its id."""
    name: str = ""
    """Its name."""


@message("LEFT")
class Left(Record):
    """A player has left. UT3 does not tell."""

    id: str
    """Its id."""
    name: str = ""
    """Its name."""


@message("TEAMCHANGE")
class TeamChanged(Record):
    """The answer to a `ChangeTeam`."""

    success: bool = False
    """Whether we have changed."""
    desired_team: int = 0
    """The team that we asked for."""


@message("GAMERESTART")
class GameRestart(Record):
    """The match is being restarted."""

    started: bool = False
    """Whether the restart has just begun."""
    finished: bool = False
    """Whether it is done."""


@message("ZCB")
class ZoneChanged(Record):
    """We have entered another of the engine's zones."""

    id: str
    """Its id."""


@message("TCH")
class Touched(Record):
    """We have touched something."""

    id: str
    """Its id."""
    location: Vector | None = None
    """Where it is, in Unreal's units."""


@message("TRG")
class Triggered(Record):
    """Something has been triggered."""

    actor: str
    """The id of what was."""
    event_instigator: str = ""
    """The id of who did it."""


@message("CTRLMSG")
class ControlMessage(Record):
    """A message by way of a control connection. Its parameters, PS1 to PB3, are in `extra`."""

    type: str
    """What its sender calls it."""
