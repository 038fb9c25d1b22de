"""The TCP connection under a GameBots session, for bots and for the control port."""

import asyncio
import socket
import time
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from botclient.errors import Disconnected, Refused, ServerFull, TimedOut, Unreachable, UsageError
from botclient.games.address import Address
from botclient.games.link import JoinOptions
from botclient.games.unreal.transcript import TranscriptWriter
from protocol.gamebots import commands
from protocol.gamebots.errors import NoRoom, PeerError
from protocol.gamebots.line import sendable
from protocol.gamebots.records import Record
from protocol.gamebots.session import Role, Session
from protocol.gamebots.stream import Handshake, Update

MAX_READ_BYTES = 1 << 20
"""The most that is read at once."""
MAX_UNSENT_BYTES = 1 << 20
"""A server that leaves more than this unread has stopped."""
_RETRY_S = 0.5
_PING_AFTER_S = 1.0
_LEAST_PINGS = 3  # before silence ends a session


class _Streams(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter


class Connection:
    """Carries one GameBots session over TCP, and records it if asked to.

    It reads only when asked, so the socket's buffer is the only queue, and a slow reader holds the server back.
    """

    def __init__(self, address: Address, role: Role, options: JoinOptions) -> None:
        if sendable(options.password) != options.password:
            raise UsageError("A GameBots password cannot hold braces, line breaks or more than Latin-1; check it.")
        self._address = address
        self._role = role
        self._options = options
        self._transcript = TranscriptWriter(options.record, options.record_appends) if options.record else None
        self._session = Session(role)
        self._streams: _Streams | None = None
        self._fault: PeerError | None = None
        self.backlog: deque[Update] = deque()
        """The updates that have been read and not yet taken."""

    async def open(self, timeout_s: float) -> Handshake:
        """Connect, or connect again, and log in. While nothing listens or the server is full, keep trying."""
        failure: Exception = Unreachable(
            f"{self._address} did not answer; check the address, and that the server runs."
        )
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                while True:
                    try:
                        return await self._log_in()
                    except NoRoom:
                        failure = ServerFull(f"{self._address} is full; try later, or raise its MaxPlayers.")
                    except PeerError as error:
                        raise Refused(f"{self._address} {error}.") from None
                    except socket.gaierror:
                        failure = Unreachable(f"The host {self._address.host!r} is unknown; check its name.")
                    except (OSError, Disconnected):
                        pass
                    self.hang_up()
                    await asyncio.sleep(_RETRY_S)
        if self._streams and not self._session.is_greeted and not isinstance(failure, ServerFull):
            raise Unreachable(f"{self._address} accepts connections but sends no GameBots greeting; check the port.")
        if self._streams and self._session.is_greeted:
            raise Unreachable(f"{self._address} did not finish its handshake in {timeout_s:g} s; raise --timeout.")
        raise failure

    async def next_update(self) -> Update:
        """Wait for an update. A silent server is pinged, as it sends nothing to the dead or during a pause."""
        waiting_since = time.monotonic()
        while not self.backlog:
            try:
                async with asyncio.timeout(min(_PING_AFTER_S, self._options.silence_timeout_s / _LEAST_PINGS)):
                    await self._read()
            except PeerError as error:
                raise Disconnected(f"{self._address} {error}.") from None
            except TimeoutError:
                if time.monotonic() - waiting_since > self._options.silence_timeout_s:
                    raise TimedOut(f"{self._address} fell silent; check the server and the network.") from None
                self.send(commands.Ping())
        return self.backlog.popleft()

    def send(self, *records: Record) -> None:
        """Send commands, with whatever the session has queued. Raises TimedOut if the server has stopped reading."""
        for record in records:
            self._session.send(record)
        data = self._session.take_outgoing()
        if not data or not self._streams or self._streams.writer.is_closing():
            return  # the next read tells why
        if self._streams.writer.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            raise TimedOut(f"{self._address} has stopped reading our commands; check the server.")
        self._streams.writer.write(data)
        if self._transcript:
            self._transcript.sent(data)

    def hang_up(self) -> None:
        """Close the socket without a word. `open` may follow."""
        if self._streams:
            self._streams.writer.close()
        self._streams = None

    def close(self) -> None:
        """Leave the server, and end the recording."""
        if self._session.is_ready:
            with suppress(TimedOut):
                self.send(commands.Quit())
        self.hang_up()
        if self._transcript:
            self._transcript.close()

    async def _log_in(self) -> Handshake:
        self.hang_up()
        self._session, self._fault = Session(self._role, self._options.password), None
        self.backlog.clear()
        local = (self._options.source_host, 0) if self._options.source_host else None
        host, port = self._address.host, self._address.port
        self._streams = _Streams(*await asyncio.open_connection(host, port, limit=MAX_READ_BYTES, local_addr=local))
        if self._transcript:
            self._transcript.connected()
        while not self.backlog:
            await self._read()
        handshake = self.backlog.popleft()
        assert isinstance(handshake, Handshake)
        if self._transcript:
            self._transcript.accepted()
        return handshake

    async def _read(self) -> None:
        """A fault is raised only after the updates that came before it have been taken."""
        if self._fault:
            raise self._fault
        try:
            data = await self._streams.reader.read(MAX_READ_BYTES) if self._streams else b""
        except OSError:
            data = b""
        if not data:
            raise Disconnected(f"{self._address} closed the connection; check the server's log.")
        if self._transcript:
            self._transcript.received(data)
        try:
            for update in self._session.receive(data):
                self.backlog.append(update)
        except PeerError as error:
            self._fault = error
        self.send()
