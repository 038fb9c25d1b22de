"""A match's folder. An earlier match in it stays whole until the new one is."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from botclient.arena.result import RESULT_FILE, MatchResult, make_folder
from botclient.games.recordings.record_file import check_writable

NEXT_MATCH = ".unfinished"


class MatchFolder:
    """Raises UsageError if it cannot be written."""

    def __init__(self, path: Path, protects_earlier: bool) -> None:
        make_folder(path)
        self.path = path
        self.work = path / NEXT_MATCH if protects_earlier and (path / RESULT_FILE).exists() else path
        """Where the match's files go while it is played."""
        make_folder(self.work)
        if self.work != path:
            for leftover in self.work.iterdir():  # of a match that was killed, or that still runs
                check_writable(leftover)
                leftover.unlink()

    def place_for(self, name: str | Path) -> Path:
        """Return where to write a file that is named relative to the folder, or by its whole path."""
        path = self.path / name
        return self.work / path.name if path.parent.resolve() == self.path.resolve() else path

    def finish(self, result: MatchResult, outdated: Iterable[str]) -> None:
        """Put the new match in the earlier one's place, whose `outdated` files go. Raises OSError."""
        result.save(self.work / RESULT_FILE)
        if self.work == self.path:
            return
        for name in (RESULT_FILE, *outdated):
            (self.path / name).unlink(missing_ok=True)
        for file in sorted(self.work.iterdir(), key=lambda file: file.name == RESULT_FILE):
            file.replace(self.path / file.name)
        shutil.rmtree(self.work)
