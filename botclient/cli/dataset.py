"""`botclient dataset`"""

from __future__ import annotations

import contextlib
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import options, output
from botclient.errors import UsageError

if TYPE_CHECKING:
    from botclient.envs import Demonstration


def dataset(
    recordings: Annotated[
        list[Path] | None, typer.Argument(help="Demos, captures, or folders of them.", show_default=False)
    ] = None,
    name: Annotated[str, typer.Option(help="The data set's name in Minari.")] = "botclient/play-v0",
    brain: Annotated[str | None, typer.Option(help="Who plays, with no recordings. Default: adaptive.")] = None,
    episodes: Annotated[int, typer.Option(min=1, help="Its duels, of one game minute.")] = 5,
    map_name: Annotated[str, typer.Option("--map", metavar="NAME", help="Where it plays.")] = "aggressor",
    opponent: Annotated[str, typer.Option(help="Whom it plays: NAME:SKILL, or a brain.")] = "Sarge:3",
    actions: Annotated[str, typer.Option(metavar="raw|continuous|pointing|intents")] = "raw",
    sense: Annotated[list[str] | None, typer.Option(help="More to observe; repeatable.")] = None,
    frame_skip: Annotated[int, typer.Option(help="The frames of 50 ms that an action lasts.")] = 1,
    character: Annotated[str, typer.Option(help="Whose reaction the observations have.")] = "human",
    client: Annotated[str | None, typer.Option(help="In a capture of several clients, which one.")] = None,
    seed: options.Seed = 0,
    data: options.Data = None,
    as_json: options.AsJson = False,
) -> None:
    """Save recordings, or a brain's play, as observations and actions for Minari."""
    try:
        from botclient.envs import DuelEnv, demonstrations_in, demonstrations_of_teacher, save_dataset
    except ImportError:
        raise UsageError("Data sets need the datasets extra: pip install 'botclient[datasets]'") from None
    from botclient.bot.characters import find_character
    from botclient.bot.registry import DEFAULT_BRAIN
    from botclient.policy.interface import PolicyInterface
    from botclient.replay.recording import Recording, recordings_in

    if recordings and brain:
        raise UsageError("Recordings and --brain do not go together; make a data set of each.")
    interface = PolicyInterface(actions.lower(), frame_skip, sense or ())
    files = [file for path in recordings or () for file in (sorted(recordings_in(path)) if path.is_dir() else [path])]

    def recorded() -> Generator[Demonstration, None, None]:
        for number, file in enumerate(files):
            progress("reading the recordings", number / len(files))
            recording = Recording(file, client=client, data=data)
            yield from demonstrations_in(recording, interface, find_character(character, data))
            for problem in recording.problems:
                output.note(f"warning: {file}: {problem}")

    def played() -> Generator[Demonstration, None, None]:
        progress("playing", 0)
        place = {"map": map_name, "data": data, "character": character, "teacher": brain or DEFAULT_BRAIN}
        with DuelEnv(opponent, **place, **vars(interface)) as env:
            for number, demonstration in enumerate(demonstrations_of_teacher(env, episodes, seed), 1):
                progress("playing", number / episodes)
                yield demonstration

    with output.loading_progress() as progress, contextlib.closing(recorded() if recordings else played()) as play:
        saved = save_dataset(name, play, interface)
    if as_json:
        output.print_json(
            {"version": 1, "name": name, "episodes": saved.total_episodes, "steps": int(saved.total_steps)}
        )
    output.note(f"{saved.total_steps} steps in {saved.total_episodes} episodes: minari.load_dataset({name!r})")
