"""Reading the server's own `games.log`, which is the judge of every match."""

import re
from collections import Counter
from pathlib import Path

from botclient.games.hosting import ServerLog, Tally
from botclient.games.quake3.numbering import TEAMS
from botclient.games.quake3.rules.known import guess_ruleset
from botclient.games.quake3.server.scoring import Scoring, read_scoring
from botclient.text import plain
from botclient.world.mode import Mode
from botclient.world.objectives import BOTH_TEAMS
from botclient.world.things import Team
from protocol.quake3.text import parse_info, to_int

# The game ends one of harvester's lines with a comma after the line break.
_LINE = re.compile(r"[,\s]*[0-9]+:[0-9]{2} ?(?P<kind>\w+): ?(?P<text>.*)")
_FINAL_SCORE = re.compile(r"(?P<score>-?[0-9]{1,9}) +ping: [0-9]+ +client: (?P<slot>[0-9]{1,4}) ")
_KILL = re.compile(r"(?P<killer>[0-9]{1,4}) (?P<victim>[0-9]{1,4}) [0-9]+: .* by (?P<means>\S+)")


class GameLog(ServerLog):
    """The tallies of the latest game in a `games.log`."""

    def __init__(self, path: Path) -> None:
        self.games_started = 0
        self.server_version = ""
        self.players = {}
        self._path = path
        self._offset = 0
        self._has_score_lines = True
        self._mode = Mode.FFA
        self._slots: dict[int, Tally] = {}
        self._possible_leaver: Tally | None = None
        self._runs_on = False  # through restarts and rejoins
        self._earlier_scores: Counter[str] = Counter()

    def refresh(self) -> None:
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset)
                for raw in file:
                    if not raw.endswith(b"\n"):
                        break
                    self._offset += len(raw)
                    if line := _LINE.match(raw.decode("latin-1").rstrip()):
                        self._read(line["kind"], line["text"])
        except FileNotFoundError:
            pass

    def _read(self, kind: str, text: str) -> None:
        slot_text, _, rest = text.partition(" ")
        slot = to_int(slot_text, -1)
        player = self._slots.get(slot)
        if kind == "InitGame":
            self.games_started += 1
            server_info = parse_info(text)
            self.server_version = plain(server_info.get("version", ""))
            ruleset = guess_ruleset(server_info)
            self._has_score_lines = ruleset.logs_scores
            self._mode = ruleset.mode_of(to_int(server_info.get("g_gametype")))
            self._slots = {}
            self._start_game()
            if self._mode.has_teams and (self._has_score_lines or self._mode.scores_frags):
                self.team_scores = self.team_scores or dict.fromkeys(BOTH_TEAMS, 0)
        elif kind == "ClientUserinfoChanged":
            self._read_userinfo(slot, parse_info(rest))
        elif kind == "Kill":
            self._read_kill(text)
        elif kind == "score":
            if (final := _FINAL_SCORE.match(text)) and int(final["slot"]) in self._slots:
                self._set_score(self._slots[int(final["slot"])], int(final["score"]))
        elif scoring := read_scoring(kind, text):
            self._note_scoring(scoring)
        elif player is None:
            return
        elif kind == "ClientBegin":
            self._enter(player)
        elif kind == "ClientDisconnect":
            self._read_leaving(self._slots.pop(slot))
        elif kind == "Item":
            player.items[rest] += 1
        elif kind == "PlayerScore" and player is not self._possible_leaver:
            self._set_score(player, to_int(rest))

    def _note_scoring(self, scoring: Scoring) -> None:
        player = None if scoring.slot is None else self._slots.get(scoring.slot)
        if player:
            player.captures += scoring.points
        self._add_team_points(player.team if player else scoring.team, scoring.points)

    def _add_team_points(self, team: Team | None, points: int) -> None:
        if team and team in self.team_scores:
            self.team_scores = {**self.team_scores, team: self.team_scores[team] + points}

    def _start_game(self) -> None:
        if not self._runs_on:
            self.players, self.team_scores = {}, {}

    def _enter(self, player: Tally) -> None:
        player.in_game = True
        if self._runs_on:
            self._earlier_scores[player.name] = player.score  # the server counts from 0 again

    def _set_score(self, player: Tally, score: int) -> None:
        player.score = self._earlier_scores[player.name] + score

    def _read_userinfo(self, slot: int, info: dict[str, str]) -> None:
        name = plain(info.get("n", ""))
        player = self._slots.get(slot)
        if player and player.name != name and name not in self.players:
            self.players[name] = self.players.pop(player.name, player)
        player = self._slots[slot] = self.players.setdefault(name, Tally(name))
        player.name = name
        player.team = TEAMS.get(to_int(info.get("t")), Team.FREE)

    def _read_kill(self, text: str) -> None:
        kill = _KILL.fullmatch(text)
        if kill is None:
            return
        killer = self._slots.get(int(kill["killer"]))
        victim = self._slots.get(int(kill["victim"]))
        means = kill["means"]
        if victim is None:
            return
        victim.deaths += 1
        victim.killed_by[means] += 1
        self._possible_leaver = victim if killer is None and means == "MOD_SUICIDE" else None
        if killer is None or killer is victim:
            victim.suicides += 1
            self._count_frag(victim, -1)
        elif killer.team is Team.FREE or killer.team is not victim.team:
            killer.kills += 1
            self._count_frag(killer, 1)
        else:
            self._count_frag(killer, -1)

    def _count_frag(self, player: Tally, points: int) -> None:
        """Where the game logs no scores, the frags stand for them. Only the bonuses of flag games are then missing."""
        if not self._has_score_lines:
            player.score += points
        if self._mode.scores_frags:
            self._add_team_points(player.team, points)

    def _read_leaving(self, player: Tally) -> None:
        """The game logs a living player who leaves as a suicide, which it was not."""
        player.in_game = False
        if player is self._possible_leaver:
            player.deaths -= 1
            player.suicides -= 1
            self._count_frag(player, 1)
            player.killed_by -= Counter(["MOD_SUICIDE"])
        self._possible_leaver = None
