"""The configuration file and the command line that a server's options make."""

import re
from pathlib import Path

from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.server.frames import frame_settings, is_frame_rate
from botclient.games.quake3.server.install import ServerProgram

_WORD = re.compile(r"[\w.+-]+", re.ASCII)
_ENDS_A_VALUE = re.compile(r'[";\x00-\x1f]')

_MATCH_CVARS = {
    "sv_hostname": "botclient", "sv_maxclients": 32, "sv_floodProtect": 0, "sv_timeout": 1_000_000,
    "sv_master3": "", "sv_master4": "", "sv_master5": "",
    "g_logsync": 1, "fraglimit": 0, "timelimit": 0, "capturelimit": 0, "g_doWarmup": 0, "g_warmup": 0,
    "g_delagHitscan": 1, "bot_nochat": 1, "bot_minplayers": 0,
}  # fmt: skip
_RESERVED_CVARS = re.compile(r"dedicated|net_.*|sv_master.*|fs_.*|g_log", re.IGNORECASE)


def configuration(options: ServerOptions) -> str:
    """Return the text of `match.cfg`. Raises UsageError."""
    cvars: dict[str, object] = {**_MATCH_CVARS, "g_gametype": GAME_TYPES[options.mode]}
    cvars |= frame_settings(options)
    for name, value in options.cvars.items():
        if not _WORD.fullmatch(name) or _ENDS_A_VALUE.search(str(value)) or _RESERVED_CVARS.fullmatch(name):
            raise UsageError(f"The server setting {name!r} is reserved, or holds a quote or a semicolon.")
        if not is_frame_rate(name):
            cvars[name] = int(value) if isinstance(value, bool) else value
    return "".join(f'set {name} "{value}"\n' for name, value in cvars.items())


def command_line(program: ServerProgram, options: ServerOptions, folder: Path, port: int) -> list[str]:
    """Return the words that start a server whose own game folder is `folder`. Raises UsageError."""
    if not _WORD.fullmatch(options.map):
        raise UsageError(f"{options.map!r} is not a map's name; see `botclient list maps`.")
    if options.listen not in ("127.0.0.1", "0.0.0.0"):
        raise UsageError(f"The server listens on 127.0.0.1 or on 0.0.0.0, not on {options.listen!r}.")
    settings: dict[str, object] = {
        "dedicated": 1, "net_ip": options.listen, "net_enabled": 1, "net_port": port,
        "sv_master1": "", "sv_master2": "",
        "fs_homepath": folder.parent, "fs_basepath": program.debian_base or folder.parent, "com_basegame": folder.name,
    }  # fmt: skip
    if folder.name == "baseoa":  # as Debian's launcher has it: legacy framing, under the number 71
        settings |= {"com_protocol": 71, "com_legacyprotocol": 71}
    # These are read before any configuration file.
    settings |= {name: value for name, value in options.cvars.items() if name.lower().startswith("com_")}
    words = [word for name, value in settings.items() for word in ("+set", name, str(value))]
    start = "+devmap" if options.cheats or options.speed == "max" else "+map"
    return [str(program.path), *words, "+exec", "match.cfg", start, options.map]
