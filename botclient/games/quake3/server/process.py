"""A dedicated server of our own: on loopback, announced to nobody, and dead when we are."""

import asyncio
import contextlib
import itertools
import os
import re
import socket
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Self

from botclient.errors import ServerError, UsageError
from botclient.games.address import Address
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.server.console import is_chat
from botclient.games.quake3.server.folders import lend_files
from botclient.games.quake3.server.install import debian_base, find_server
from botclient.games.quake3.server.options import (
    CONFIGURATION_FILE,
    check_map_name,
    command_line,
    configuration_file,
    mod_of,
)
from botclient.text import printable

START_TIMEOUT_S = 60.0
# The server reads 256 bytes at a time, and runs each piece as a line. Padded to that size, ours are never cut.
MAX_CONSOLE_LINE = 255
KEPT_CONSOLE_LINES = 2000
_STOP_TIMEOUT_S = 2.0
_START_POLL_S = 0.005
_READ_BYTES = 1 << 16
_MAX_PARTIAL_LINE_BYTES = 4096
_READY = "botclient: the server is up"
_QUAKE3E_BANNER = "Q3 1.32e"
_BOUND = re.compile(r"Opening IP socket: .*:([0-9]+)")
_RATE_REFUSED = re.compile(r"cvar 'sv_fps' .*is out of range \(max")
_UNKNOWN_SETTING = re.compile(r'[A-Za-z ]{7,8}\? (\S+) "')  # in its list, a ? marks what only a user has set
_MOST_SETTINGS_LOOKED_UP, _LONGEST_NAME_LOOKED_UP = 100, 200  # a pipe takes that much before it is read
_FAILED = re.compile(r"(?:ERROR: |Sys_Error: |----- Server Shutdown \(Server crashed: |Can't find map )")


