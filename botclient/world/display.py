"""What a brain shows of itself, as plain records. The viewer and the report draw them without knowing the brain."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from botclient.text import printable
from botclient.world.vector import Vec3

MAX_MARKS = 256
"""The most points, circles and lines that one brain shows."""
MAX_ENTRIES = 64
"""The most tables, charts or trees of one brain; and the most rows of one table or chart."""
MAX_LINE_POINTS = 256
"""The most points of one line."""
MAX_TREE_NODES = 500
"""The most nodes of one tree."""
MAX_TREE_DEPTH = 16
"""The most levels of one tree."""
MAX_HEAT_MAPS = 4
"""The most heat maps of one brain."""
MAX_HEAT_SPOTS = 96
"""The most spots of one heat map. The hottest are kept."""
MAX_TEXT_CHARS = 160
"""The length at which any text is cut."""
_SIGNIFICANT_DIGITS = 4
_MOST_SPOTS_READ = 10_000
_LARGEST_HEAT_NUMBER = 1e12  # so that sums of them stay finite

Spot = tuple[int, int, int, float]
"""A spot of a heat map: x, y and z in game units, and a weight above 0."""


class Branch(NamedTuple):
    """A node of a tree that a brain shows."""

    label: str
    """What leads here, such as "distance = near"."""
    value: float
    """What the tree says here, in the brain's own unit."""
    weight: float = 0.0
    """How much evidence stands behind `value`, in the brain's own unit."""
    children: Sequence["Branch"] = ()
    """The nodes below this one."""


class Display:
    """Collects what a brain shows of itself. `Brain.show` is given an empty one each time.

    What exceeds a limit, or is not a finite number, is left out.
    """

    def __init__(self) -> None:
        self.marks: list[dict[str, Any]] = []
        """The points, circles and lines so far, each with `points`, `label`, `color` and `radius`."""
        self.tables: dict[str, dict[str, float | str]] = {}
        """The rows of each table, by title."""
        self.charts: dict[tuple[str, str], dict[str, float]] = {}
        """The present values of each chart's lines, by title and panel."""
        self.trees: dict[str, list[dict[str, Any]]] = {}
        """The nodes of each tree, depth first, by title."""
        self.heat_maps: dict[str, list[Spot]] = {}
        """The x, y, z and weight of each heat map's spots, the hottest first, by title."""

    def mark(self, position: Vec3, label: str = "", *, radius: float = 0.0, color: str = "") -> None:
        """Draw a point on the map, or a circle of `radius` game units. `color` is any of CSS."""
        if math.isfinite(radius):
            self._draw([position], label, color, max(0.0, float(radius)))

    def line(self, points: Iterable[Vec3], label: str = "", *, color: str = "") -> None:
        """Draw a line on the map."""
        self._draw(islice(points, MAX_LINE_POINTS), label, color, 0.0)

    def values(self, title: str, values: Mapping[str, float | str]) -> None:
        """Show a table beside the map, with numbers as bars."""
        if values and len(self.tables) < MAX_ENTRIES:
            table: dict[str, float | str] = {}
            for name, value in islice(values.items(), MAX_ENTRIES):
                if isinstance(value, str):
                    table[_text(name)] = _text(value)
                elif math.isfinite(value):
                    table[_text(name)] = _number(value)
            self.tables[_text(title)] = table

    def series(self, title: str, values: Mapping[str, float], *, panel: str = "") -> None:
        """Give the present values of lines that the report plots over time. A title may have several panels."""
        if values and len(self.charts) < MAX_ENTRIES:
            rows = islice(values.items(), MAX_ENTRIES)
            finite = {_text(name): _number(value) for name, value in rows if math.isfinite(value)}
            self.charts[_text(title), _text(panel)] = finite

    def tree(self, title: str, branches: Sequence[Branch]) -> None:
        """Give a tree, by the branches at its root. The report draws the latest."""
        if branches and len(self.trees) < MAX_ENTRIES:
            rows: list[dict[str, Any]] = []
            _flatten(branches, 0, rows)
            self.trees[_text(title)] = rows

    def heat(self, title: str, spots: Iterable[tuple[Vec3, float]]) -> None:
        """Shade the map around places, each by its weight. The report draws the mean over a round, and some moments."""
        usable = [
            (round(x), round(y), round(z), _number(weight))
            for (x, y, z), weight in islice(spots, _MOST_SPOTS_READ)
            if weight > 0 and abs(x) + abs(y) + abs(z) + weight < _LARGEST_HEAT_NUMBER
        ]
        if usable and len(self.heat_maps) < MAX_HEAT_MAPS:
            self.heat_maps[_text(title)] = heapq.nlargest(MAX_HEAT_SPOTS, usable, key=lambda spot: spot[-1])

    def _draw(self, points: Iterable[Vec3], label: str, color: str, radius: float) -> None:
        places = [[round(x), round(y), round(z)] for x, y, z in points if math.isfinite(x + y + z)]
        if places and len(self.marks) < MAX_MARKS:
            self.marks.append({"points": places, "label": _text(label), "color": _text(color), "radius": radius})


def _flatten(branches: Sequence[Branch], depth: int, rows: list[dict[str, Any]]) -> None:
    for label, value, weight, children in branches:
        if len(rows) < MAX_TREE_NODES and depth < MAX_TREE_DEPTH and math.isfinite(value + weight):
            rows.append({"depth": depth, "label": _text(label), "value": _number(value), "weight": _number(weight)})
            _flatten(children, depth + 1, rows)


def _text(text: object) -> str:
    return printable(str(text)[:MAX_TEXT_CHARS])


def _number(value: float) -> float:
    return float(f"{value:.{_SIGNIFICANT_DIGITS}g}")
