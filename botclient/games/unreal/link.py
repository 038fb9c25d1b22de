"""A bot's link to a GameBots server: the connection, the observer and the command writer, tied together."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import Self

from botclient.errors import ConnectionFailed, Disconnected, Kicked, Refused, ServerFull, Unreachable, UsageError
from botclient.games.address import Address
from botclient.games.link import JoinOptions
from botclient.games.unreal.command_writer import CommandWriter, setup_commands
from botclient.games.unreal.connection import Connection
from botclient.games.unreal.map_state import MapState
from botclient.games.unreal.observer import Observer
from botclient.games.unreal.roster import TEAMS
from botclient.logs import log
from botclient.world.intent import Controls
from botclient.world.state import World
from botclient.world.things import Team
from protocol.gamebots import commands, messages
from protocol.gamebots.line import sendable
from protocol.gamebots.session import Role
from protocol.gamebots.stream import Batch, Dialect, Handshake

MAX_CHAT_CHARS = 200
"""A longer line of chat is cut."""
MAX_QUEUED_CHAT = 32
"""With this many lines waiting, further ones are dropped."""
NEXT_MAP_TIMEOUT_S = 120.0
"""How long a server may take to load its next map."""
SURVEY_TIMEOUT_S = 20.0
"""After this we play with what the survey has found so far."""
KICK_WINDOW_S = 1.0
"""A server that hangs up this soon after its FIN has kicked us."""
_SURVEY_WINDOW = 64  # traces that may be unanswered at once
_SURVEY_BURST = _SURVEY_WINDOW // 2
_RESPAWN_PATIENCE_S = 3.0  # of game time; the server respawns us by itself, and asking kills a bot that is alive
_CHAT_GAP_MS = 500
_TEAM_NUMBERS = {team: number for number, team in TEAMS.items()}


class GameBotsLink:
    """The `GameLink` of Unreal Tournament 2004 and 3. Each map takes a new connection, and keeps the same world."""

    def __init__(self, address: Address, options: JoinOptions) -> None:
        if options.team is Team.SPECTATOR or options.omniscient:
            raise UsageError("A GameBots server shows a bot only what it sees; it cannot spectate or be omniscient.")
        self._address = address
        self._options = options
        self._connection = Connection(address, Role.BOT, options)
        self._observer = Observer()
        self._writer: CommandWriter | None = None
        self._chat: deque[tuple[str, bool]] = deque()
        self._said: tuple[str, bool] | None = None
        self._said_ms = 0
        self._dead_since_s: float | None = None
        self._is_changing_map = self._is_idle = False

    @property
    def world(self) -> World:
        return self._observer.world

    async def __aenter__(self) -> Self:
        try:
            await self._join(await self._connection.open(self._options.connect_timeout_s))
        except BaseException:
            self._connection.close()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._connection.close()

    async def advance(self) -> None:
        if self._said and self._observer.map_state:  # the server does not echo our own chat
            self._observer.map_state.roster.say(self.world.me.id, self.world.me.name, *self._said)
        self._said, due = None, False
        while not due or self._connection.backlog:
            update = await self._connection.next_update()
            if isinstance(update, messages.Finished) and due:  # the match's last kill still reaches the brain
                self._connection.backlog.appendleft(update)
                return
            if not isinstance(update, Handshake) and self._observer.apply(update):
                due = True
            if isinstance(update, messages.MapChange):
                self._is_changing_map = True
            elif isinstance(update, messages.Finished):
                await self._follow_to_next_map()
            elif isinstance(update, messages.Pong):
                self._is_idle = not self._observer.is_paused
                self._respawn_if_overdue(time.monotonic() if update.time is None else update.time)  # UT3's has none
            elif isinstance(update, Batch):
                self._is_idle, self._dead_since_s = False, None

    async def act(self, controls: Controls) -> None:
        world = self.world
        just_spoke = 0 <= world.time_ms - self._said_ms < _CHAT_GAP_MS
        if self._chat and not just_spoke:
            self._said, self._said_ms = self._chat.popleft(), world.time_ms
            text, team_only = self._said
            team = _TEAM_NUMBERS.get(world.me.team) if team_only else None
            self._connection.send(commands.Say(text=text, global_=team is None, team_index=team))
        if self._writer:
            self._connection.send(*self._writer.commands(controls))

    def say(self, text: str, team_only: bool = False) -> None:
        if len(self._chat) < MAX_QUEUED_CHAT:
            self._chat.append((sendable(text[:MAX_CHAT_CHARS]), team_only))
        else:
            log.warning("dropped a line of chat: too many are waiting", bot=self._options.name, limit=MAX_QUEUED_CHAT)

    async def _join(self, handshake: Handshake) -> None:
        """Survey the map and enter the game. UT2004 traces for us before we have a body that could be shot."""
        await asyncio.to_thread(self._observer.start_map, handshake)
        map_state = self._observer.map_state
        assert map_state
        log.info("surveying map", bot=self._options.name, map=self.world.map_name, dialect=str(map_state.dialect))
        is_ut3 = map_state.dialect is Dialect.UT3
        if is_ut3:
            await self._enter(map_state)
        await self._survey(map_state)
        await asyncio.to_thread(self._observer.build_navigation)
        if self.world.navigation is None:
            log.warning("the server sent no nav edges; set bExportNavPoints in its ini", map=self.world.map_name)
        if not is_ut3:
            await self._enter(map_state)
        self._writer = CommandWriter(self.world, map_state)
        self._is_changing_map, self._dead_since_s = False, None

    async def _survey(self, map_state: MapState) -> None:
        questions, unanswered = deque(map_state.zone_sight.questions()), map_state.zone_sight.unanswered
        total = len(questions)
        with suppress(TimeoutError):
            async with asyncio.timeout(SURVEY_TIMEOUT_S):
                while unanswered:
                    on_their_way = len(unanswered) - len(questions)
                    if questions and on_their_way + _SURVEY_BURST <= _SURVEY_WINDOW:
                        count = min(len(questions), _SURVEY_BURST)
                        self._connection.send(*(questions.popleft() for _ in range(count)))
                        if self._options.progress:
                            self._options.progress("Surveying the map", 1 - len(questions) / total)
                    else:
                        await self._take_while_joining()
        if unanswered:
            log.warning("the survey is incomplete, so cover is partly guessed", unanswered=len(unanswered), of=total)

    async def _enter(self, map_state: MapState) -> None:
        name, team = sendable(self._options.name), _TEAM_NUMBERS.get(self._options.team or Team.FREE)
        self._connection.send(commands.Init(name=name, team=team, manual_spawn=False, auto_pickup_off=False))
        try:
            async with asyncio.timeout(self._options.connect_timeout_s):
                while not map_state.roster.own_id:
                    await self._take_while_joining()
        except TimeoutError:
            raise Refused(f"{self._address} did not make a player for us; check the server's log.") from None
        self._connection.send(*setup_commands(map_state.dialect))

    async def _take_while_joining(self) -> None:
        update = await self._connection.next_update()
        if isinstance(update, messages.Finished | Handshake):
            raise Disconnected(f"{self._address} ended the match while we were joining.")
        self._observer.apply(update)

    async def _follow_to_next_map(self) -> None:
        """FIN does not say why. After a kick the server hangs up at once.

        At the end of a match UT2004 keeps the socket open. UT3 hangs up too, but has stopped its batches before.
        """
        map_state = self._observer.map_state
        ut3_match_ended = self._is_idle and map_state is not None and map_state.dialect is Dialect.UT3
        if not self._is_changing_map and not ut3_match_ended:
            try:
                async with asyncio.timeout(KICK_WINDOW_S):
                    while not isinstance(await self._connection.next_update(), messages.MapChange):
                        pass
            except TimeoutError:
                log.info("the match is over", bot=self._options.name)
            except ConnectionFailed:
                raise Kicked(f"{self._address} removed us from the game.") from None
        try:
            await self._join(await self._connection.open(NEXT_MAP_TIMEOUT_S))
        except (Unreachable, ServerFull) as error:
            raise Disconnected(f"The server did not take us back for its next map: {error}") from None

    def _respawn_if_overdue(self, time_s: float) -> None:
        if self.world.me.alive:
            self._dead_since_s = None
        elif self._observer.is_paused or self._dead_since_s is None:
            self._dead_since_s = time_s
        elif time_s - self._dead_since_s >= _RESPAWN_PATIENCE_S:
            self._dead_since_s = time_s
            self._connection.send(commands.Respawn())
