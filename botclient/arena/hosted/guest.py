"""One of our bots in a match that another process hosts."""

import asyncio
import hashlib
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from botclient.arena.hosted.lobby import GUEST_NAMES, POLL_S, Lobby, Notice, Report
from botclient.arena.plan import Entrant
from botclient.arena.result import PlayerResult
from botclient.arena.seat import Seat
from botclient.bot.bot import Bot
from botclient.bot.registry import make_brain
from botclient.errors import BotclientError, ServerError, Unreachable
from botclient.games.address import Address
from botclient.games.hosting import Tally
from botclient.games.link import JoinOptions
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.warm_up import warm_up
from botclient.world.events import MapStarted
from botclient.world.memory import Memory
from botclient.world.state import STEP_MS, World

HOST_TIMEOUT_S = 120.0
_REPORT_INTERVAL_S = 2.0


class _RejoiningSeat(Seat):
    """Its clock runs only while it plays, through any number of sessions."""

    may_play = False

    def join(self, address: Address) -> None:
        self._task = asyncio.create_task(self.bot.play(address))

    def _holds(self, world: World) -> bool:
        if not self.may_play:
            self._started_ms = None
        elif self._started_ms is None or world.events_of(MapStarted):
            self._started_ms = world.time_ms - self.elapsed_ms - (STEP_MS if self._match_steps else 0)
        return not self.may_play


class Guest:
    """Make one, `prepare`, `await play`, and in any case `sign_out`. Making one waits for a host."""

    def __init__(self, lobby: Lobby, entrant: Entrant) -> None:
        self._lobby, self._entrant = lobby, entrant
        self._notice = self._wait_for_host()
        self._seat: _RejoiningSeat | None = None
        self._post()

    def prepare(self, settings: Mapping[str, str], memory: Memory, password: str, data: Path | None) -> Bot:
        """Do all that blocks. Guests take turns, so that only the first one fills the cache that they share."""
        notice, name = self._notice, self._entrant.name
        entrant, seed = replace(self._entrant, team=notice.team_of(name), settings=settings), GUEST_NAMES.index(name)
        brain = make_brain(entrant.brain, entrant.character, seed, entrant.settings, memory, data)
        with self._lobby.turn():
            load_level(GameData.find(data), notice.map, GAME_TYPES[notice.mode])
            warm_up()
        # With the same identity, a guest that was killed and started again evicts its own ghost.
        identity = hashlib.sha256(f"{notice.match} {name}".encode()).hexdigest()[:32].upper()
        self._seat = seat = _RejoiningSeat(entrant, brain, 0, seed, data, lockstep=False)
        record = self._lobby.recordings / f"{name}.dm_71"
        seat.bot.options = JoinOptions(
            name, entrant.team, password, data, record=record, record_appends=True, identity=identity
        )
        return seat.bot

    async def play(self, address: Address) -> None:
        """Play until the host ends the match. Raises what put the bot out of it."""
        seat = self._seat
        assert seat, "prepare comes first"
        seat.join(address)
        try:
            reported = time.monotonic()
            while seat.playing and (notice := self._current_notice()):
                seat.may_play = notice.phase == "playing"
                if time.monotonic() - reported >= _REPORT_INTERVAL_S:
                    reported = time.monotonic()
                    self._post()
                await asyncio.sleep(POLL_S)
            was_cut_off = seat.may_play and seat.link is None
        finally:
            await seat.leave()
        if seat.failure:
            raise seat.failure
        if was_cut_off:
            raise Unreachable(f"{self._entrant.name} was off the server when the match ended; check the network.")

    def sign_out(self, failure: Exception | None = None) -> None:
        error = failure and (str(failure) if isinstance(failure, BotclientError) else repr(failure))
        self._post(has_left=True, error=error or None)

    def outlast_host(self) -> None:
        """Block until the host is gone: Compose may stop all containers, the host's too, when the first one exits."""
        while self._lobby.has_host:
            time.sleep(POLL_S)

    def _wait_for_host(self) -> Notice:
        deadline = time.monotonic() + HOST_TIMEOUT_S
        while time.monotonic() < deadline:
            if self._lobby.has_host and (notice := self._lobby.notice()) and notice.phase != "over":
                return notice
            time.sleep(POLL_S)
        raise ServerError(f"No match opened in {self._lobby.folder} in {HOST_TIMEOUT_S:g} s; see the server's output.")

    def _current_notice(self) -> Notice | None:
        notice = self._lobby.notice()
        return notice if notice and notice.match == self._notice.match and notice.phase != "over" else None

    def _post(self, has_left: bool = False, error: str | None = None) -> None:
        entrant = self._entrant
        player = (
            self._seat.result(Tally(entrant.name))
            if self._seat
            else PlayerResult(name=entrant.name, brain=entrant.brain, character=entrant.character)
        )
        player.error = error
        self._lobby.post(Report(match=self._notice.match, has_left=has_left, player=player))
