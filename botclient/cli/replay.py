"""`botclient replay`"""

from __future__ import annotations

import itertools
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from botclient.cli import options, output, watching
from botclient.errors import BotclientError, BrainError, GameDataError, UsageError
from botclient.text import printable

if TYPE_CHECKING:
    from botclient.replay.decisions import Decision
    from botclient.replay.recording import Recording
    from botclient.replay.summary import Summary
    from botclient.world.events import Event


def replay(
    file: Annotated[Path, typer.Argument(help="A capture, a demo, a transcript, or a match's folder.")] = Path(),
    brain: Annotated[str | None, typer.Option(help="Run this brain on it, and print its intents.")] = None,
    character: Annotated[str, typer.Option(help="A name from: botclient list characters; or a file.")] = "human",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    memory: Annotated[Path | None, typer.Option(metavar="FILE", help="What the brain knows; only read.")] = None,
    events: Annotated[bool, typer.Option("--events", help="Print the events as JSON Lines.")] = False,
    packets: Annotated[bool, typer.Option("--packets", help="Print what each packet holds.")] = False,
    positions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write players' positions as .csv or .npy; - prints CSV.")
    ] = None,
    clients: Annotated[bool, typer.Option("--clients", help="List the clients in a capture.")] = False,
    client: Annotated[str | None, typer.Option(help="Which of those: its number, name or address.")] = None,
    no_map: Annotated[bool, typer.Option("--no-map", help="Do without the map: no wall blocks the view.")] = False,
    data: options.Data = None,
    omniscient: options.Omniscient = False,
    watch: watching.Watch = False,
    watch_port: watching.WatchPort = None,
    as_json: options.AsJson = False,
) -> None:
    """Replay a recording: its summary and kills, unless an option asks for something else.

    Given a folder, or nothing, it takes the newest recording that a match has left there or under results/.
    """
    from botclient.replay.recording import Recording

    watch = watching.wants_viewer(watch, watch_port)
    if watch and (events or packets or positions or clients or as_json):
        raise UsageError("--watch prints nothing; leave out the options that ask for output.")
    streams = {"--events": events, "--packets": packets, "--positions -": positions == Path("-")}
    asked = [name for name, wanted in (streams | {"--json": as_json}).items() if wanted]
    if len(asked) > 1 or (brain and (packets or positions or clients)):
        raise UsageError(f"{' and '.join(asked) if len(asked) > 1 else '--brain and that option'} do not go together.")
    if positions and positions != Path("-") and positions.suffix.lower() not in (".csv", ".npy"):
        raise UsageError(f"Cannot write positions to {positions}: end its name in .csv or .npy.")
    if (settings or memory) and not brain:
        raise UsageError("--set and --memory are for a brain; name one with --brain.")
    with output.loading_progress() as progress:
        recording = Recording(_newest_in(file) if file.is_dir() else file, client=client, data=data, progress=progress)
        if positions:
            _write_positions(recording, positions)
        seed *= 1000  # as `connect` and `match` seed their first bot
        player = None
        if brain:
            from botclient.bot.registry import make_brain
            from botclient.replay.memory_copy import read_memory

            learned = read_memory(memory) if memory else None
            player = make_brain(brain, character, seed, options.parse_pairs(settings), learned, data)
        if clients:
            _list_clients(recording, as_json)
        elif watch:
            from botclient.viewer.film import Film

            film = Film(recording, data, progress)
            with watching.serving(film, watch_port):
                film.develop(player, seed=seed, use_map=not no_map and (True if brain else None), omniscient=omniscient)
                _warn(recording)
                watching.wait_for_interrupt()
            return
        elif brain and player:
            decisions = recording.play(player, seed=seed, use_map=not no_map, omniscient=omniscient)
            _show_decisions(recording, _blaming_the_brain(decisions, brain), events, as_json)
        elif events:
            for step in recording.steps(use_map=False if no_map else None, omniscient=omniscient):
                for event in step.events:
                    _print_event(event)
        elif packets:
            for line in recording.packets():
                print(line)
        elif as_json or not positions:
            _show_summary(recording.summary(), as_json)
    _warn(recording)


def _warn(recording: Recording) -> None:
    for problem in recording.problems:
        output.note(f"warning: {recording.path}: {problem}")


def _newest_in(folder: Path) -> Path:
    places = [f"{inside}{name}" for inside in ("", "results/*/") for name in ("*.pcap", "*.dm_[67][0-9]", "*.gamebots")]
    found = [path for place in places for path in folder.glob(place) if path.is_file()]
    if not found:
        raise UsageError(f"There is no recording in {folder.resolve()}; name a file, or play `botclient match` first.")
    newest = max(found, key=lambda path: path.stat().st_mtime)
    output.note(f"Replaying {newest}")
    return newest


