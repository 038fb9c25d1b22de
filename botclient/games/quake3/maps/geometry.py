"""Turns a map's brushes, patches, triggers and movers into the arrays that `layout` describes."""

import copy
import math
from typing import Self

import numpy as np

from botclient.errors import GameDataError
from botclient.games.quake3.maps import patches
from botclient.games.quake3.maps.boxtree import Pieces, pack
from botclient.games.quake3.maps.bsp import PATCH_SURFACE, Bsp, spread
from botclient.games.quake3.maps.conditions import Conditions
from botclient.games.quake3.maps.entities import Entity
from botclient.games.quake3.maps.fixtures import Mover, Trigger, find_movers, find_triggers
from botclient.games.quake3.maps.layout import (
    AXES,
    BLOCKS_PLAYER,
    DISTANCE,
    EFFECT_SIZE,
    HURT,
    LAUNCH,
    LIQUID,
    MOVER,
    ORIGIN,
    ROOT,
    TELEPORTS,
    Floats,
)
from botclient.world.terrain import RUN_SPEED
from botclient.world.vector import ZERO, Vec3

MAX_PATCH_CELLS = 200_000
_WORLD_MODEL = 0
_DEFAULT_GRAVITY = 800.0
_MIN_GRAVITY = 1.0
# The map compiler puts a brush's six axial sides first: -x, +x, -y, +y, -z, +z. This order makes them two corners.
_CORNER_SIDES = [0, 2, 4, 1, 3, 5]
_CORNER_SIGNS = np.array([-1.0, -1.0, -1.0, 1.0, 1.0, 1.0])


class Geometry:
    """All that a player or a shot can touch on one map. It never changes, so bots share it."""

    def __init__(self, bsp: Bsp, entities: list[Entity], name: str) -> None:
        world = next((entity for entity in entities if entity.classname == "worldspawn"), Entity())
        gravity = max(_MIN_GRAVITY, world.number("gravity", _DEFAULT_GRAVITY))
        self.conditions = Conditions(RUN_SPEED, gravity, pad_gravity=gravity)
        """How players move here: at first as the map and the game's defaults have it."""
        triggers = list(find_triggers(bsp.models, entities, gravity))
        movers = list(find_movers(bsp.models, entities))
        models = [_WORLD_MODEL, *(mover.model for mover in movers)]
        parts = [_brushes(bsp, model) for model in models]
        parts.append(_facets(bsp, models, name))
        if not len(parts[0].tree):
            raise GameDataError(f"Map {name!a} has nothing solid in it: fetch its pk3 again")
        effects = np.zeros((len(triggers), EFFECT_SIZE))
        for index, trigger in enumerate(triggers):
            part = _trigger_brushes(bsp, trigger)
            if trigger.velocity is not None:
                part.effect[:] = index + 1
                effects[index] = *trigger.velocity, trigger.destination is not None, *(trigger.destination or ZERO)
            parts.append(part)
        shapes, self._roots, effect_offsets = pack(Pieces.join(parts), effects)
        self.shapes = shapes
        """The array that the kernels read."""
        self.triggers = dict(zip(effect_offsets.tolist(), triggers, strict=True))
        """By the offset of their effect in `shapes`."""
        self.movers = [mover for mover in movers if mover.model in self._roots]
        """Those with anything solid in them, in the order of the rows of a `movers` array."""

    def under(self, conditions: Conditions) -> Self:
        """Return the same map under other conditions."""
        other = copy.copy(self)
        other.conditions = conditions
        if conditions.pad_gravity == self.conditions.pad_gravity:
            return other
        factor = math.sqrt(conditions.pad_gravity / self.conditions.pad_gravity)  # which keeps the apex in its place
        other.shapes, other.triggers = self.shapes.copy(), dict(self.triggers)
        for effect, trigger in self.triggers.items():
            if trigger.velocity and trigger.is_aimed:
                velocity = trigger.velocity * factor
                other.triggers[effect] = trigger._replace(velocity=velocity)
                other.shapes[effect : effect + TELEPORTS] = velocity
        return other

    def movers_at_rest(self) -> Floats:
        """Return a new `movers` array."""
        rows = [self.mover_row(mover, mover.rest) for mover in self.movers]
        return np.array(rows, np.float64).reshape(-1, MOVER)

    def mover_row(self, mover: Mover, origin: Vec3, angles: Vec3 = ZERO) -> list[float]:
        """Return a row of a `movers` array. The angles are the engine's pitch, yaw and roll."""
        row = [0.0] * MOVER
        low, high = mover.low, mover.high
        if any(angles):
            # Turned any way, the model stays within this of its origin.
            radius = math.hypot(*map(max, -low, high))
            high = Vec3(radius, radius, radius)
            low = -high
        row[:ROOT] = *(origin + low), *(origin + high)
        row[ROOT] = self._roots[mover.model]
        row[ORIGIN:AXES] = origin
        row[AXES:] = _axes(angles)
        return row


