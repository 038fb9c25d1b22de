"""Choosing, among our copies of a map, the one that a server has loaded."""

from collections.abc import Mapping
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from botclient.errors import GameDataError
from botclient.games.quake3.files.gamedata import GameData, map_path
from botclient.games.quake3.files.pak_lists import MissingPaks, PakLists, WantedPak, list_names
from botclient.games.quake3.files.sources import GameFile, Pak, warn_unreadable
from botclient.games.quake3.matching.map_signs import NO_MISMATCH, MapSigns, Mismatch
from botclient.logs import log
from botclient.text import printable
from protocol.quake3.text import keying_bytes

_MOST = 0.5  # of the items
_WARNINGS_KEPT = 64
_READ_BY_EVERY_SERVER = ("botfiles/", "vm/")


class _Standing(IntEnum):
    """What the server's lists say of a copy. Of copies that match the signs equally well, the lowest is taken."""

    OVERRULING = auto()
    """It is loose, and ranks above a pk3 that the server would list even if it had taken the map from elsewhere."""
    REFERENCED = auto()
    LOOSE = auto()
    LOADED = auto()
    UNLISTED = auto()


class _Copy(NamedTuple):
    file: GameFile
    standing: _Standing
    lacking_above: list[WantedPak]
    """The server's files that we lack, and from which it may have taken the map instead."""


class MapChooser:
    """Decides by the server's checksums, then by the signs of its map, and last by the engine's order."""

    def __init__(self, data: GameData, lists: PakLists, paks: Mapping[int, Pak], signs: MapSigns) -> None:
        """`paks` are those of the server's files that we have, by their checksums."""
        self._data = data
        self._lists = lists
        self._paks = paks
        self._signs = signs
        self._used = lists.referenced or lists.loaded
        self._lacking = [pak for pak in self._used if pak.checksum not in paks]

    def choose(self, name: str, wants_all: bool) -> GameFile:
        """Return the file of the server's map. Raises MissingPaks or GameDataError."""
        copies = [copy for path in self._paths_for(name) for copy in self._copies_of(path)]
        if not copies:
            raise self._error(f"Map {name!a} is missing", self._lacking)
        mismatch, copy = self._closest(copies)
        suspects = [pak for pak in copy.lacking_above if not pak.is_stock]
        where = printable(str(copy.file.path))
        if self._is_another_map(copy, mismatch, suspects):
            raise self._error(f"Our map {name!a}, in {where}, is not the server's", copy.lacking_above)
        if suspects and wants_all:
            raise self._error(f"Our map {name!a}, in {where}, may not be the server's", suspects)
        opened_suspects = [pak for pak in suspects if pak.folder != self._lists.mod]
        if mismatch != NO_MISMATCH:
            _warn_of_doubt(copy.file, "its title or some of its items differ")
        elif opened_suspects:
            _warn_of_doubt(copy.file, f"we lack {list_names(opened_suspects)}, which --download fetches")
        return copy.file

    def _paths_for(self, name: str) -> list[str]:
        path = map_path(name)
        if self._data.file(path):
            return [path]
        # Servers send a percent sign, and each byte above 127, as a dot or as it is.
        sent = keying_bytes(f"maps/{name}.bsp").lower()
        files = self._data.files("maps/")
        return [file.name for file in files if keying_bytes(file.name.encode().decode("latin-1")).lower() == sent]

    def _copies_of(self, path: str) -> list[_Copy]:
        """Return our copies of a file, the likeliest first."""
        files = self._data.copies(path)
        if not self._lists.loaded:
            return [_Copy(file, _Standing.UNLISTED, []) for file in files]
        listed = self._first_holder(files, self._used)
        loaded = self._first_holder(files, self._lists.loaded)
        copies = []
        if listed:
            wanted, listed_file = listed
            above = self._used[: self._used.index(wanted)]
            lacking_above = [pak for pak in above if pak.checksum not in self._paks]
            copies.append(_Copy(listed_file, _Standing.REFERENCED, lacking_above))
            if not self._lists.is_pure and self._is_always_listed(wanted):
                higher = files[: files.index(listed_file)]
                copies += [_Copy(file, _Standing.OVERRULING, lacking_above) for file in higher if file.is_loose]
        elif loaded:
            copies.append(_Copy(loaded[1], _Standing.LOADED, self._lacking))
        # Even a pure server plays a map that it has loose, though only our own bots can then join it.
        for file in files:
            copies.append(_Copy(file, _Standing.LOOSE if file.is_loose else _Standing.UNLISTED, self._lacking))
        return sorted(copies, key=lambda copy: copy.standing)

    def _first_holder(self, files: list[GameFile], paks: list[WantedPak]) -> tuple[WantedPak, GameFile] | None:
        by_path = {file.path: file for file in files}
        for wanted in paks:
            pak = self._paks.get(wanted.checksum)
            if pak and pak.path in by_path:
                return wanted, by_path[pak.path]
        return None

    def _is_always_listed(self, wanted: WantedPak) -> bool:
        if self._lists.mod and wanted.folder == self._lists.mod:
            return True
        return any(name.startswith(_READ_BY_EVERY_SERVER) for name in self._paks[wanted.checksum].files)

    def _closest(self, copies: list[_Copy]) -> tuple[Mismatch, _Copy]:
        """Return the first copy that matches the signs, or else the one that comes closest."""
        compared = []
        errors = []
        for copy in copies:
            try:
                mismatch = self._signs.compare(copy.file)
            except GameDataError as error:
                if copy.standing is _Standing.REFERENCED:
                    raise
                errors.append(error)
                continue
            compared.append((mismatch, copy))
            if mismatch == NO_MISMATCH:
                break
        if not compared:
            raise errors[0]
        for unreadable in errors:
            warn_unreadable(str(unreadable))
        return min(compared, key=lambda each: each[0])

    def _is_another_map(self, copy: _Copy, mismatch: Mismatch, suspects: list[WantedPak]) -> bool:
        is_mostly_stray = mismatch.stray_share > _MOST
        if copy.standing <= _Standing.REFERENCED:
            if suspects:
                return mismatch != NO_MISMATCH
            return is_mostly_stray and mismatch.has_other_title  # either alone may be a mod's doing
        if suspects or is_mostly_stray:
            return True
        items_agree = self._signs.has_items and mismatch.stray_share == 0
        return mismatch.has_other_title and not items_agree

    def _error(self, problem: str, lacking: list[WantedPak]) -> GameDataError:
        folder = self._data.folder
        paks = [pak for pak in lacking if not pak.is_stock] or lacking
        if not paks:
            return GameDataError(f"{problem}: get it from the server's owner, and put it in {folder}")
        return MissingPaks(f"{problem}: put {list_names(paks)} in {folder}, or connect with --download", paks)


@lru_cache(maxsize=_WARNINGS_KEPT)
def _warn_of_doubt(file: GameFile, cause: str) -> None:
    """Warn once for all the bots of a process."""
    log.warning(
        "the server may have another version of the map",
        map=printable(file.name),
        ours=printable(str(file.path)),
        cause=cause,
    )
