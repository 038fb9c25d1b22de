"""Recording a session as text: a header, then each line as it passed, after `<` if received and `>` if sent."""

import re
from pathlib import Path

from botclient.errors import UsageError
from botclient.games.recordings.record_file import RecordFile, check_writable
from protocol.gamebots.line import LINE_END

SUFFIX = ".gamebots"
MAGIC = b"# botclient GameBots transcript, version "
VERSION = 1
RECEIVED, SENT = b"< ", b"> "

_PASSWORD = re.compile(rb"^(PASSWORD \{Password ).*\}", re.IGNORECASE)


def check_transcript_path(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise UsageError(f"Cannot record GameBots to {path}: end its name in {SUFFIX}.")
    check_writable(path)


def without_password(line: bytes) -> bytes:
    return _PASSWORD.sub(rb"\1(hidden)}", line)


class TranscriptWriter:
    """It holds lines back until `accepted`, so that a failed attempt leaves an older file alone."""

    def __init__(self, path: Path, append: bool) -> None:
        check_transcript_path(path)
        self._file = RecordFile(path, append)
        self._is_open = False
        self.connected()

    def connected(self) -> None:
        self._held: list[bytes] | None = []
        self._unfinished = b""

    def accepted(self) -> None:
        if not self._is_open:
            self._file.open(header=MAGIC + b"%d\n" % VERSION)
        self._file.write(b"".join(self._held or ()))
        self._is_open, self._held = True, None

    def received(self, data: bytes) -> None:
        *lines, self._unfinished = (self._unfinished + data).split(LINE_END)
        self._write(RECEIVED, lines)

    def sent(self, data: bytes) -> None:
        self._write(SENT, [without_password(line) for line in data.split(LINE_END)[:-1]])

    def close(self) -> None:
        self._file.close()

    def _write(self, mark: bytes, lines: list[bytes]) -> None:
        text = b"".join(mark + line.replace(b"\n", b" ") + b"\n" for line in lines)
        if self._held is None:
            self._file.write(text)
        else:
            self._held.append(text)
