"""Finding games, ours and other packages' alike, in the `botclient.games` entry-point group."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from botclient.errors import UsageError
from botclient.games.address import DEFAULT_SCHEME, Address
from botclient.games.game import Game
from botclient.logs import log

MAX_PORT = 65535

_HOST_AND_PORT = re.compile(r"(?:\[(?P<v6>[0-9A-Za-z:.%]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")


@cache
def installed_games() -> Mapping[str, Game]:
    """Return the games by their addresses' scheme, the default one first. A broken plugin costs only its own."""
    games = []
    for entry in entry_points(group="botclient.games"):
        try:
            game = entry.load()()
            if not isinstance(game, Game):
                raise TypeError(f"{entry.value} is not a subclass of botclient.Game")
            games.append((game.scheme.lower(), game))
        except Exception as error:
            log.warning("a game's plugin failed to load", game=entry.name, cause=repr(error))
    return dict(sorted(games, key=lambda pair: (pair[0] != DEFAULT_SCHEME, pair[0])))


def default_game() -> Game:
    """Return the game of an address with no scheme, which is also the one that our own matches play."""
    return _game_of_scheme(DEFAULT_SCHEME)


def game_at(address: Address) -> Game:
    return _game_of_scheme(address.scheme)


def game_named(name: str) -> Game | None:
    """Return the game that `World.game` names."""
    return next((game for game in installed_games().values() if game.name == name), None)


def recording_patterns() -> list[str]:
    """Return the glob patterns of all games' recordings."""
    patterns = (pattern for game in installed_games().values() for pattern in game.recording_patterns)
    return list(dict.fromkeys(patterns))


def parse_address(text: str, default_port: int | None = None) -> Address:
    """Read `host`, `host:port`, `[v6]:port` or a bare IPv6 address, with an optional `scheme://` in front."""
    scheme, _, rest = text.strip().rstrip("/").rpartition("://")
    scheme = scheme.lower() or DEFAULT_SCHEME
    game = _game_of_scheme(scheme)
    is_bare_ipv6 = rest.count(":") > 1 and "[" not in rest
    match = _HOST_AND_PORT.fullmatch(f"[{rest}]" if is_bare_ipv6 else rest)
    if match:
        port = int(match["port"] or default_port or game.default_port)
        if 1 <= port <= MAX_PORT:
            return Address(match["v6"] or match["host"], port, scheme)
    raise UsageError(f"{text!r} is not an address; write host or host:port, with a port from 1 to {MAX_PORT}.")


def _game_of_scheme(scheme: str) -> Game:
    games = installed_games()
    if not games:
        raise UsageError("No game is registered, so botclient is not installed whole; run pip install again.")
    if scheme not in games:
        raise UsageError(f"{scheme!r} is not a game that botclient speaks; use one of: {', '.join(games)}.")
    return games[scheme]
