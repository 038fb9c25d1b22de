"""What a client can ask. The server answers no mistake, so the keys that it requires are required here."""

from dataclasses import field

from protocol.gamebots.records import Record, Rotator, Vector, command


@command("READY")
class Ready(Record):
    """Ask for the handshake."""


@command("PASSWORD")
class Password(Record):
    """Give the server's password."""

    password: str = field(repr=False)
    """As plain text."""


@command("INIT")
class Init(Record):
    """Enter the game. An observer names whom to follow instead, by `name` or `id`."""

    name: str | None = None
    """The player's name."""
    team: int | None = None
    """0 for red, 1 for blue."""
    skin: str | None = None
    """The player's looks."""
    location: Vector | None = None
    """Where to spawn, in Unreal's units."""
    rotation: Rotator | None = None
    """Where to face at first."""
    manual_spawn: bool | None = None
    """Whether a new life waits for `Respawn`."""
    auto_trace: bool | None = None
    """Whether batches report the bot's rays."""
    auto_pickup_off: bool | None = None
    """Whether items are taken only by `Pick`."""
    desired_skill: float | None = None
    """The skill of the server's aiming for us, up to 7."""
    desired_accuracy: float | None = None
    """The accuracy of the server's aiming for us."""
    should_lead_target: bool | None = None
    """Whether the server's aiming leads a moving target."""
    id: str | None = None
    """The id of the player that an observer follows."""


@command("CONF")
class Configure(Record):
    """Change a bot's settings. It is the one command whose keys must match in case."""

    id: str | None = None
    """The player's id, on the control connection."""
    name: str | None = None
    """The player's name."""
    vision_time: float | None = None
    """The game seconds between batches, from 0.05 to 2."""
    speed_multiplier: float | None = None
    """Of the running speed, from 0.1 to 2."""
    rotation_rate: Rotator | None = None
    """How far the bot may turn in a second."""
    manual_spawn: bool | None = None
    """Whether a new life waits for `Respawn`."""
    auto_trace: bool | None = None
    """Whether batches report the bot's rays."""
    draw_trace_lines: bool | None = None
    """Whether the game draws the bot's rays."""
    auto_pickup_off: bool | None = None
    """Whether items are taken only by `Pick`."""
    synchronous_off: bool | None = None
    """Whether to send no batches."""
    sync_nav_points_off: bool | None = None
    """Whether to leave nav points out of batches."""


@command("PING")
class Ping(Record):
    """Ask for a `Pong`, which comes even to the dead and during a pause."""


@command("QUIT")
class Quit(Record):
    """Leave the server."""


@command("DISCONNECT")
class Disconnect(Record):
    """Leave the server, as `Quit` does."""


@command("RESPAWN")
class Respawn(Record):
    """Start a new life. It kills a living bot first."""

    id: str | None = None
    """The player's id, on the control connection."""
    start_location: Vector | None = None
    """Where to spawn, in Unreal's units."""
    start_rotation: Rotator | None = None
    """Where to face at first."""


@command("MOVE")
class Move(Record):
    """Run in straight lines, in place of the last move. With a focus it is a strafe."""

    first_location: Vector
    """Where to run, in Unreal's units."""
    second_location: Vector | None = None
    """Where to run next, in Unreal's units."""
    focus_target: str | None = None
    """The id of what to face meanwhile."""
    focus_location: Vector | None = None
    """The place to face meanwhile, in Unreal's units."""


@command("CMOVE")
class KeepRunning(Record):
    """Run straight on until told otherwise."""


@command("STOP")
class Stop(Record):
    """Stand still."""


@command("SETWALK")
class SetWalk(Record):
    """Choose between walking and running."""

    walk: bool
    """True to walk."""


@command("SETCROUCH")
class SetCrouch(Record):
    """Crouch, or stand up."""

    crouch: bool
    """True to crouch."""


@command("TURNTO")
class TurnTo(Record):
    """Face something, a direction or a place."""

    target: str | None = None
    """The id of something in sight."""
    rotation: Rotator | None = None
    """A direction. 0,0,0 counts as none, and turns the bot to the map's origin."""
    location: Vector | None = None
    """A place, in Unreal's units."""


