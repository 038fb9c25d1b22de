"""A match's scoreboard, live and final."""

import asyncio
import sys
from collections.abc import Iterable
from pathlib import Path

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from botclient.arena.match import Match
from botclient.arena.result import MatchResult, PlayerResult
from botclient.cli import output
from botclient.errors import BrainError
from botclient.games.hosting import Tally
from botclient.text import clock
from botclient.world.mode import Mode

_REDRAW_S = 0.25
_LINES_WITHOUT_A_TERMINAL = 4


async def play_with_scoreboard(match: Match, folder: Path, record: str | None) -> MatchResult:
    """Play a match, and show its scores on stderr: live in a terminal, and otherwise in a few lines."""
    display = asyncio.create_task(_draw(match) if sys.stderr.isatty() else _narrate(match))
    try:
        return await match.play(folder, record)
    finally:
        display.cancel()
        await asyncio.gather(display, return_exceptions=True)


def final_table(result: MatchResult) -> Table:
    """Return the scores of a finished match."""
    title = f"{result.map}, {result.mode}, {result.minutes:g} min{_team_scores(result.team_scores.items())}"
    return _table(result.players, title, Mode(result.mode))


def show_result(result: MatchResult, as_json: bool) -> None:
    if as_json:
        output.print_json(result.model_dump(mode="json"))
    else:
        output.console().print(final_table(result))


def raise_failures(result: MatchResult) -> None:
    """Raise BrainError for the first of our bots that left early, or whose brain raised."""
    for player in result.players:
        if player.error or player.brain_failures:
            raise BrainError(player.error or f"The brain of {player.name} raised in {player.brain_failures} steps.")


def _table(players: Iterable[Tally | PlayerResult], title: str, mode: Mode) -> Table:
    columns = ["name", "score", "kills", "deaths", "suicides"]
    if mode.has_teams:
        columns.insert(1, "team")
    if mode.scores_captures:
        columns.append("captures")
    rows = ([getattr(player, column) for column in columns] for player in players)
    return output.table([column.capitalize() for column in columns], rows, title)


def _clock(match: Match) -> str:
    played = f"{clock(match.elapsed_ms)} of {clock(match.plan.minutes * 60_000)}"
    return f"{match.plan.server.map}, {played}{_team_scores(match.team_scores().items())}"


def _team_scores(scores: Iterable[tuple[str, int]]) -> str:
    return "".join(f", {team} {points}" for team, points in scores)


async def _draw(match: Match) -> None:
    while not match.standings():  # the loading bar has the terminal until then
        await asyncio.sleep(_REDRAW_S)
    with Live(console=output.console(stderr=True), transient=True, auto_refresh=False) as live:
        while True:
            bar = ProgressBar(match.plan.minutes * 60_000, match.elapsed_ms, width=50)
            live.update(Group(_table(match.standings(), _clock(match), match.plan.server.mode), bar), refresh=True)
            await asyncio.sleep(_REDRAW_S)


async def _narrate(match: Match) -> None:
    for line in range(1, _LINES_WITHOUT_A_TERMINAL):
        while match.elapsed_ms < match.plan.minutes * 60_000 * line / _LINES_WITHOUT_A_TERMINAL:
            await asyncio.sleep(_REDRAW_S)
        output.note(f"{_clock(match)}: " + ", ".join(f"{each.name} {each.score}" for each in match.standings()))
