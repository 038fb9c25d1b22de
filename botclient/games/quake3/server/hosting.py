"""Running ioquake3's dedicated server."""

from collections.abc import Callable
from pathlib import Path

from botclient.games.hosting import Hosting
from botclient.games.quake3.server.install import find_server, install_server
from botclient.world.state import Mode

_DEFAULT_MAPS = {Mode.FFA: "aggressor", Mode.DUEL: "aggressor", Mode.TDM: "mlca1", Mode.CTF: "oasago2"}


class Quake3Hosting(Hosting):
    def find_program(self, named: Path | None = None) -> Path:
        return find_server(named).path

    def install(self, report: Callable[[str], None]) -> Path:
        return install_server(report)

    def default_map(self, mode: Mode) -> str:
        return _DEFAULT_MAPS[mode]
