"""The log of a match that outlives its servers: their `games.log` files end to end, up to the final whistle."""

import re
from collections import Counter
from pathlib import Path

from botclient.games.quake3.server.game_log import GameLog
from protocol.quake3.text import to_int

_STAMP = re.compile(rb"\s*([0-9]{1,6}):([0-9]{2}) ?(InitGame:)?")


class MatchLog(GameLog):
    """Tallies that run on through restarts and rejoins, and the match clock. Both follow from the file alone."""

    def __init__(self, path: Path, length_s: float) -> None:
        super().__init__(path)
        self.played_s = 0
        self._length_s = length_s
        self._last_stamp_s = 0
        self._earlier_scores: Counter[str] = Counter()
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
        """Take over a server's log from the next game that it starts."""
        self._source, self._source_offset, self._source_has_begun = source, source.stat().st_size, False

    def catch_up(self) -> bool:
        """Copy and count the server's new lines, and tell whether there were any."""
        if self._source is None:
            return False
        offset_before = self._source_offset
        with self._source.open("rb") as source, self._path.open("ab") as copy:
            source.seek(self._source_offset)
            for line in source:
                if not line.endswith(b"\n") or self.is_complete:
                    break
                self._source_offset += len(line)
                self._source_has_begun |= bool((stamp := _STAMP.match(line)) and stamp[3])
                if self._source_has_begun:
                    self._advance_clock(line)
                    if not self.is_complete:
                        copy.write(line)
        self.refresh()
        return self._source_offset > offset_before

    def _advance_clock(self, line: bytes) -> None:
        if stamp := _STAMP.match(line):
            stamp_s = 60 * int(stamp[1]) + int(stamp[2])
            self.played_s += 0 if stamp[3] else max(0, stamp_s - self._last_stamp_s)
            self._last_stamp_s = stamp_s

    def _read(self, kind: str, text: str) -> None:
        slot, _, rest = text.partition(" ")
        players, player = self.players, self._slots.get(to_int(slot, -1))
        if player and kind == "ClientBegin":  # the server counts from 0 again
            self._earlier_scores[player.name] = player.score
        elif player and kind == "PlayerScore":
            text = f"{slot} {self._earlier_scores[player.name] + to_int(rest)}"
        super()._read(kind, text)
        self.players = players
