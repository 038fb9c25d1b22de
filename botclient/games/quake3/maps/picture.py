"""A map's floor plan: floors shaded by height, the nav graph, items, spawns and hotspots."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from botclient.errors import UsageError
from botclient.games.quake3.maps.explore.partial_graph import CELL
from botclient.games.quake3.maps.level import Level
from botclient.text import printable
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

Colour = tuple[int, int, int]

# Sizes in pixels.
_PLAN_PIXELS = 1200
_MARGIN = 50
_MIN_HEIGHT = 520
_CELL_OVERLAP = 0.3  # so that no seam shows between two cells
_SPAWN_RADIUS = 4
_ITEM_RADIUS = 5
_WEAPON_RADIUS = 7
_LIFT_RADIUS = 7
_CROSS_RADIUS = 9
_ARROWHEAD = 6  # for each pixel of the arrow's width
_NAME_INDENT = 10
_NAME_WIDTH = 110
_NAME_HEIGHT = 14
_LEGEND_WIDTH = 230
_LEGEND_TOP = _MARGIN + 40
_LEGEND_ROW = 22
_LEGEND_INDENT = 32
_SAMPLE_HALF_WIDTH = 11
_SAMPLE_HALF_HEIGHT = 7
_SCALE_GAP = 12
_MAX_SCALE_WIDTH = 200
_TITLE_FONT = 22
_LEGEND_FONT = 14
_NAME_FONT = 13

# Lengths in units.
_LEAP_SPACING = 128.0  # of the many leaps along one edge, one is drawn for each stretch this long
_MIN_TELEPORT = 256.0
_SAME_FLOOR_HEIGHT = 4.0
_MIN_HOTSPOT_RADIUS = 40.0
_HOTSPOT_RADIUS_RANGE = 80.0

_OVERSAMPLING = 2
_MAX_TEXT_LENGTH = 32

_PAPER = (250, 250, 248)
_INK = (30, 30, 30)
_LOW_FLOOR = (96, 102, 112)
_HIGH_FLOOR = (226, 224, 216)
_WATER = (150, 195, 230)
_HOTSPOT = (255, 70, 20)
_MISSED = (220, 0, 0)
_FAINT_LINK = (0, 0, 0, 26)
_HOTSPOT_OPACITY = 80
_ARROW_OPACITY = 190
_WAYS = {
    Way.JUMP: ("jump", (0, 150, 90)),
    Way.DROP: ("drop", (190, 130, 40)),
    Way.FLY: ("jump pad", (200, 40, 170)),
    Way.LIFT: ("lift", (0, 0, 0)),
    Way.RIDE: ("ride", (0, 160, 190)),
    Way.ROCKET_JUMP: ("rocket jump", (225, 40, 30)),
}
_TELEPORTER = (90, 60, 230)
_ITEMS = {
    "weapon_": ("weapon", (240, 120, 0)),
    "item_armor": ("armour", (0, 110, 220)),
    "item_health": ("health", (60, 190, 60)),
    "ammo_": ("ammunition", (245, 215, 80)),
    "": ("other item", (170, 70, 220)),
}


def draw_map(
    level: Level, path: Path, hotspots: Sequence[tuple[Vec3, float]] = (), missed: Sequence[Vec3] = ()
) -> None:
    """Write a PNG, seen from above. `hotspots` are weighted positions; `missed` ones are crossed out."""
    plan = _Plan(level)
    plan.draw_floors()
    plan.draw_leaps()
    plan.draw_hotspots(hotspots)
    plan.draw_things(missed)
    plan.draw_legend(bool(hotspots), bool(missed))
    try:
        plan.image.reduce(_OVERSAMPLING).save(path, "PNG")
    except OSError as error:
        raise UsageError(f"Cannot write {path} ({error.strerror}); name another file with --png.") from None


class _Plan:
    """Draws in the pixels of the finished picture."""

    def __init__(self, level: Level) -> None:
        self._level, self._graph = level, level.graph()
        everything = np.array([*self._graph.points, *(item.position for item in level.item_spawns)])
        self._low, self._high = everything.min(axis=0) - CELL, everything.max(axis=0) + CELL
        extent = (self._high - self._low)[:2]
        self._scale = _PLAN_PIXELS / extent.max()
        width, height = (extent * self._scale).astype(int) + 2 * _MARGIN
        self._legend_x = int(width)
        size = (int(width + _LEGEND_WIDTH) * _OVERSAMPLING, int(max(height, _MIN_HEIGHT)) * _OVERSAMPLING)
        self.image = Image.new("RGB", size, _PAPER)
        self._pen = ImageDraw.Draw(self.image, "RGBA")

    def draw_floors(self) -> None:
        """Draw from the lowest up, each point with its links on foot, so that upper floors cover lower ones."""
        graph, half = self._graph, CELL / 2 * self._scale + _CELL_OVERLAP
        footings = graph.point_table["footing"]
        heights = graph.points[footings <= Footing.WATER, 2]
        shares = np.searchsorted(np.sort(heights), graph.points[:, 2] - _SAME_FLOOR_HEIGHT) / len(heights)
        for point in np.argsort(graph.points[:, 2], kind="stable").tolist():
            if footings[point] > Footing.WATER:
                continue
            x, y = self._pixel(graph.positions[point])
            colour = _WATER if footings[point] == Footing.WATER else _blend(_LOW_FLOOR, _HIGH_FLOOR, shares[point])
            self._pen.rectangle(_box((x, y), half, half), colour)
            for link in graph.links_from(point):
                if link.way <= Way.SWIM:
                    self._line((x, y), self._pixel((graph.positions[point] + link.aim) / 2), _FAINT_LINK, width=0.5)

    def draw_leaps(self) -> None:
        graph = self._graph.with_rocket_jumps
        drawn: set[tuple[float, ...]] = set()
        leaps = graph.link_table[graph.link_table["way"] > Way.SWIM]
        for start, end, way, aim in leaps[["start", "end", "way", "aim"]].tolist():
            source, target = graph.positions[start], Vec3(*aim.tolist())
            enters_launcher = graph.point_table["footing"][end] == Footing.LAUNCHER
            teleports = enters_launcher and target.distance_to(graph.positions[end]) > _MIN_TELEPORT
            key: tuple[float, ...]
            if teleports:
                key = (end,)
            elif way == Way.FLY:
                key = (start,)
            else:
                key = (way, *(coordinate // _LEAP_SPACING for coordinate in source))
            _, colour = _WAYS[Way(way)]
            if key in drawn:
                continue
            drawn.add(key)
            if teleports:
                self._arrow(target, graph.positions[end], _TELEPORTER, width=1.5)
            elif way == Way.FLY:
                flights = sorted(graph.links_from(start), key=lambda link: link.aim.distance_to(source))
                self._arrow(source, flights[len(flights) // 2].aim, colour, width=1.5)
            elif way == Way.RIDE:
                self._arrow(target, graph.positions[end], colour, width=1.5)
            elif way == Way.LIFT:
                self._dot(self._pixel(source), _LIFT_RADIUS, colour)
            else:
                self._arrow(source, target, colour, width=1.0)

    def draw_hotspots(self, hotspots: Sequence[tuple[Vec3, float]]) -> None:
        heaviest = max((weight for _, weight in hotspots), default=0.0)
        for position, weight in hotspots:
            if weight > 0:
                radius = (_MIN_HOTSPOT_RADIUS + _HOTSPOT_RADIUS_RANGE * (weight / heaviest) ** 0.5) * self._scale
                self._pen.ellipse(_box(self._pixel(position), radius, radius), (*_HOTSPOT, _HOTSPOT_OPACITY))

    def draw_things(self, missed: Sequence[Vec3]) -> None:
        names: dict[tuple[float, float], str] = {}
        for spawn in self._level.spawn_points:
            self._dot(self._pixel(spawn), _SPAWN_RADIUS, _PAPER)
        for item in self._level.item_spawns:
            label, colour = next(style for prefix, style in _ITEMS.items() if item.classname.startswith(prefix))
            x, y = self._pixel(item.position)
            self._dot((x, y), _WEAPON_RADIUS if label == "weapon" else _ITEM_RADIUS, colour)
            if label == "weapon":
                while any(
                    abs(x - other_x) < _NAME_WIDTH and abs(y - other_y) < _NAME_HEIGHT for other_x, other_y in names
                ):
                    y += _NAME_HEIGHT / 2
                names[x, y] = item.classname.removeprefix("weapon_")
        for (x, y), name in names.items():
            self._text((x + _NAME_INDENT, y), name, _NAME_FONT)
        for position in missed:
            self._cross(self._pixel(position))

    def draw_legend(self, has_hotspots: bool, has_misses: bool) -> None:
        left, rows = self._legend_x, itertools.count(_LEGEND_TOP, _LEGEND_ROW)
        self._text((left, _MARGIN), self._level.name, _TITLE_FONT)

        def row(label: str) -> tuple[float, float]:
            """Write the next label, and return the middle of the room for its sample."""
            y = next(rows)
            self._text((left + _LEGEND_INDENT, y), label, _LEGEND_FONT)
            return left + _SAMPLE_HALF_WIDTH, y

        for label, colour in (("high floor", _HIGH_FLOOR), ("low floor", _LOW_FLOOR), ("water", _WATER)):
            self._pen.rectangle(_box(row(label), _SAMPLE_HALF_WIDTH, _SAMPLE_HALF_HEIGHT), colour)
        for label, colour in (*_WAYS.values(), ("teleporter", _TELEPORTER)):
            x, y = row(label)
            if label == "lift":
                self._dot((x, y), _LIFT_RADIUS, colour)
            else:
                self._line((x - _SAMPLE_HALF_WIDTH, y), (x + _SAMPLE_HALF_WIDTH, y), colour, width=2)
        for label, colour in (*_ITEMS.values(), ("spawn", _PAPER)):
            self._dot(row(label), _ITEM_RADIUS, colour)
        if has_hotspots:
            self._dot(row("hotspot"), _ITEM_RADIUS, _HOTSPOT)
        if has_misses:
            self._cross(row("not reached"))
        y = next(rows) + _SCALE_GAP
        units = 2 ** int(np.log2(_MAX_SCALE_WIDTH / self._scale))
        self._line((left, y), (left + units * self._scale, y), _INK, width=2)
        self._text((left, y + _LEGEND_FONT), f"{units} units", _LEGEND_FONT)

    def _pixel(self, position: Vec3) -> tuple[float, float]:
        x, y = position.x - self._low[0], self._high[1] - position.y
        return _MARGIN + x * self._scale, _MARGIN + y * self._scale

    def _line(self, start: Sequence[float], end: Sequence[float], colour: tuple[int, ...], width: float) -> None:
        self._pen.line(_sampled(*start, *end), colour, round(width * _OVERSAMPLING))

    def _arrow(self, start: Vec3, end: Vec3, colour: Colour, width: float) -> None:
        back = (start - end).flat().unit() * (_ARROWHEAD * width / self._scale)
        for tail in (start, end + back + back.left() / 2, end + back - back.left() / 2):
            self._line(self._pixel(tail), self._pixel(end), (*colour, _ARROW_OPACITY), width)

    def _dot(self, centre: tuple[float, float], radius: float, colour: Colour) -> None:
        self._pen.ellipse(_box(centre, radius, radius), colour, _INK, _OVERSAMPLING)

    def _cross(self, centre: tuple[float, float]) -> None:
        x, y = centre
        for side in (-_CROSS_RADIUS, _CROSS_RADIUS):
            self._line((x - side, y - _CROSS_RADIUS), (x + side, y + _CROSS_RADIUS), _MISSED, width=3)

    def _text(self, at: tuple[float, float], text: str, size: int) -> None:
        font = ImageFont.load_default(size * _OVERSAMPLING)
        x, y = _sampled(*at)
        shown = printable(text[:_MAX_TEXT_LENGTH])
        self._pen.text((x, y), shown, _INK, font, anchor="lm", stroke_width=3, stroke_fill=_PAPER)


def _sampled(*pixels: float) -> list[float]:
    return [pixel * _OVERSAMPLING for pixel in pixels]


def _box(centre: tuple[float, float], half_width: float, half_height: float) -> list[float]:
    x, y = centre
    return _sampled(x - half_width, y - half_height, x + half_width, y + half_height)


def _blend(low: Colour, high: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(low, high, strict=True))
    return red, green, blue
