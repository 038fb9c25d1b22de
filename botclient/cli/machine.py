"""`botclient setup` and `botclient doctor`: getting this machine ready, and finding out why it is not."""

from __future__ import annotations

import platform
import signal
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient import places
from botclient.cli import options, output
from botclient.errors import BotclientError, ServerError, UsageError

if TYPE_CHECKING:
    from botclient.games.hosting import Hosting

_COMPILERS = 2
_SILENT_WAIT_S = 2.0
_TRIAL_MINUTES = 0.1
_TRIAL_SPEED = 10


def setup(
    force: Annotated[bool, typer.Option("--force", help="Download even if a server is already here.")] = False,
) -> None:
    """Get the OpenArena server and its data, unless they are here, and compile for this machine.

    It needs no root, and starts no service.
    """
    import multiprocessing

    from botclient.games.registry import default_game

    hosting = default_game().hosting()
    with multiprocessing.get_context("spawn").Pool(_COMPILERS, _ignore_interrupts) as pool:
        compiling = pool.map_async(_compile, [*hosting.compilations(), _set_up_a_brain], chunksize=1)
        print(_find_or_install(hosting, force), flush=True)
        compiling.wait(_SILENT_WAIT_S)
        if not compiling.ready():
            output.note("Compiling for this machine, unless that is done; it takes up to a minute or two")
        compiling.get()


def _find_or_install(hosting: Hosting, force: bool) -> str:
    if not force:
        with suppress(ServerError):
            return f"A server is already here: {hosting.find_program()}"
    return f"The server is unpacked in {hosting.install(output.note)}"


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _compile(work: Callable[[], object]) -> None:
    work()  # what it returns cannot leave this process


def _set_up_a_brain() -> None:
    from botclient.bot.registry import DEFAULT_BRAIN, make_brain
    from characteristics.loader import DEFAULT_CHARACTER

    make_brain(DEFAULT_BRAIN, DEFAULT_CHARACTER).finish()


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
            is_ok, detail = True, check()
        except BotclientError as error:
            is_ok, detail = False, str(error)
        findings.append({"check": name, "ok": is_ok, "detail": detail})
        if not as_json:
            verdict = "ok" if is_ok else "FAILED"
            print(f"{verdict:6} {name}: {detail}")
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
    server = ServerOptions(maps[0], speed=_TRIAL_SPEED, program=program, data=folder)
    plan = MatchPlan([Entrant()], minutes=_TRIAL_MINUTES, server=server)
    with output.loading_progress() as progress:
        result = output.run(Match(plan, progress).play())
    return f"a bot played {result.map} on {result.versions['server']}"