class LocalServer:
    """A Quake III or OpenArena server of our own, on loopback.

    Use with `with` or `async with`. It is up on entering, and gone, with its folder, on leaving.
    """

    address: Address
    """Where to join it, once it is up."""
    folder: Path
    """Its own game folder, or its mod's, which holds `games.log`."""

    def __init__(self, options: ServerOptions | None = None) -> None:
        self.options = options or ServerOptions()
        """How it is set up."""
        self.console: deque[str] = deque(maxlen=KEPT_CONSOLE_LINES)
        """The latest 2000 lines that it printed."""
        self.listeners: list[Callable[[str], bool | None]] = []
        """Given each console line, on any thread. One that returns True keeps the line out of `console`."""
        self.unknown_settings: list[str] = []
        """Those of `options.cvars` that neither the engine nor the game has asked for, once it is up."""
        self._failure: str | None = None
        self._ready = threading.Event()
        self._partial_line = b""
        self._must_restart_once = False
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as self._cleanup:
            self._launch()
            threading.Thread(target=self._read_until_closed, daemon=True).start()
            self._ready.wait(START_TIMEOUT_S)
            return self._started()

    async def __aenter__(self) -> Self:
        if os.name != "posix":  # its event loops cannot watch a pipe
            return await asyncio.to_thread(self.__enter__)
        with contextlib.ExitStack() as self._cleanup:
            self._launch()
            loop = asyncio.get_running_loop()
            loop.add_reader(self._output, self._read_when_ready)
            self._cleanup.callback(loop.remove_reader, self._output)
            deadline = loop.time() + START_TIMEOUT_S
            while not self._ready.is_set() and loop.time() < deadline:
                await asyncio.sleep(_START_POLL_S)
            return self._started()

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    async def __aexit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def log_path(self) -> Path:
        """Its `games.log`."""
        return self.folder / "games.log"

    @property
    def pid(self) -> int:
        """The number of its process."""
        return self._process.pid

    @property
    def stopped(self) -> bool:
        """Whether it has failed or exited."""
        return self._failure is not None

    def command(self, line: str) -> None:
        """Type a line into the server's console."""
        if len(line) > MAX_CONSOLE_LINE or "\n" in line or "\r" in line or "\0" in line:
            raise UsageError(f"A console command is one line of at most {MAX_CONSOLE_LINE} characters.")
        try:
            os.write(self._input, line.encode("latin-1", "replace").ljust(MAX_CONSOLE_LINE) + b"\n")
        except OSError:
            self._failure = self._failure or "it has exited"
            self.check()

    def check(self) -> None:
        """Raise ServerError if the server has stopped."""
        if self._failure:
            raise ServerError(f"The server stopped on {self.options.map} ({self.options.mode}): {self._failure}")

    def kill(self) -> None:
        """End the server at once, with no goodbye to its clients."""
        self._process.kill()
        self._process.wait()

    def _started(self) -> Self:
        self.check()
        if not self._ready.is_set():
            raise ServerError(f"The server did not start in {START_TIMEOUT_S:g} s; try `botclient doctor`.")
        self._cleanup = self._cleanup.pop_all()
        return self

    def _launch(self) -> None:
        options = self.options
        program = find_server(options.program)
        check_map_name(options.map)
        mod = mod_of(options)
        data = GameData.find(options.data, mod)
        try:
            home = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="botclient-server-")))
            folders = lend_files(data, home, mod, options.map, debian_base(program))
            self.folder = home / (folders.mod or folders.base_game)
            (self.folder / CONFIGURATION_FILE).write_bytes(configuration_file(options, folders))
        except OSError as error:
            raise ServerError(f"Cannot make the server's folder ({error.strerror}); set TMPDIR to another.") from None
        self.address = Address("127.0.0.1", options.port or _free_port())
        try:
            self._process = subprocess.Popen(
                command_line(program, options, folders, self.address.port),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=home,
                start_new_session=True,  # Ctrl-C is for us, so that the bots leave first
            )
        except OSError as error:
            raise ServerError(f"{program.path} cannot be run ({error.strerror}); try `botclient doctor`.") from None
        self._cleanup.enter_context(self._process)
        self._input, self._output = (pipe.fileno() for pipe in (self._process.stdin, self._process.stdout) if pipe)
        self._cleanup.callback(self._stop)
        if os.name == "posix":
            self._start_watchdog(home)
        for name in list(options.cvars)[:_MOST_SETTINGS_LOOKED_UP]:
            self.command(f"cvarlist {name[:_LONGEST_NAME_LOOKED_UP]}")
        self.command(f"echo {_READY}")

    def _start_watchdog(self, home: Path) -> None:
        """Leave a shell waiting on a pipe from us. The pipe closes however we die, even by `kill -9`."""
        script = 'read _; kill -9 "$1"; rm -rf "$2"'
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", script, "botclient-watchdog", str(self.pid), str(home)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._cleanup.enter_context(watchdog)
        self._cleanup.callback(watchdog.kill)

    def _stop(self) -> None:
        self._process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_STOP_TIMEOUT_S)
        self.kill()

    def _read_when_ready(self) -> None:
        if not self._read_some(self._output):
            asyncio.get_running_loop().remove_reader(self._output)

    def _read_until_closed(self) -> None:
        output = os.dup(self._output)  # our own, as the other is closed under us on leaving
        try:
            while self._read_some(output):
                pass
        finally:
            os.close(output)

    def _read_some(self, output: int) -> bool:
        """Take in what the server has printed, and tell whether more may come."""
        chunk = os.read(output, _READ_BYTES)
        *lines, self._partial_line = (self._partial_line[-_MAX_PARTIAL_LINE_BYTES:] + chunk).split(b"\n")
        for line in lines:
            self._read_line(line.decode("latin-1"))
        if not chunk:
            self._failure = self._failure or printable(self.console[-1] if self.console else "it printed nothing")
            self._ready.set()
        return bool(chunk)

    def _read_line(self, line: str) -> None:
        answers = [listener(line) for listener in self.listeners]
        if any(answers):
            return
        self.console.append(line)
        if _FAILED.match(line) and not is_chat(line):
            self._failure = self._failure or printable(line)
        elif self._ready.is_set():
            return
        elif bound := _BOUND.match(line):  # it moves on by itself if the port is taken
            self.address = Address("127.0.0.1", int(bound[1]))
        elif unknown := _UNKNOWN_SETTING.match(line):
            if not self._is_read_by_name(unknown[1]):
                self.unknown_settings.append(unknown[1])
        elif _RATE_REFUSED.search(line):  # its frames would be too long, and lockstep would not hold it
            self._failure = "it runs at most 125 frames a wall second, so choose a speed of 5 or less"
        elif line.startswith(_QUAKE3E_BANNER):
            self._must_restart_once = True
        elif line.startswith(_READY) and self._must_restart_once:
            # Quake3e's first restart loads the whole map again, which would lose built-in bots that have just joined.
            self._must_restart_once = False
            with contextlib.suppress(ServerError):  # `_started` reports it
                self.command(f"wait;map_restart 0;echo {_READY}")
                return
        if self._failure or line.startswith(_READY):
            self._ready.set()

    def _is_read_by_name(self, setting: str) -> bool:
        """Tell whether it removes an item, or holds commands that another setting runs. Nothing registers those."""
        words = " ".join(map(str, self.options.cvars.values())).lower().replace(";", " ").split()
        return setting.lower().startswith("disable_") or ("vstr", setting.lower()) in itertools.pairwise(words)


def _free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
