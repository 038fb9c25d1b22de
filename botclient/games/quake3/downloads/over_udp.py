"""Fetching a file from the game server itself, inside the session.

Waits are counted in ticks, so that a stall of our own process is not taken for the server's.
"""

import asyncio

from botclient.games.quake3.connection import Connection
from botclient.games.quake3.downloads import limits
from botclient.games.quake3.downloads.partial_file import PartialFile
from protocol.quake3.download import GAMESTATE_COMMAND, STOP_COMMAND, Download, DownloadFailed
from protocol.quake3.session import Received

COMMAND_FETCH_INTERVAL_S = 2.0
_TICK_S = 0.05
_MAX_PAUSE_TICKS = 12  # for each of the two waits in fetching commands


class _Transfer:
    """Writes a download's bytes as the connection's reader gets them, and keeps the outcome for whoever waits."""

    def __init__(self, connection: Connection, name: str, output: PartialFile) -> None:
        self.outcome: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.idle_s = 0.0
        self.message_count = 0
        self.is_paused = False
        """While it is, blocks are kept unacknowledged, so that the server runs out of blocks that it may send."""
        self._download = Download(connection.session, name)
        self._connection, self._output = connection, output

    def receive(self, received: Received) -> None:
        self.message_count += 1
        self._download.add(received)
        self.advance()

    def advance(self) -> None:
        """Write what has come."""
        if self.is_paused or self.outcome.done():
            return
        try:
            data = self._download.take()
            self._output.expect(self._download.file_bytes or 0)
            self._output.write(data)
        except (DownloadFailed, OSError) as error:
            self.outcome.set_exception(error)
            return
        if self._download.is_whole:
            self.outcome.set_result(None)
        if data:
            self.idle_s = 0.0
            self._connection.note_progress()

    async def tick(self) -> None:
        await asyncio.wait([self.outcome], timeout=_TICK_S)
        self.idle_s += _TICK_S


async def fetch_over_udp(connection: Connection, name: str, output: PartialFile) -> None:
    """Fetch the file `name`, such as `baseoa/edge.pk3`. Raises DownloadFailed.

    The server sends gamestates meanwhile and afterwards.
    """
    if not connection.session.has_room_for_command:
        raise DownloadFailed("the server does not acknowledge our commands")
    transfer = _Transfer(connection, name, output)
    connection.download_listener = transfer.receive
    connection.send()
    try:
        await _watch(connection, transfer)
    except DownloadFailed:
        connection.offer_command(STOP_COMMAND)
        raise
    finally:
        connection.download_listener = None
        connection.offer_command(GAMESTATE_COMMAND)  # Quake3e would stay silent, however long the next file takes


async def _watch(connection: Connection, transfer: _Transfer) -> None:
    without_commands_s = 0.0
    while not transfer.outcome.done():
        if transfer.idle_s >= limits.STALL_S:
            raise DownloadFailed(f"nothing came for {limits.STALL_S:g} s")
        if without_commands_s >= COMMAND_FETCH_INTERVAL_S:
            await _fetch_commands(connection, transfer)
            without_commands_s = 0.0
        server_time_ms = connection.server_time_ms
        await transfer.tick()
        without_commands_s += _TICK_S
        if connection.server_time_ms != server_time_ms:  # snapshots are coming, and commands with them
            without_commands_s = 0.0
    transfer.outcome.result()


async def _fetch_commands(connection: Connection, transfer: _Transfer) -> None:
    """While we download, ioquake3 sends none of its commands, and yet drops us when 64 wait. A gamestate brings them.

    The blocks are stopped first. Any that queued behind the gamestate would hold all later ones to our `rate`.
    """
    transfer.is_paused = True
    for _ in range(_MAX_PAUSE_TICKS):
        message_count = transfer.message_count
        await transfer.tick()
        if transfer.message_count == message_count:
            break
    gamestate_count = connection.gamestate_count
    connection.offer_command(GAMESTATE_COMMAND)
    for _ in range(_MAX_PAUSE_TICKS):
        await transfer.tick()
        if connection.gamestate_count != gamestate_count:
            break
    transfer.is_paused = False
    transfer.advance()
    connection.send()
