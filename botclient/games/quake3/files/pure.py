"""Proving to a pure server that we have its game files."""

from collections.abc import Mapping
from typing import NamedTuple

from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.files.pak_lists import MissingPaks, PakLists, WantedPak, list_names
from botclient.games.quake3.files.sources import Pak, open_pak
from protocol.quake3.pure import pure_command
from protocol.quake3.text import to_int

_PROGRAMS = ("vm/cgame.qvm", "vm/ui.qvm")


class ProgramPaks(NamedTuple):
    """The pk3 files whose checksums a pure server asks for."""

    cgame: Pak
    ui: Pak
    in_doubt: list[WantedPak]
    """The server's files that we lack, and that might overrule these two."""


def find_program_paks(data: GameData, lists: PakLists) -> ProgramPaks:
    """Find the pk3 files from which the server's clients run their programs. Raises MissingPaks."""
    ours = {pak.checksum: pak for pak in map(open_pak, data.paks) if pak}
    holders: dict[str, Pak] = {}
    lacking = []
    for wanted in lists.loaded:
        if len(holders) == len(_PROGRAMS):
            break
        if wanted.checksum not in ours:
            lacking.append(wanted)
            continue
        for program in _PROGRAMS:
            if program in ours[wanted.checksum].files:
                holders.setdefault(program, ours[wanted.checksum])
    # The server reads the programs as a map starts, so the pk3 files that matter are among the referenced ones.
    in_doubt = [pak for pak in lacking if pak in lists.referenced]
    if len(holders) < len(_PROGRAMS):
        raise missing_paks_error(in_doubt or lacking, data)
    cgame, ui = (holders[program] for program in _PROGRAMS)
    if in_doubt and all(pak.checksum != cgame.checksum for pak in lists.referenced):
        raise missing_paks_error(in_doubt, data)
    return ProgramPaks(cgame, ui, in_doubt)


def pure_proof(data: GameData, system_info: Mapping[str, str], checksum_feed: int) -> tuple[str, list[WantedPak]]:
    """Return the `cp` command, and the server's pk3 files that we lack and that might overrule our choice."""
    cgame, ui, in_doubt = find_program_paks(data, PakLists(system_info))
    server_id = to_int(system_info.get("sv_serverid"))
    return pure_command(server_id, checksum_feed, cgame.entry_crcs, ui.entry_crcs), in_doubt


def missing_paks_error(missing: list[WantedPak], data: GameData) -> MissingPaks:
    """Return the error for a pure server whose check we cannot pass."""
    listed = list_names(missing) or "the pk3 with its vm/cgame.qvm"
    remedy = f"put them in {data.folder}"
    if missing:
        remedy += ", or connect with --download"
    return MissingPaks(f"The server is pure and needs files that we lack ({listed}); {remedy}.", missing)
