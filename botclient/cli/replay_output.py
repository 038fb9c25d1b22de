"""What `botclient replay` prints and writes."""

import itertools
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from botclient.cli import output
from botclient.errors import UsageError
from botclient.games.recordings.summary import FORMAT_VERSION, Summary
from botclient.replay.decisions import Decision, plain_data
from botclient.replay.positions import write_csv, write_npy
from botclient.replay.recording import Recording
from botclient.text import clock, printable
from botclient.world.events import Event


def list_clients(recording: Recording, as_json: bool) -> None:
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


def show_summary(summary: Summary, as_json: bool) -> None:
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
        print(printable(f"{clock(kill.time_ms - this_round.start_ms):>8}  {kill.victim_name} {deed} ({kill.means})"))
    rows = [(each.name, each.kills, each.deaths, each.suicides) for each in summary.players]
    if rows:
        output.console().print(output.table(["Name", "Kills", "Deaths", "Suicides"], rows))
    figures = f"{clock(summary.duration_ms)} of play, {summary.snapshots} snapshots, {len(summary.kills)} kills"
    if not summary.complete:
        figures += "; incomplete"
    print(printable(f"{', '.join(summary.maps)}: {figures}"))


def print_event(event: Event) -> None:
    _print_line(type(event).__name__, plain_data(event))


def _print_line(kind: str, values: dict[str, Any]) -> None:
    print(json.dumps({"type": kind, **values, "version": FORMAT_VERSION}))


def show_decisions(recording: Recording, decisions: Iterator[Decision], with_events: bool, as_json: bool) -> None:
    if as_json:
        _print_summary_with_intents(recording, decisions)
        return
    for decision in decisions:
        if with_events:
            for event in decision.events:
                print_event(event)
            _print_line("Intent", {"time_ms": decision.time_ms, **decision.wishes()})
        else:
            wishes = "  ".join(_phrase(name, value) for name, value in decision.wishes().items())
            print(printable(f"{decision.time_ms:>9} ms  {wishes or 'nothing'}"))


def _phrase(name: str, value: object) -> str:
    if isinstance(value, list):
        return f"{name}=({' '.join(f'{number:.2f}' for number in value)})"
    if isinstance(value, dict):
        return f"{name}={value['name']}"
    return name if value is True else f"{name}={value}"


def _print_summary_with_intents(recording: Recording, decisions: Iterator[Decision]) -> None:
    """The intents wait on disk: there can be millions, and a brain that raises must leave no half of an object."""
    with tempfile.TemporaryFile("w+") as intents:
        separator = ""
        for decision in decisions:
            intent = json.dumps({"time_ms": decision.time_ms, **decision.wishes()})
            intents.write(f"{separator}\n    {intent}")
            separator = ","
        intents.seek(0)
        unclosed_summary = json.dumps(recording.summary().as_json(), indent=2).removesuffix("\n}")
        print(f'{unclosed_summary},\n  "intents": [', end="")
        shutil.copyfileobj(intents, sys.stdout)
        print("\n  ]\n}")


def write_positions(recording: Recording, path: Path) -> None:
    rows = recording.position_rows()
    first = list(itertools.islice(rows, 1))  # so that a bad recording fails before a file is replaced
    rows = itertools.chain(first, rows)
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