def _list_clients(recording: Recording, as_json: bool) -> None:
    if not recording.clients:
        raise UsageError(
            f"{recording.path} is a {recording.format}, which holds one client's view; leave --clients out."
        )
    columns = ("number", "name", "address", "server", "sent", "received")
    rows = [
        (number, each.name, str(each.addresses[0]), str(each.server), each.packets_sent, each.packets_received)
        for number, each in enumerate(recording.clients, start=1)
    ]
    if as_json:
        output.print_json({"version": 1, "clients": [dict(zip(columns, row, strict=True)) for row in rows]})
    else:
        output.console().print(output.table([column.capitalize() for column in columns], rows))


def _show_summary(summary: Summary, as_json: bool) -> None:
    if as_json:
        output.print_json(summary.as_json())
        return
    shown_round = -1
    for kill in summary.kills:
        this_round = summary.rounds[kill.round]
        if kill.round != shown_round:
            shown_round = kill.round
            print(printable(f"Round {kill.round + 1}: {this_round.map}"))
        deed = "died" if kill.killer in (None, kill.victim) else f"was killed by {kill.killer_name}"
        print(printable(f"{_clock(kill.time_ms - this_round.start_ms):>8}  {kill.victim_name} {deed} ({kill.means})"))
    rows = [(each.name, each.kills, each.deaths, each.suicides) for each in summary.players]
    if rows:
        output.console().print(output.table(["Name", "Kills", "Deaths", "Suicides"], rows))
    figures = f"{_clock(summary.duration_ms)} of play, {summary.snapshots} snapshots, {len(summary.kills)} kills"
    print(printable(f"{', '.join(summary.maps)}: {figures}{'' if summary.complete else '; incomplete'}"))


def _clock(time_ms: int) -> str:
    minutes, seconds = divmod(max(0, time_ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def _print_event(event: Event) -> None:
    from botclient.replay.decisions import plain_data

    _print_line(type(event).__name__, plain_data(event))


def _print_line(kind: str, values: dict[str, Any]) -> None:
    from botclient.replay.summary import FORMAT_VERSION

    print(json.dumps({"type": kind, **values, "version": FORMAT_VERSION}))


def _blaming_the_brain(decisions: Iterator[Decision], brain: str) -> Iterator[Decision]:
    time_ms = 0
    try:
        for decision in decisions:
            time_ms = decision.time_ms
            yield decision
    except GameDataError as error:
        raise GameDataError(f"{error}; or run the brain on open ground, with --no-map.") from None
    except BotclientError:
        raise
    except Exception as error:
        raise BrainError(f"The brain {brain!r} raised in the step after {time_ms} ms: {error!r:.200}") from error


def _show_decisions(recording: Recording, decisions: Iterator[Decision], with_events: bool, as_json: bool) -> None:
    if as_json:
        _print_summary_with_intents(recording, decisions)
        return
    for decision in decisions:
        if with_events:
            for event in decision.events:
                _print_event(event)
            _print_line("Intent", {"time_ms": decision.time_ms, **decision.wishes()})
        else:
            wishes = "  ".join(_phrase(name, value) for name, value in decision.wishes().items())
            print(printable(f"{decision.time_ms:>9} ms  {wishes or 'nothing'}"))


def _phrase(name: str, value: object) -> str:
    if isinstance(value, list):
        return f"{name}=({' '.join(f'{number:.2f}' for number in value)})"
    return name if value is True else f"{name}={value['name'] if isinstance(value, dict) else value}"


def _print_summary_with_intents(recording: Recording, decisions: Iterator[Decision]) -> None:
    """The intents wait on disk: there can be millions, and a brain that raises must leave no half of an object."""
    with tempfile.TemporaryFile("w+") as intents:
        for index, decision in enumerate(decisions):
            intents.write(f"{',' * bool(index)}\n    {json.dumps({'time_ms': decision.time_ms, **decision.wishes()})}")
        intents.seek(0)
        print(json.dumps(recording.summary().as_json(), indent=2).removesuffix("\n}") + ',\n  "intents": [', end="")
        shutil.copyfileobj(intents, sys.stdout)
        print("\n  ]\n}")


def _write_positions(recording: Recording, path: Path) -> None:
    from botclient.replay.positions import write_csv, write_npy

    rows = recording.position_rows()
    rows = itertools.chain(list(itertools.islice(rows, 1)), rows)  # a bad recording fails before a file is replaced
    if path == Path("-"):
        write_csv(rows, sys.stdout)
        return
    try:
        if path.suffix.lower() == ".npy":
            with path.open("wb") as binary:
                write_npy(rows, binary)
        else:
            with path.open("w", encoding="utf-8", newline="") as text:
                write_csv(rows, text)
    except OSError as error:
        raise UsageError(f"Cannot write to {path} ({error.strerror}); choose another place.") from None
    output.note(f"The positions are in {path}")
