"""A bot's link to a Quake III server: the connection, the observer and the writer of moves, tied together."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable
from typing import Self

from botclient.errors import Disconnected, TimedOut
from botclient.games.address import Address
from botclient.games.link import JoinOptions, Room
from botclient.games.quake3.connection import Connection
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.intermission import Intermission
from botclient.games.quake3.map_entry import MapEntry
from botclient.games.quake3.numbering import CS_PLAYERS
from botclient.games.quake3.observer import Observer
from botclient.games.quake3.query import room_of
from botclient.games.quake3.standing import Standing
from botclient.games.quake3.tables import WEAPON_NAMES, WEAPON_NUMBERS
from botclient.games.quake3.user_commands import CommandWriter
from botclient.games.quake3.votes import Voter
from botclient.games.quake3.warm_up import warm_up
from botclient.logs import log
from botclient.text import plain
from botclient.world.events import PlayerLeft
from botclient.world.intent import Controls
from botclient.world.state import World
from botclient.world.things import NEVER, Player, Team
from protocol.quake3.client_message import UserCommand
from protocol.quake3.server_message import Gamestate, Snapshot
from protocol.quake3.stream import SYSTEM_INFO, ServerCommand
from protocol.quake3.text import build_info, parse_info, quote, to_int

MAX_QUEUED_COMMANDS = 32
MAX_MAPS_NOT_ENTERED = 50  # in a row
MAX_CHAT_CHARS = 149  # the game's own limit
_FLOOD_GAP_MS = 1100  # a protected server drops a command that follows another within a second
_SCORE_INTERVAL_MS = 5000
_MODEL_KEYS = ("model", "headmodel", "team_model", "team_headmodel")


class Quake3Link:
    """The `GameLink` of Quake III and OpenArena."""

    def __init__(self, address: Address, options: JoinOptions) -> None:
        self._address = address
        self._options = options
        userinfo = {
            "name": options.name,
            "botclient": "1",  # tells a server's owner that this is a program
            "rate": "90000",
            "snaps": "1000",  # one for each frame, whatever the server's speed
            "cg_delag": "1",
            "cg_predictItems": "1",
            **dict.fromkeys(_MODEL_KEYS, options.model or "sarge"),
            "handicap": "100",
            **({"team": "spectator"} if options.team is Team.SPECTATOR else {}),
            **({"password": options.password} if options.password else {}),
        }
        self._connection = Connection(address, userinfo, options)
        self._map_entry = MapEntry(self._connection, options)
        self._observer = Observer(options.omniscient, options.ruleset)
        self._standing = Standing(self.world, options)
        self._move_writer = CommandWriter(self.world, self._observer.clock)
        self._intermission = Intermission(self._observer, options.party)
        self._voter: Voter | None = None
        self._map_id = ""
        self._outbox: deque[str] = deque()
        self._game_speed = 1.0
        self._in_world = False
        self._waiting_since = 0.0
        self._maps_not_entered = 0
        self._last_command_ms = self._last_score_ms = NEVER
        self._awaits_receipt = False
        self.steps_skipped = 0
        self.accuracy: dict[str, tuple[int, int]] | None = None
        """Shots and hits for each weapon by the server's count, some steps after `request_accuracy`."""

    @property
    def world(self) -> World:
        return self._observer.world

    @property
    def room(self) -> Room:
        room = room_of(self._observer.server_info)
        return room._replace(map_id=self._map_id, is_intermission=self._intermission.is_on)

    async def __aenter__(self) -> Self:
        await asyncio.to_thread(prepare, self._options)
        self._enrol(plain(self._options.name), slot=None)
        try:
            await self._connection.__aenter__()
        except BaseException:
            if not self._connection.may_have_slot:  # or our party would take that slot for a person's
                self._strike()
            raise
        self._waiting_since = time.monotonic()
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._strike()
        await self._connection.__aexit__()

    async def advance(self) -> None:
        due = False
        while not due or self._connection.backlog:
            try:
                update = await self._connection.next_update()
            except Disconnected as ending:
                self._map_entry.blame_files_for(ending)
                raise
            if isinstance(update, Gamestate):
                await self._start_map(update)
                due = False
                continue
            if self._observer.apply(update):
                self.steps_skipped += due
                due = True
            if isinstance(update, Snapshot):
                self._follow_entry(update)
                due &= update.active
            elif isinstance(update, ServerCommand):
                self._read_command(update.words)
            else:
                self._intermission.read_configstring(update.number, update.value)
                if self._voter:
                    self._voter.read_configstring(update.number, update.value)
            if (movement := self._observer.movement) and movement.needs_new_graph:
                await movement.fit_graph(self._options.progress)
        if party := self._options.party:
            for departure in self.world.events_of(PlayerLeft):
                party.note_departure(departure.player, departure.name)
            if own := self._own_listing():  # a bot that lags may have struck us for an earlier departure
                self._enrol(own.name, own.id)
        if scene := self._observer.scene:
            info = self._observer.server_info
            self._move_writer.predict(
                scene.myself.state, info, self._observer.rules.ruleset.is_unlagged, self._game_speed
            )

    async def act(self, controls: Controls) -> None:
        if scene := self._observer.scene:
            self._send_due_command(controls.respawn)
            self._move_writer.may_press_buttons = not self._intermission.keeps_us_waiting()
            self._connection.send(self._move_writer.commands(controls, scene.myself.state))

    def say(self, text: str, team_only: bool = False) -> None:
        self.command(f"{'say_team' if team_only else 'say'} {quote(text[:MAX_CHAT_CHARS])}")

    def change_team(self, team: Team) -> None:
        self.command(f"team {team}")

    def command(self, text: str) -> None:
        """Queue a client command, to go out when the server's flood protection allows."""
        if len(self._outbox) < MAX_QUEUED_COMMANDS:
            self._outbox.append(text)
        else:
            log.warning("dropped a command: too many are waiting", bot=self._options.name, limit=MAX_QUEUED_COMMANDS)

    def command_at_once(self, texts: Iterable[str]) -> None:
        """Send client commands with the next move. Only a server with no flood protection takes several."""
        for text in texts:
            self._connection.session.queue_command(text)

    @property
    def has_commands_under_way(self) -> bool:
        return self._connection.session.commands_pending > 0

    def handicap_command(self, max_health: int) -> str:
        info = build_info(self._connection.userinfo | {"handicap": str(max_health)})
        return f'userinfo "{info}"'

    def request_accuracy(self) -> None:
        """Ask an OpenArena server to fill in `accuracy`."""
        if "acc" not in self._outbox:
            self._outbox.appendleft("acc")

    async def _start_map(self, gamestate: Gamestate) -> None:
        """Load the map. The server keeps us out of the game until our first move, as it does any loading client."""
        self._in_world = False
        self._maps_not_entered += 1
        if self._maps_not_entered > MAX_MAPS_NOT_ENTERED:
            raise Disconnected(f"{self._address} keeps starting maps, and lets us into none.")
        own_info = parse_info(gamestate.configstrings.get(CS_PLAYERS + gamestate.client_number, ""))
        self._enrol(plain(own_info.get("n", self._options.name)), gamestate.client_number)
        gamestate, level = await self._map_entry.load(gamestate)
        system_info = parse_info(gamestate.configstrings.get(SYSTEM_INFO, ""))
        self._game_speed = max(1, to_int(system_info.get("timescale")))
        self._observer.start_map(gamestate, level)
        self._move_writer = CommandWriter(self.world, self._observer.clock)
        self._standing.start_map()
        self._map_id = str(gamestate.checksum_feed)
        if party := self._options.party:
            self._voter = Voter(self._observer, party)
            for number, value in sorted(gamestate.configstrings.items()):
                self._voter.read_configstring(number, value)
        self._last_score_ms = NEVER
        self._waiting_since = time.monotonic()
        self._knock()

    def _enrol(self, name: str, slot: int | None) -> None:
        if self._options.party:
            self._options.party.enrol(self._options.identity, name, slot)

    def _strike(self) -> None:
        if self._options.party:
            self._options.party.strike(self._options.identity)

    def _read_command(self, words: list[str]) -> None:
        self._standing.read_command(words)
        self._intermission.read_command(words)
        if words[0] == "scores" and self._voter:
            self._voter.note_scores()
        if words[0] == "accs":
            counts = [to_int(word) for word in words[1:]]
            pairs = enumerate(zip(counts[::2], counts[1::2], strict=False), start=WEAPON_NUMBERS["machinegun"])
            self.accuracy = {WEAPON_NAMES[number]: pair for number, pair in pairs if number in WEAPON_NAMES}

    def _follow_entry(self, snapshot: Snapshot) -> None:
        if snapshot.active:
            self._intermission.see()
            if not self._in_world:
                self._last_command_ms = snapshot.time_ms  # the pure proof restarts the flood timer
                if own := self._own_listing():
                    self._standing.check_name(own)
            self._in_world, self._maps_not_entered = True, 0
        elif self._in_world:  # the map is changing
            self._in_world, self._waiting_since = False, time.monotonic()
        elif time.monotonic() - self._waiting_since > self._options.connect_timeout_s:
            raise TimedOut(f"{self._address} gave us a slot, but did not let us into the game.")
        elif self._observer.scene and not self._observer.scene.myself.state and not self._connection.backlog:
            self._knock()

    def _knock(self) -> None:
        """Send the move that puts us into the game. One with the old map's time would block all later ones."""
        self._connection.send([UserCommand()])

    def _send_due_command(self, wants_to_die: bool) -> None:
        now, session = self.world.time_ms, self._connection.session
        if session.commands_pending:
            self._awaits_receipt = True
            return
        if self._awaits_receipt:  # the flood timer runs from when the server got it, which may be as late as now
            self._awaits_receipt, self._last_command_ms = False, now
        is_soon = 0 <= now - self._last_command_ms < _FLOOD_GAP_MS
        if is_soon and to_int(self._observer.server_info.get("sv_floodprotect"), 1):
            return
        own = self._own_listing()
        if own and (team_command := self._standing.team_command(own)):
            text = team_command
        elif own and self._voter and (vote_command := self._voter.command(own)):
            text = vote_command
        elif wants_to_die and self.world.me.alive:
            text = "kill"
        elif self._outbox:
            text = self._outbox.popleft()
        elif now - self._last_score_ms >= _SCORE_INTERVAL_MS:
            text, self._last_score_ms = "score", now
        else:
            return
        session.queue_command(text)
        self._awaits_receipt = True

    def _own_listing(self) -> Player | None:
        """Return our own entry in the server's list of players."""
        scene = self._observer.scene
        return scene.roster.everyone.get(self._connection.session.client_number) if scene else None


def prepare(options: JoinOptions) -> None:
    """Before connecting, fail if there is no game, and do what would otherwise stall the event loop."""
    GameData.find(options.data)
    warm_up()
