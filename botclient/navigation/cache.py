"""Nav graphs on disk: numpy archives without pickles, replaced atomically. Any fault just means building again."""

import contextlib
import os
import tempfile
import zipfile
from pathlib import Path

import numpy as np

from botclient import places
from botclient.navigation.graph import NavGraph

VERSION = 7
"""Raise it whenever the tables, or the way they are built, change."""

_MAX_BYTES = 256 * 2**20


def cache_path(checksum: str, variant: int) -> Path:
    """Return where the graph of a map is kept. `variant` tells apart the graphs of a map that has several."""
    return places.cache_dir() / "navigation" / f"{checksum}-{variant}.v{VERSION}.npz"


def read_graph(path: Path) -> NavGraph | None:
    """Return the stored graph, or None if there is none that can be used."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_BYTES:
                return None
        with np.load(path, allow_pickle=False) as stored:
            if stored["version"] != VERSION:
                return None
            sight = np.unpackbits(stored["sight"], axis=1, count=len(stored["sight"])).view(np.bool_)
            return NavGraph(
                stored["points"],
                stored["links"],
                sight,
                switches=stored["switches"],
                landmarks=stored["landmarks"],
                costs=stored["costs"],
            )
    except Exception:  # numpy documents no list of what a damaged archive raises
        return None


def write_graph(path: Path, graph: NavGraph) -> None:
    """Store a graph, unless the folder cannot be written."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(".part", dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                np.savez_compressed(
                    file,
                    version=VERSION,
                    points=graph.point_table,
                    links=graph.with_rocket_jumps.link_table,
                    sight=np.packbits(graph.sight, axis=1),
                    switches=graph.switches,
                    landmarks=graph.landmarks,
                    costs=graph.with_rocket_jumps.cost_table,
                )
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
