"""The log of a match that outlives its servers: their `games.log` files end to end, up to the match's end."""

import re
from pathlib import Path

from botclient.games.hosting import MatchLog
from botclient.games.quake3.server.game_log import GameLog

_STAMP = re.compile(rb"[,\s]*(?P<minutes>[0-9]{1,6}):(?P<seconds>[0-9]{2}) ?(?P<new_game>InitGame:)?")


class Quake3MatchLog(GameLog, MatchLog):
    """Tallies that run on through restarts and rejoins, and the match clock. Both follow from the file alone."""

    def __init__(self, path: Path, length_s: float) -> None:
        super().__init__(path)
        self.played_s = 0
        self._length_s = length_s
        self._last_stamp_s = 0
        self._runs_on = True
        self._source: Path | None = None
        self._source_offset = 0
        self._source_has_begun = False
        with path.open("ab+") as file:
            file.seek(0)
            whole_bytes = 0
            for line in file:
                if line.endswith(b"\n"):
                    whole_bytes += len(line)
                    self._advance_clock(line)
            file.truncate(whole_bytes)
        self.refresh()

    @property
    def is_complete(self) -> bool:
        return self.played_s >= self._length_s

    def follow(self, source: Path) -> None:
        self._source = source
        self._source_offset = source.stat().st_size
        self._source_has_begun = False

    def catch_up(self) -> bool:
        if self._source is None:
            return False
        offset_before = self._source_offset
        with self._source.open("rb") as source, self._path.open("ab") as copy:
            source.seek(self._source_offset)
            for line in source:
                if not line.endswith(b"\n") or self.is_complete:
                    break
                self._source_offset += len(line)
                self._source_has_begun |= _starts_game(line)
                if self._source_has_begun:
                    self._advance_clock(line)
                    if not self.is_complete:
                        copy.write(line)
        self.refresh()
        return self._source_offset > offset_before

    def _advance_clock(self, line: bytes) -> None:
        stamp = _STAMP.match(line)
        if stamp is None:
            return
        stamp_s = 60 * int(stamp["minutes"]) + int(stamp["seconds"])
        if not stamp["new_game"]:
            self.played_s += max(0, stamp_s - self._last_stamp_s)
        self._last_stamp_s = stamp_s


def _starts_game(line: bytes) -> bool:
    stamp = _STAMP.match(line)
    return stamp is not None and stamp["new_game"] is not None
