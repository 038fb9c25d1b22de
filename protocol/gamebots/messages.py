"""What the server tells of a session and of play. Lines that only open or close a list need no class."""

from protocol.gamebots.records import Record, Rotator, Vector, message


@message("HELLO_BOT")
class BotHello(Record):
    server_full: bool = False


@message("HELLO_CONTROL_SERVER")
class ControlHello(Record):
    pass


@message("HELLO_OBSERVER")
class ObserverHello(Record):
    pass


@message("PASSWORD")
class PasswordWanted(Record):
    pass


@message("PASSWDOK")
class PasswordRight(Record):
    pass


@message("PASSWDWRONG")
class PasswordWrong(Record):
    pass


@message("INITED")
class Inited(Record):
    bot_id: str
    health_start: int = 100
    health_full: int = 100
    health_max: int = 199
    ground_speed: float = 440.0
    jump_z: float = 340.0


@message("CONFCH")
class Configured(Record):
    bot_id: str = ""
    name: str = ""
    manual_spawn: bool = False
    auto_trace: bool = False
    vision_time: float = 0.25
    loc_update_multiplier: int = 5


@message("PONG")
class Pong(Record):
    """The control connection's has no time."""

    time: float | None = None


@message("ALIVE")
class Alive(Record):
    time: float


@message("PAUSED")
class Paused(Record):
    pass


@message("RESUMED")
class Resumed(Record):
    pass


@message("MAPCHANGE")
class MapChange(Record):
    map_name: str = ""


@message("FIN")
class Finished(Record):
    """After `MapChange`, at the end of a match, and on a kick. It may come twice."""


@message("BEG")
class Begin(Record):
    time: float


@message("END")
class End(Record):
    time: float


@message("SLF")
class Myself(Record):
    """`weapon` is an inventory id. `u_damage_time` is when double damage ends; UT3 has `power_up` instead."""

    id: str
    bot_id: str = ""
    location: Vector
    rotation: Rotator
    velocity: Vector
    name: str = ""
    team: int = 255
    health: int = 0
    weapon: str = ""
    shooting: bool = False
    alt_firing: bool = False
    armor: int = 0
    adrenaline: int = 0
    crouched: bool = False
    floor_location: Vector | None = None
    u_damage_time: float = 0.0
    primary_ammo: int = 0
    secondary_ammo: int = 0
    power_up: str = ""


@message("UPD")
class Pose(Record):
    """Our own, between batches. UT3 has none."""

    loc: Vector
    rot: Rotator
    vel: Vector


@message("PRJ")
class Projectile(Record):
    """`origin` is where the shooter is now."""

    id: str
    type: str = ""
    location: Vector
    velocity: Vector
    origin: Vector | None = None
    damage_radius: float = 0.0


@message("FLG")
class Flag(Record):
    id: str
    team: int
    state: str = ""
    visible: bool = False
    location: Vector | None = None
    holder: str = ""


@message("BOM")
class Bomb(Record):
    id: str
    state: str = ""
    visible: bool = False
    location: Vector | None = None
    holder: str = ""


@message("HRN")
class Noise(Record):
    """`rotation` is the bearing in world axes. UT3 gives no distance."""

    source: str = ""
    type: str = ""
    rotation: Rotator
    distance: float | None = None


@message("HRP")
class PickupNoise(Record):
    source: str = ""
    type: str = ""


@message("PLS")
class PlayerScore(Record):
    id: str
    score: int = 0
    deaths: int = 0


@message("TES")
class TeamScore(Record):
    team: int
    score: int = 0


@message("ATR")
class Ray(Record):
    """`result` is True if it is blocked."""

    id: str
    from_: Vector
    to: Vector
    result: bool
    fast_trace: bool = False
    hit_location: Vector | None = None
    hit_normal: Vector | None = None
    hit_id: str = ""


@message("TRC")
class Traced(Record):
    id: str
    from_: Vector
    to: Vector
    result: bool
    hit_location: Vector | None = None
    hit_normal: Vector | None = None
    hit_id: str = ""


@message("FTR")
class FastTraced(Record):
    id: str
    from_: Vector
    to: Vector
    result: bool


@message("RCH")
class Reach(Record):
    id: str
    reachable: bool


@message("SPTH")
class PathBegin(Record):
    message_id: str = ""


@message("IPTH")
class PathStep(Record):
    route_id: str
    location: Vector


@message("SPW")
class Spawn(Record):
    pass


@message("DAM")
class Damaged(Record):
    """After armour. `instigator` is there only if in view."""

    damage: int
    damage_type: str = ""
    instigator: str = ""


@message("HIT")
class Hit(Record):
    id: str
    damage: int
    damage_type: str = ""


@message("DIE")
class Died(Record):
    killer: str = ""
    damage_type: str = ""


@message("KIL")
class Killed(Record):
    """`damage_type` is there only if we saw it."""

    id: str
    killer: str = ""
    damage_type: str = ""


@message("IPK")
class PickedUp(Record):
    id: str
    inventory_id: str = ""
    location: Vector | None = None
    type: str
    amount: int = 0
    amount_sec: int = 0
    dropped: bool = False


@message("AIN")
class InventoryAdded(Record):
    id: str
    type: str
    pickup_type: str = ""


@message("LIN")
class InventoryLost(Record):
    id: str


@message("THROWN")
class Thrown(Record):
    id: str


@message("CWP")
class WeaponRaised(Record):
    id: str
    type: str = ""
    primary_ammo: int = 0
    secondary_ammo: int = 0


@message("WUP")
class WeaponLowered(Record):
    id: str
    inventory_type: str = ""
    primary_ammo: int = 0
    secondary_ammo: int = 0


@message("WAL")
class WallHit(Record):
    id: str = ""
    normal: Vector
    location: Vector


@message("BMP")
class Bumped(Record):
    id: str
    location: Vector | None = None


@message("FAL")
class Ledge(Record):
    fell: bool = False
    location: Vector | None = None


@message("LAND")
class Landed(Record):
    hit_normal: Vector | None = None


@message("VCH")
class VolumeChanged(Record):
    id: str = ""
    water_volume: bool = False
    pain_causing: bool = False


@message("VMS")
class GlobalChat(Record):
    id: str = ""
    name: str = ""
    text: str


@message("VMT")
class TeamChat(Record):
    """A private message is one whose text starts with `Private:`."""

    id: str = ""
    name: str = ""
    text: str


@message("JOIN")
class Joined(Record):
    id: str
    name: str = ""


@message("LEFT")
class Left(Record):
    id: str
    name: str = ""


@message("TEAMCHANGE")
class TeamChanged(Record):
    success: bool = False
    desired_team: int = 0


@message("GAMERESTART")
class GameRestart(Record):
    started: bool = False
    finished: bool = False


@message("ZCB")
class ZoneChanged(Record):
    id: str


@message("TCH")
class Touched(Record):
    id: str
    location: Vector | None = None


@message("TRG")
class Triggered(Record):
    actor: str
    event_instigator: str = ""


@message("CTRLMSG")
class ControlMessage(Record):
    """Its parameters, PS1 to PB3, are in `extra`."""

    type: str
