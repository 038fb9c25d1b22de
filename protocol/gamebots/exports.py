"""What the server tells of the map and the match, first in the handshake. Ids are opaque, and `None` is no id."""

from protocol.gamebots.records import Record, Rotator, Vector, message


@message("NFO")
class GameInfo(Record):
    """`time_limit` is in minutes for a deathmatch, and the seconds left for team games."""

    gametype: str = ""
    level: str = ""
    weapon_stay: bool = False
    game_paused: bool = False
    bots_paused: bool = False
    time_limit: float = 0.0
    frag_limit: int | None = None
    goal_team_score: int | None = None
    max_teams: int | None = None
    max_team_size: int | None = None
    red_base_location: Vector | None = None
    blue_base_location: Vector | None = None


@message("MUT")
class Mutator(Record):
    id: str
    name: str = ""


@message("ITC")
class ItemClass(Record):
    """A class's defaults. The many other `Pri` and `Sec` values are in `extra`."""

    inventory_type: str = ""
    pickup_type: str
    item_category: str = ""
    amount: int = 0
    super_heal: bool = False
    pri_fire_rate: float = 0.0
    pri_instant_hit: bool = False
    pri_damage_max: float = 0.0
    pri_damage: float = 0.0
    pri_speed: float = 0.0
    pri_damage_radius: float = 0.0
    pri_initial_amount: int = 0
    pri_max_amount: int = 0


@message("NAV")
class NavPoint(Record):
    """In a batch it holds only what can change."""

    id: str
    location: Vector | None = None
    visible: bool = False
    inv_spot: bool = False
    item: str = ""
    item_class: str = ""
    item_spawned: bool | None = None
    player_start: bool = False
    team_number: int | None = None
    door: bool = False
    mover: str = ""
    lift_center: bool = False
    lift_exit: bool = False
    lift_jump_exit: bool = False
    jump_spot: bool = False
    jump_dest: bool = False
    jump_pad: bool = False
    teleporter: bool = False
    sniping_spot: bool = False
    dom_point: bool = False
    dom_point_controller: int | None = None


@message("INGP")
class Edge(Record):
    """One way, from the nav point before it to `id`."""

    id: str
    flags: int = 0
    collision_r: int = 0
    collision_h: int = 0
    force_double_jump: bool | None = None
    calculated_gravity_z: float | None = None
    needed_jump: Vector | None = None
    never_impact_jump: bool | None = None
    no_low_grav: bool | None = None
    only_translocator: bool | None = None
    transloc_target_tag: str | None = None
    transloc_z_offset: float | None = None


@message("MOV")
class Mover(Record):
    id: str
    location: Vector
    velocity: Vector | None = None
    type: str = ""
    state: str = ""
    is_moving: bool = False
    damage_trig: bool = False
    move_time: float = 0.0
    open_time: float = 0.0
    nav_point_marker: str = ""


@message("INV")
class Item(Record):
    """In a batch, only those in view that can be taken now."""

    id: str
    location: Vector
    type: str
    amount: int = 0
    dropped: bool = False
    visible: bool = False
    nav_point_id: str = ""


@message("PLR")
class Player(Record):
    """`weapon` is a class. `firing` is 1 for primary and 2 for alternate fire."""

    id: str
    spectator: bool = False
    rotation: Rotator | None = None
    location: Vector | None = None
    velocity: Vector | None = None
    name: str = ""
    team: int = 255
    crouched: bool = False
    weapon: str = ""
    firing: int = 0


@message("IMAP")
class MapName(Record):
    name: str
