"""The two sources of a game's files, pk3 archives and plain folders, and the order that the engine gives them."""

import os
import stat
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from botclient.errors import GameDataError
from botclient.logs import log
from botclient.text import printable
from characteristics.toml_files import decode_text
from protocol.quake3.pure import pak_checksum

MAX_FILE_BYTES = 128 * 2**20
MAX_LOOSE_FILES = 50_000  # of one folder, with those below it
MAX_LOOSE_DEPTH = 8
MAX_PAKS_KEPT = 4096
PAK_SUFFIX = ".pk3"
PAK_FOLDER_SUFFIX = ".pk3dir"
LOOSE_FOLDERS = ("maps", "scripts", "botfiles", "vm")  # all that a bot or a server reads; the rest is sight and sound

PK3_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the engine reads no other
ZIP_ERRORS = (OSError, EOFError, OverflowError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
_ZIP_NAME_IS_UTF8 = 0x800
_SEPARATORS_AS_SLASHES = bytes.maketrans(b"\\:", b"//")
_lock = threading.Lock()  # so that bots which start together read each pk3 once


class Stamp(NamedTuple):
    """Tells whether a file on disk is still the same one, without reading it."""

    device: int
    inode: int
    size_bytes: int
    written_ns: int
    changed_ns: int


class GameFile(NamedTuple):
    """One copy of a file. Two are equal only if their content is."""

    path: Path
    """The file itself if it is loose, or else the pk3 that holds it."""
    entry: zipfile.ZipInfo | None
    """Its place in that pk3."""
    name: str
    """Its path in the game, spelled as it is stored."""
    stamp: Stamp
    """Of `path`."""

    @property
    def is_loose(self) -> bool:
        """Whether it lies in a folder, be that a game's own or a pk3dir."""
        return self.entry is None

    @property
    def size_bytes(self) -> int:
        """Its size when unpacked."""
        return self.stamp.size_bytes if self.entry is None else self.entry.file_size

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        """Return its bytes. Raises GameDataError."""
        where = printable(str(self.path)) if self.is_loose else f"{self.name!a} in {printable(str(self.path))}"
        if self.size_bytes > limit:
            raise GameDataError(f"{where} is larger than the limit of {limit} bytes: remove that file")
        try:
            if self.entry is None:
                with self.path.open("rb") as loose:
                    return loose.read(limit)
            # The other methods unpack without a limit.
            if self.entry.compress_type not in PK3_METHODS:
                raise GameDataError(f"{where} is packed in a way that the game cannot read: remove that pk3")
            with zipfile.ZipFile(self.path) as archive, archive.open(self.entry) as packed:
                return packed.read(self.entry.file_size)
        except ZIP_ERRORS as error:
            raise GameDataError(f"{where} is damaged: fetch that file again") from error


class Pak:
    """The list of a pk3 file's contents. Raises GameDataError if it cannot be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            stamp = _stamp_of(path)
            with zipfile.ZipFile(path) as archive:
                entries = archive.infolist()
        except ZIP_ERRORS as error:
            raise GameDataError(f"{path} is not a readable pk3 file: fetch it again, or remove it") from error
        self.entry_crcs = [entry.CRC for entry in entries if entry.file_size]
        """What its checksums are made of."""
        files = [GameFile(path, entry, _entry_name(entry), stamp) for entry in entries]
        self.files = {fold(file.name): file for file in files}
        """By their folded names."""

    @cached_property
    def checksum(self) -> int:
        """The number by which servers know it, whatever it is called."""
        return pak_checksum(self.entry_crcs)


def fold(name: str) -> str:
    """Return the one spelling of all those that the engine takes for the same file."""
    return name.lower().replace("\\", "/")


def open_pak(path: Path) -> Pak | None:
    """Return a pk3's contents, which are read again only if it has changed. If it is unreadable, warn once."""
    try:
        stamp = _stamp_of(path)
    except OSError:
        stamp = None
    with _lock:
        return _open_pak(path, stamp)


@lru_cache(maxsize=MAX_PAKS_KEPT)
def _open_pak(path: Path, stamp: Stamp | None) -> Pak | None:
    try:
        return Pak(path)
    except GameDataError as error:
        warn_unreadable(str(error))
        return None


@lru_cache(maxsize=MAX_PAKS_KEPT)
def warn_unreadable(cause: str) -> None:
    """Say once that a file is left out."""
    log.warning("left out a game file", cause=printable(cause))


def children(folder: Path) -> list[Path]:
    """List a folder. One that is missing is empty, and so, with a warning, is one that may not be read."""
    try:
        return sorted(folder.iterdir())
    except PermissionError as error:
        warn_unreadable(f"{folder} cannot be read ({error.strerror})")
    except OSError:
        pass
    return []


def is_folder(path: Path) -> bool:
    """Tell whether a path leads to a folder. It never raises."""
    return os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises without permission


def is_pak(path: Path) -> bool:
    """Tell whether the engine would try a path as a pk3."""
    return path.suffix.lower() == PAK_SUFFIX and not is_folder(path)


def packages_in(folder: Path) -> list[Path]:
    """List a game folder's pk3 files and pk3dir folders, from the highest priority to the lowest."""
    found = []
    for path in children(folder):
        is_pak_folder = path.suffix.lower() == PAK_FOLDER_SUFFIX and is_folder(path)
        if is_pak_folder or is_pak(path):
            found.append(path)
    return sorted(found, key=lambda path: rank_of(path.name), reverse=True)


def rank_of(file_name: str) -> list[int]:
    """Return the key by which the engine sorts pk3 files: C strings of signed bytes, in capitals. The last wins."""
    letters = os.fsencode(file_name).upper().translate(_SEPARATORS_AS_SLASHES)
    return list(memoryview(letters + b"\0").cast("b"))


def loose_files(folder: Path) -> Mapping[str, GameFile]:
    """Return the readable files in a folder's LOOSE_FOLDERS, by their folded names."""
    files = {}
    for count, path in enumerate(_loose_paths(folder)):
        if count == MAX_LOOSE_FILES:
            warn_unreadable(f"{folder} holds over {MAX_LOOSE_FILES} loose files: pack some into a pk3")
            break
        if is_folder(path):
            continue
        try:
            file = _loose_file(path, path.relative_to(folder).as_posix())
        except OSError as error:
            warn_unreadable(f"{path} cannot be read ({error.strerror or error})")
        else:
            files[fold(file.name)] = file
    return files


def _loose_paths(folder: Path) -> Iterator[Path]:
    for child in children(folder):
        if child.name.lower() in LOOSE_FOLDERS:
            yield from _walk(child, above=(os.path.realpath(folder),))


def _walk(folder: Path, above: tuple[str, ...]) -> Iterator[Path]:
    """Follow links, as the engine does, but not round in a circle."""
    real_path = os.path.realpath(folder)
    if real_path in above or len(above) > MAX_LOOSE_DEPTH:
        return
    for child in children(folder):
        yield child
        if is_folder(child):
            yield from _walk(child, (*above, real_path))


def _loose_file(path: Path, name: str) -> GameFile:
    stamp = _stamp_of(path)
    if not os.access(path, os.R_OK):
        raise OSError("no permission")
    if stamp.size_bytes == 0 and path.suffix.lower() in (".bsp", ".aas", ".qvm"):
        raise OSError("it is empty")
    return GameFile(path, None, decode_text(os.fsencode(name)), stamp)


def _stamp_of(path: Path) -> Stamp:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # opening a FIFO would never return
        raise OSError("it is no plain file")
    return Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    if entry.filename.isascii() or entry.flag_bits & _ZIP_NAME_IS_UTF8:
        return entry.filename
    return decode_text(entry.filename.encode("cp437", "replace"))
