"""A map's floor plan: floors shaded by height, the nav graph, items, spawns and hotspots."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from botclient.errors import UsageError
from botclient.games.quake3.maps.explore.draft import CELL
from botclient.games.quake3.maps.level import Level
from botclient.text import printable
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

Colour = tuple[int, int, int]

_PLAN_PIXELS, _MARGIN, _LEGEND_WIDTH, _MIN_HEIGHT = 1200, 50, 230, 520
_OVERSAMPLING = 2
_PAPER, _INK = (250, 250, 248), (30, 30, 30)
_LOW_FLOOR, _HIGH_FLOOR, _WATER = (96, 102, 112), (226, 224, 216), (150, 195, 230)
_HOTSPOT, _MISSED = (255, 70, 20), (220, 0, 0)
_LEAP_SPACING = 128.0  # of the many leaps along one edge, one is drawn for each stretch this long
_WAYS = {
    Way.JUMP: ("jump", (0, 150, 90)),
    Way.DROP: ("drop", (190, 130, 40)),
    Way.FLY: ("jump pad", (200, 40, 170)),
    Way.LIFT: ("lift", (0, 0, 0)),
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
        graph, half = self._graph, CELL / 2 * self._scale + 0.3
        footings = graph.point_table["footing"]
        heights = graph.points[footings <= Footing.WATER, 2]
        shares = np.searchsorted(np.sort(heights), graph.points[:, 2] - 4.0) / len(heights)
        for point in np.argsort(graph.points[:, 2], kind="stable").tolist():
            if footings[point] > Footing.WATER:
                continue
            x, y = self._pixel(graph.positions[point])
            colour = _WATER if footings[point] == Footing.WATER else _blend(_LOW_FLOOR, _HIGH_FLOOR, shares[point])
            self._pen.rectangle(_sampled(x - half, y - half, x + half, y + half), colour)
            for link in graph.links_from(point):
                if link.way <= Way.SWIM:
                    self._line((x, y), self._pixel((graph.positions[point] + link.aim) / 2), (0, 0, 0, 26), 0.5)

    def draw_leaps(self) -> None:
        graph = self._graph
        drawn = set()
        for start, end, way, _, aim, _ in graph.link_table[graph.link_table["way"] > Way.SWIM].tolist():
            source, target = graph.positions[start], Vec3(*aim.tolist())
            enters_launcher = graph.point_table["footing"][end] == Footing.LAUNCHER
            teleports = enters_launcher and target.distance_to(graph.positions[end]) > 256.0
            key = (end,) if teleports else (start,) if way == Way.FLY else (way, *(v // _LEAP_SPACING for v in source))
            if key in drawn:
                continue
            drawn.add(key)
            if teleports:
                self._arrow(target, graph.positions[end], _TELEPORTER, 1.5)
            elif way == Way.FLY:
                flights = sorted(graph.links_from(start), key=lambda link: link.aim.distance_to(source))
                self._arrow(source, flights[len(flights) // 2].aim, _WAYS[Way.FLY][1], 1.5)
            elif way == Way.LIFT:
                self._dot(self._pixel(source), 7, _WAYS[Way.LIFT][1])
            else:
                self._arrow(source, target, _WAYS[Way(way)][1], 1.0)

    def draw_hotspots(self, hotspots: Sequence[tuple[Vec3, float]]) -> None:
        heaviest = max((weight for _, weight in hotspots), default=0.0)
        for position, weight in hotspots:
            if weight > 0:
                x, y = self._pixel(position)
                radius = (40.0 + 80.0 * (weight / heaviest) ** 0.5) * self._scale
                self._pen.ellipse(_sampled(x - radius, y - radius, x + radius, y + radius), (*_HOTSPOT, 80))

    def draw_things(self, missed: Sequence[Vec3]) -> None:
        names: dict[tuple[float, float], str] = {}
        for spawn in self._level.spawn_points:
            self._dot(self._pixel(spawn), 4, _PAPER)
        for item in self._level.item_spawns:
            label, colour = next(style for prefix, style in _ITEMS.items() if item.classname.startswith(prefix))
            x, y = self._pixel(item.position)
            self._dot((x, y), 7 if label == "weapon" else 5, colour)
            if label == "weapon":
                while any(abs(x - other_x) < 110 and abs(y - other_y) < 14 for other_x, other_y in names):
                    y += 7
                names[x, y] = item.classname.removeprefix("weapon_")
        for (x, y), name in names.items():
            self._text((x + 10, y), name, 13)
        for position in missed:
            self._cross(self._pixel(position))

    def draw_legend(self, has_hotspots: bool, has_misses: bool) -> None:
        x, rows = self._legend_x, iter(range(_MARGIN + 40, 10_000, 22))
        self._text((x, _MARGIN), self._level.name, 22)

        def row(label: str) -> tuple[float, float]:
            y = next(rows)
            self._text((x + 32, y), label, 14)
            return x + 11, y

        for label, colour in (("high floor", _HIGH_FLOOR), ("low floor", _LOW_FLOOR), ("water", _WATER)):
            middle, y = row(label)
            self._pen.rectangle(_sampled(middle - 11, y - 7, middle + 11, y + 7), colour)
        for label, colour in (*_WAYS.values(), ("teleporter", _TELEPORTER)):
            middle, y = row(label)
            if label == "lift":
                self._dot((middle, y), 7, colour)
            else:
                self._line((middle - 11, y), (middle + 11, y), colour, 2)
        for label, colour in (*_ITEMS.values(), ("spawn", _PAPER), *[("hotspot", _HOTSPOT)] * has_hotspots):
            self._dot(row(label), 5, colour)
        if has_misses:
            self._cross(row("not reached"))
        y = next(rows) + 12
        units = 2 ** int(np.log2((_LEGEND_WIDTH - 30) / self._scale))
        self._line((x, y), (x + units * self._scale, y), _INK, 2)
        self._text((x, y + 14), f"{units} units", 14)

    def _pixel(self, position: Vec3) -> tuple[float, float]:
        x, y = position.x - self._low[0], self._high[1] - position.y
        return _MARGIN + x * self._scale, _MARGIN + y * self._scale

    def _line(self, start: Sequence[float], end: Sequence[float], colour: tuple[int, ...], width: float) -> None:
        self._pen.line(_sampled(*start, *end), colour, round(width * _OVERSAMPLING))

    def _arrow(self, start: Vec3, end: Vec3, colour: Colour, width: float) -> None:
        back = (start - end).flat().unit() * (6 * width / self._scale)
        for tail in (start, end + back + back.left() / 2, end + back - back.left() / 2):
            self._line(self._pixel(tail), self._pixel(end), (*colour, 190), width)

    def _dot(self, centre: tuple[float, float], radius: float, colour: Colour) -> None:
        x, y = centre
        self._pen.ellipse(_sampled(x - radius, y - radius, x + radius, y + radius), colour, _INK, _OVERSAMPLING)

    def _cross(self, centre: tuple[float, float]) -> None:
        x, y = centre
        for side in (-9, 9):
            self._line((x - side, y - 9), (x + side, y + 9), _MISSED, 3)

    def _text(self, at: tuple[float, float], text: str, size: int) -> None:
        font, (x, y) = ImageFont.load_default(size * _OVERSAMPLING), _sampled(*at)
        self._pen.text((x, y), printable(text[:32]), _INK, font, "lm", stroke_width=3, stroke_fill=_PAPER)


def _sampled(*pixels: float) -> list[float]:
    return [pixel * _OVERSAMPLING for pixel in pixels]


def _blend(low: Colour, high: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(low, high, strict=True))
    return red, green, blue
