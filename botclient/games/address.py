"""Server addresses as users write them."""

import re
from typing import NamedTuple

from botclient.errors import UsageError

DEFAULT_PORTS = {"quake3": 27960, "gamebots": 3000}

_HOST_AND_PORT = re.compile(r"(?:\[(?P<v6>[0-9A-Za-z:.%]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")


class Address(NamedTuple):
    host: str
    port: int
    game: str = "quake3"

    def __str__(self) -> str:
        scheme = "" if self.game == "quake3" else f"{self.game}://"
        return f"{scheme}[{self.host}]:{self.port}" if ":" in self.host else f"{scheme}{self.host}:{self.port}"


def parse_address(text: str) -> Address:
    """Read `host`, `host:port`, `[v6]:port` or a bare IPv6 address, with an optional `game://` in front."""
    game, _, rest = text.strip().rstrip("/").rpartition("://")
    game = game.lower() or "quake3"
    if game not in DEFAULT_PORTS:
        raise UsageError(f"{game!r} is not a game that botclient speaks; use one of: {', '.join(DEFAULT_PORTS)}.")
    match = _HOST_AND_PORT.fullmatch(f"[{rest}]" if rest.count(":") > 1 and "[" not in rest else rest)
    port = int(match["port"] or DEFAULT_PORTS[game]) if match else 0
    if not match or not 0 < port < 65536:
        raise UsageError(f"{text!r} is not an address; write host or host:port, with a port from 1 to 65535.")
    return Address(match["v6"] or match["host"], port, game)
