"""`botclient replay`"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import options, output, watching
from botclient.errors import BotclientError, BrainError, GameDataError, UsageError

if TYPE_CHECKING:
    from botclient.replay.decisions import Decision
    from botclient.replay.recording import Recording
    from botclient.world.brain import Brain

_STDOUT = Path("-")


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
    ruleset: options.Ruleset = None,
    omniscient: options.Omniscient = False,
    watch: watching.Watch = False,
    watch_port: watching.WatchPort = None,
    as_json: options.AsJson = False,
) -> None:
    """Replay a recording: its summary and kills, unless an option asks for something else.

    Given a folder, or nothing, it takes the newest recording that a match has left there or under results/.
    """
    from botclient.bot.registry import bot_seed, make_brain
    from botclient.cli import replay_output
    from botclient.replay.memory_copy import read_memory
    from botclient.replay.recording import Recording

    watch = watching.wants_viewer(watch, watch_port)
    if watch and (events or packets or positions or clients or as_json):
        raise UsageError("--watch prints nothing; leave out the options that ask for output.")
    printers = {"--events": events, "--packets": packets, "--positions -": positions == _STDOUT, "--json": as_json}
    asked = [name for name, wanted in printers.items() if wanted]
    if len(asked) > 1:
        raise UsageError(f"{' and '.join(asked)} do not go together.")
    if brain and (packets or positions or clients):
        raise UsageError("--brain and that option do not go together.")
    if positions and positions != _STDOUT and positions.suffix.lower() not in (".csv", ".npy"):
        raise UsageError(f"Cannot write positions to {positions}: end its name in .csv or .npy.")
    if (settings or memory) and not brain:
        raise UsageError("--set and --memory are for a brain; name one with --brain.")
    with output.loading_progress() as progress:
        path = _newest_in(file) if file.is_dir() else file
        recording = Recording(path, client=client, data=data, progress=progress, ruleset=ruleset)
        if positions:
            replay_output.write_positions(recording, positions)
        seed = bot_seed(seed, index=0)
        use_map = _map_use(no_map, has_brain=bool(brain))
        player: Brain | None = None
        if brain:
            learned = read_memory(memory) if memory else None
            pairs = options.parse_pairs(settings)
            player = make_brain(brain, character, seed, settings=pairs, memory=learned, data=data)
        if clients:
            replay_output.list_clients(recording, as_json)
        elif watch:
            from botclient.viewer.playback import Playback

            playback = Playback(recording, data, progress)
            with watching.serving(playback, watch_port):
                playback.build(player, seed=seed, use_map=use_map, omniscient=omniscient)
                _warn(recording)
                watching.wait_for_interrupt()
            return
        elif brain and player:
            decisions = recording.play(player, seed=seed, use_map=not no_map, omniscient=omniscient)
            replay_output.show_decisions(recording, _blaming_the_brain(decisions, brain), events, as_json)
        elif events:
            for step in recording.steps(use_map=use_map, omniscient=omniscient):
                for event in step.events:
                    replay_output.print_event(event)
        elif packets:
            for line in recording.packets():
                print(line)
        elif as_json or not positions:
            replay_output.show_summary(recording.summary(), as_json)
    _warn(recording)


def _map_use(no_map: bool, has_brain: bool) -> bool | None:
    """A brain needs each map. Without one, those that are installed will do."""
    if no_map:
        return False
    return True if has_brain else None


def _warn(recording: Recording) -> None:
    for problem in recording.problems:
        output.note(f"warning: {recording.path}: {problem}")


def _newest_in(folder: Path) -> Path:
    from botclient.replay.recording import recordings_in

    found = recordings_in(folder, *folder.glob("results/*/"))
    if not found:
        raise UsageError(f"There is no recording in {folder.resolve()}; name a file, or play `botclient match` first.")
    output.note(f"Replaying {found[0]}")
    return found[0]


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