def placed_point(in_model: Vec3, origin: Vec3, angles: Vec3) -> Vec3:
    """Return where a point of a model is, with the model at an origin and turned."""
    return origin + Vec3(*(np.array(in_model) @ np.reshape(_axes(angles), (3, 3))).tolist())


def point_in_model(point: Vec3, origin: Vec3, angles: Vec3) -> Vec3:
    """Undo `placed_point`."""
    return Vec3(*(np.reshape(_axes(angles), (3, 3)) @ np.array(point - origin)).tolist())


def _axes(angles: Vec3) -> tuple[float, ...]:
    """Return a model's forward, left and up directions."""
    forward = Vec3.from_angles(angles.y, -angles.x)
    left, up = Vec3.from_angles(angles.y + 90.0), Vec3.from_angles(angles.y, 90.0 - angles.x)
    cos, sin = math.cos(math.radians(angles.z)), math.sin(math.radians(angles.z))
    return *forward, *(left * cos + up * sin), *(up * cos - left * sin)


def _trigger_brushes(bsp: Bsp, trigger: Trigger) -> Pieces:
    """Return a trigger's brushes as a part of the world, for they never move."""
    pieces = _brushes(bsp, trigger.model, HURT if trigger.velocity is None else LAUNCH)
    pieces.tree[:] = _WORLD_MODEL
    pieces.bounds += np.tile(trigger.origin, 2)
    pieces.planes[:, DISTANCE] += pieces.planes[:, :DISTANCE] @ trigger.origin
    return pieces


def _brushes(bsp: Bsp, model: int, trigger_contents: int | None = None) -> Pieces:
    first, count = bsp.models["brushes"][model]
    brushes = bsp.brushes[first : first + count]
    contents = bsp.shaders["contents"][brushes["shader"]].astype(np.int64) & (BLOCKS_PLAYER | LIQUID)
    if trigger_contents is not None:
        contents[:] = trigger_contents
    keep = (contents != 0) & (brushes["sides"][:, 1] >= len(_CORNER_SIDES))
    ranges = brushes["sides"][keep].astype(np.int64)
    sides = bsp.sides[spread(ranges)]
    planes = bsp.planes[sides["plane"]]
    axial = bsp.planes["distance"][bsp.sides["plane"][ranges[:, :1] + _CORNER_SIDES]]
    rows = np.column_stack([planes["normal"], planes["distance"], bsp.shaders["surface"][sides["shader"]]])
    return Pieces(
        tree=np.full(len(ranges), model, np.int64),
        bounds=axial * _CORNER_SIGNS,
        contents=contents[keep],
        is_facet=np.zeros(len(ranges), np.int64),
        effect=np.zeros(len(ranges), np.int64),
        plane_count=ranges[:, 1],
        planes=rows.astype(np.float64),
    )


def _facets(bsp: Bsp, models: list[int], name: str) -> Pieces:
    cells: list[Floats] = [np.zeros((0, 4, 3))]
    owners: list[tuple[int, int]] = []
    for model in models:
        first, count = bsp.models["surfaces"][model]
        surfaces = bsp.surfaces[first : first + count]
        surfaces = surfaces[surfaces["type"] == PATCH_SURFACE]
        for surface in surfaces[bsp.shaders["contents"][surfaces["shader"]] & BLOCKS_PLAYER != 0]:
            (first, count), (width, height) = surface["vertices"], surface["size"]
            controls = bsp.vertices["position"][first : first + count].astype(np.float64)
            cells.append(patches.grid_cells(controls.reshape(height, width, 3)))
            owners += [(model, surface["shader"])] * len(cells[-1])
            if len(owners) > MAX_PATCH_CELLS:
                raise GameDataError(f"Map {name!a} has more than {MAX_PATCH_CELLS} curved faces: choose another map")
    polygons, cell = patches.facets(np.concatenate(cells))
    planes, plane_count = patches.facet_planes(polygons)
    tree, shader = np.array(owners, np.int64).reshape(-1, 2)[cell].T
    return Pieces(
        tree=tree,
        bounds=np.column_stack([polygons.min(axis=1), polygons.max(axis=1)]),
        contents=bsp.shaders["contents"][shader].astype(np.int64) & BLOCKS_PLAYER,
        is_facet=np.ones(len(polygons), np.int64),
        effect=np.zeros(len(polygons), np.int64),
        plane_count=plane_count,
        planes=np.column_stack([planes, np.repeat(bsp.shaders["surface"][shader], plane_count)]),
    )
