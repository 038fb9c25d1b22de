"""The configuration file and the command line that a server's options make."""

import os
import re

from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.server.folders import ServerFolders
from botclient.games.quake3.server.frames import frame_settings, is_frame_rate
from botclient.games.quake3.server.install import ServerProgram

CONFIGURATION_FILE = "match.cfg"
MAX_MAP_NAME_BYTES = 54  # the engine cuts "maps/NAME.bsp" to 63
MAX_SETTING_CHARS = 1000  # name and value; the engine runs the rest of a longer line as a command of its own
MAX_CONFIGURATION_CHARS = 14_000  # some engines drop a file of 16 KiB whole
MAX_EARLY_SETTINGS = 12  # the engine takes 32 commands on its command line, in 1024 bytes
MAX_EARLY_CHARS = 400
_WORD = re.compile(r"[\w.+-]+", re.ASCII)
_ENDS_A_VALUE = re.compile(r'[";\x00-\x1f]')
_ENDS_AN_ARGUMENT = re.compile(r"\+|//|/\*|^--")  # engines differ in whether they quote their arguments
_NOT_IN_MAP_NAMES = re.compile(r'[";\\\x00-\x1f]|\.\.|::|^/')
_FOLDER_NAME = re.compile(r"\w[\w.-]{0,62}", re.ASCII)
_MOD_CVAR = "fs_game"

_MATCH_CVARS = {
    "sv_hostname": "botclient", "sv_maxclients": 32, "sv_floodProtect": 0, "sv_timeout": 1_000_000,
    "sv_master4": "", "sv_master5": "", "sv_maxclientsPerIP": 64,
    "g_logsync": 1, "fraglimit": 0, "timelimit": 0, "capturelimit": 0, "g_doWarmup": 0, "g_warmup": 0,
    "g_delagHitscan": 1, "bot_nochat": 1, "bot_minplayers": 0,
}  # fmt: skip
_RESERVED_CVARS = re.compile(r"dedicated|net_.*|sv_master.*|fs_.*|g_log", re.IGNORECASE)


def configuration(options: ServerOptions) -> str:
    """Return the commands that make the server's settings. Raises UsageError."""
    cvars: dict[str, object] = {**_MATCH_CVARS, "g_gametype": GAME_TYPES[options.mode]}
    cvars |= frame_settings(options)
    cvars |= {name: value for name, value in _checked_cvars(options).items() if not is_frame_rate(name)}
    return _set_commands(cvars)


def configuration_file(options: ServerOptions, folders: ServerFolders) -> bytes:
    """Return the content of CONFIGURATION_FILE, which ends by starting the map. Raises UsageError."""
    settings = _set_commands(folders.cvars) + configuration(options)
    start = "devmap" if options.cheats or options.speed == "max" else "map"
    return settings.encode("latin-1", "replace") + os.fsencode(f'{start} "{folders.map_name}"\n')


def command_line(program: ServerProgram, options: ServerOptions, folders: ServerFolders, port: int) -> list[str]:
    """Return the words that start a server. Raises UsageError.

    It must run in the folder that holds its game folders, since the engine would split a path that holds a `+`.
    """
    if options.listen not in ("127.0.0.1", "0.0.0.0"):
        raise UsageError(f"The server listens on 127.0.0.1 or on 0.0.0.0, not on {options.listen!r}.")
    settings: dict[str, object] = {
        "dedicated": 1, "net_ip": options.listen, "net_enabled": 1, "net_port": port,
        "sv_master1": "", "sv_master2": "", "sv_master3": "",
        "fs_homepath": os.curdir, "fs_basepath": os.curdir, _MOD_CVAR: folders.mod,
        "com_basegame": folders.base_game, "fs_basegame": folders.base_game,  # the second is Quake3e's name
    }  # fmt: skip
    if folders.base_game == "baseoa":  # as Debian's launcher has it: legacy framing, under the number 71
        settings |= {"com_protocol": 71, "com_legacyprotocol": 71}
    settings |= _early_cvars(_checked_cvars(options))
    words = [word for name, value in settings.items() for word in ("+set", name, str(value) or '""')]
    return [str(program.path), *words, "+exec", CONFIGURATION_FILE]


def mod_of(options: ServerOptions) -> str:
    """Return the name of the mod's folder, or an empty one. Raises UsageError."""
    mod = ""
    for name, value in options.cvars.items():
        if name.lower() == _MOD_CVAR:
            mod = str(value)
    if mod and (not _FOLDER_NAME.fullmatch(mod) or ".." in mod):
        raise UsageError(f"{_MOD_CVAR} takes the plain name of a folder beside the base game's, not {mod!r}.")
    return mod


def check_map_name(name: str) -> None:
    """Raise UsageError for a name that the engine cannot load, or cannot tell its clients."""
    if not name or _NOT_IN_MAP_NAMES.search(name):
        raise UsageError(f"{name!r} is not a map's name, which holds none of \" ; \\ .. and no control character.")
    if len(name.encode(errors="replace")) > MAX_MAP_NAME_BYTES:
        raise UsageError(f"The map's name {name!r} is over the game's limit of {MAX_MAP_NAME_BYTES} bytes; rename it.")


def console_word(text: str) -> str:
    """Return text as one word of a console command. Raises UsageError if the console has no way to write it."""
    if _ENDS_A_VALUE.search(text):
        raise UsageError(f"The server's console cannot take {text!r}: it holds a quote, a semicolon or a line break.")
    return text if _WORD.fullmatch(text) else f'"{text}"'


def _checked_cvars(options: ServerOptions) -> dict[str, object]:
    """Return the user's settings but for the mod, once it is sure that each stays one value."""
    mod_of(options)
    cvars: dict[str, object] = {}
    for name, value in options.cvars.items():
        if name.lower() == _MOD_CVAR:
            continue
        if not _WORD.fullmatch(name) or _ENDS_A_VALUE.search(str(value)) or _RESERVED_CVARS.fullmatch(name):
            raise UsageError(f"The server setting {name!r} is reserved, or holds a quote, a semicolon or a line break.")
        if len(name) + len(str(value)) > MAX_SETTING_CHARS:
            raise UsageError(f"The server setting {name[:40]!r} is longer than {MAX_SETTING_CHARS} characters.")
        cvars[name] = int(value) if isinstance(value, bool) else value
    if len(_set_commands(cvars)) > MAX_CONFIGURATION_CHARS:
        raise UsageError(f"The server settings are longer than {MAX_CONFIGURATION_CHARS} characters together.")
    _check_early_cvars(_early_cvars(cvars))
    return cvars


def _early_cvars(cvars: dict[str, object]) -> dict[str, object]:
    """Return those that the engine reads before any file, and that so must go on its command line."""
    return {name: value for name, value in cvars.items() if name.lower().startswith("com_")}


def _check_early_cvars(cvars: dict[str, object]) -> None:
    for name, value in cvars.items():
        if _ENDS_AN_ARGUMENT.search(name) or _ENDS_AN_ARGUMENT.search(str(value)):
            raise UsageError(f"The server setting {name!r} goes on a command line, so it cannot hold +, //, /* or --.")
    if len(cvars) > MAX_EARLY_SETTINGS or len(_set_commands(cvars).encode(errors="replace")) > MAX_EARLY_CHARS:
        raise UsageError(f"A server takes {MAX_EARLY_SETTINGS} com_ settings, of {MAX_EARLY_CHARS} characters in all.")


def _set_commands(cvars: dict[str, object]) -> str:
    return "".join(f'set {name} "{value}"\n' for name, value in cvars.items())
