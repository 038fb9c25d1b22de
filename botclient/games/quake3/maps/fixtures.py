"""What a map's entities do to a player who moves: triggers that hurt, push or teleport, and models that move."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from botclient.games.quake3.maps.bsp import Models
from botclient.games.quake3.maps.entities import Entity, targets_of
from botclient.world.vector import ZERO, Vec3

TELEPORT_SPEED = 400.0
_MOVER_CLASSES = ("door", "plat", "button", "static", "rotating", "bobbing", "pendulum", "train")


class Trigger(NamedTuple):
    """A volume that hurts (no velocity), pushes (no destination) or teleports."""

    model: int
    origin: Vec3
    centre: Vec3
    velocity: Vec3 | None = None
    destination: Vec3 | None = None


class Mover(NamedTuple):
    """A solid model that goes between the origins `rest` and `away`. Its corners are relative to its origin."""

    model: int
    kind: str
    rest: Vec3
    away: Vec3
    low: Vec3
    high: Vec3
    entity: Entity


def corners(models: Models, entity: Entity) -> tuple[Vec3, Vec3]:
    """Return the corners of an entity's inline model, with the margin that the server gives them."""
    low, high = models["bounds"][entity.model].tolist()
    return Vec3(*low) - Vec3(1.0, 1.0, 1.0), Vec3(*high) + Vec3(1.0, 1.0, 1.0)


def find_triggers(models: Models, entities: list[Entity], gravity: float) -> Iterator[Trigger]:
    for entity in _with_models(models, entities):
        low, high = corners(models, entity)
        trigger = Trigger(entity.model, entity.origin, entity.origin + (low + high) / 2)
        for cause in targets_of(entity) if entity.classname == "trigger_multiple" else [entity]:
            if effect := _with_effect(trigger, cause, targets_of(cause), gravity):
                yield effect
                break


def find_movers(models: Models, entities: list[Entity]) -> Iterator[Mover]:
    for entity in _with_models(models, entities):
        kind = entity.classname.removeprefix("func_")
        if kind not in _MOVER_CLASSES:
            continue
        low, high = corners(models, entity)
        size = high - low
        rest = away = entity.origin
        if kind in ("door", "button"):
            direction = entity.direction
            lip = entity.number("lip", 8.0 if kind == "door" else 4.0)
            away = rest + direction * (size.dot(Vec3(*map(abs, direction))) - lip)
            if kind == "door" and entity.flag(1):
                rest, away = away, rest
        elif kind == "plat":
            rest = away.raised(-entity.number("height", size.z - entity.number("lip", 8.0)))
        elif kind == "bobbing":
            axis = Vec3(1.0, 0.0, 0.0) if entity.flag(1) else Vec3(0.0, 1.0, 0.0) if entity.flag(2) else ZERO.raised(1)
            swing = axis * abs(entity.number("height", 32.0))
            rest, away = rest - swing, rest + swing
        elif kind == "train":
            rest = away = next((corner.origin for corner in targets_of(entity)), rest)
        yield Mover(entity.model, kind, rest, away, low, high, entity)


def _with_models(models: Models, entities: list[Entity]) -> list[Entity]:
    """Return one entity for each inline model in use."""
    return list({entity.model: entity for entity in entities if 0 < entity.model < len(models)}.values())


def _with_effect(trigger: Trigger, cause: Entity, targets: list[Entity], gravity: float) -> Trigger | None:
    match cause.classname:
        case "trigger_hurt" if not cause.flag(1):  # which starts switched off
            return trigger
        case "target_kill":
            return trigger
        case "trigger_push" | "target_push" if targets:
            launch = trigger.centre if cause.classname == "trigger_push" else cause.origin
            to_apex = targets[0].origin - launch
            if to_apex.z > 0:
                seconds = math.sqrt(2 * to_apex.z / gravity)
                return trigger._replace(velocity=(to_apex.flat() / seconds).raised(seconds * gravity))
        case "target_push":
            return trigger._replace(velocity=cause.direction * (cause.number("speed") or 1000.0))
        case "trigger_teleport" | "target_teleporter" if targets:
            if cause.classname == "target_teleporter" or not cause.flag(1):  # which is for spectators
                pitch, yaw, _ = targets[0].angles
                velocity = Vec3.from_angles(yaw, -pitch) * TELEPORT_SPEED
                return trigger._replace(velocity=velocity, destination=targets[0].origin.raised(1.0))
    return None
