"""One of our bots in a match that another process hosts."""

import asyncio
import hashlib
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from botclient.arena.hosted.lobby import GUEST_NAMES, POLL_S, Lobby, Notice, Report
from botclient.arena.own_figures import OwnFigures
from botclient.arena.plan import Entrant
from botclient.arena.result import PlayerResult
from botclient.bot.bot import Bot
from botclient.bot.registry import make_brain
from botclient.errors import BotclientError, ServerError, Unreachable
from botclient.games.address import Address
from botclient.games.hosting import ServerOptions, Tally
from botclient.games.link import JoinOptions
from botclient.games.registry import default_game
from botclient.world.events import MapStarted
from botclient.world.memory import Memory
from botclient.world.state import World

HOST_TIMEOUT_S = 120.0
_REPORT_INTERVAL_S = 2.0
_IDENTITY_DIGITS = 32


class Guest:
    """A guest's own side of a hosted match. Its clock runs only while it plays, through any number of sessions.

    Make one, `prepare`, `await play`, and in any case `sign_out`. Making one waits for a host.
    """

    _bot: Bot

    def __init__(self, lobby: Lobby, entrant: Entrant) -> None:
        self._lobby = lobby
        self._entrant = entrant
        self._notice = self._wait_for_host()
        self._figures: OwnFigures | None = None
        self._may_play = False
        self._post()

    def prepare(self, settings: Mapping[str, str], memory: Memory, password: str, data: Path | None) -> Bot:
        """Do all that blocks. Guests take turns, so that only the first one fills the cache that they share."""
        hosting = default_game().hosting()
        notice = self._notice
        name = self._entrant.name
        entrant = replace(self._entrant, team=notice.team_of(name), settings=settings)
        seed = GUEST_NAMES.index(name)
        brain = make_brain(entrant.brain, entrant.character, seed, entrant.settings, memory, data)
        with self._lobby.turn():
            hosting.prepare(ServerOptions(notice.map, notice.mode, data=data))
        # With the same identity, a guest that was killed and started again gets its old slot back.
        identity = hashlib.sha256(f"{notice.match} {name}".encode()).hexdigest()[:_IDENTITY_DIGITS].upper()
        record = self._lobby.recordings / f"{name}{hosting.recording_suffix}"
        options = JoinOptions(name, entrant.team, password, data, record=record, record_appends=True, identity=identity)
        self._bot = Bot(brain, options, seed=seed)
        self._bot.hold = self._holds
        self._figures = OwnFigures(entrant, self._bot)
        return self._bot

    async def play(self, address: Address) -> None:
        """Play until the host ends the match. Raises what put the bot out of it."""
        playing = asyncio.create_task(self._bot.play(address))
        try:
            await self._follow_notices(playing)
            was_cut_off = self._may_play and self._bot.link is None
        finally:
            playing.cancel()
            await asyncio.gather(playing, return_exceptions=True)
        if not playing.cancelled():
            playing.result()
        if was_cut_off:
            raise Unreachable(f"{self._entrant.name} was off the server when the match ended; check the network.")

    def sign_out(self, failure: Exception | None = None) -> None:
        """Post the last report."""
        if failure is None:
            self._post(has_left=True)
        else:
            error = str(failure) if isinstance(failure, BotclientError) else repr(failure)
            self._post(has_left=True, error=error)

    def outlast_host(self) -> None:
        """Block until the host is gone: Compose may stop all containers, the host's too, when the first one exits."""
        while self._lobby.has_host:
            time.sleep(POLL_S)

    def _wait_for_host(self) -> Notice:
        deadline_s = time.monotonic() + HOST_TIMEOUT_S
        while time.monotonic() < deadline_s:
            notice = self._lobby.notice() if self._lobby.has_host else None
            if notice and notice.phase != "over":
                return notice
            time.sleep(POLL_S)
        raise ServerError(f"No match opened in {self._lobby.folder} in {HOST_TIMEOUT_S:g} s; see the server's output.")

    async def _follow_notices(self, playing: asyncio.Task[None]) -> None:
        reported_s = time.monotonic()
        while not playing.done():
            notice = self._lobby.notice()
            if notice is None or notice.match != self._notice.match or notice.phase == "over":
                return
            self._may_play = notice.phase == "playing"
            if time.monotonic() - reported_s >= _REPORT_INTERVAL_S:
                reported_s = time.monotonic()
                self._post()
            await asyncio.sleep(POLL_S)

    def _holds(self, world: World) -> bool:
        assert self._figures, "prepare comes first"
        if not self._may_play:
            self._figures.pause()
        elif not self._figures.is_running or world.events_of(MapStarted):
            self._figures.run_from(world.time_ms)
        return not self._may_play

    def _post(self, has_left: bool = False, error: str | None = None) -> None:
        entrant = self._entrant
        if self._figures:
            player = self._figures.result(Tally(entrant.name), error)
        else:
            player = PlayerResult(name=entrant.name, brain=entrant.brain, character=entrant.character, error=error)
        self._lobby.post(Report(match=self._notice.match, has_left=has_left, player=player))
