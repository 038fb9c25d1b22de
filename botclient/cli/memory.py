"""`botclient memory`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import options, output
from botclient.errors import UsageError
from botclient.text import printable

if TYPE_CHECKING:
    from botclient.memory.archive import Learned, MapSummary


def memory(
    file: Annotated[Path | None, typer.Argument(help="Default: the file that match and connect use.")] = None,
    map_name: Annotated[str | None, typer.Option("--map", metavar="NAME", help="Only this map.")] = None,
    opponent: Annotated[str | None, typer.Option(metavar="NAME", help="Only what was learned against it.")] = None,
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="Only this topic, and those below it.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Forget what would otherwise be shown.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Show what the bots remember and have learned, or make them forget it."""
    from botclient.memory.archive import Archive, Choice
    from botclient.memory.schema import FORMAT_VERSION
    from botclient.memory.sqlite_memory import default_file

    path = file.expanduser() if file else default_file()
    choice = Choice(map_name, opponent, topic)
    with Archive(path, writable=reset) as archive:
        if file and not path.exists():
            raise UsageError(f"There is no memory file {path}; make one with: botclient match --memory FILE")
        if reset:
            fights, values = archive.reset(choice)
            if as_json:
                output.print_json({"file": str(path), "forgotten": {"fights": fights, "learned": values}})
            else:
                print(printable(f"Forgot {fights} fights and {values} learned values in {path}"))
            return
        maps = archive.maps(choice) if choice.takes_fights else []
        learned = archive.learned(choice)
    if as_json:
        listed = {"maps": [each._asdict() for each in maps], "learned": [each._asdict() for each in learned]}
        output.print_json({"file": str(path), "version": FORMAT_VERSION, **listed})
    else:
        print(printable(f"{path}: {sum(each.fights for each in maps)} fights, {len(learned)} learned values"))
        _print_maps(maps)
        _print_learned(learned)


def _print_maps(maps: list[MapSummary]) -> None:
    rows = []
    for each in maps:
        hottest = " ".join(f"{part:.0f}" for part in each.hottest or ())
        rows.append((each.name, each.matches, each.fights, each.nav_points, hottest))
    if rows:
        output.console().print(output.table(["Map", "Matches", "Fights", "Nav points", "Hottest place"], rows))


def _print_learned(learned: list[Learned]) -> None:
    for each in learned:
        heading = each.topic
        if each.map:
            heading += f" on {each.map}"
        if each.opponent:
            heading += f" against {each.opponent}"
        print(f"\n{printable(heading)}")
        for entry in _summary_of(each.value):
            for line in str(entry).split("\n"):
                print(f"  {printable(line)}")


def _summary_of(value: object) -> list[object]:
    summary = value.get("summary") if isinstance(value, dict) else None
    if isinstance(summary, list):
        return summary
    return [summary or "(no summary; --json shows the value)"]
