"""Finding a dedicated server, and getting Debian's without root."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from botclient.errors import ServerError
from botclient.games.quake3.files.installation import unpacked_game_dir

PACKAGES = (
    "ioquake3-server", "openarena-server", "openarena-data", "openarena-081-maps", "openarena-081-misc",
    "openarena-081-players", "openarena-081-players-mature", "openarena-081-textures", "openarena-085-data",
    "openarena-088-data",
)  # fmt: skip
_ENGINE, _BASE = "usr/lib/ioquake3/ioq3ded", "usr/lib/openarena-server"
_DOWNLOAD_TIMEOUT_S = 3 * 3600

ELSEWHERE = (
    "This system has no apt, so install OpenArena yourself (your package manager, or openarena.ws), then set "
    "BOTCLIENT_SERVER to its dedicated server (oa_ded or ioq3ded) and BOTCLIENT_DATA to the folder that holds baseoa."
)


class ServerProgram(NamedTuple):
    """A dedicated server that can be run."""

    path: Path
    """The executable."""
    debian_base: Path | None = None
    """The base folder of Debian's build, which holds the game's code as a native library."""


def find_server(named: Path | None = None) -> ServerProgram:
    """Return the named server, else the one in $BOTCLIENT_SERVER, else an installed or unpacked OpenArena."""
    if chosen := named or os.environ.get("BOTCLIENT_SERVER"):
        found = shutil.which(Path(chosen).expanduser()) or shutil.which(f"./{chosen}")
        if not found:
            raise ServerError(f"{chosen} is not a program that can be run; name an ioquake3 dedicated server.")
        if Path(found).name != "openarena-server":
            return ServerProgram(Path(found).absolute())
        return _debian_server(Path(found).resolve().parents[2]) or ServerProgram(Path(found).absolute())
    if program := _installed_debian_server():
        return program
    if found := shutil.which("oa_ded"):
        return ServerProgram(Path(found))
    raise ServerError("No game server was found: run `botclient setup`, or name one with --server.")


def debian_base(program: ServerProgram) -> Path | None:
    """Return the folder with Debian's game code, which any engine needs to run on Debian's pk3 files."""
    debian = program if program.debian_base else _installed_debian_server()
    return debian.debian_base if debian else None


def install_server(report: Callable[[str], None]) -> Path:
    """Unpack Debian's packages into the cache, and return where. No script of theirs runs, and no service starts."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise ServerError(ELSEWHERE)
    target = unpacked_game_dir()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="download-", dir=target.parent) as folder:
            work = Path(folder)
            _download(work, report)
            report("Unpacking")
            for package in work.glob("*.deb"):
                _run(["dpkg-deb", "--extract", str(package), "root"], work, "Unpacking failed; is the disk full?")
                package.unlink()
            shutil.rmtree(target, ignore_errors=True)
            (work / "root").rename(target)  # last, so that an interrupted setup leaves no half of a server
    except OSError as error:
        raise ServerError(f"Cannot write to {target.parent} ({error.strerror}); set BOTCLIENT_CACHE.") from None
    return target


def _installed_debian_server() -> ServerProgram | None:
    return _debian_server(Path("/")) or _debian_server(unpacked_game_dir())


def _debian_server(root: Path) -> ServerProgram | None:
    complete = (root / _ENGINE).is_file() and (root / _BASE / "baseoa/pak0.pk3").is_file()
    return ServerProgram(root / _ENGINE, root / _BASE) if complete else None


def _download(work: Path, report: Callable[[str], None]) -> None:
    """Use the system's package sources with package lists of our own, which needs no root."""
    for folder in ("lists/partial", "cache"):
        (work / folder).mkdir(parents=True)
    settings = (
        f"Dir::State::lists={work}/lists",
        f"Dir::Cache={work}/cache",
        "Debug::NoLocking=1",
        "Acquire::Retries=3",
    )
    apt = ["apt-get", "-q", *(f"-o{setting}" for setting in settings)]
    report("Reading the package lists")
    _run([*apt, "update"], work, None)  # an unrelated source may fail; the next step tells whether ours did
    advice = "apt cannot get OpenArena; check the network, and on Ubuntu enable the universe component."
    listing = _run([*apt, "download", "--print-uris", *PACKAGES], work, advice)
    size_mb = sum(int(line.split()[2]) for line in listing.splitlines() if line.startswith("'")) / 1e6
    report(f"Downloading {size_mb:.0f} MB in {len(PACKAGES)} packages, which take about as much when unpacked")
    _run([*apt, "download", *PACKAGES], work, advice)


def _run(command: list[str], folder: Path, advice: str | None) -> str:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=_DOWNLOAD_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise ServerError(f"{command[0]} did not finish; check the network and run `botclient setup` again.") from None
    if done.returncode and advice:
        messages = done.stderr.strip().splitlines() or ["no message"]
        raise ServerError(f"{advice} ({messages[-1]})")
    return done.stdout
