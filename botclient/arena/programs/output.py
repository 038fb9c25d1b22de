"""What an outside program prints: its beginning and its end are kept."""

import os
import threading
from pathlib import Path
from typing import IO

from botclient.errors import UsageError
from botclient.logs import log
from botclient.text import printable

KEPT_BYTES = 512 * 1024
"""How much is kept of the beginning, and as much again of the end."""

_READ_BYTES = 1 << 16
_QUOTED_CHARS = 200
_CLOSE_TIMEOUT_S = 1.0


class ProgramOutput:
    """Reads a pipe on a thread, so that the program never waits for us. The beginning goes to `path` as it comes."""

    def __init__(self, path: Path | None) -> None:
        try:
            self._file = Path(path or os.devnull).open("wb", buffering=0)  # noqa: SIM115 - until `close`
        except OSError as error:
            raise UsageError(f"Cannot write {path} ({error.strerror}); choose another folder with --out.") from None
        self._lock = threading.Lock()
        self._total_bytes = 0
        self._latest = b""
        self._reader: threading.Thread | None = None

    def follow(self, pipe: IO[bytes]) -> None:
        """Read a pipe until it ends, and close it."""
        self._reader = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        """Whether every process that could print to the pipe has closed it."""
        return self._reader is None or not self._reader.is_alive()

    @property
    def last_line(self) -> str:
        """The last line that is not blank, fit for a message."""
        lines = self._latest.decode(errors="replace").strip().splitlines()
        return printable(lines[-1])[-_QUOTED_CHARS:] if lines else ""

    def wait_for_end(self) -> None:
        """Give the last words of a program that has exited a moment to arrive."""
        if self._reader:
            self._reader.join(_CLOSE_TIMEOUT_S)

    def close(self) -> None:
        """Add the end of the output to the file."""
        self.wait_for_end()
        with self._lock, self._file:
            unwritten_bytes = self._total_bytes - KEPT_BYTES
            if unwritten_bytes > KEPT_BYTES:
                self._write(f"\n[{unwritten_bytes - KEPT_BYTES} bytes left out]\n".encode())
            if unwritten_bytes > 0:
                self._write(self._latest[-unwritten_bytes:])

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), _READ_BYTES):
                with self._lock:
                    if self._file.closed:
                        return
                    if self._total_bytes < KEPT_BYTES:
                        self._write(chunk[: KEPT_BYTES - self._total_bytes])
                    self._total_bytes += len(chunk)
                    self._latest = (self._latest + chunk)[-KEPT_BYTES:]

    def _write(self, chunk: bytes) -> None:
        try:
            self._file.write(chunk)
        except OSError as error:
            log.warning("some of a program's output could not be kept", cause=error.strerror)
