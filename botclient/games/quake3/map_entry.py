"""All that lies between a gamestate and our first move: finding or fetching the files, the map, and the pure proof."""

import asyncio
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from botclient.errors import Disconnected, GameDataError, TimedOut, UsageError
from botclient.games.link import JoinOptions
from botclient.games.quake3.connection import Connection
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.files.pak_lists import MissingPaks, WantedPak
from botclient.games.quake3.files.pure import missing_paks_error, pure_proof
from botclient.games.quake3.maps.level import Level, load_level
from botclient.games.quake3.matching.server_files import files_for
from botclient.games.quake3.observer import map_of
from botclient.logs import log
from protocol.quake3.download import GAMESTATE_COMMAND
from protocol.quake3.server_message import Gamestate
from protocol.quake3.stream import SERVER_INFO, SYSTEM_INFO
from protocol.quake3.text import parse_info, to_int

MAX_DOWNLOAD_ROUNDS = 5  # the map may change while its files come
_UNPURE_WORDS = re.compile(r"pure client|invalid \.pk3", re.IGNORECASE)


class LoadedMap(NamedTuple):
    """A map that we are ready to enter."""

    gamestate: Gamestate
    """The newest. After a download it may be of another map than the one that the download was for."""
    level: Level
    """The map itself."""


class MapEntry:
    """Gets a connection ready for each map. The server keeps us out of the game meanwhile, as any loading client."""

    def __init__(self, connection: Connection, options: JoinOptions) -> None:
        self._connection = connection
        self._options = options
        self._unpure_error: GameDataError | None = None

    async def load(self, gamestate: Gamestate) -> LoadedMap:
        """Do all but the first move. Raises GameDataError or Disconnected."""
        gamestate, data = await self._find_files(gamestate)
        name, game_type = map_of(gamestate)
        log.info("loading map", bot=self._options.name, map=name)
        level = await asyncio.to_thread(load_level, data, name, game_type, self._options.progress)
        system_info = parse_info(gamestate.configstrings.get(SYSTEM_INFO, ""))
        if to_int(system_info.get("sv_pure")):
            proof, missing = await asyncio.to_thread(pure_proof, data, system_info, gamestate.checksum_feed)
            self._unpure_error = missing_paks_error(missing, data)
            self._connection.session.queue_command(proof)
        return LoadedMap(gamestate, level)

    def blame_files_for(self, ending: Disconnected) -> None:
        """Raise GameDataError if a session has ended because the server rejected our files."""
        if self._unpure_error and _UNPURE_WORDS.search(str(ending)):
            raise self._unpure_error from None

    async def _find_files(self, gamestate: Gamestate) -> tuple[Gamestate, GameData]:
        failures: dict[WantedPak, str] = {}
        rounds = 0
        while True:
            try:
                return gamestate, await self._files_for(gamestate, wants_all=self._options.download)
            except MissingPaks as missing:
                if not self._options.download or not missing.paks:
                    raise
                paks = missing.paks
            untried = [pak for pak in paks if pak not in failures]
            if not untried:
                return gamestate, await self._do_without(gamestate, failures[paks[0]])
            if rounds == MAX_DOWNLOAD_ROUNDS:
                raise GameDataError(f"The server still wants more files after {rounds} rounds of downloads.")
            rounds += 1
            failures |= await self._download(gamestate, untried)
            gamestate = await self._fresh_gamestate()

    async def _files_for(self, gamestate: Gamestate, *, wants_all: bool) -> GameData:
        return await asyncio.to_thread(
            files_for, self._options.data, gamestate.configstrings, gamestate.baselines, wants_all=wants_all
        )

    async def _do_without(self, gamestate: Gamestate, failure: str) -> GameData:
        """Go on if the files that did not come only might have mattered."""
        try:
            return await self._files_for(gamestate, wants_all=False)
        except MissingPaks:
            raise GameDataError(f"{failure} Get what is missing by hand, and put it with the game's files.") from None

    async def _download(self, gamestate: Gamestate, paks: Sequence[WantedPak]) -> dict[WantedPak, str]:
        """Return why each file that failed did so."""
        if os.name != "posix":
            raise UsageError("--download needs the file locks of Linux or macOS; get the files by hand.")
        from botclient.games.quake3.downloads.fetcher import Fetcher

        server_info = parse_info(gamestate.configstrings.get(SERVER_INFO, ""))
        fetcher = Fetcher(self._connection, server_info, self._options)
        tasks = [asyncio.create_task(fetcher.fetch(paks)), asyncio.create_task(self._discard_updates())]
        try:
            finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for task in finished:
            task.result()
        return fetcher.failures

    async def _discard_updates(self) -> None:
        """Keep the queue short until the session ends. The gamestate that follows a download replaces them all."""
        while True:
            await self._connection.next_update()

    async def _fresh_gamestate(self) -> Gamestate:
        """Ask for the gamestate again, as the map or its configstrings may have changed during a download."""
        connection, session = self._connection, self._connection.session
        gamestate = None
        connection.offer_command(GAMESTATE_COMMAND)
        try:
            async with asyncio.timeout(self._options.connect_timeout_s):
                while True:
                    update = await connection.next_update()
                    if isinstance(update, Gamestate):
                        gamestate = update
                    if session.commands_pending or connection.backlog:
                        continue
                    if gamestate is not None:
                        return gamestate._replace(configstrings=dict(session.stream.configstrings))
                    connection.offer_command(GAMESTATE_COMMAND)  # the server has our request, so its answer was lost
        except TimeoutError:
            raise TimedOut("The server sent no gamestate after our download.") from None
