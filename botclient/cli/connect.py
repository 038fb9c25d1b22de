"""`botclient connect`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import options, output, watching

if TYPE_CHECKING:
    from botclient.bot.bot import Bot
    from botclient.games.address import Address
    from botclient.world.intent import Intent
    from botclient.world.state import World

MAX_BOTS = 64
_MINUTE_MS = 60_000


def connect(
    address: Annotated[str, typer.Argument(help="host[:port]; another game's as in gamebots://host")] = "localhost",
    brain: Annotated[str | None, typer.Option(help="A name from: botclient list brains; or file.py:Class.")] = None,
    character: Annotated[str, typer.Option(help="A file, or NAME[:SKILL] from: botclient list characters.")] = "human",
    settings: options.Settings = None,
    commander: options.Commander = None,
    name: Annotated[str, typer.Option(help="With --count, a number is added.")] = "botclient",
    count: Annotated[int, typer.Option(min=1, max=MAX_BOTS, help="How many bots, all in this process.")] = 1,
    team: Annotated[str | None, typer.Option(metavar="red|blue")] = None,
    minutes: Annotated[float | None, typer.Option(min=0, help="Game minutes. Default: until Ctrl-C.")] = None,
    password: options.Password = "",
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for the server to let us in.")] = 15.0,
    rejoin: Annotated[bool, typer.Option(help="Come back after a timeout or a restart; never after a kick.")] = True,
    seed: options.Seed = 0,
    memory: options.MemoryFile = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .pcap, .dm_71 or .gamebots. Further bots add their number.")
    ] = None,
    data: options.Data = None,
    download: options.Download = False,
    ruleset: options.Ruleset = None,
    omniscient: options.Omniscient = False,
    watch: watching.Watch = False,
    watch_port: watching.WatchPort = None,
    as_json: options.AsJson = False,
) -> None:
    """Join a running server with one or more bots."""
    from botclient.bot.bot import Bot
    from botclient.bot.registry import DEFAULT_BRAIN, bot_seed, make_brain
    from botclient.games.link import JoinOptions
    from botclient.games.party import Party
    from botclient.games.registry import game_at, parse_address
    from botclient.memory.sqlite_memory import SqliteMemory, usable_default
    from botclient.world.radio import RadioNetwork

    watch = watching.wants_viewer(watch, watch_port)
    side = options.parse_team(team)
    target = parse_address(address)
    if record:
        game_at(target).check_record_path(record)
    brain = brain or DEFAULT_BRAIN
    pairs = options.brain_settings(settings, commander)
    with SqliteMemory(memory or usable_default()) as shared_memory, output.loading_progress() as progress:
        bots, radio_network, party = [], RadioNetwork(), Party()
        for index in range(count):
            joining = JoinOptions(
                name=f"{name}-{index + 1}" if count > 1 else name,
                team=side,
                password=password,
                data=data,
                omniscient=omniscient,
                connect_timeout_s=timeout,
                progress=progress,
                record=_numbered(record, index),
                ruleset=ruleset,
                download=download,
                party=party,
            )
            own_seed = bot_seed(seed, index)
            own_brain = make_brain(brain, character, own_seed, settings=pairs, memory=shared_memory, data=data)
            own_brain.radio_network = radio_network
            bots.append(Bot(own_brain, joining, seed=own_seed))
        bots[0].listeners.append(_narrate)
        try:
            with watching.watching(bots, watch, watch_port):
                output.run(_play_all(bots, target, minutes, rejoin))
        finally:
            if any(bot.steps for bot in bots):
                _summarise(bots, str(target), brain, as_json)


def _numbered(record: Path | None, index: int) -> Path | None:
    """The first bot records to the file as it was named, and the others add their number."""
    if record is None or index == 0:
        return record
    return record.with_stem(f"{record.stem}-{index + 1}")


async def _play_all(bots: list[Bot], address: Address, minutes: float | None, rejoin: bool) -> None:
    """One bot's failure costs the others nothing, and is raised when they are done."""
    import asyncio

    failures: list[Exception] = []

    async def play(bot: Bot) -> None:
        try:
            await bot.play(address, minutes, rejoin=rejoin)
        except Exception as error:
            failures.append(error)
            if any(other.link for other in bots):
                output.note(f"{bot.options.name} is out: {error}")

    async with asyncio.TaskGroup() as group:
        for bot in bots:
            group.create_task(play(bot))
    if failures:
        raise failures[0]


def _narrate(world: World, intent: Intent) -> None:
    from botclient.world.events import Chat, Kill, MapStarted

    for event in world.events:
        if isinstance(event, MapStarted):
            output.note(f"Playing {event.map_name} ({world.mode})", "playing", map=event.map_name, mode=str(world.mode))
        elif isinstance(event, Chat):
            output.note(f"{event.name}: {event.text}", "chat", player=event.name, text=event.text)
        elif isinstance(event, Kill):
            killer, victim, means = world.name_of(event.killer), world.name_of(event.victim), event.means
            output.note(f"{killer} killed {victim} ({means})", "kill", killer=killer, victim=victim, means=means)


def _summarise(bots: list[Bot], address: str, brain: str, as_json: bool) -> None:
    columns = ("name", "brain", "minutes", "kills", "deaths", "suicides")
    rows = [
        (bot.options.name, brain, round(bot.played_ms / _MINUTE_MS, 2), bot.kills, bot.deaths, bot.suicides)
        for bot in bots
    ]
    if as_json:
        output.print_json({"address": address, "players": [dict(zip(columns, row, strict=True)) for row in rows]})
    else:
        output.console().print(output.table([column.capitalize() for column in columns], rows))
