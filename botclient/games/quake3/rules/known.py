"""The rulesets that we know, and the first guess at a server's."""

from collections.abc import Mapping
from dataclasses import replace

from botclient.errors import UsageError
from botclient.games.library import ItemType
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.rules.ruleset import Ruleset, StatSlots, WeaponSetting
from botclient.games.quake3.tables import ITEMS, WEAPONS
from botclient.world.mode import Mode
from botclient.world.things import ItemKind
from botclient.world.weapon import Weapon
from characteristics.toml_files import nearest_name

_QUAKE3_STATS = StatSlots(weapons=2, armor=3, max_health=6)
_TEAM_ARENA_STATS = StatSlots(weapons=3, armor=4, max_health=7)

_COMMON_MEANS = (
    "UNKNOWN", "SHOTGUN", "GAUNTLET", "MACHINEGUN", "GRENADE", "GRENADE_SPLASH", "ROCKET", "ROCKET_SPLASH", "PLASMA",
    "PLASMA_SPLASH", "RAILGUN", "LIGHTNING", "BFG", "BFG_SPLASH", "WATER", "SLIME", "LAVA", "CRUSH", "TELEFRAG",
    "FALLING", "SUICIDE", "TARGET_LASER", "TRIGGER_HURT",
)  # fmt: skip
_TEAM_ARENA_MEANS = (*_COMMON_MEANS, "NAIL", "CHAINGUN", "PROXIMITY_MINE", "KAMIKAZE", "JUICED", "GRAPPLE")

_QUAKE3_MODES = {0: Mode.FFA, 1: Mode.DUEL, 2: Mode.FFA, 3: Mode.TDM, 4: Mode.CTF}
_TEAM_ARENA_MODES = _QUAKE3_MODES | {5: Mode.ONE_FLAG, 6: Mode.OVERLOAD, 7: Mode.HARVESTER}
_OPENARENA_MODES = _QUAKE3_MODES | game.MODES
_POSSESSION = 13
_HOONYMODE, _CAPTURE_STRIKE, _NOT_TEAM_FORTRESS = -1, 7, 8  # CPMA's

_LAST_QUAKE3_ITEM = 35
_QUAKE3_ITEMS = {number: item for number, item in ITEMS.items() if number <= _LAST_QUAKE3_ITEM}
_WITH_GREEN_ARMOR = ITEMS | {61: ItemType("item_armor_jacket", "green_armor", ItemKind.ARMOR, 25, 25)}

_STOCK_WEAPONS = {weapon.name: weapon for weapon in WEAPONS.values()}


def _weapons(**changes: dict[str, int]) -> dict[str, Weapon]:
    return _STOCK_WEAPONS | {name: replace(_STOCK_WEAPONS[name], **fields) for name, fields in changes.items()}  # type: ignore[arg-type]


# Rat and AfterShock have the same defaults. A server can change them without telling its clients.
_COMPETITION_WEAPONS = _weapons(
    machinegun={"damage": 6}, lightning={"damage": 7}, railgun={"damage": 80}, rocket={"speed": 1000}
)

BASEQ3 = Ruleset(
    "baseq3",
    stats=_QUAKE3_STATS,
    weapons=_STOCK_WEAPONS,
    items=ITEMS,
    means=(*_COMMON_MEANS, "GRAPPLE"),
    modes=_TEAM_ARENA_MODES,  # which may be taken for this at first
    score_header_words=3,
    lookalike="team-arena",
)
TEAM_ARENA = replace(
    BASEQ3,
    name="team-arena",
    stats=_TEAM_ARENA_STATS,
    means=_TEAM_ARENA_MEANS,
    game_names=("missionpack",),
    telltale_settings=("g_obeliskrespawndelay",),
    lookalike="baseq3",
)
OSP = replace(BASEQ3, name="osp", items=_QUAKE3_ITEMS, modes=_QUAKE3_MODES, game_names=("osp",), lookalike=None)
CPMA = replace(
    OSP,
    name="cpma",
    stats=_QUAKE3_STATS._replace(max_health=None),
    modes=_QUAKE3_MODES | {_HOONYMODE: Mode.DUEL, _CAPTURE_STRIKE: Mode.CTF, _NOT_TEAM_FORTRESS: Mode.CTF},
    game_names=("cpma",),
)
OPENARENA = replace(
    TEAM_ARENA,
    name="openarena",
    modes=_OPENARENA_MODES,
    unknown_without_teams=(_POSSESSION,),  # only OAX has that, but may be taken for this at first
    score_header_words=4,
    is_unlagged=True,
    logs_scores=True,
    spawn_protection_ms=500,
    game_names=("baseoa",),
    telltale_settings=("g_lms_mode",),
    lookalike="oax",
)
OAX = replace(
    OPENARENA,
    name="oax",
    stats=_QUAKE3_STATS,
    events={
        **dict.fromkeys(range(83, 90), game.EV_FOOTSTEP),  # on snow, wood and so on
        **dict.fromkeys(range(90, 94), game.EV_BULLET_HIT_WALL),
    },
    game_names=(),
    telltale_settings=("g_enablefs", "g_enableq"),
    lookalike="openarena",
)
RAT = replace(
    OPENARENA,
    name="rat",
    weapons=_COMPETITION_WEAPONS,
    items=_WITH_GREEN_ARMOR,
    unknown_without_teams=(),
    team_machinegun_damage=6,
    weapon_settings={"g_rocketspeed": WeaponSetting("rocket", "speed")},
    game_names=(),
    telltale_settings=("g_ratflags",),
    lookalike=None,
)
AFTERSHOCK = replace(
    OPENARENA,
    name="aftershock",
    weapons=_COMPETITION_WEAPONS,
    items=_WITH_GREEN_ARMOR,
    unknown_without_teams=(),
    logs_scores=False,
    first_event_type=14,
    events={42: 0, 43: 0, **{number: number - 2 for number in range(44, 85)}},  # two are new: a missile's teleport
    game_names=("aftershock",),
    telltale_settings=("g_newitemheight", "g_allowmultiview"),
    lookalike=None,
)

# A mod has the settings of the game that it grew from, so it comes before that game.
RULESETS = {each.name: each for each in (AFTERSHOCK, RAT, OAX, OPENARENA, CPMA, OSP, TEAM_ARENA, BASEQ3)}


def guess_ruleset(server_info: Mapping[str, str]) -> Ruleset:
    """Go by what a server says of itself. Only a player's state tells for certain where its stats stand."""
    game_name = server_info.get("gamename", "").lower()
    for ruleset in RULESETS.values():
        if game_name in ruleset.game_names or any(setting in server_info for setting in ruleset.telltale_settings):
            return ruleset
    return BASEQ3


def ruleset_named(name: str) -> Ruleset:
    if name.lower() not in RULESETS:
        raise UsageError(f"There is no ruleset {name!r}. {nearest_name(name, list(RULESETS))}")
    return RULESETS[name.lower()]
