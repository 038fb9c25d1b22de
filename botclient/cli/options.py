"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from botclient.errors import UsageError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else, on stdout.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The game's folder, which holds baseoa or baseq3.")]
Server = Annotated[Path | None, typer.Option(metavar="PROGRAM", help="An ioquake3 dedicated server to use.")]
Seed = Annotated[int, typer.Option(help="Seeds our bots' randomness.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A brain's setting; repeatable.")
]
Omniscient = Annotated[bool, typer.Option("--omniscient", help="Show brains all that the server sends. Not fair play.")]
MemoryFile = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Keeps what bots learn; :memory: keeps nothing. Default: see botclient memory."),
]
Commander = Annotated[str | None, typer.Option(metavar="sap", help="In team games, put the bots under a commander.")]


def brain_settings(pairs: list[str] | None, commander: str | None) -> dict[str, str]:
    return parse_pairs(pairs) | ({"commander": commander.lower()} if commander else {})


def parse_pairs(pairs: list[str] | None) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs or ()]
    for key, equals, _ in parts:
        if not key.strip() or not equals:
            raise UsageError(f"{key!r} is not a setting; write KEY=VALUE.")
    return {key.strip(): value.strip() for key, _, value in parts}
