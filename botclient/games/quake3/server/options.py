"""How a server of our own is set up: its options, and the configuration and command line that they make."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from botclient.errors import UsageError
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.server.install import ServerProgram
from botclient.text import without_passwords
from botclient.world.state import Mode

Speed = int | Literal["max"]

SPEEDS = (1, 2, 5, 10, 25, 50)  # only the divisors of 50 keep the server's frames 50 ms long
_WORD = re.compile(r"[\w.+-]+", re.ASCII)

_MATCH_CVARS = {
    "sv_hostname": "botclient", "sv_maxclients": 32, "sv_floodProtect": 0, "sv_timeout": 1_000_000,
    "sv_master3": "", "sv_master4": "", "sv_master5": "",
    "g_logsync": 1, "fraglimit": 0, "timelimit": 0, "capturelimit": 0, "g_doWarmup": 0, "g_warmup": 0,
    "g_delagHitscan": 1, "bot_nochat": 1, "bot_minplayers": 0,
}  # fmt: skip
_RESERVED_CVARS = re.compile(r"dedicated|net_.*|sv_master.*|fs_.*|g_log", re.IGNORECASE)


@dataclass(frozen=True)
class ServerOptions:
    map: str = "oa_dm1"
    mode: Mode = Mode.FFA
    speed: Speed = 1
    """One of SPEEDS; or "max", which readies the server for `Lockstep` and runs at 50 until that begins."""
    cheats: bool = False
    cvars: Mapping[str, object] = field(default_factory=dict)
    program: Path | None = None
    data: Path | None = None
    port: int = 0
    """0 takes a free one."""
    listen: str = "127.0.0.1"
    """The address to listen on. "0.0.0.0" is for the inside of a container; `address` stays on loopback."""

    def __repr__(self) -> str:
        shown = vars(self) | {"cvars": without_passwords(self.cvars)}  # keeps them out of logs and tracebacks
        return f"ServerOptions({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


def parse_speed(text: str | int) -> Speed:
    word = str(text).strip().lower()
    if word == "max":
        return "max"
    if word not in map(str, SPEEDS):
        raise UsageError(f"The speed must be max or one of {', '.join(map(str, SPEEDS))}, which keep frames at 50 ms.")
    return int(word)


def configuration(options: ServerOptions) -> str:
    speed = parse_speed(options.speed)
    speed = 50 if speed == "max" else speed
    cvars: dict[str, object] = {**_MATCH_CVARS, "g_gametype": GAME_TYPES[options.mode]}
    if speed > 1:  # fixedtime makes a starved server slow down rather than skip snapshots
        cvars |= {"timescale": speed, "sv_fps": 20 * speed, "fixedtime": 50}
    for name, value in options.cvars.items():
        if not _WORD.fullmatch(name) or re.search(r'[";\x00-\x1f]', str(value)) or _RESERVED_CVARS.fullmatch(name):
            raise UsageError(f"The server setting {name!r} is reserved, or holds a quote or a semicolon.")
        cvars[name] = int(value) if isinstance(value, bool) else value
    return "".join(f'set {name} "{value}"\n' for name, value in cvars.items())


def command_line(program: ServerProgram, options: ServerOptions, folder: Path, port: int) -> list[str]:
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
