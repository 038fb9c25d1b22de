"""Recording a session as text: a header, then each line as it passed, after `<` if received and `>` if sent."""

import re
from pathlib import Path

from botclient.errors import UsageError
from botclient.games.recordings.record_file import RecordFile, check_writable
from protocol.gamebots.line import LINE_END

SUFFIX = ".gamebots"
"""How a transcript's name ends."""
MAGIC = b"# botclient GameBots transcript, version "
"""How its first line starts. The version follows."""
VERSION = 1
"""Of the format that is written."""
RECEIVED = b"< "
"""What stands before a line from the server."""
SENT = b"> "
"""What stands before a line of ours."""

_PASSWORD = re.compile(rb"^(PASSWORD \{Password ).*\}", re.IGNORECASE)


def check_transcript_path(path: Path) -> None:
    """Raise UsageError unless a transcript can be written there."""
    if path.suffix.lower() != SUFFIX:
        raise UsageError(f"Cannot record GameBots to {path}: end its name in {SUFFIX}.")
    check_writable(path)


def without_password(line: bytes) -> bytes:
    """Return a command with any password hidden."""
    return _PASSWORD.sub(rb"\1(hidden)}", line)


class TranscriptWriter:
    """Writes a transcript. It holds lines back until `accepted`, so that a failed attempt spares an older file."""

    def __init__(self, path: Path, append: bool) -> None:
        check_transcript_path(path)
        self._file = RecordFile(path, append)
        self._is_open = False
        self.connected()

    def connected(self) -> None:
        """Start on a new connection, and drop what was held of the last."""
        self._held: list[bytes] | None = []
        self._unfinished = b""

    def accepted(self) -> None:
        """Write what was held, now that the server has let us in."""
        if not self._is_open:
            self._file.open(header=MAGIC + b"%d\n" % VERSION)
        self._file.write(b"".join(self._held or ()))
        self._is_open, self._held = True, None

    def received(self, data: bytes) -> None:
        """Take bytes from the server, which may end in mid-line."""
        *lines, self._unfinished = (self._unfinished + data).split(LINE_END)
        self._write(RECEIVED, lines)

    def sent(self, data: bytes) -> None:
        """Take whole lines of ours."""
        self._write(SENT, [without_password(line) for line in data.split(LINE_END)[:-1]])

    def close(self) -> None:
        """Close the file."""
        self._file.close()

    def _write(self, mark: bytes, lines: list[bytes]) -> None:
        text = b"".join(mark + line.replace(b"\n", b" ") + b"\n" for line in lines)
        if self._held is None:
            self._file.write(text)
        else:
            self._held.append(text)
