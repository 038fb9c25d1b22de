"""`botclient fill`"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import options, output
from botclient.errors import Banned
from botclient.logs import configure_logging, show_notices

if TYPE_CHECKING:
    from botclient.fill.roster import Roster
    from botclient.fill.service import Service

BANNED = 3
"""The exit status after a ban, on which a supervisor must not start the service again."""

_FROM_ROSTER = "Default: the roster's."


def fill(
    address: Annotated[str, typer.Argument(help="host[:port]")] = "localhost",
    players: Annotated[
        int | None, typer.Option(metavar="N", help=f"How many to keep in the game, people included. {_FROM_ROSTER}")
    ] = None,
    skill: Annotated[
        str | None, typer.Option(metavar="auto|1..10", help=f"auto suits each person. {_FROM_ROSTER}")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The options and the bots, as TOML; SIGHUP reads it again.")
    ] = None,
    print_roster: Annotated[bool, typer.Option("--print-roster", help="Print the shipped roster, to edit.")] = False,
    chat: Annotated[bool | None, typer.Option(help=f"Let the bots talk. {_FROM_ROSTER}")] = None,
    rest: Annotated[bool | None, typer.Option(help=f"Leave while no person is there. {_FROM_ROSTER}")] = None,
    metrics: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Serve /metrics and /health, by default on loopback.")
    ] = None,
    password: options.Password = "",
    seed: options.Seed = 0,
    memory: options.MemoryFile = None,
    data: options.Data = None,
    download: options.Download = False,
    ruleset: options.Ruleset = None,
    log_json: options.LogJson = False,
) -> None:
    """Keep a server filled with bots that make way for people. It runs until it is stopped."""
    if log_json:
        configure_logging(as_json=True)
    show_notices()
    _ignore_hangups()

    from botclient.fill.metrics import parse_listener
    from botclient.fill.roster import DEFAULT_ROSTER, read_roster
    from botclient.fill.service import Service
    from botclient.games.link import JoinOptions
    from botclient.games.registry import game_at, parse_address
    from botclient.memory.sqlite_memory import SqliteMemory, usable_default

    if print_roster:
        print(DEFAULT_ROSTER.read_text("utf-8"), end="")
        return
    target = parse_address(address)
    listener = None if metrics is None else parse_listener(metrics)
    given = {"players": players, "skill": skill, "chat": chat, "rest": rest}

    def read() -> Roster:
        return read_roster(roster, {key: value for key, value in given.items() if value is not None}, data)

    first_roster = read()
    joining = JoinOptions(password=password, data=data, connect_timeout_s=10.0, ruleset=ruleset, download=download)
    game_at(target).prepare_to_join(target, joining)
    with SqliteMemory(memory or usable_default()) as learned:
        try:
            output.run(_serve(Service(target, first_roster, joining, learned, seed), read, listener))
        except Banned as error:
            output.show_error(error)
            raise SystemExit(BANNED) from None


def _ignore_hangups() -> None:
    """One that comes before the service runs needs no answer, and must not end it."""
    import signal

    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)


async def _serve(service: Service, read: Callable[[], Roster], listener: tuple[str, int] | None) -> None:
    import asyncio
    import contextlib
    import signal

    from botclient.fill.metrics import serving

    hangup = asyncio.Event()

    async def reload_on_hangup() -> None:
        while await hangup.wait():
            hangup.clear()
            await service.reload(read)

    if hasattr(signal, "SIGHUP"):
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, hangup.set)
    async with serving(service.metrics, *listener) if listener else contextlib.nullcontext():
        reloading = asyncio.create_task(reload_on_hangup())
        try:
            await service.run()
        finally:
            reloading.cancel()
