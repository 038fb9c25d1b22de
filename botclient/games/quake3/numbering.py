"""The game's numbers (`bg_public.h`), as baseq3 has them. A `Ruleset` says where another game code differs."""

from botclient.world.events import SoundKind
from botclient.world.mode import Mode
from botclient.world.things import Team

MAX_CLIENTS = 64
NO_ENTITY = 1023

CS_RED_SCORE, CS_BLUE_SCORE, CS_FLAG_STATES, CS_PLAYERS = 6, 7, 23, 544

ET_GENERAL, ET_PLAYER, ET_ITEM, ET_MISSILE, ET_MOVER, ET_EVENTS = 0, 1, 2, 3, 4, 13
EF_DEAD, EF_PLAYER_EVENT, EF_NODRAW, EF_FIRING = 1, 16, 128, 256

PM_NORMAL, PM_DEAD, PM_INTERMISSION = 0, 3, 5
PMF_DUCKED, PMF_JUMP_HELD, PMF_TIME_LAND, PMF_TIME_KNOCKBACK = 1, 2, 32, 64
PMF_TIME_WATERJUMP, PMF_RESPAWNED, PMF_FOLLOW = 256, 512, 4096
WEAPON_DROPPING, WEAPON_RAISE_MS = 2, 250

STAT_HOLDABLE = 1
PERS_SCORE, PERS_HITS, PERS_TEAM, PERS_SPAWN_COUNT, PERS_ATTACKER, PERS_ATTACKEE_ARMOR = 0, 1, 3, 4, 6, 7

EV_FOOTSTEP, EV_ITEM_PICKUP, EV_GLOBAL_ITEM_PICKUP, EV_FIRE_WEAPON, EV_ITEM_RESPAWN = 1, 19, 20, 23, 40
EV_TELEPORT_IN, EV_TELEPORT_OUT = 42, 43
EV_BULLET_HIT_FLESH, EV_BULLET_HIT_WALL, EV_MISSILE_HIT, EV_PAIN, EV_OBITUARY = 48, 49, 50, 56, 60
EV_EXPLOSIONS = (EV_MISSILE_HIT, 51, 52)
EVENT_BITS = 0xFF  # the two above count, so that an event can come twice
EVENT_LINGERS_MS = 300

SOUNDS = {
    **dict.fromkeys((EV_FOOTSTEP, 2), SoundKind.FOOTSTEP),
    **dict.fromkeys((3, 4, 5, 15, 16, 17, 18), SoundKind.WATER),
    **dict.fromkeys((10, 11, 12), SoundKind.LANDING),
    13: SoundKind.JUMP_PAD,
    14: SoundKind.JUMP,
    EV_ITEM_PICKUP: SoundKind.PICKUP,
    22: SoundKind.WEAPON_SWITCH,
    EV_FIRE_WEAPON: SoundKind.SHOT,
    EV_ITEM_RESPAWN: SoundKind.ITEM_RETURN,
    **dict.fromkeys((EV_TELEPORT_IN, EV_TELEPORT_OUT), SoundKind.TELEPORT),
    **dict.fromkeys(EV_EXPLOSIONS, SoundKind.EXPLOSION),
    EV_PAIN: SoundKind.PAIN,
}

TEAMS = {0: Team.FREE, 1: Team.RED, 2: Team.BLUE, 3: Team.SPECTATOR}
GAME_TYPES = {
    Mode.FFA: 0, Mode.DUEL: 1, Mode.TDM: 3, Mode.CTF: 4, Mode.ONE_FLAG: 5, Mode.OVERLOAD: 6, Mode.HARVESTER: 7,
    Mode.ELIMINATION: 8, Mode.CTF_ELIMINATION: 9, Mode.LAST_MAN_STANDING: 10, Mode.DOUBLE_DOMINATION: 11,
    Mode.DOMINATION: 12,
}  # fmt: skip
MODES = {number: mode for mode, number in GAME_TYPES.items()}

POWERUP_NAMES = (
    "", "quad", "battle_suit", "haste", "invisibility", "regeneration", "flight", "red_flag", "blue_flag",
    "neutral_flag", "scout", "guard", "doubler", "ammo_regen", "invulnerability", "",
)  # fmt: skip
