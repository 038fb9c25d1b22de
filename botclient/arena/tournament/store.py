"""The folder that keeps finished matches. A match is in it whole, or not at all."""

import os
import shutil
import sqlite3
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from botclient.arena.plan import MatchPlan
from botclient.arena.result import FORMAT_VERSION, RESULT_FILE, MatchResult, make_folder, rescue
from botclient.arena.tournament.jobs import Files, copy_memory, memory_file_name, memory_paths
from botclient.errors import UsageError
from botclient.logs import log


class Store:
    """A folder's finished matches, by key. Use with `with`, which keeps a second run out of the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._matches = folder / "matches"
        self._staging = folder / ".staging"

    def __enter__(self) -> Self:
        make_folder(self._matches)
        try:  # SQLite's lock works on every system, and ends with the process
            self._lock = sqlite3.connect(self.folder / ".lock", timeout=0)
            self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise UsageError(f"Another tournament runs in {self.folder} ({error}); wait, or use --out.") from None
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._lock.close()

    def stored_keys(self) -> set[str]:
        """Return the keys of the matches that it holds."""
        return {path.parent.name for path in self._matches.glob(f"*/{RESULT_FILE}")}

    def folder_of(self, key: str) -> Path:
        return self._matches / key

    def load(self, key: str) -> MatchResult | None:
        """Return a match's result; None if it is missing or damaged."""
        path = self._matches / key / RESULT_FILE
        try:
            result = MatchResult.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            log.warning("a stored result is damaged, so its match is played again", path=str(path))
            return None
        if result.version > FORMAT_VERSION:
            raise UsageError(f"{path} was written by a newer botclient; upgrade botclient.")
        return result

    def save(self, key: str, files: Files) -> None:
        """One rename stores the result together with what was learned in the match."""
        try:
            shutil.rmtree(self._staging, ignore_errors=True)
            for name, contents in files.items():
                (self._staging / name).parent.mkdir(parents=True, exist_ok=True)
                with (self._staging / name).open("wb") as file:
                    file.write(contents)
                    file.flush()
                    os.fsync(file.fileno())
            shutil.rmtree(self._matches / key, ignore_errors=True)
            self._staging.rename(self._matches / key)
        except OSError as error:
            rescued = rescue(files[RESULT_FILE].decode())
            problem = f"Cannot write to {self.folder} ({error.strerror}); mend that and resume."
            raise UsageError(f"{problem}{rescued}") from None

    def hand_on_memories(self, key: str, plan: MatchPlan) -> None:
        """Move what a stored match learned into the entrants' own files. It is safe to repeat."""
        for index, path in enumerate(memory_paths(plan)):
            learned = self._matches / key / memory_file_name(index)
            if learned.exists():
                make_folder(path.parent)
                copy_memory(learned, path)
                learned.unlink()

    def read_memories(self, plan: MatchPlan) -> dict[Path, bytes]:
        """Return the present contents of the plan's memory files, for those that exist."""
        contents = {}
        for path in filter(Path.exists, memory_paths(plan)):
            make_folder(self._staging)
            copy = self._staging / "memory.sqlite"
            copy.unlink(missing_ok=True)
            copy_memory(path, copy)
            contents[path] = copy.read_bytes()
        return contents
