"""Proving to a pure server that we have its game files."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from botclient.errors import GameDataError
from botclient.games.quake3.files.gamedata import GameData, pak_entries
from botclient.text import printable
from protocol.quake3.pure import pak_checksum, pure_command
from protocol.quake3.text import to_int

_PROGRAMS = ("vm/cgame.qvm", "vm/ui.qvm")


class _Pak(NamedTuple):
    checksum: int
    entry_crcs: list[int]
    programs: frozenset[str]


@lru_cache(maxsize=1024)
def _read_pak(path: Path) -> _Pak:
    entries = pak_entries(path)
    crcs = [entry.CRC for entry in entries if entry.file_size]
    return _Pak(
        pak_checksum(crcs), crcs, frozenset(entry.filename.lower() for entry in entries).intersection(_PROGRAMS)
    )


def pure_proof(data: GameData, system_info: Mapping[str, str], checksum_feed: int) -> tuple[str, list[str]]:
    """Return the `cp` command, and the server's pk3 files that we lack and that might overrule our choice."""
    ours = {pak.checksum: pak for pak in map(_read_pak, data.paks)}
    checksums = [to_int(word) for word in system_info.get("sv_paks", "").split()]
    names = system_info.get("sv_paknames", "").split()
    holders: dict[str, _Pak] = {}
    missing = []
    for index, checksum in enumerate(checksums):  # from the highest priority down
        if checksum in ours:
            holders = dict.fromkeys(ours[checksum].programs, ours[checksum]) | holders
        elif len(holders) < len(_PROGRAMS):
            missing.append(f"{printable(names[index])}.pk3" if index < len(names) else f"checksum {checksum}")
    if len(holders) < len(_PROGRAMS):
        raise missing_paks_error(missing, data)
    cgame, ui = (holders[program].entry_crcs for program in _PROGRAMS)
    return pure_command(to_int(system_info.get("sv_serverid")), checksum_feed, cgame, ui), missing


def missing_paks_error(missing: list[str], data: GameData) -> GameDataError:
    listed = ", ".join(missing[:4]) + (", ..." if len(missing) > 4 else "") or "the pk3 with its vm/cgame.qvm"
    return GameDataError(f"The server is pure and needs files that we lack ({listed}); put them in {data.folder}.")
