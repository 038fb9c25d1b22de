"""Reading the server's own `games.log`, which is the judge of every match."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from botclient.games.quake3.numbering import TEAMS
from botclient.text import plain
from botclient.world.things import Team
from protocol.quake3.text import parse_info, to_int

_LINE = re.compile(r"\s*[0-9]+:[0-9]{2} ?(\w+): ?(.*)")
_KILL = re.compile(r"([0-9]{1,4}) ([0-9]{1,4}) [0-9]+: .* by (\S+)")
_CAPTURE = re.compile(r"([0-9]{1,4}) [0-9]+ 1: ")


@dataclass
class Tally:
    """One player's figures. `deaths` includes `suicides`, which include deaths by the map."""

    name: str
    team: Team = Team.FREE
    in_game: bool = False
    score: int = 0
    kills: int = 0
    deaths: int = 0
    suicides: int = 0
    captures: int = 0
    items: Counter[str] = field(default_factory=Counter)
    killed_by: Counter[str] = field(default_factory=Counter)


class GameLog:
    """The tallies of the latest game in a log, by name, so that a player who rejoins keeps its own."""

    def __init__(self, path: Path) -> None:
        self.games_started = 0
        self.server_version = ""
        self.players: dict[str, Tally] = {}
        self._path = path
        self._offset = 0
        self._slots: dict[int, Tally] = {}
        self._possible_leaver: Tally | None = None

    def refresh(self) -> None:
        """Read the whole lines that were added since the last call."""
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset)
                for raw in file:
                    if not raw.endswith(b"\n"):
                        break
                    self._offset += len(raw)
                    if line := _LINE.match(raw.decode("latin-1").rstrip()):
                        self._read(line[1], line[2])
        except FileNotFoundError:
            pass

    def _read(self, kind: str, text: str) -> None:
        slot_text, _, rest = text.partition(" ")
        slot = to_int(slot_text, -1)
        player = self._slots.get(slot)
        if kind == "InitGame":
            self.games_started += 1
            self.server_version = plain(parse_info(text).get("version", ""))
            self.players, self._slots = {}, {}
        elif kind == "ClientUserinfoChanged":
            self._read_userinfo(slot, parse_info(rest))
        elif kind == "Kill" and (kill := _KILL.fullmatch(text)):
            self._read_kill(self._slots.get(int(kill[1])), self._slots.get(int(kill[2])), kill[3])
        elif player is None:
            return
        elif kind == "ClientBegin":
            player.in_game = True
        elif kind == "ClientDisconnect":
            self._read_leaving(self._slots.pop(slot))
        elif kind == "Item":
            player.items[rest] += 1
        elif kind == "PlayerScore" and player is not self._possible_leaver:
            player.score = to_int(rest)
        elif kind == "CTF" and _CAPTURE.match(text):
            player.captures += 1

    def _read_userinfo(self, slot: int, info: dict[str, str]) -> None:
        name = plain(info.get("n", ""))
        player = self._slots.get(slot)
        if player and player.name != name and name not in self.players:
            self.players[name] = self.players.pop(player.name, player)
        player = self._slots[slot] = self.players.setdefault(name, Tally(name))
        player.name, player.team = name, TEAMS.get(to_int(info.get("t")), Team.FREE)

    def _read_kill(self, killer: Tally | None, victim: Tally | None, means: str) -> None:
        if victim is None:
            return
        victim.deaths += 1
        victim.killed_by[means] += 1
        self._possible_leaver = victim if killer is None and means == "MOD_SUICIDE" else None
        if killer is None or killer is victim:
            victim.suicides += 1
        elif killer.team is Team.FREE or killer.team is not victim.team:
            killer.kills += 1

    def _read_leaving(self, player: Tally) -> None:
        """The game logs a living player who leaves as a suicide, which it was not."""
        player.in_game = False
        if player is self._possible_leaver:
            player.deaths -= 1
            player.suicides -= 1
            player.killed_by -= Counter(["MOD_SUICIDE"])
        self._possible_leaver = None
