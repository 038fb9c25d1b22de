"""What a server says of its pk3 files, and the error for those that we lack."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from botclient.errors import GameDataError
from botclient.text import printable
from protocol.quake3.text import to_int

MAX_LISTED_PAKS = 4096  # the engine's own limit
_MAX_NAMES_SHOWN = 4
_MAX_NAME_CHARS_SHOWN = 80
_BEFORE_A_FOLDER = re.compile(r" (?=[^ /]{1,64}/)")  # a file's name may hold spaces, which also part the names
_STOCK_NAME = re.compile(
    r"(baseq3|missionpack)/(mp-)?pak[0-8]"
    r"|baseoa/pak(0|1-maps|2-players(-mature)?|4-textures|5-ta|6-misc|6-patch08[58])",
    re.IGNORECASE,
)


class WantedPak(NamedTuple):
    """A pk3 file that a server lists."""

    name: str
    """As the server gives it, without ".pk3", such as "baseoa/edge_v2"; or empty. It is not to be trusted."""
    checksum: int
    """As in `sv_referencedPaks`: 32 bits with a sign, made with no feed."""

    @property
    def folder(self) -> str:
        """The name of its game folder, in lower case."""
        return self.name.rpartition("/")[0].lower()

    @property
    def is_stock(self) -> bool:
        """Whether it comes with the game. Distributions pack some of those anew, with the same maps in them."""
        return bool(_STOCK_NAME.fullmatch(self.name))

    def __str__(self) -> str:
        if not self.name:
            return f"the pk3 with checksum {self.checksum}"
        return f"{printable(self.name[:_MAX_NAME_CHARS_SHOWN])}.pk3"


class MissingPaks(GameDataError):
    """We lack pk3 files that the server's map or its pure check needs."""

    def __init__(self, message: str, paks: Sequence[WantedPak] = ()) -> None:
        super().__init__(message)
        self.paks = [pak for pak in paks if pak.folder]
        """Those that a download could bring."""


class PakLists:
    """The pk3 files in a server's system info. Each list runs from the highest priority to the lowest."""

    def __init__(self, system_info: Mapping[str, str]) -> None:
        self.is_pure = bool(to_int(system_info.get("sv_pure")))
        self.mod = system_info.get("fs_game", "").lower()
        """The name of its mod's folder, or empty."""
        referenced_names = _BEFORE_A_FOLDER.split(system_info.get("sv_referencedpaknames", "").strip())
        self.referenced = _paired(referenced_names, system_info.get("sv_referencedpaks", ""))
        """Those from which it has read a file, such as the map, and all of its mod's."""
        by_checksum = {pak.checksum: pak for pak in self.referenced}
        loaded = _paired(system_info.get("sv_paknames", "").split(), system_info.get("sv_paks", ""))
        self.loaded = [by_checksum.get(pak.checksum, pak) for pak in loaded] or self.referenced
        """All that it has, if it says so. Only a pure server does, and Quake3e not if they are very many."""


def list_names(paks: Sequence[WantedPak]) -> str:
    """Return the first few of some pk3 files, for a message."""
    names = [str(pak) for pak in paks[:_MAX_NAMES_SHOWN]]
    if len(paks) > _MAX_NAMES_SHOWN:
        names.append("...")
    return ", ".join(names)


def _paired(names: list[str], checksum_list: str) -> list[WantedPak]:
    checksums = [to_int(word) for word in checksum_list.split()[:MAX_LISTED_PAKS]]
    if len(names) != len(checksums):
        names = [""] * len(checksums)
    return [WantedPak(name, checksum) for name, checksum in zip(names, checksums, strict=True)]
