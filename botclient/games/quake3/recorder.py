"""Recording a session as it happens: as a pcap of its datagrams, or as a demo that the game plays."""

import re
import time
from collections import deque
from pathlib import Path
from typing import Any

from botclient.capture.writing import PCAP_HEADER, endpoint_of, udp_record
from botclient.errors import UsageError
from botclient.games.recordings.record_file import RecordFile, check_writable
from protocol.quake3 import connectionless, demo
from protocol.quake3.session import Received
from protocol.quake3.stream import ServerCommand

_KEPT_HANDSHAKE_PACKETS = 16
_DEMO_SUFFIX = re.compile(r"\.dm_(6[6-9]|7[01])")


def check_record_path(path: Path) -> None:
    """Raise UsageError for a path that cannot be recorded to, before playing and not after."""
    if path.suffix.lower() != ".pcap" and not _DEMO_SUFFIX.fullmatch(path.suffix.lower()):
        raise UsageError(f"Cannot record to {path}: end its name in .pcap for a capture, or in .dm_71 for a demo.")
    check_writable(path)


def make_recorder(path: Path | None, append: bool) -> "Recorder":
    """Return the recorder that the path's suffix asks for. Without a path it keeps nothing."""
    if path is None:
        return Recorder()
    path = Path(path)
    check_record_path(path)
    output = RecordFile(path, append)
    if path.suffix.lower() == ".pcap":
        return _PcapRecorder(output)
    return _DemoRecorder(output)


class Recorder:
    """What a connection reports to. This one keeps nothing."""

    def use_socket(self, own_address: tuple[Any, ...], server_address: tuple[Any, ...]) -> None:
        """The socket is open, between these addresses."""

    def handshake(self, sent: bytes | None, received: bytes | None) -> None:
        """One exchange of the handshake took place."""

    def accepted(self) -> None:
        """The server let us in. Until now an older file of the same name is left alone."""

    def sent(self, datagram: bytes) -> None:
        """We sent a datagram of the session."""

    def received(self, datagram: bytes, message: Received | None) -> None:
        """A datagram came. `message` is the one that it completed, if any."""

    def close(self) -> None:
        """The session is over."""


class _PcapRecorder(Recorder):
    def __init__(self, output: RecordFile) -> None:
        self._output = output
        self._handshake: deque[bytes] = deque(maxlen=_KEPT_HANDSHAKE_PACKETS)

    def use_socket(self, own_address: tuple[Any, ...], server_address: tuple[Any, ...]) -> None:
        self._us, self._server = endpoint_of(own_address), endpoint_of(server_address)

    def handshake(self, sent: bytes | None, received: bytes | None) -> None:
        if sent and sent.startswith(connectionless.CONNECT_PREFIX):
            userinfo = connectionless.parse_connect_request(sent)
            sent = connectionless.connect_request(connectionless.without_secrets(userinfo))
        if sent:
            self._handshake.append(udp_record(time.time(), self._us, self._server, sent))
        if received and received.startswith(connectionless.MARKER):  # any other is left over from an earlier session
            self._handshake.append(udp_record(time.time(), self._server, self._us, received))

    def accepted(self) -> None:
        self._output.open(header=PCAP_HEADER)
        self._output.write(b"".join(self._handshake))

    def sent(self, datagram: bytes) -> None:
        self._output.write(udp_record(time.time(), self._us, self._server, datagram))

    def received(self, datagram: bytes, message: Received | None) -> None:
        self._output.write(udp_record(time.time(), self._server, self._us, datagram))

    def close(self) -> None:
        self._output.close()


class _DemoRecorder(Recorder):
    def __init__(self, output: RecordFile) -> None:
        self._output = output
        self._has_gamestate = False

    def received(self, datagram: bytes, message: Received | None) -> None:
        if message is None:
            return
        if message.message.gamestate and not self._has_gamestate:
            self._has_gamestate = True
            self._output.open(trailer=demo.END_MARKER)
        if message.message.download_bit and not message.updates:
            return
        # The game would stop playing at a goodbye, and a rejoin may follow it.
        if not any(isinstance(each, ServerCommand) and each.words[0] == "disconnect" for each in message.updates):
            self._output.write(demo.build_record(message.message.sequence, message.payload))

    def close(self) -> None:
        self._output.write(demo.END_MARKER)
        self._output.close()
