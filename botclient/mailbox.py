"""A folder through which processes exchange small files, as containers do that share a volume."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from botclient.writing import write_whole

_ANYONE_MAY_WRITE = 0o666  # the processes may belong to different users


class Mailbox:
    """Named messages, each of which replaces the last of its name, and claims that end with their process.

    A claim is a lock, which the kernel drops however the process dies. Claims need POSIX; messages do not.
    """

    def __init__(self, folder: Path, max_message_bytes: int) -> None:
        self._folder = folder
        self._max_message_bytes = max_message_bytes

    def post(self, name: str, text: str) -> None:
        """Replace a message, so that no reader finds a part of it. Raises OSError."""
        write_whole(self._folder / name, text)

    def read(self, name: str) -> bytes | None:
        """Return a message, cut off at the limit; None if there is none that can be read."""
        try:
            with (self._folder / name).open("rb") as file:
                return file.read(self._max_message_bytes)
        except OSError:
            return None

    def posted_ns(self, name: str) -> int | None:
        """Return when a message was posted, on the clock of `time.time_ns`; None if there is none."""
        try:
            return (self._folder / name).stat().st_mtime_ns
        except OSError:
            return None

    def names(self, suffix: str) -> list[str]:
        """Return the names of the messages that end so, in order."""
        return sorted(path.name for path in self._folder.glob(f"*{suffix}"))

    def claim(self, role: str) -> bool:
        """Take a role until this process ends, or return False if another process has it."""
        descriptor = self._open_lock(role)
        try:
            os.lockf(descriptor, os.F_TLOCK, 0)
        except OSError:
            os.close(descriptor)
            return False
        return True

    def is_claimed(self, role: str) -> bool:
        """Tell whether another process has a role. Never ask about your own: POSIX would drop the lock."""
        try:
            with self._lock_path(role).open("rb") as file:
                os.lockf(file.fileno(), os.F_TEST, 0)
        except (BlockingIOError, PermissionError):
            return True
        except FileNotFoundError:
            pass
        return False

    @contextlib.contextmanager
    def holding(self, role: str) -> Iterator[None]:
        """Block until no other process has a role, and keep it for the length of a `with`."""
        with os.fdopen(self._open_lock(role), "wb") as file:
            os.lockf(file.fileno(), os.F_LOCK, 0)
            yield

    def _lock_path(self, role: str) -> Path:
        return self._folder / f"{role}.lock"

    def _open_lock(self, role: str) -> int:
        descriptor = os.open(self._lock_path(role), os.O_RDWR | os.O_CREAT, _ANYONE_MAY_WRITE)
        with contextlib.suppress(PermissionError):  # whoever made it has done this
            os.fchmod(descriptor, _ANYONE_MAY_WRITE)
        return descriptor
