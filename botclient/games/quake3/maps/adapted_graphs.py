"""The nav graphs of maps under other conditions than their own."""

import contextlib
import threading
from functools import lru_cache
from pathlib import Path

from botclient.games.library import Progress
from botclient.games.quake3.maps.conditions import Conditions
from botclient.games.quake3.maps.level import Level
from botclient.navigation.cache import cache_path, read_graph, write_graph
from botclient.navigation.graph import NavGraph

MAX_GRAPHS_IN_MEMORY = 2
MAX_GRAPHS_ON_DISK = 32  # of all maps together, as a server can ask for any number
_FOLDER = "adapted"

_lock = threading.Lock()


def adapted_graph(level: Level, conditions: Conditions, progress: Progress | None = None) -> NavGraph:
    """Return a map's graph: from memory, from disk, or else newly built. It blocks, and raises GameDataError."""
    if conditions == level.geometry.conditions:
        return level.graph(progress)
    with _lock:
        slot = _slot(_path(level, conditions))
        if not slot:
            slot.append(_read_or_build(level, conditions, progress))
        return slot[0]


@lru_cache(MAX_GRAPHS_IN_MEMORY)
def _slot(path: Path) -> list[NavGraph]:
    """Return the list that holds this graph while it is in memory."""
    return []


def _path(level: Level, conditions: Conditions) -> Path:
    speed, gravity, pad_gravity, (slice_ms, rounds_velocity) = conditions
    name = f"{level.checksum}-{speed:g}-{gravity:g}-{pad_gravity:g}-{slice_ms}-{rounds_velocity:d}"
    path = cache_path(name, level.game_type)
    return path.parent / _FOLDER / path.name


def _read_or_build(level: Level, conditions: Conditions, progress: Progress | None) -> NavGraph:
    path = _path(level, conditions)
    graph = read_graph(path)
    if graph is None:
        graph = level.build_graph(progress, level.geometry.under(conditions))
        write_graph(path, graph)
        _delete_oldest(path.parent)
    return graph


def _delete_oldest(folder: Path) -> None:
    with contextlib.suppress(OSError):  # another process may be doing the same
        paths = sorted(folder.glob("*.npz"), key=lambda path: path.stat().st_mtime)
        for path in paths[:-MAX_GRAPHS_ON_DISK]:
            path.unlink()
