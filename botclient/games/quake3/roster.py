"""Who is on the server, their scores and their chat: all that comes as text."""

import re

from botclient.games.knowledge import note_team_score
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.rules.ruleset import Ruleset
from botclient.games.quake3.tables import SPAWN_HEALTH
from botclient.text import plain
from botclient.world.events import Chat, PlayerJoined, PlayerLeft
from botclient.world.state import World
from botclient.world.things import Player, Team
from protocol.quake3.text import parse_info, to_int

_LEAST_SCORE_CELLS = 3
# The game puts byte 0x19, which no name can hold, before the brackets and the colon that it adds.
_MARKED_CHAT = re.compile(r"(?:\x19[(\[])?([^\x19]*)(?:\x19[)\]][^\x19]*)?\x19: (.*)", re.DOTALL)


class Roster:
    """Keeps the list of players current. `everyone` includes our own slot, which `world.players_by_id` leaves out."""

    def __init__(self, world: World, ruleset: Ruleset) -> None:
        self._world = world
        self._score_header_words = ruleset.score_header_words
        self.everyone: dict[int, Player] = {}
        self.voices: dict[int, str] = {}
        """The model of each slot, which decides how its player sounds."""
        self._own_id = -1

    def read_configstring(self, number: int, value: str) -> None:
        if number in (game.CS_RED_SCORE, game.CS_BLUE_SCORE) and self._world.mode.has_teams:
            note_team_score(self._world, Team.RED if number == game.CS_RED_SCORE else Team.BLUE, to_int(value))
        elif 0 <= number - game.CS_PLAYERS < game.MAX_CLIENTS:
            self._read_player(number - game.CS_PLAYERS, parse_info(value))
            self._publish()

    def read_command(self, words: list[str]) -> None:
        if words[0] in ("chat", "tchat") and len(words) > 1:
            self._read_chat(words[1], team_only=words[0] == "tchat")
        elif words[0] == "scores":
            self._read_scores([to_int(word) for word in words[1:]])

    def follow_own_id(self) -> None:
        """Keep up with whose eyes we look through; that changes while spectating."""
        if self._world.me.id != self._own_id:
            self._publish()

    def _publish(self) -> None:
        me = self._world.me
        self._own_id = me.id
        self._world.players_by_id = {number: player for number, player in self.everyone.items() if number != me.id}
        if me.id in self.everyone:
            me.name = self.everyone[me.id].name

    def _read_player(self, number: int, info: dict[str, str]) -> None:
        world = self._world
        if not info:
            if gone := self.everyone.pop(number, None):
                gone.visible = gone.alive = False
                world.events.append(PlayerLeft(world.time_ms, number, gone.name))
            return
        name = plain(info.get("n", ""))
        if number not in self.everyone:
            self.everyone[number] = Player(number, health=SPAWN_HEALTH)
            world.events.append(PlayerJoined(world.time_ms, number, name))
        player = self.everyone[number]
        player.name, player.is_bot = name, "skill" in info
        self.voices[number] = info.get("model", "").partition("/")[0].lower()  # the skin follows the slash
        player.team = game.TEAMS.get(to_int(info.get("t")), Team.FREE)

    def _read_chat(self, line: str, team_only: bool) -> None:
        if marked := _MARKED_CHAT.fullmatch(line):
            name, text = plain(marked[1]), plain(marked[2])
        else:
            name, colon, text = plain(line).partition(": ")
            if not colon:
                name, text = "", plain(line)
        speaker = next((player.id for player in self.everyone.values() if player.name == name), None)
        chat = Chat(self._world.time_ms, speaker, name, text, team_only)
        self._world.events.append(chat)
        self._world.chat.append(chat)

    def _read_scores(self, numbers: list[int]) -> None:
        """Each row begins with a player, its score and its ping. How many numbers follow differs from mod to mod."""
        cells = numbers[self._score_header_words :]
        if not cells:
            return
        first, end = divmod(numbers[0] & 0xFFFF, 256)  # AfterShock sends the table in pieces; elsewhere, first is 0
        rows = end - first
        if rows <= 0 or len(cells) % rows or len(cells) < _LEAST_SCORE_CELLS * rows:
            return
        for start in range(0, len(cells), len(cells) // rows):
            if player := self.everyone.get(cells[start]):
                player.score, player.ping_ms = cells[start + 1], cells[start + 2]
