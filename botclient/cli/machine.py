"""`botclient setup` and `botclient doctor`: getting this machine ready, and finding out why it is not."""

import platform
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from botclient import places
from botclient.cli import options, output
from botclient.errors import BotclientError, ServerError, UsageError


def setup(
    force: Annotated[bool, typer.Option("--force", help="Download even if a server is already here.")] = False,
) -> None:
    """Get the OpenArena server and its data, unless they are here. Needs no root, and starts no service."""
    from botclient.games.registry import default_game

    hosting = default_game().hosting()
    try:
        if not force:
            print(f"A server is already here: {hosting.find_program()}")
            return
    except ServerError:
        pass
    print(f"The server is unpacked in {hosting.install(output.note)}")


def doctor(server: options.Server = None, data: options.Data = None, as_json: options.AsJson = False) -> None:
    """Check all that a match needs, by playing a few seconds of one."""
    checks: dict[str, Callable[[], str]] = {
        "python": lambda: f"{platform.python_implementation()} {platform.python_version()} on {platform.system()}",
        "cache": _check_cache,
        "game data": lambda: _check_data(data),
        "server": lambda: _check_server(server),
        "match": lambda: _check_match(server, data),
    }
    findings = []
    for name, check in checks.items():
        try:
            findings.append({"check": name, "ok": True, "detail": check()})
        except BotclientError as error:
            findings.append({"check": name, "ok": False, "detail": str(error)})
        if not as_json:
            print(f"{'ok    ' if findings[-1]['ok'] else 'FAILED'} {name}: {findings[-1]['detail']}")
    healthy = all(finding["ok"] for finding in findings)
    if as_json:
        output.print_json({"ok": healthy, "checks": findings})
    raise typer.Exit(0 if healthy else 1)


def _check_cache() -> str:
    folder = places.cache_dir()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(
            f"{folder} is not writable ({error.strerror}), so maps load slowly; set BOTCLIENT_CACHE."
        ) from None
    return str(folder)


def _check_data(folder: Path | None) -> str:
    from botclient.games.registry import default_game

    return default_game().library(folder).describe()


def _check_server(program: Path | None) -> str:
    from botclient.games.registry import default_game

    return str(default_game().hosting().find_program(program))


def _check_match(program: Path | None, folder: Path | None) -> str:
    from botclient.arena.match import Match
    from botclient.arena.plan import Entrant, MatchPlan
    from botclient.games.hosting import ServerOptions
    from botclient.games.registry import default_game

    listed = default_game().library(folder).maps()
    maps = [info.name for info in listed if ServerOptions.mode in info.modes] or [ServerOptions.map]
    plan = MatchPlan([Entrant()], minutes=0.1, server=ServerOptions(maps[0], speed=10, program=program, data=folder))
    with output.loading_progress() as progress:
        result = output.run(Match(plan, progress).play())
    return f"a bot played {result.map} on {result.versions['server']}"
