"""`botclient host`, `guest` and `serve`: what the containers of docker-compose.yml run. Not for other use."""

import os
import signal
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from botclient.cli import options, output, report, watching
from botclient.errors import UsageError

_MAX_STOPS = 200
_MAX_LOG_BYTES = 16 << 20
_CHECK_INTERVAL_S = 1.0

_LobbyFolder = Annotated[Path, typer.Option("--lobby", metavar="DIR", help="A folder shared by host and guests.")]


def host(
    lobby_folder: _LobbyFolder,
    out: Annotated[Path, typer.Option(metavar="DIR")],
    map_name: Annotated[str | None, typer.Option("--map", metavar="NAME")] = None,
    mode: options.ModeName = "ffa",
    native: Annotated[list[str] | None, typer.Option(metavar="NAME:SKILL")] = None,
    minutes: float = 2.0,
    speed: str = "1",
    cvar: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE")] = None,
    listen: Annotated[str, typer.Option(metavar="IP")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(help="Default: the game's own.")] = None,
    watch_port: watching.WatchPort = None,
    password: options.Password = "",
    data: options.Data = None,
) -> None:
    """Host a timed match for guests."""
    from botclient.arena.hosted.lobby import Lobby
    from botclient.arena.match import Match
    from botclient.arena.plan import MatchPlan, Native
    from botclient.arena.result import NotSaved
    from botclient.arena.seats.guests import GuestSeats
    from botclient.cli.scoreboard import raise_failures, show_result
    from botclient.games.hosting import ServerOptions, parse_speed
    from botclient.games.registry import default_game

    game_mode = options.parse_mode(mode)
    game = default_game()
    hosting = game.hosting()
    server = ServerOptions(
        map_name or hosting.default_map(game_mode),
        game_mode,
        parse_speed(speed),
        cvars=hosting.settings_for_guests(options.parse_pairs(cvar), password),
        data=data,
        port=game.default_port if port is None else port,
        listen=listen,
    )
    plan = MatchPlan([Native.parse(text) for text in native or ()], minutes, server=server)
    hosted = Match(plan, guests=GuestSeats(Lobby(lobby_folder), out, output.note))
    with ExitStack() as stack:
        if watching.wants_viewer(False, watch_port):
            from botclient.viewer.relay import FolderSource
            from botclient.viewer.server import Viewer

            stack.enter_context(Viewer(FolderSource(lobby_folder), watch_port, listen))
            output.note(f"Watch at http://127.0.0.1:{watch_port}/, or at the VIEWER_PORT that you set")
        try:
            result = output.run(hosted.play(out))
        except NotSaved as error:
            show_result(error.result, as_json=False)
            raise
    show_result(result, as_json=False)
    raise_failures(result)


def guest(
    address: Annotated[str, typer.Argument(help="host[:port]")],
    lobby_folder: _LobbyFolder,
    brain: Annotated[list[str] | None, typer.Option(help="Repeatable; dealt to the guests in turn.")] = None,
    character: Annotated[list[str] | None, typer.Option(help="Repeatable; dealt to the guests in turn.")] = None,
    settings: options.Settings = None,
    memory: options.MemoryFile = None,
    password: options.Password = "",
    data: options.Data = None,
) -> None:
    """Play one bot in a hosted match, under the first free name."""
    from botclient.arena.hosted.lobby import GUEST_NAMES, Lobby

    lobby = Lobby(lobby_folder)
    name = lobby.claim_name()  # before the slow imports, so that the host knows whom to wait for

    from botclient.arena.hosted.guest import Guest
    from botclient.arena.plan import Entrant
    from botclient.games.registry import parse_address
    from botclient.memory.sqlite_memory import SqliteMemory, usable_default
    from botclient.viewer.relay import relay

    def dealt(choices: list[str]) -> str:
        return choices[GUEST_NAMES.index(name) % len(choices)]

    entrant = Entrant(dealt(brain or [Entrant.brain]), dealt(character or [Entrant.character]), name=name)
    output.note(f"{name} plays {entrant.brain} as {entrant.character}")
    player = Guest(lobby, entrant)
    try:
        with SqliteMemory(memory or usable_default()) as learned:
            bot = player.prepare(options.parse_pairs(settings), learned, password, data)
            relay(bot, lobby_folder, draws_map=name == GUEST_NAMES[0])
            recorders = report.record_series([bot])
            output.run(player.play(parse_address(address)))
            report.save_series(recorders, lobby.recordings, f"{name}.")
    except Exception as error:
        player.sign_out(error)
        player.outlast_host()
        raise
    except BaseException:  # told to stop
        player.sign_out()
        raise
    player.sign_out()
    player.outlast_host()


def serve(
    rotation: Annotated[list[str], typer.Argument(metavar="MAP[:MODE]...")],
    minutes: Annotated[int, typer.Option(min=1, help="For each map.")] = 10,
    slots: Annotated[int, typer.Option(min=2, max=32)] = 12,
    cvar: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE")] = None,
    listen: Annotated[str, typer.Option(metavar="IP")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(help="Default: the game's own.")] = None,
    password: options.Password = "",
    data: options.Data = None,
) -> None:
    """Run a lasting server through a rotation."""
    from botclient.games.hosting import ServerOptions
    from botclient.games.registry import default_game

    if len(rotation) > _MAX_STOPS:
        raise UsageError(f"A rotation has at most {_MAX_STOPS} maps.")
    game = default_game()
    hosting = game.hosting()
    cvars = hosting.settings_for_the_public(minutes, slots) | options.parse_pairs(cvar)
    common = ServerOptions(cvars=hosting.settings_for_guests(cvars, password), data=data, listen=listen)
    stops = []
    for text in rotation:
        map_name, _, mode = text.lower().partition(":")
        stop = replace(common, map=map_name, mode=options.parse_mode(mode or "ffa"))
        hosting.check_map(stop)
        if missing := hosting.missing_objective(stop):
            raise UsageError(f"{map_name} has no {missing}, so it cannot be played as {stop.mode}.")
        stops.append(stop)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with hosting.make_server(replace(stops[0], port=game.default_port if port is None else port)) as server:
        hosting.rotate(server, stops)
        output.note(f"Serving {len(stops)} maps on port {server.address.port}")
        while True:
            time.sleep(_CHECK_INTERVAL_S)
            server.check()
            if server.log_path.stat().st_size > _MAX_LOG_BYTES:  # nothing reads it, and it is held in memory
                os.truncate(server.log_path, 0)
