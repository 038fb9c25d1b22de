"""`botclient match`"""

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from botclient.cli import options, output, report, watching
from botclient.text import file_name_part


def match(
    map_name: Annotated[str | None, typer.Option("--map", metavar="NAME", help="See: botclient list maps.")] = None,
    mode: options.ModeName = "ffa",
    bot: Annotated[list[str] | None, typer.Option(metavar="BRAIN[:CHARACTER]", help="One of ours; repeatable.")] = None,
    native: Annotated[
        list[str] | None, typer.Option(metavar="NAME:SKILL", help="A built-in bot of skill 1 to 5; repeatable.")
    ] = None,
    program: Annotated[
        list[str] | None, typer.Option(metavar="COMMAND", help="An outside program that joins {address}; repeatable.")
    ] = None,
    minutes: Annotated[float, typer.Option(help="Game minutes.")] = 2.0,
    speed: Annotated[
        str, typer.Option(metavar="N|max", help="1, 2, 5, 10, 25 or 50 times real time, or lockstep.")
    ] = "1",
    seed: options.Seed = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new folder under results/.")] = None,
    record: Annotated[
        str | None, typer.Option(metavar="NAME", help="A .pcap or .dm_71 file in that folder, or a path to one.")
    ] = None,
    no_record: Annotated[bool, typer.Option("--no-record", help="Leave no recording, and no report.")] = False,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="[BOT:]KEY=VALUE", help="For all brains, or a --bot by its number or brain."),
    ] = None,
    commander: options.Commander = None,
    cvar: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A server setting; repeatable.")] = None,
    memory: options.MemoryFile = None,
    server: options.Server = None,
    data: options.Data = None,
    ruleset: options.Ruleset = None,
    omniscient: options.Omniscient = False,
    watch: watching.Watch = False,
    watch_port: watching.WatchPort = None,
    as_json: options.AsJson = False,
) -> None:
    """Play a match on a server of our own.

    With no players named, one of our bots plays three built-in ones (one in any mode but ffa). With only --native or
    --program, one of ours joins them; a single --bot with neither gets the default opponents.
    """
    from botclient.arena.match import Match, default_recording_name
    from botclient.arena.plan import Entrant, MatchPlan, Native, PlannedPlayer, Program
    from botclient.arena.result import NotSaved
    from botclient.cli.scoreboard import play_with_scoreboard, raise_failures, show_result
    from botclient.games.hosting import ServerOptions, parse_speed
    from botclient.games.registry import default_game
    from botclient.memory.sqlite_memory import usable_default
    from botclient.world.mode import Mode

    watch = watching.wants_viewer(watch, watch_port)
    game_mode = options.parse_mode(mode)
    hosting = default_game().hosting()
    memory_file = memory or usable_default()
    named = [Entrant.parse(text) for text in bot] if bot else [Entrant()]
    dealt = options.settings_by_bot(options.brain_settings(settings, commander), [each.brain for each in named])
    ours = [
        replace(each, settings=own, omniscient=omniscient, memory=memory_file)
        for each, own in zip(named, dealt, strict=True)
    ]
    if not native and not program and len(ours) == 1:
        native = list(hosting.default_opponents if game_mode is Mode.FFA else hosting.default_opponents[:1])
    server_options = ServerOptions(
        map_name or hosting.default_map(game_mode),
        game_mode,
        parse_speed(speed),
        cvars=options.parse_pairs(cvar),
        program=server,
        data=data,
        ruleset=ruleset,
    )
    players: list[PlannedPlayer] = [*ours, *map(Native.parse, native or ()), *map(Program.parse, program or ())]
    plan = MatchPlan(players, minutes, seed, server_options)
    with output.loading_progress() as progress:
        planned = Match(plan, progress)
        folder = out or _new_folder(planned.plan.server.map)
        if record and Path(record).name != record:
            record = str(Path(record).absolute())
        record = None if no_record else record or default_recording_name()
        bots = [seat.bot for seat in planned.seats]
        recorders = report.record_series(bots) if record else []
        try:
            with watching.watching(bots, watch, watch_port):
                result = output.run(play_with_scoreboard(planned, folder, record))
        except NotSaved as error:
            show_result(error.result, as_json)
            raise
    show_result(result, as_json)
    output.note(f"The result and the server's log are in {folder}")
    if record:
        report.leave_report(folder, recorders, data)
        output.note(f"To replay it: botclient replay {folder / record}")
    raise_failures(result)


def _new_folder(map_name: str) -> Path:
    folder = Path("results", f"{time.strftime('%Y%m%d-%H%M%S')}-{file_name_part(map_name)}")
    while folder.exists():
        folder = folder.with_name(folder.name + "+")
    return folder
