"""`botclient tournament`"""

from __future__ import annotations

import shlex
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from botclient.cli import options, output
from botclient.errors import BrainError, UsageError
from botclient.text import printable, without_passwords

if TYPE_CHECKING:
    from botclient.arena.tournament.pool import Outcome
    from botclient.arena.tournament.summary import Row
    from botclient.arena.tournament.tournament import Tournament

_MAX_JOBS = 1024


def tournament(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The entrants, maps, modes and rounds.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: results/ and the file's name.")] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=_MAX_JOBS, help="Matches at once. Default: one a core.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Check the file and list its matches; play none.")] = False,
    allow_programs: Annotated[
        bool, typer.Option("--allow-programs", help="Run the outside programs that the file names.")
    ] = False,
    server: options.Server = None,
    data: options.Data = None,
    as_json: options.AsJson = False,
) -> None:
    """Play many matches, and compare the entrants.

    Each match is stored as it ends. Run the same command again to resume, or after adding rounds or seeds.
    """
    from botclient.arena.tournament.jobs import MatchFailed
    from botclient.arena.tournament.pool import PoolOptions
    from botclient.arena.tournament.tournament import Tournament
    from botclient.cli.standings import describe_test, show_tables
    from botclient.games.hosting import ServerOptions
    from botclient.games.registry import default_game

    contest = Tournament(file, out or Path("results", file.stem), ServerOptions(program=server, data=data))
    _announce_programs(contest)
    if check:
        _show_schedule(contest, as_json)
        return
    if contest.spec.programs and not allow_programs:
        raise UsageError(f"{file} would run the programs above with your rights; to agree, add --allow-programs.")
    if not scheduler:
        default_game().hosting().find_program(server)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(output.TERMINATED))
    try:
        with output.loading_progress() as loading, _progress(contest) as report:
            results = contest.play(PoolOptions(jobs, scheduler, loading=loading), report)
    except (KeyboardInterrupt, SystemExit):
        output.note(f"Stopped. The finished matches are in {contest.folder}; run the same command to resume.")
        raise
    if as_json:
        output.print_json(results)
    else:
        show_tables(contest.tables)
        if contest.test:
            print(*describe_test(contest.test.summary()), sep="\n")
    output.note(
        f"{results['played']} of {results['planned']} matches, results.json and the CSV files: {contest.folder}"
    )
    _warn(contest, results)
    if failed := results["failed"]:
        raise MatchFailed(
            f"{len(failed)} matches failed; run this again to retry them. The first: {failed[0]['error']}"
        )
    for row in results["standings"]:
        if row["brain_failures"]:
            raise BrainError(f"The brain of {row['entrant']} raised in {row['brain_failures']} steps.")


def _announce_programs(contest: Tournament) -> None:
    for entrant in contest.spec.programs:
        program = entrant.as_program()
        variables = without_passwords(program.environment)
        words = [*(f"{name}={value}" for name, value in variables.items()), *program.command]
        output.note(f"{entrant.name} is a program, run in {program.folder}: {shlex.join(words)}")


def _warn(contest: Tournament, results: dict[str, Any]) -> None:
    if speeds := {row["speed"] for row in results["matches"]} - {contest.spec.speed}:
        output.note(f"Lockstep was not available, so some matches ran at speed {speeds.pop()}.")
    if missed := sum(row["missed_steps"] for row in results["standings"]):
        output.note(f"Our bots missed {missed} steps; see matches.csv.")
    for name, versions in results["versions"].items():
        if len(versions) > 1:
            output.note(f"The matches were played with different versions of {name}: {', '.join(versions)}.")


def _show_schedule(contest: Tournament, as_json: bool) -> None:
    rows: list[Row] = [
        {
            "match": key,
            "seed": fixture.seed,
            "round": fixture.round,
            "players": [" ".join(filter(None, (player.name, player.team))) for player in fixture.plan.players],
        }
        for key, fixture in zip(contest.keys, contest.fixtures, strict=True)
    ]
    if as_json:
        output.print_json({"planned": len(rows), "matches": rows})
        return
    width = max(len(key) for key in contest.keys)  # no rich table, which would take a minute over the most matches
    print(f"{'Match':{width}}  {'Seed':>6}  {'Round':>6}  Players, in the order of joining")
    for row in rows:
        print(printable(f"{row['match']:{width}}  {row['seed']:6}  {row['round']:6}  {', '.join(row['players'])}"))
    output.note(f"The file is valid: {len(rows)} matches of {contest.spec.minutes:g} game minutes.")


@contextmanager
def _progress(contest: Tournament) -> Iterator[Callable[[Outcome], None]]:
    """Yield a callback that prints a line for each match that ends, above a bar if there is a terminal."""
    from rich.progress import MofNCompleteColumn, Progress

    from botclient.cli.standings import describe_ratio

    total, done = len(contest.fixtures), 0
    bar = Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=output.console(stderr=True), transient=True
    )
    task = bar.add_task("Matches", total=total)

    def report(outcome: Outcome) -> None:
        nonlocal done
        done += 1
        if outcome.was_stored:
            bar.reset(task, completed=done)  # these say nothing about the time that is left
            return
        if sys.stderr.isatty():
            bar.start()
        bar.update(task, completed=done)
        fixture = contest.fixtures[outcome.index]
        server = fixture.plan.server
        if outcome.result:
            scores = ", ".join(f"{entrant} {score}" for entrant, score in fixture.scores(outcome.result).items())
        else:
            scores = f"failed: {outcome.error}"
        ratio = f"; {describe_ratio(contest.test.summary())}" if contest.test else ""
        output.note(f"{done}/{total} {server.map}, {server.mode}: {scores}{ratio}")

    planned = f"At most {total}" if contest.spec.sequential else total
    output.note(
        f"{planned} matches of {contest.spec.minutes:g} game minutes; {len(contest.stored)} are already played."
    )
    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