@command("ROTATE")
class Rotate(Record):
    """Turn by an angle."""

    amount: int
    """With 65536 units to a turn."""
    axis: str | None = None
    """Vertical, to change the pitch and not the yaw."""


@command("JUMP")
class Jump(Record):
    """Jump. It is ignored in the air, so a double jump is asked for at the start."""

    double_jump: bool | None = None
    """Whether to jump again in the air."""
    delay: float | None = None
    """The game seconds until the second jump."""
    force: float | None = None
    """The upward speed in Unreal's units a second: up to 340, or 755 for a double jump."""


@command("DODGE")
class Dodge(Record):
    """Leap aside, at most once a second."""

    direction: Vector
    """Relative to the facing."""
    double: bool | None = None
    """Whether to add a jump in the air."""
    wall: bool | None = None
    """Whether to push off a wall."""
    focus_point: Vector | None = None
    """The place to face meanwhile, in Unreal's units."""


@command("SHOOT")
class Shoot(Record):
    """Hold the trigger until `StopShooting`."""

    target: str | None = None
    """The id of a player in view, at whom the server then aims."""
    location: Vector | None = None
    """Where to shoot otherwise, in Unreal's units."""
    alt: bool | None = None
    """Whether to use alternate fire."""


@command("STOPSHOOT")
class StopShooting(Record):
    """Let the trigger go, which also fires a charged shot."""


@command("CHANGEWEAPON")
class ChangeWeapon(Record):
    """Take another weapon in hand."""

    id: str
    """Its inventory id."""


@command("THROW")
class Throw(Record):
    """Throw the weapon in hand away."""


@command("PICK")
class Pick(Record):
    """Take an item that the bot touches."""

    id: str
    """The item's id."""


@command("COMBO")
class Combo(Record):
    """Spend adrenaline on a combo."""

    type: str
    """Its class."""


@command("CHANGETEAM")
class ChangeTeam(Record):
    """Move to another team."""

    id: str | None = None
    """The player's id, on the control connection."""
    team: int
    """0 for red, 1 for blue."""


@command("SETNAME")
class SetName(Record):
    """Change the bot's name."""

    name: str
    """The player's name."""


@command("MESSAGE")
class Say(Record):
    """Chat to everyone, to a team or to one player."""

    text: str
    """What to say."""
    global_: bool | None = None
    """Whether it is for everyone."""
    team_index: int | None = None
    """The team that it is for."""
    id: str | None = None
    """The id of the one player that it is for."""


@command("TRACE")
class Trace(Record):
    """Ask what blocks a line. The answer is a `Traced`."""

    id: str
    """Any text, which the answer repeats."""
    from_: Vector | None = None
    """Where the line starts, in Unreal's units; by default, at the bot."""
    to: Vector
    """Where the line ends, in Unreal's units."""
    trace_actors: bool | None = None
    """Whether players and items block it too."""


@command("FTRACE")
class FastTrace(Record):
    """Ask only whether a line is blocked. It is not for UT3's bots."""

    id: str
    """Any text, which the answer repeats."""
    from_: Vector | None = None
    """Where the line starts, in Unreal's units; by default, at the bot."""
    to: Vector
    """Where the line ends, in Unreal's units."""


@command("CHECKREACH")
class CheckReach(Record):
    """Ask whether the bot could run straight to something or somewhere."""

    id: str
    """Any text, which the answer repeats."""
    target: str | None = None
    """The id of something."""
    location: Vector | None = None
    """A place, in Unreal's units."""


@command("ADDRAY")
class AddRay(Record):
    """Have each batch report what a ray from the bot meets."""

    id: str
    """Any text, which the reports repeat."""
    direction: Vector
    """Relative to the facing."""
    length: float
    """In Unreal's units."""
    fast_trace: bool | None = None
    """Whether it tells only if the line is blocked, and not where."""
    trace_actors: bool | None = None
    """Whether players and items block it too."""
    floor_correction: bool | None = None
    """Whether the ray tilts with the floor."""


