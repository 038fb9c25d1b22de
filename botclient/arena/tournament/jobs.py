"""A match as a unit of work: all that goes to a worker, and all that comes back."""

import codecs
import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from botclient.arena.plan import Entrant, MatchPlan, Native, Program
from botclient.arena.programs.command import find_executable
from botclient.bot.paths import split_file
from botclient.errors import BotclientError, UsageError
from botclient.text import file_name_part
from characteristics.toml_files import decode_text

_MEMORY_BUSY_S = 30.0
_HASH_DIGITS = 12
_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".jar", ".toml")
_TEXT_SUFFIXES = (".py", ".sh", ".js", ".toml", ".xml", ".c")


class MatchFailed(BotclientError):
    """A match gave no result that may be counted."""


@dataclass(frozen=True)
class Job:
    """One match for a worker to play."""

    plan: MatchPlan
    """What to play."""
    memories: Mapping[Path, bytes]
    """The contents of its memory files. It plays on copies, so that a match that fails teaches nothing."""
    record: bool = False
    """Whether to leave a recording."""


Files = dict[str, bytes]
"""The contents of a match's folder, by file name."""


def memory_paths(plan: MatchPlan) -> list[Path]:
    """Return the memory files of a checked plan, each once."""
    paths = (player.memory for player in plan.players if isinstance(player, Entrant))
    return list(dict.fromkeys(path for path in paths if isinstance(path, Path)))


def memory_file_name(index: int) -> str:
    """Return what a match's folder calls its copy of the memory at this index of `memory_paths`."""
    return f"memory-{index}.sqlite"


def copy_memory(source: Path, target: Path) -> None:
    """Copy a database in one transaction, with whatever its write-ahead log holds."""
    try:
        with (
            closing(sqlite3.connect(source, _MEMORY_BUSY_S)) as old,
            closing(sqlite3.connect(target, _MEMORY_BUSY_S)) as new,
        ):
            old.backup(new)
    except sqlite3.Error as error:
        raise UsageError(f"Cannot copy the memory {source} to {target} ({error}); check both files.") from None


def match_keys(plans: Sequence[MatchPlan], stored: Set[str] = frozenset()) -> list[str]:
    """Name each match by what it is, so that it is found again wherever it stands in the list.

    A match that is `stored` under a name of release 6014f17, which depends on its files' encoding, keeps that name.
    """
    keys = _keys_by(plans, _as_text)
    for contents_of in (_as_saved, _as_text_with_mark):
        if stored - set(keys):
            keys = [old if old in stored else key for key, old in zip(keys, _keys_by(plans, contents_of), strict=True)]
    return keys


def _as_saved(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")


def _as_text(path: Path) -> bytes:
    return decode_text(path.read_bytes()).encode() if path.suffix.lower() in _TEXT_SUFFIXES else _as_saved(path)


def _as_text_with_mark(path: Path) -> bytes:
    return codecs.BOM_UTF8 * (path.suffix.lower() in _TEXT_SUFFIXES) + _as_text(path)


def _keys_by(plans: Sequence[MatchPlan], contents_of: Callable[[Path], bytes]) -> list[str]:
    seen: Counter[str] = Counter()
    read_once = cache(partial(fingerprint, contents_of=contents_of))
    hash_once = cache(partial(_file_hash, contents_of=contents_of))
    keys = []
    for plan in plans:
        text = json.dumps(_describe(plan, read_once, hash_once), sort_keys=True, default=str)
        key = f"{file_name_part(plan.server.map)}-{plan.server.mode}-{_short_hash(text.encode())}"
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key}-{seen[key]}")
    return keys


def _describe(
    plan: MatchPlan, identify: Callable[[str], str], hash_file: Callable[[Path], str | None]
) -> dict[str, Any]:
    """Return what decides a match. Files stand by their contents, and memories by their names."""
    server = plan.server
    return {
        "players": [
            _describe_program(player, hash_file) if isinstance(player, Program) else _describe_player(player, identify)
            for player in plan.players
        ],
        "minutes": float(plan.minutes),
        "seed": plan.seed,
        "server": [server.map, server.mode, server.speed, server.cheats, {n: str(v) for n, v in server.cvars.items()}],
    }


def fingerprint(name_or_path: str, contents_of: Callable[[Path], bytes] = _as_text) -> str:
    """Return `name@hash` for a file, and anything else as it is."""
    file, suffix = split_file(name_or_path)
    if not file:  # it may still be another kind of file, such as a setting's
        file, suffix = name_or_path, ""
    path = Path(file)
    try:
        if not path.suffix or not path.is_file():
            return name_or_path
        contents = contents_of(path)
    except (OSError, ValueError):
        return name_or_path
    return f"{path.name}{suffix}@{_short_hash(contents)}"


def _short_hash(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:_HASH_DIGITS]


def _file_hash(path: Path, contents_of: Callable[[Path], bytes]) -> str | None:
    try:
        return _short_hash(contents_of(path)) if path.is_file() else None
    except OSError:
        return None


def _describe_program(program: Program, hash_file: Callable[[Path], str | None]) -> dict[str, Any]:
    """Its own file and its scripts count by their contents. Any other file may be one that it writes."""
    first, *arguments = program.command
    files = [Path(program.folder or "", each) for each in arguments if Path(each).suffix.lower() in _SCRIPT_SUFFIXES]
    if Path(first).name != first:  # one from PATH is the system's, and changes with each update
        files.append(find_executable(first, program.folder, program.environment))
    return {
        "name": program.name,
        "team": program.team,
        "program": list(program.command),
        "environment": dict(program.environment),
        "files": [hash_file(file) for file in files],
    }


def _describe_player(player: Entrant | Native, identify: Callable[[str], str]) -> dict[str, Any]:
    if isinstance(player, Native):
        return vars(player) | {"skill": float(player.skill)}
    return {
        "name": player.name,
        "team": player.team,
        "brain": identify(player.brain),
        "character": identify(player.character),
        "settings": {
            key: identify(str(value)) if isinstance(value, str | Path) else value
            for key, value in player.settings.items()
        },
        "omniscient": player.omniscient,
        "memory": player.memory.name if isinstance(player.memory, Path) else None,
    }
