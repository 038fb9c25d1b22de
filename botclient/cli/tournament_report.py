"""A tournament's report, and the pages of its matches that it links."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from botclient.arena.result import RESULT_FILE
from botclient.arena.tournament.recount import recount
from botclient.arena.tournament.store import Store
from botclient.errors import UsageError
from botclient.games.library import Progress
from botclient.viewer.page import REPORT_FILE, write_page
from botclient.viewer.report import Reporter
from botclient.viewer.report_files import ResultsFile, read_file

RESULTS_FILE = "results.json"
MAX_MATCH_PAGES = 1000  # each takes 50 KB or more; further matches are linked by their result


def is_tournament(folder: Path) -> bool:
    return (folder / RESULTS_FILE).is_file() or bool(Store(folder).stored_keys())


def tournament_report(folder: Path, html: Path, data: Path | None, progress: Progress) -> dict[str, Any]:
    """Write the pages that its matches lack, and return the data of the report that will be at `html`."""
    reporter, store = Reporter(), Store(folder)
    keys = sorted(store.stored_keys())
    results = read_file(folder / RESULTS_FILE, ResultsFile) if (folder / RESULTS_FILE).is_file() else None
    if results is None or results.played < len(keys):
        reporter.problems.append("The tournament was stopped, or still runs, so this is counted from its matches.")
        planned = max(len(keys), results.planned if results else 0)
        header = {"name": results.name if results else folder.resolve().name, "planned": planned, "played": len(keys)}
        results = ResultsFile.model_validate(header | recount(store))
    links = {}
    for number, key in enumerate(keys):
        progress("the matches' pages", number / len(keys))
        page = store.folder_of(key) / REPORT_FILE
        try:
            if number < MAX_MATCH_PAGES and not page.exists():
                write_page(Reporter(data).report(page.parent), page)
        except UsageError as error:
            reporter.problems.append(f"{key} has no page: {error}")
        target = page if page.exists() else page.with_name(RESULT_FILE)
        links[key] = quote(Path(os.path.relpath(target.resolve(), html.resolve().parent)).as_posix())
    progress("the matches' pages", 1)
    return reporter.tournament_report(folder, results, links)