@command("REMOVERAY")
class RemoveRay(Record):
    """Remove a ray."""

    id: str
    """As given in `AddRay`, or All."""


@command("GETPATH")
class GetPath(Record):
    """Ask for a path along the server's nav graph. UT2004 gives at most 16 hops."""

    id: str
    """Any text, which the answer repeats."""
    target: str | None = None
    """The id of a nav point."""
    location: Vector | None = None
    """A place, in Unreal's units."""


@command("GETNAVS")
class GetNavPoints(Record):
    """Ask for the nav graph again."""


@command("GETINVS")
class GetItems(Record):
    """Ask for the map's items again."""


@command("GETITC")
class GetItemClass(Record):
    """Ask for the defaults of a class of item."""

    type: str
    """Its class."""


@command("PAUSE")
class Pause(Record):
    """Pause or resume."""

    pause_all: bool | None = None
    """Whether the whole game is paused."""
    pause_bots: bool | None = None
    """Whether the bots are paused."""


@command("ADDBOT")
class AddBot(Record):
    """Add a built-in bot. This and most that follow are for the control connection."""

    name: str | None = None
    """The player's name."""
    skill: float | None = None
    """From 0 to 7."""
    team: int | None = None
    """0 for red, 1 for blue."""
    start_location: Vector | None = None
    """Where to spawn, in Unreal's units."""


@command("KICK")
class Kick(Record):
    """Remove a player from the server."""

    id: str
    """The player's id, on the control connection."""


@command("KILL")
class Kill(Record):
    """Kill a player."""

    id: str
    """The player's id, on the control connection."""


@command("GETMAPS")
class GetMaps(Record):
    """Ask for the server's maps."""


@command("GETPLRS")
class GetPlayers(Record):
    """Ask for all the players."""


@command("STARTPLRS")
class StartPlayers(Record):
    """Have batches list all the players."""


@command("ENDPLRS")
class EndPlayers(Record):
    """Stop those batches."""


@command("CHANGEMAP")
class ChangeMap(Record):
    """Change the map."""

    map_name: str
    """It must match in case."""


@command("SETGAMESPEED")
class SetGameSpeed(Record):
    """Set the game's speed. The server saves it in its ini."""

    speed: float
    """A multiple of the normal speed, from 0.01 to 50."""


@command("CONFGAME")
class ConfigureGame(Record):
    """Change the rules of the match. The server saves them in its ini."""

    restart: bool | None = None
    """Whether to start the match again."""
    goal_score: int | None = None
    """The score that wins."""
    time_limit: int | None = None
    """In minutes."""
    weapon_stay: bool | None = None
    """Whether a weapon stays in its place when it is taken."""


@command("REC")
class RecordDemo(Record):
    """Have the server record a demo."""

    file_name: str
    """Its name on the server."""


@command("STOPREC")
class StopDemo(Record):
    """End the server's demo."""


@command("SETPASS")
class SetPassword(Record):
    """Set the password of the GameBots ports."""

    password: str = field(repr=False)
    """As plain text."""


@command("SETLOCK")
class SetLock(Record):
    """Shut or open a port to new connections."""

    bot_server: bool | None = None
    """Whether the bots' port is shut."""
    control_server: bool | None = None
    """Whether the control port is shut."""


@command("SPAWNACTOR")
class SpawnActor(Record):
    """Put something into the map."""

    type: str
    """Its class."""
    location: Vector
    """A place, in Unreal's units."""
    rotation: Rotator | None = None
    """Where it faces."""


@command("ADDINV")
class AddInventory(Record):
    """Give a bot an item: a cheat, for experiments. A bot's own connection needs no `id`."""

    id: str | None = None
    """The player's id, on the control connection."""
    type: str
    """Its class."""


@command("CHATTR")
class ChangeAttributes(Record):
    """Set a bot's numbers: a cheat, on its own connection. UT2004's control port knows it only as CHATRR."""

    health: int | None = None
    """In points."""
    adrenaline: int | None = None
    """In points."""


@command("CONSOLE")
class Console(Record):
    """Run a command in the server's console."""

    command: str
    """As it would be typed there."""
