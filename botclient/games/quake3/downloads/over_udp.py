"""Fetching a file from the game server itself, inside the session."""

import asyncio

from botclient.games.quake3.connection import Connection
from botclient.games.quake3.downloads import limits
from botclient.games.quake3.downloads.partial_file import PartialFile
from protocol.quake3.download import GAMESTATE_COMMAND, STOP_COMMAND, Download, DownloadFailed
from protocol.quake3.session import Received

_TICK_S = 0.25
# While we download, ioquake3 sends us none of its commands, and yet drops us when 64 wait. A gamestate brings them.
COMMAND_FETCH_INTERVAL_S = 2.0


class _Transfer:
    """Writes a download's bytes as the connection's reader gets them, and keeps the outcome for whoever waits."""

    def __init__(self, download: Download, output: PartialFile) -> None:
        self.outcome: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.idle_s = 0.0
        self._download, self._output = download, output

    def take(self, received: Received) -> bool:
        if self.outcome.done():
            return False
        try:
            data = self._download.take(received)
            self._output.expect(self._download.file_bytes or 0)
            self._output.write(data)
        except (DownloadFailed, OSError) as error:
            self.outcome.set_exception(error)
            return False
        if self._download.is_whole:
            self.outcome.set_result(None)
        if data:
            self.idle_s = 0.0
        return bool(data)


async def fetch_over_udp(connection: Connection, name: str, output: PartialFile) -> None:
    """Fetch the file `name`, such as `baseoa/edge.pk3`. Raises DownloadFailed.

    The server may send gamestates meanwhile, and must be asked for one afterwards.
    """
    if not connection.session.has_room_for_command:
        raise DownloadFailed("the server does not acknowledge our commands")
    transfer = _Transfer(Download(connection.session, name), output)
    connection.download_listener = transfer.take
    connection.send()
    try:
        await _watch(connection, transfer)
    except DownloadFailed:
        if connection.session.has_room_for_command:
            connection.session.queue_command(STOP_COMMAND)
        raise
    finally:
        connection.download_listener = None


async def _watch(connection: Connection, transfer: _Transfer) -> None:
    """Wait for the outcome. Time is counted in ticks, so that a stall of our own process is not the server's."""
    since_fetch_s = 0.0
    while not transfer.outcome.done():
        if transfer.idle_s >= limits.STALL_S:
            raise DownloadFailed(f"nothing came for {limits.STALL_S:g} s")
        if since_fetch_s >= COMMAND_FETCH_INTERVAL_S and connection.session.has_room_for_command:
            connection.session.queue_command(GAMESTATE_COMMAND)
            since_fetch_s = 0.0
        await asyncio.wait([transfer.outcome], timeout=_TICK_S)
        transfer.idle_s += _TICK_S
        since_fetch_s += _TICK_S
    transfer.outcome.result()
