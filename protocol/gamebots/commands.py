"""What a client can ask. The server answers no mistake, so the keys that it requires are required here."""

from dataclasses import field

from protocol.gamebots.records import Record, Rotator, Vector, command


@command("READY")
class Ready(Record):
    pass


@command("PASSWORD")
class Password(Record):
    password: str = field(repr=False)


@command("INIT")
class Init(Record):
    """An observer names whom to follow, by `name` or `id`."""

    name: str | None = None
    team: int | None = None
    skin: str | None = None
    location: Vector | None = None
    rotation: Rotator | None = None
    manual_spawn: bool | None = None
    auto_trace: bool | None = None
    auto_pickup_off: bool | None = None
    desired_skill: float | None = None
    desired_accuracy: float | None = None
    should_lead_target: bool | None = None
    id: str | None = None


@command("CONF")
class Configure(Record):
    """The one command whose keys must match in case."""

    id: str | None = None
    name: str | None = None
    vision_time: float | None = None
    speed_multiplier: float | None = None
    rotation_rate: Rotator | None = None
    manual_spawn: bool | None = None
    auto_trace: bool | None = None
    draw_trace_lines: bool | None = None
    auto_pickup_off: bool | None = None
    synchronous_off: bool | None = None
    sync_nav_points_off: bool | None = None


@command("PING")
class Ping(Record):
    pass


@command("QUIT")
class Quit(Record):
    pass


@command("DISCONNECT")
class Disconnect(Record):
    pass


@command("RESPAWN")
class Respawn(Record):
    """It kills a living bot first."""

    id: str | None = None
    start_location: Vector | None = None
    start_rotation: Rotator | None = None


@command("MOVE")
class Move(Record):
    """In straight lines. With a focus it is a strafe."""

    first_location: Vector
    second_location: Vector | None = None
    focus_target: str | None = None
    focus_location: Vector | None = None


@command("CMOVE")
class KeepRunning(Record):
    pass


@command("STOP")
class Stop(Record):
    pass


@command("SETWALK")
class SetWalk(Record):
    walk: bool


@command("SETCROUCH")
class SetCrouch(Record):
    crouch: bool


@command("TURNTO")
class TurnTo(Record):
    """A rotation of 0,0,0 counts as none, and turns the bot to the map's origin."""

    target: str | None = None
    rotation: Rotator | None = None
    location: Vector | None = None


@command("ROTATE")
class Rotate(Record):
    amount: int
    axis: str | None = None


@command("JUMP")
class Jump(Record):
    """Ignored in the air, so a double jump is asked for at the start."""

    double_jump: bool | None = None
    delay: float | None = None
    force: float | None = None


@command("DODGE")
class Dodge(Record):
    """`direction` is relative to the facing. Once a second."""

    direction: Vector
    double: bool | None = None
    wall: bool | None = None
    focus_point: Vector | None = None


@command("SHOOT")
class Shoot(Record):
    """Holds the trigger until `StopShooting`."""

    target: str | None = None
    location: Vector | None = None
    alt: bool | None = None


@command("STOPSHOOT")
class StopShooting(Record):
    pass


@command("CHANGEWEAPON")
class ChangeWeapon(Record):
    id: str


@command("THROW")
class Throw(Record):
    pass


@command("PICK")
class Pick(Record):
    id: str


@command("COMBO")
class Combo(Record):
    type: str


@command("CHANGETEAM")
class ChangeTeam(Record):
    id: str | None = None
    team: int


@command("SETNAME")
class SetName(Record):
    name: str


@command("MESSAGE")
class Say(Record):
    text: str
    global_: bool | None = None
    team_index: int | None = None
    id: str | None = None


@command("TRACE")
class Trace(Record):
    id: str
    from_: Vector | None = None
    to: Vector
    trace_actors: bool | None = None


@command("FTRACE")
class FastTrace(Record):
    """Not for UT3's bots."""

    id: str
    from_: Vector | None = None
    to: Vector


@command("CHECKREACH")
class CheckReach(Record):
    id: str
    target: str | None = None
    location: Vector | None = None


@command("ADDRAY")
class AddRay(Record):
    id: str
    direction: Vector
    length: float
    fast_trace: bool | None = None
    trace_actors: bool | None = None
    floor_correction: bool | None = None


@command("REMOVERAY")
class RemoveRay(Record):
    id: str


@command("GETPATH")
class GetPath(Record):
    id: str
    target: str | None = None
    location: Vector | None = None


@command("GETNAVS")
class GetNavPoints(Record):
    pass


@command("GETINVS")
class GetItems(Record):
    pass


@command("GETITC")
class GetItemClass(Record):
    type: str


@command("PAUSE")
class Pause(Record):
    pause_all: bool | None = None
    pause_bots: bool | None = None


@command("ADDBOT")
class AddBot(Record):
    """This and the rest are for the control connection."""

    name: str | None = None
    skill: float | None = None
    team: int | None = None
    start_location: Vector | None = None


@command("KICK")
class Kick(Record):
    id: str


@command("KILL")
class Kill(Record):
    id: str


@command("GETMAPS")
class GetMaps(Record):
    pass


@command("GETPLRS")
class GetPlayers(Record):
    pass


@command("STARTPLRS")
class StartPlayers(Record):
    pass


@command("ENDPLRS")
class EndPlayers(Record):
    pass


@command("CHANGEMAP")
class ChangeMap(Record):
    """The name must match in case."""

    map_name: str


@command("SETGAMESPEED")
class SetGameSpeed(Record):
    """From 0.01 to 50. The server saves it in its ini."""

    speed: float


@command("CONFGAME")
class ConfigureGame(Record):
    restart: bool | None = None
    goal_score: int | None = None
    time_limit: int | None = None
    weapon_stay: bool | None = None


@command("REC")
class RecordDemo(Record):
    file_name: str


@command("STOPREC")
class StopDemo(Record):
    pass


@command("SETPASS")
class SetPassword(Record):
    password: str = field(repr=False)


@command("SETLOCK")
class SetLock(Record):
    bot_server: bool | None = None
    control_server: bool | None = None


@command("SPAWNACTOR")
class SpawnActor(Record):
    type: str
    location: Vector
    rotation: Rotator | None = None


@command("ADDINV")
class AddInventory(Record):
    """A cheat, for experiments. A bot's own connection needs no `id`."""

    id: str | None = None
    type: str


@command("CHATTR")
class ChangeAttributes(Record):
    """A cheat, on a bot's own connection. UT2004's control port knows it only as CHATRR."""

    health: int | None = None
    adrenaline: int | None = None


@command("CONSOLE")
class Console(Record):
    command: str
