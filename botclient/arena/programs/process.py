"""An outside program's process, which ends with all that it has started, also if we are killed."""

import asyncio
import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from botclient.arena.programs.output import ProgramOutput

STOP_TIMEOUT_S = 3.0
"""The wall seconds that a program gets between SIGTERM and SIGKILL."""

_STOP_POLL_S = 0.02
# The pipe that it waits on closes however we die. The group's number is its only argument.
_WATCHDOG_SCRIPT = 'read _; kill -s KILL -- "-$1"'


class ProgramProcess:
    """A running program, in a process group of its own. Making one starts it, with no shell, or raises OSError."""

    def __init__(
        self, command: Sequence[str], folder: Path | None, environment: Mapping[str, str], output: ProgramOutput
    ) -> None:
        self._output = output
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env={**os.environ, **environment},
            start_new_session=True,
        )
        try:
            if os.name == "posix":
                self._watchdog = _start_watchdog(self._process.pid)
        except OSError:
            self._signal(kill=True)
            raise
        assert self._process.stdout
        output.follow(self._process.stdout)

    @property
    def exit_status(self) -> int | None:
        """Its status once it is gone; negative for a signal. A launcher is gone only when what it started is."""
        status = self._process.poll()
        if status == 0 and not self._output.has_ended:
            return None
        return status

    async def stop(self) -> None:
        """Ask it to end, and after `STOP_TIMEOUT_S` end whatever is left of its group."""
        try:
            self._signal(kill=False)
            deadline_s = time.monotonic() + STOP_TIMEOUT_S
            while not self._is_gone() and time.monotonic() < deadline_s:
                await asyncio.sleep(_STOP_POLL_S)
        finally:
            self._signal(kill=True)
            self._process.wait()
            if self._watchdog:
                with self._watchdog:
                    self._watchdog.kill()

    def _is_gone(self) -> bool:
        return self._process.poll() is not None and self._output.has_ended

    def _signal(self, *, kill: bool) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if os.name == "posix":
                os.killpg(self._process.pid, signal.SIGKILL if kill else signal.SIGTERM)
            else:
                self._process.kill()


def _start_watchdog(group: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG_SCRIPT, "botclient-watchdog", str(group)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
