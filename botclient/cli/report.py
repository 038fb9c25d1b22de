"""`botclient report`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import options, output
from botclient.errors import UsageError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from botclient.bot.bot import Bot
    from botclient.viewer.series import SeriesRecorder


def report(
    path: Annotated[
        Path | None, typer.Argument(help="A match's or a tournament's folder, or a recording.", show_default=False)
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: report.html in the folder, or here for a recording.")
    ] = None,
    client: Annotated[str | None, typer.Option(help="In a capture of several clients, which one.")] = None,
    data: options.Data = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a report as one HTML file.

    Given nothing, it takes the newest match or tournament under results/.
    """
    path = path or _newest_results()
    if html and html.exists() and (html.is_dir() or html.suffix.lower() not in (".html", ".htm")):
        raise UsageError(f"{html} exists and is no HTML file; name another with --html.")
    written, problems = write_report(path, html, data, client)
    if as_json:
        output.print_json({"version": 1, "html": str(written), "problems": problems})


def write_report(
    path: Path, html: Path | None = None, data: Path | None = None, client: str | None = None
) -> tuple[Path, list[str]]:
    """Return the file, and what was damaged or left out."""
    from botclient.cli.tournament_report import RESULTS_FILE, is_tournament, tournament_report
    from botclient.viewer.page import write_page
    from botclient.viewer.report import Reporter

    html = html or _default_html(path)
    folder = path.parent if path.name == RESULTS_FILE and path.is_file() else path
    with output.loading_progress() as progress:
        if is_tournament(folder):
            contents = tournament_report(folder, html, data, progress)
        else:
            contents = Reporter(data, client, progress).report(path)
    write_page(contents, html)
    for problem in contents["problems"]:
        output.note(f"warning: {problem}")
    output.note(f"The report is {html}")
    return html, contents["problems"]


def _default_html(path: Path) -> Path:
    from botclient.viewer.page import REPORT_FILE

    if path.is_dir():
        return path / REPORT_FILE
    stem, _, _ = path.name.partition(".")
    return Path(f"{stem}.html" if stem else REPORT_FILE)


def record_series(bots: Sequence[Bot]) -> list[SeriesRecorder]:
    """Begin to keep what each bot does and shows, for `leave_report`."""
    from botclient.viewer.series import SeriesRecorder

    recorders = [SeriesRecorder(bot.brain) for bot in bots]
    for bot, each in zip(bots, recorders, strict=True):
        bot.listeners.append(each.note)
    return recorders


def save_series(recorders: Sequence[SeriesRecorder], folder: Path, prefix: str = "") -> None:
    from botclient.viewer.series import SERIES_FILE, SeriesFile

    accounts = []
    for recorder in recorders:
        accounts += recorder.close()[-1:]  # earlier rounds are players gathering
    SeriesFile(accounts=accounts).save(folder / (prefix + SERIES_FILE))


def leave_report(folder: Path, recorders: Sequence[SeriesRecorder], data: Path | None) -> None:
    """Add the series and the report to a match's folder. The match stands even if that fails."""
    try:
        save_series(recorders, folder)
        write_report(folder, data=data)
    except (OSError, UsageError) as error:
        output.note(f"warning: the match has no report: {error}")


def _newest_results() -> Path:
    found: list[Path] = []
    for place in ("", "results/", "results/*/"):
        found += [
            *Path().glob(f"{place}result.json"),
            *Path().glob(f"{place}results.json"),
            *Path().glob(f"{place}matches"),
        ]
    if not found:
        raise UsageError("There is no match here or under results/; name a folder or a recording, or play one first.")
    return max(found, key=lambda path: path.stat().st_mtime).parent
