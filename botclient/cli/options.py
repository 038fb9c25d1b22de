"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.errors import UsageError
from botclient.world.mode import Mode

if TYPE_CHECKING:
    from botclient.world.things import Team

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else, on stdout.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The game's folder, which holds baseoa or baseq3.")]
Server = Annotated[Path | None, typer.Option(metavar="PROGRAM", help="An ioquake3 dedicated server to use.")]
ModeName = Annotated[str, typer.Option(metavar="|".join(Mode), help="The game type.")]
Seed = Annotated[int, typer.Option(help="Seeds our bots' randomness.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A brain's setting; repeatable.")
]
Omniscient = Annotated[bool, typer.Option("--omniscient", help="Show brains all that the server sends. Not fair play.")]
Ruleset = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The server's game code, such as oax. Default: told from what it sends."),
]
MemoryFile = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Keeps what bots learn; :memory: keeps nothing. Default: see botclient memory."),
]
Download = Annotated[bool, typer.Option("--download", help="Fetch the files that the server offers and we lack.")]
LogJson = Annotated[bool, typer.Option("--log-json", help="Write all that goes to stderr as JSON lines.")]
Password = Annotated[str, typer.Option(envvar="BOTCLIENT_PASSWORD", help="The server's password.")]
Commander = Annotated[
    str | None, typer.Option(metavar="sap|random|STRATEGY", help="In team games, put the bots under a commander.")
]


def parse_mode(text: str) -> Mode:
    if text.lower() not in list(Mode):
        raise UsageError(f"There is no mode {text!r}. Choose from: {', '.join(Mode)}.")
    return Mode(text.lower())


def parse_team(text: str | None) -> Team | None:
    from botclient.world.things import Team

    if text and text.lower() not in (Team.RED, Team.BLUE):
        raise UsageError(f"There is no team {text!r}. Choose red or blue.")
    return Team(text.lower()) if text else None


def brain_settings(pairs: list[str] | None, commander: str | None) -> dict[str, str]:
    return parse_pairs(pairs) | ({"commander": commander.lower()} if commander else {})


def settings_by_bot(settings: dict[str, str], brains: list[str]) -> list[dict[str, str]]:
    """Deal settings out to a match's bots. `2:KEY` is for the second alone, and `BRAIN:KEY` for those of that brain."""
    dealt = [{key: value for key, value in settings.items() if ":" not in key} for _ in brains]
    names = [(str(number), brain.lower()) for number, brain in enumerate(brains, 1)]
    for key, value in settings.items():
        whom, colon, own_key = key.rpartition(":")
        chosen = [own for own, known_as in zip(dealt, names, strict=True) if whom.lower() in known_as]
        if colon and not chosen:
            raise UsageError(f"--set {key} names no bot; write a number from 1 to {len(brains)}, or a bot's brain.")
        for own in chosen:
            own[own_key] = value
    return dealt


def parse_pairs(pairs: list[str] | None) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs or ()]
    for key, equals, _ in parts:
        if not key.strip() or not equals:
            raise UsageError(f"{key!r} is not a setting; write KEY=VALUE.")
    return {key.strip(): value.strip() for key, _, value in parts}
