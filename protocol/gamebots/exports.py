"""What the server tells of the map and the match, first in the handshake. Ids are opaque, and `None` is no id."""

from protocol.gamebots.records import Record, Rotator, Vector, message


@message("NFO")
class GameInfo(Record):
    """The map and the rules of the match."""

    gametype: str = ""
    """The class of the game, such as BotDeathMatch."""
    level: str = ""
    """The map's name."""
    weapon_stay: bool = False
    """Whether a weapon stays in its place when it is taken."""
    game_paused: bool = False
    """Whether all is paused."""
    bots_paused: bool = False
    """Whether the bots alone are paused."""
    time_limit: float = 0.0
    """In minutes for a deathmatch, and the seconds left for team games."""
    frag_limit: int | None = None
    """The score that wins a deathmatch."""
    goal_team_score: int | None = None
    """The score that wins a team game."""
    max_teams: int | None = None
    """How many teams there may be; None outside team games."""
    max_team_size: int | None = None
    """How many players a team may have."""
    red_base_location: Vector | None = None
    """Where the red flag belongs, in Unreal's units."""
    blue_base_location: Vector | None = None
    """Where the blue flag belongs, in Unreal's units."""


@message("MUT")
class Mutator(Record):
    """A change to the rules that is in force."""

    id: str
    """Its id."""
    name: str = ""
    """Its name."""


@message("ITC")
class ItemClass(Record):
    """The defaults of a class of item. The many other `Pri` and `Sec` values are in `extra`."""

    inventory_type: str = ""
    """Its class once it is held."""
    pickup_type: str
    """Its class while it lies in the map."""
    item_category: str = ""
    """Weapon, Ammo, Health, Armor, Shield, Adrenaline or Other."""
    amount: int = 0
    """The points or rounds that it gives."""
    super_heal: bool = False
    """Whether it heals beyond the usual limit."""
    pri_fire_rate: float = 0.0
    """The game seconds between primary shots."""
    pri_instant_hit: bool = False
    """Whether a primary shot hits at once."""
    pri_damage_max: float = 0.0
    """The most damage of a primary shot that hits at once."""
    pri_damage: float = 0.0
    """The damage of a primary missile."""
    pri_speed: float = 0.0
    """Of a primary missile, in Unreal's units a second."""
    pri_damage_radius: float = 0.0
    """Of a primary missile's splash, in Unreal's units."""
    pri_initial_amount: int = 0
    """The rounds that come with the weapon."""
    pri_max_amount: int = 0
    """The most rounds that a player can hold."""


@message("NAV")
class NavPoint(Record):
    """A point of the server's nav graph. In a batch it holds only what can change."""

    id: str
    """Its id."""
    location: Vector | None = None
    """Where it is, in Unreal's units."""
    visible: bool = False
    """Whether it is in view."""
    inv_spot: bool = False
    """Whether it is an item's place."""
    item: str = ""
    """The id of that item."""
    item_class: str = ""
    """The class of that item."""
    item_spawned: bool | None = None
    """Whether that item is there now."""
    player_start: bool = False
    """Whether players spawn here."""
    team_number: int | None = None
    """The team that spawns here."""
    door: bool = False
    """Whether it is in a doorway."""
    mover: str = ""
    """The id of its door or lift."""
    lift_center: bool = False
    """Whether it is on a lift."""
    lift_exit: bool = False
    """Whether it is a way onto or off a lift."""
    lift_jump_exit: bool = False
    """Whether it is reached by jumping from a rising lift."""
    jump_spot: bool = False
    """Whether it is marked as a jump spot. UT3 marks its pads so."""
    jump_dest: bool = False
    """Whether it is marked as the end of a jump."""
    jump_pad: bool = False
    """Whether it is a jump pad."""
    teleporter: bool = False
    """Whether it is a teleporter."""
    sniping_spot: bool = False
    """Whether it is marked as a place to snipe from."""
    dom_point: bool = False
    """Whether it is a point to hold in domination."""
    dom_point_controller: int | None = None
    """The team that holds it."""


@message("INGP")
class Edge(Record):
    """A one-way edge of the nav graph, from the nav point before it."""

    id: str
    """The id of the nav point that it leads to."""
    flags: int = 0
    """1 walk, 2 fly, 4 swim, 8 jump, 16 door, 32 special, 64 ladder, 128 proscribed, 256 forced, 512 players only."""
    collision_r: int = 0
    """The radius of the widest body that fits, in Unreal's units."""
    collision_h: int = 0
    """The half height of the tallest body that fits, in Unreal's units."""
    force_double_jump: bool | None = None
    """Whether it needs a double jump."""
    calculated_gravity_z: float | None = None
    """The gravity that its jump was worked out for, in Unreal's units a second squared."""
    needed_jump: Vector | None = None
    """The velocity that its jump needs, in Unreal's units a second."""
    never_impact_jump: bool | None = None
    """Whether a jump helped by a weapon is ruled out."""
    no_low_grav: bool | None = None
    """Whether it is ruled out in low gravity."""
    only_translocator: bool | None = None
    """Whether it needs the translocator."""
    transloc_target_tag: str | None = None
    """The tag of what to throw the translocator at."""
    transloc_z_offset: float | None = None
    """How far above that to aim, in Unreal's units."""


@message("MOV")
class Mover(Record):
    """A door, a lift or another moving part of the map."""

    id: str
    """Its id."""
    location: Vector
    """Where it is, in Unreal's units."""
    velocity: Vector | None = None
    """In Unreal's units a second."""
    type: str = ""
    """Its class."""
    state: str = ""
    """The name of its state."""
    is_moving: bool = False
    """Whether it moves now."""
    damage_trig: bool = False
    """Whether damage sets it off."""
    move_time: float = 0.0
    """The game seconds that its travel takes."""
    open_time: float = 0.0
    """The game seconds that it stays open."""
    nav_point_marker: str = ""
    """The id of its nav point."""


@message("INV")
class Item(Record):
    """An item in the map. A batch lists only those in view that can be taken now."""

    id: str
    """Its id."""
    location: Vector
    """Where it is, in Unreal's units."""
    type: str
    """Its class."""
    amount: int = 0
    """The points or rounds that it gives."""
    dropped: bool = False
    """Whether a player dropped it."""
    visible: bool = False
    """Whether it is in view."""
    nav_point_id: str = ""
    """The id of the nav point at its place."""


@message("PLR")
class Player(Record):
    """Another player. A batch lists those in view, and other lists give no more than the name and team."""

    id: str
    """Its id."""
    spectator: bool = False
    """Whether it only watches."""
    rotation: Rotator | None = None
    """Where it faces."""
    location: Vector | None = None
    """The centre of its body, in Unreal's units."""
    velocity: Vector | None = None
    """In Unreal's units a second."""
    name: str = ""
    """Its name."""
    team: int = 255
    """0 for red, 1 for blue, 255 for none."""
    crouched: bool = False
    """Whether it crouches."""
    weapon: str = ""
    """The class of the weapon in its hand."""
    firing: int = 0
    """1 for primary fire, 2 for alternate fire, and else 0."""


@message("IMAP")
class MapName(Record):
    """One of the server's maps."""

    name: str
    """Its name."""
