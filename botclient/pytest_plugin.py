"""Fixtures for testing brains. pytest loads this in every run, so all else is imported only when a fixture is used.

Without the game's files a test that needs them is skipped; with BOTCLIENT_REQUIRE_SERVER set, it fails.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import pytest

if TYPE_CHECKING:
    from botclient.games.hosting import Server
    from botclient.replay.decisions import Decision
    from botclient.world.brain import Brain

_DEFAULT_SPEED = 10


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "game_server(natives=[...], **options): the built-in bots and the ServerOptions of `game_server`"
    )


@pytest.fixture
def replay(request: pytest.FixtureRequest) -> Callable[..., list[Decision]]:
    """`replay(path, brain)` returns the brain's decisions on a recording. `path` may start at the test's folder."""
    from botclient.errors import GameDataError
    from botclient.replay.recording import Recording

    def run(path: str | Path, brain: Brain, *, client: int | str | None = None, **options: Any) -> list[Decision]:
        beside_the_test = request.path.parent / path
        recording = Recording(beside_the_test if beside_the_test.exists() else path, client=client)
        try:
            return list(recording.play(brain, **options))
        except GameDataError as error:
            _do_without(f"{error} (or pass use_map=False)")

    return run


@pytest.fixture
def game_server(request: pytest.FixtureRequest) -> Iterator[Server]:
    """A real server on loopback, ten times as fast as real time. The `game_server` mark changes it."""
    from botclient.arena.plan import Entrant, MatchPlan, Native, settle
    from botclient.errors import BotclientError
    from botclient.games.hosting import ServerOptions
    from botclient.games.registry import default_game

    mark = request.node.get_closest_marker("game_server")
    wanted: dict[str, Any] = {"speed": _DEFAULT_SPEED, **(mark.kwargs if mark else {})}
    natives: Sequence[str] = wanted.pop("natives", ())
    options = ServerOptions(**wanted)
    game = default_game()
    try:
        game.hosting().find_program(options.program)
        game.library(options.data)
    except BotclientError as error:
        _do_without(str(error))
    plan = settle(MatchPlan([Entrant(), *map(Native.parse, natives)], server=options))
    with game.hosting().make_server(plan.server) as server:
        for player in plan.players:
            if isinstance(player, Native):
                server.command(player.add_command)
        yield server


@pytest.fixture
def play_live(game_server: Server) -> Iterator[Callable[..., list[Decision]]]:
    """`play_live(brain, seconds)` plays on `game_server` for that much game time, and returns the decisions.

    At speed "max" that is in lockstep, and the game stands still between calls.
    """
    import asyncio
    import contextlib
    import math

    from botclient.arena.driving import play_in_lockstep
    from botclient.bot.bot import Bot
    from botclient.games.link import JoinOptions
    from botclient.games.registry import default_game
    from botclient.replay.decisions import Decision

    runner, cleanup, lockstep = asyncio.Runner(), contextlib.AsyncExitStack(), None
    defaults: dict[str, Any] = {"data": game_server.options.data}

    def run(brain: Brain, seconds: float, *, seed: int = 0, **options: Any) -> list[Decision]:
        decisions: list[Decision] = []
        bot = Bot(brain, JoinOptions(**defaults | options), seed=seed)
        bot.listeners.append(lambda world, intent: decisions.append(Decision.of(world, intent)))
        if lockstep:
            runner.run(play_in_lockstep(bot, game_server, lockstep, seconds / 60))
        else:
            runner.run(bot.play(game_server.address, seconds / 60, rejoin=False))
        if bot.brain_failures:
            pytest.fail(f"The brain raised in {bot.brain_failures} steps; the captured output has the traceback.")
        return decisions

    with runner:
        if game_server.options.speed == "max":
            hosting = default_game().hosting()
            lockstep = runner.run(cleanup.enter_async_context(hosting.lockstep(game_server)))
            hosting.prepare(game_server.options)
            defaults["silence_timeout_s"] = math.inf  # the server is silent while the brain thinks
        yield run
        runner.run(cleanup.aclose())


def _do_without(reason: str) -> NoReturn:
    if os.environ.get("BOTCLIENT_REQUIRE_SERVER"):
        pytest.fail(reason)
    pytest.skip(reason)
