"""The log of a running server, with what only its console tells.

baseq3 and Team Arena log neither scores nor captures, and OpenArena does not log the point that a player gets when its
only opponent kills itself.
"""

import re
from collections import Counter

from botclient.games.hosting import LiveLog, Server
from botclient.games.quake3.server.console import is_chat
from botclient.games.quake3.server.game_log import GameLog
from botclient.text import plain

# Other news begins or ends with a player's name too, which may hold these words.
_CAPTURE = re.compile(r'broadcast: print "(?!.* renamed to )(?P<name>.*) captured the (\w+ )?flag!\\n"')
_STATUS_RULE = re.compile(r"-+( -+){3,}")
_STATUS_ROW = re.compile(r" *(?P<slot>[0-9]{1,2}) +(?P<score>-?[0-9]{1,9}) ")
_NEW_GAME = "InitGame:"
_GATE_LINE = "Writing "  # comes with each frame in lockstep
_COUNTED_KINDS = ("Item", "Kill", "PlayerScore", "CTF")  # the console shows each line of the log too
_COUNTED_LINE = re.compile(rf"(?:{'|'.join(_COUNTED_KINDS)}): -?[0-9]+ ")


class Quake3LiveLog(GameLog, LiveLog):
    def __init__(self, server: Server) -> None:
        super().__init__(server.log_path)
        self.has_final_scores = False
        self._server = server
        self._captures: Counter[str] = Counter()
        self._status: dict[int, int] | None = None
        self._final_scores: dict[int, int] = {}
        self._lines_printed = self._lines_read = 0
        server.listeners.append(self._hear)

    def keep_counting(self) -> None:
        self.refresh()
        self._runs_on = True

    def request_final_scores(self) -> None:
        self._server.command("status")

    def refresh(self) -> None:
        super().refresh()
        for name, player in self.players.items():
            player.captures = max(player.captures, self._captures[name])
        for slot, score in self._final_scores.items():
            if slot in self._slots:
                self._set_score(self._slots[slot], score)
        if self.has_final_scores:
            self.lost_lines = max(0, self._lines_printed - self._lines_read)

    def _read(self, kind: str, text: str) -> None:
        self._lines_read += kind in _COUNTED_KINDS
        super()._read(kind, text)

    def _hear(self, line: str) -> None:
        if (self._status is None and line.startswith(_GATE_LINE)) or is_chat(line):
            return
        line = line.lstrip(",")
        if self._status is not None:
            if row := _STATUS_ROW.match(line):
                self._status[int(row["slot"])] = int(row["score"])
            else:
                self._final_scores, self._status = self._status, None
                self.has_final_scores = True
        elif line.startswith(_NEW_GAME):
            self._final_scores = {}
            if not self._runs_on:
                self._captures = Counter()
        elif _COUNTED_LINE.match(line):
            self._lines_printed += not self.has_final_scores
        elif capture := _CAPTURE.fullmatch(line.rstrip()):
            self._captures[plain(capture["name"])] += 1
        elif _STATUS_RULE.fullmatch(line.strip()):
            self._status = {}
