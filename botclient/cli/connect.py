"""`botclient connect`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import options, output, watching

if TYPE_CHECKING:
    from botclient.cli.crew import Crew, Score
    from botclient.world.intent import Intent
    from botclient.world.state import World

MAX_BOTS = 64


def connect(
    address: Annotated[str, typer.Argument(help="host[:port]; another game's as in gamebots://host")] = "localhost",
    brain: Annotated[str | None, typer.Option(help="A name from: botclient list brains; or file.py:Class.")] = None,
    character: Annotated[str, typer.Option(help="A file, or NAME[:SKILL] from: botclient list characters.")] = "human",
    settings: options.Settings = None,
    commander: options.Commander = None,
    name: Annotated[str, typer.Option(help="With --count, a number is added.")] = "botclient",
    count: Annotated[int, typer.Option(min=1, max=MAX_BOTS, help="How many bots.")] = 1,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Their processes. Default: one for each 8 that need not share one.")
    ] = None,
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
    from botclient.bot.registry import DEFAULT_BRAIN
    from botclient.bot.user_code import names_a_file
    from botclient.cli.crew import Crew, OtherProcesses, scores_of
    from botclient.games.link import JoinOptions
    from botclient.games.registry import game_at, parse_address
    from botclient.memory.sqlite_memory import SqliteMemory, usable_default

    watch = watching.wants_viewer(watch, watch_port)
    joining = JoinOptions(
        name=name,
        team=options.parse_team(team),
        password=password,
        data=data,
        omniscient=omniscient,
        connect_timeout_s=timeout,
        record=record,
        ruleset=ruleset,
        download=download,
    )
    target = parse_address(address)
    if record:
        game_at(target).check_record_path(record)
    pairs, memory_file = options.brain_settings(settings, commander), memory or usable_default()
    crew = Crew(target, count, brain or DEFAULT_BRAIN, character, pairs, joining, seed, memory_file, minutes, rejoin)
    # The viewer, a team's radio, a memory without a file and a user's globals each reach only one process.
    is_team = team or "commander" in pairs or "tactics" in pairs
    stays_together = watch or is_team or memory == ":memory:" or names_a_file(crew.brain)
    own_share, *other_shares = crew.shares(jobs or (1 if stays_together else None))

    async def play() -> None:
        failure = await crew.play(bots)
        await others.wait()
        if failure := failure or others.failure:
            raise failure

    with SqliteMemory(memory_file) as shared_memory, output.loading_progress() as progress:
        bots = crew.make_bots(own_share, shared_memory, progress)
        bots[0].listeners.append(_narrate)
        others = OtherProcesses(crew, other_shares)
        try:
            with watching.watching(bots, watch, watch_port):
                output.run(play())
        finally:
            others.stop()
            _summarise(sorted([*scores_of(bots, own_share), *others.scores]), crew, as_json)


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


def _summarise(scores: list[Score], crew: Crew, as_json: bool) -> None:
    if not any(score.steps for score in scores):
        return
    columns = ("name", "brain", "minutes", "kills", "deaths", "suicides")
    rows = [(each.name, crew.brain, each.minutes, each.kills, each.deaths, each.suicides) for each in scores]
    if as_json:
        output.print_json(
            {"address": str(crew.address), "players": [dict(zip(columns, row, strict=True)) for row in rows]}
        )
    else:
        output.console().print(output.table([column.capitalize() for column in columns], rows))
