"""The parts of a BSP file that matter to collision, with every index checked."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from construct import Array, Const, ConstructError, Int32ul, OneOf, Struct
from numpy.typing import NDArray

from botclient.errors import GameDataError

PATCH_SURFACE = 2
MAX_COORDINATE = 2.0**20
MAX_ENTITY_BYTES = 2**21
# These two are counted for each model, as models can share what they count.
MAX_SIDES = 2**20
MAX_CONTROL_POINTS = 2**18
LUMP_COUNT = 17
VERSIONS = (46, 47)
_MIN_PATCH_SIDE = 3
_MAX_PATCH_SIDE = 129
_MAX_REFERENCES = 2**21  # how many sides, brushes or control points all the ranges of one lump may cover

HEADER = Struct(
    "magic" / Const(b"IBSP"),
    "version" / OneOf(Int32ul, VERSIONS),
    "lumps" / Array(LUMP_COUNT, Struct("offset" / Int32ul, "length" / Int32ul)),
)
ENTITY_LUMP = 0
LUMPS: dict[str, tuple[int, np.dtype[Any]]] = {
    "shaders": (1, np.dtype([("name", "S64"), ("surface", "<i4"), ("contents", "<u4")])),
    "planes": (2, np.dtype([("normal", "<f4", 3), ("distance", "<f4")])),
    "models": (7, np.dtype([("bounds", "<f4", (2, 3)), ("surfaces", "<i4", 2), ("brushes", "<i4", 2)])),
    "brushes": (8, np.dtype([("sides", "<i4", 2), ("shader", "<i4")])),
    "sides": (9, np.dtype([("plane", "<i4"), ("shader", "<i4")])),
    "vertices": (10, np.dtype([("position", "<f4", 3), ("drawing", "V32")])),
    "surfaces": (
        13,
        np.dtype(
            [
                ("shader", "<i4"),
                ("fog", "<i4"),
                ("type", "<i4"),
                ("vertices", "<i4", 2),
                ("drawing", "V76"),
                ("size", "<i4", 2),
            ]
        ),
    ),
}

Models = NDArray[Any]  # the records of that lump


@dataclass(frozen=True)
class Bsp:
    """A map's lumps as record arrays. A field named after another lump is a range in it: first, count.

    Each array is a view of the file, and keeps all of it in memory.
    """

    entities: str
    """The text of the entity list."""
    shaders: NDArray[Any]
    """The contents and surface flags that brushes, sides and surfaces refer to."""
    planes: NDArray[Any]
    """Unit normals, and distances in units."""
    models: Models
    """The world, and then the inline models."""
    brushes: NDArray[Any]
    """Convex solids."""
    sides: NDArray[Any]
    """The faces of brushes."""
    vertices: NDArray[Any]
    """Among them, the control points of patches."""
    surfaces: NDArray[Any]
    """What is drawn. Only patches are also solid."""


def read_bsp(data: bytes, name: str) -> Bsp:
    """Parse a map, or raise GameDataError."""
    try:
        lumps = HEADER.parse(data).lumps
    except ConstructError:
        raise GameDataError(f"Map {name!a} is not a Quake III BSP file (version 46): fetch its pk3 again") from None
    try:
        _require(lumps[ENTITY_LUMP].length <= MAX_ENTITY_BYTES, f"its entities take over {MAX_ENTITY_BYTES} bytes")
        text, _, _ = _lump(data, lumps[ENTITY_LUMP], np.dtype("u1")).tobytes().partition(b"\0")
        tables = {field: _lump(data, lumps[number], dtype) for field, (number, dtype) in LUMPS.items()}
        bsp = Bsp(text.decode("latin-1"), **tables)
        patches = bsp.surfaces[bsp.surfaces["type"] == PATCH_SURFACE]
        _check_references(bsp, patches)
        _check_sizes(bsp, patches)
        _check_coordinates(bsp, patches)
    except ValueError as error:
        raise GameDataError(f"Map {name!a} is damaged ({error}): fetch its pk3 again") from None
    return bsp


def spread(ranges: NDArray[Any]) -> NDArray[np.int64]:
    """Return all the indices of rows of (first, count), one range after another."""
    first, count = ranges.astype(np.int64).T
    indices: NDArray[np.int64] = np.repeat(first - (np.cumsum(count) - count), count) + np.arange(count.sum())
    return indices


def _lump(data: bytes, lump: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    _require(lump.offset + lump.length <= len(data) and lump.length % dtype.itemsize == 0, "a lump is cut short")
    return np.frombuffer(data, dtype, lump.length // dtype.itemsize, lump.offset)


def _check_references(bsp: Bsp, patches: NDArray[Any]) -> None:
    _require(len(bsp.models) > 0, "it has no models")
    for indices, table, what in (
        (bsp.brushes["shader"], bsp.shaders, "shader"),
        (bsp.sides["shader"], bsp.shaders, "shader"),
        (patches["shader"], bsp.shaders, "shader"),
        (bsp.sides["plane"], bsp.planes, "plane"),
    ):
        _require(((indices >= 0) & (indices < len(table))).all(), f"a {what} is missing")
    for ranges, table, what in (
        (bsp.models["surfaces"], bsp.surfaces, "surfaces"),
        (bsp.models["brushes"], bsp.brushes, "brushes"),
        (bsp.brushes["sides"], bsp.sides, "brush sides"),
        (patches["vertices"], bsp.vertices, "vertices"),
    ):
        wide = ranges.astype(np.int64)
        _require((wide >= 0).all() and (wide.sum(axis=1) <= len(table)).all(), f"{what} are missing")
        _require(wide[:, 1].sum() <= _MAX_REFERENCES, f"it has too many {what}")


def _check_sizes(bsp: Bsp, patches: NDArray[Any]) -> None:
    is_patch = bsp.surfaces["type"] == PATCH_SURFACE
    for counts, ranges, limit, what in (
        (bsp.brushes["sides"][:, 1], bsp.models["brushes"], MAX_SIDES, "brush sides"),
        (bsp.surfaces["vertices"][:, 1] * is_patch, bsp.models["surfaces"], MAX_CONTROL_POINTS, "control points"),
    ):
        _require(counts[spread(ranges)].sum(dtype=np.int64) <= limit, f"its models have over {limit} {what}")
    size = patches["size"]
    in_range = (size >= _MIN_PATCH_SIDE) & (size <= _MAX_PATCH_SIDE)
    _require((in_range & (size % 2 == 1)).all(), "a patch has a wrong size")
    _require((size.prod(axis=1) == patches["vertices"][:, 1]).all(), "a patch has a wrong size")


def _check_coordinates(bsp: Bsp, patches: NDArray[Any]) -> None:
    used = bsp.planes[bsp.sides["plane"]]
    controls = bsp.vertices["position"][spread(patches["vertices"])]
    for numbers in (used["normal"], used["distance"], controls, bsp.models["bounds"]):
        _require((np.abs(numbers) <= MAX_COORDINATE).all(), "a coordinate is out of range")


def _require(holds: bool | np.bool_, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
